"""The worker threads that translate jobs section by section, and the thread that renews their leases."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, repeat

from app.jobs.queue import Claim, ClaimLost, JobQueue
from app.logs import UNEXPECTED_ERROR, fields
from app.storage.errors import DatabaseError
from app.translation_service import TranslationService
from docnmt import DocnmtError
from docnmt.models.memory import ModelsBusy
from nmt.pipeline.document_pass import Pass

logger = logging.getLogger(__name__)

# The sentences between saves. A crash loses one section's work, while each save leaves a core idle for a moment.
FIRST_SECTION_SIZES, SECTION_SIZE = (32, 64, 128), 256
POLL_SECONDS, SWEEP_SECONDS = 1.0, 60.0


@dataclass
class _ActiveJob:
    claim: Claim
    renewed: float
    done: int = 0
    lost: bool = False


class JobRunner:
    def __init__(self, queue: JobQueue, service: TranslationService, workers: int) -> None:
        self._queue, self._service = queue, service
        self._models = service.pool.names()
        self._stopping, self._waking = threading.Event(), threading.Event()
        self._active: dict[str, _ActiveJob] = {}
        self._last_database_error = ""
        self._workers = [threading.Thread(target=self._work, name="docnmt-job", daemon=True) for _ in range(workers)]
        self._lease_thread = threading.Thread(target=self._maintain_leases, name="docnmt-claims", daemon=True)

    def start(self) -> None:
        for thread in (*self._workers, self._lease_thread):
            thread.start()

    def wake(self) -> None:
        """Tell idle workers that a job has been added."""
        self._waking.set()

    def stop(self) -> None:
        """Take no more jobs, and release the running ones, so that another replica can resume them at once."""
        self._stopping.set()
        self._waking.set()

    def join(self) -> None:
        if self._lease_thread.is_alive():
            self._lease_thread.join()

    def _work(self) -> None:
        while not self._stopping.is_set():
            claim = None
            with self._logging_errors():
                claim = self._queue.take(self._models)
                if claim:
                    self._run(claim)
            if not claim:
                self._waking.wait(POLL_SECONDS)
                self._waking.clear()

    def _run(self, claim: Claim) -> None:
        self._active[claim.token] = job = _ActiveJob(claim, time.monotonic())
        try:
            self._translate(job)
            logger.info("Job done", extra=fields(job=claim.id))
        except ClaimLost:
            logger.info("Job left", extra=fields(job=claim.id))
        except DatabaseError:
            raise  # the lease will expire, and the job will resume after its last saved section
        except Exception as error:
            if not self._stopping.is_set():
                expected = isinstance(error, DocnmtError)
                logger.error("Job failed", exc_info=not expected, extra=fields(job=claim.id))
                claim.fail(str(error) if expected else UNEXPECTED_ERROR)
        finally:
            del self._active[claim.token]
            if self._stopping.is_set():
                claim.release()

    def _translate(self, job: _ActiveJob) -> None:
        def progress(done: int, _total: int) -> None:
            job.done = done
            if job.lost or self._stopping.is_set():
                raise ClaimLost

        submission, saved = job.claim.read()
        resumed_at = sum(len(section.segments) for section in saved)
        logger.info("Job taken", extra=fields(job=job.claim.id, resumed_at=resumed_at))
        plan = self._service.plan(submission.parse(), submission.options)
        with ExitStack() as models:
            translator = None
            while translator is None:
                with suppress(ModelsBusy):  # unlike a request, a job waits for as long as it takes
                    translator = models.enter_context(plan.translator(progress))
            if translator.name != submission.options.model:
                job.claim.set_model(submission.options, translator.name)
            translation_pass = Pass(translator, [plan.split], plan.options, progress, plan.memories)
            for section in translation_pass.sections(chain(FIRST_SECTION_SIZES, repeat(SECTION_SIZE)), saved):
                job.claim.save(section)
            [content], result = translation_pass.result()
        job.claim.finish(result, content if submission.options.kind == "file" else b"")
        self._service.metrics.count(result)

    def _maintain_leases(self) -> None:
        swept = -SWEEP_SECONDS
        while not self._stopping.wait(min(POLL_SECONDS, self._queue.lease / 4)):
            for job in list(self._active.values()):
                self._renew(job)
            if time.monotonic() - swept > min(SWEEP_SECONDS, self._queue.ttl):
                swept = time.monotonic()
                with self._logging_errors():
                    self._queue.sweep(self._models)
        for job in list(self._active.values()):  # release here, since a worker may be stuck in a download
            with self._logging_errors():
                job.claim.release()

    def _renew(self, job: _ActiveJob) -> None:
        started = time.monotonic()
        with self._logging_errors():
            try:
                job.claim.renew(job.done)
                job.renewed = started
            except ClaimLost:
                job.lost = True
        job.lost |= time.monotonic() - job.renewed > self._queue.lease

    @contextmanager
    def _logging_errors(self) -> Iterator[None]:
        """Log an error and keep the thread alive. A database that stays down is logged only once."""
        try:
            with suppress(ClaimLost):
                yield
            self._last_database_error = ""
        except DatabaseError as error:
            if error.reason != self._last_database_error:
                logger.error("%s", error.reason)
            self._last_database_error = error.reason
        except Exception:
            logger.exception("Unexpected error")
            self._stopping.wait(POLL_SECONDS)
