"""Prometheus metrics. Labels hold routes, statuses and the names of models and keys, and nothing that a caller sent."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, Summary
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from app.capacity.budget import MemoryBudgets
from app.logs import key_name
from docnmt import DocnmtError, ModelPool, Translation

SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800)
BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
DATABASE_SECONDS = 1.0  # for which a scrape waits for the jobs' figures

JobTotals = Mapping[str, tuple[int, int]]  # by status: the jobs, and their bytes


class Metrics:
    def __init__(self, pool: ModelPool, memory: MemoryBudgets, job_totals: Callable[[], JobTotals]) -> None:
        self.registry = registry = CollectorRegistry()
        labels = ["method", "route", "status"]
        self.latency = Histogram(
            "docnmt_request_seconds", "Time until the response is complete.", labels, buckets=SECONDS, registry=registry
        )
        self.in_flight = Gauge("docnmt_requests_in_flight", "Requests that count towards the limit.", registry=registry)
        working = Gauge("docnmt_working_bytes", "Memory that is reserved.", ["share"], registry=registry)
        waiting = Gauge("docnmt_waiting_for_memory", "Requests or jobs that wait.", ["share"], registry=registry)
        for share, budget in memory._asdict().items():
            working.labels(share).set_function(partial(getattr, budget, "used"))
            waiting.labels(share).set_function(partial(getattr, budget, "waiting"))
        self._tokens = Counter(
            "docnmt_tokens", "Tokens in finished translations.", ["model", "side"], registry=registry
        )
        self._segments = Counter("docnmt_segments", "Sentences in finished translations.", ["model"], registry=registry)
        self._warnings = Counter("docnmt_warnings", "Warnings in finished translations.", ["model"], registry=registry)
        self.by_key = by_key = CollectorRegistry()  # the names may be people's, so only a caller with a key sees these
        self._key_seconds = Summary("docnmt_key_request_seconds", "Each key's requests.", ["key"], registry=by_key)
        self._key_sentences = Counter("docnmt_key_sentences", "Sentences accepted for a key.", ["key"], registry=by_key)
        registry.register(_QueueCollector(pool))
        registry.register(_JobCollector(job_totals))
        ProcessCollector(registry=registry)

    def count_request_of_key(self, seconds: float) -> None:
        if name := key_name.get():
            self._key_seconds.labels(name).observe(seconds)

    def count_sentences_of_key(self, sentences: int) -> None:
        """A job is counted when it is accepted. Its worker has no key, and so does not count it again."""
        if name := key_name.get():
            self._key_sentences.labels(name).inc(sentences)

    def count(self, result: Translation) -> None:
        self._tokens.labels(result.model, "source").inc(result.usage.source_tokens)
        self._tokens.labels(result.model, "target").inc(result.usage.target_tokens)
        self._segments.labels(result.model).inc(len(result.segments))
        self._warnings.labels(result.model).inc(sum(len(segment.warnings) for segment in result.segments))


@dataclass(eq=False)
class _QueueCollector(Collector):
    """Reads the schedulers' queues at each scrape."""

    pool: ModelPool

    def collect(self) -> Iterator[Metric]:
        depth = GaugeMetricFamily("docnmt_queue_depth", "Sentences that wait for a batch.", labels=["model"])
        batches = HistogramMetricFamily("docnmt_batch_size", "Sentences in a batch.", labels=["model"])
        for name, engine in self.pool.engines().items():
            waiting, sizes = engine.scheduler.load
            depth.add_metric([name], waiting)
            buckets = [(f"{bound:.1f}", sum(n for size, n in sizes.items() if size <= bound)) for bound in BATCH_SIZES]
            batches.add_metric([name], [*buckets, ("+Inf", sizes.total())], sum(size * n for size, n in sizes.items()))
        yield from (depth, batches)
        yield GaugeMetricFamily("docnmt_model_bytes", "Estimated memory of the loaded models.", self.pool.model_bytes())


class _JobCollector(Collector):
    """Asks the database on a thread of its own, one query at a time. Without an answer, its metrics are left out."""

    def __init__(self, job_totals: Callable[[], JobTotals]) -> None:
        self._job_totals = job_totals
        self._totals: JobTotals = {}
        self._query, self._scraping = threading.Thread(), threading.Lock()

    def collect(self) -> Iterator[Metric]:
        with self._scraping:
            if not self._query.is_alive():  # a query that an earlier scrape gave up on is not waited for again
                self._totals, self._query = {}, threading.Thread(target=self._ask, name="docnmt-metrics", daemon=True)
                self._query.start()
                self._query.join(DATABASE_SECONDS)
            totals = self._totals
        yield GaugeMetricFamily("docnmt_database_up", "Whether the database answered in time.", bool(totals))
        if totals:
            jobs = GaugeMetricFamily("docnmt_jobs", "Jobs in the database, of all replicas.", labels=["status"])
            for status, (count, _) in totals.items():
                jobs.add_metric([status], count)
            yield jobs
            stored = sum(size for _, size in totals.values())
            yield GaugeMetricFamily("docnmt_stored_bytes", "The room that jobs and results count for.", stored)

    def _ask(self) -> None:
        with suppress(DocnmtError):  # the job runner logs an outage
            self._totals = self._job_totals()
