"""Prometheus metrics. Their labels are routes, statuses and the names of models, and never what a caller sent."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from docnmt import DocnmtError, ModelPool, Translation

SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800)
BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)


class Metrics:
    def __init__(self, pool: ModelPool, count_jobs: Callable[[], Mapping[str, int]]) -> None:
        self.registry = own = CollectorRegistry()
        labels = ["method", "route", "status"]
        self.latency = Histogram(
            "docnmt_request_seconds", "Until the answer's end.", labels, buckets=SECONDS, registry=own
        )
        self.admitted = Gauge("docnmt_requests_in_flight", "Requests that count towards the limit.", registry=own)
        self._tokens = Counter("docnmt_tokens", "In finished translations.", ["model", "side"], registry=own)
        self._segments = Counter("docnmt_segments", "In finished translations.", ["model"], registry=own)
        self._warnings = Counter("docnmt_warnings", "In finished translations.", ["model"], registry=own)
        own.register(_Queues(pool, count_jobs))
        ProcessCollector(registry=own)

    def count(self, result: Translation) -> None:
        self._tokens.labels(result.model, "source").inc(result.usage.source_tokens)
        self._tokens.labels(result.model, "target").inc(result.usage.target_tokens)
        self._segments.labels(result.model).inc(len(result.segments))
        self._warnings.labels(result.model).inc(sum(len(segment.warnings) for segment in result.segments))


@dataclass(eq=False)
class _Queues(Collector):
    pool: ModelPool
    count_jobs: Callable[[], Mapping[str, int]]

    def collect(self) -> Iterator[Metric]:
        depth = GaugeMetricFamily("docnmt_queue_depth", "Sentences that wait for a batch.", labels=["model"])
        batches = HistogramMetricFamily("docnmt_batch_size", "Sentences in a batch.", labels=["model"])
        for name, engine in self.pool.engines().items():
            waiting, sizes = engine.scheduler.load
            depth.add_metric([name], waiting)
            buckets = [(f"{most:.1f}", sum(n for size, n in sizes.items() if size <= most)) for most in BATCH_SIZES]
            batches.add_metric([name], [*buckets, ("+Inf", sizes.total())], sum(size * n for size, n in sizes.items()))
        yield from (depth, batches)
        jobs = GaugeMetricFamily("docnmt_jobs", "In the database, which replicas share.", labels=["status"])
        try:
            for status, count in self.count_jobs().items():
                jobs.add_metric([status], count)
        except DocnmtError:  # the other metrics matter most when the database is down
            return
        yield jobs
