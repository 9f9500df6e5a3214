"""Running jobs: one thread takes them, one for each job translates it section by section, and one renews the leases.

A server works on a fixed number of jobs, in their order. Shorter jobs overtake those, and run beside them.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from typing import Any

from app.capacity.budget import MemoryBudgets, MemoryBusy
from app.jobs.queue import Claim, ClaimLost, JobQueue
from app.logs import UNEXPECTED_ERROR, fields
from app.storage.errors import DatabaseError, DiskFullError
from app.submission import SubmissionOptions
from app.translation_service import TranslationService
from docnmt import DocnmtError
from docnmt.models.memory import ModelsBusy
from docnmt.plan import Plan
from nmt.pipeline.document_pass import Pass, Section
from nmt.pipeline.run import Progress

logger = logging.getLogger(__name__)

# The sentences between saves. A crash loses one section's work, while each save leaves a core idle for a moment.
FIRST_SECTION_SIZES, SECTION_SIZE = (32, 64, 128), 256
POLL_SECONDS, SWEEP_SECONDS = 1.0, 60.0
# A job overtakes if each running job is this many times as long. So even the longest has at most a dozen beside it.
OVERTAKING_RATIO = 4
SHORT_CHARACTERS = 3000  # about a page; one job of up to this length may overtake any others


@dataclass
class _ActiveJob:
    claim: Claim
    renewed: float
    overtakes: bool
    done: int = 0
    lost: bool = False


class JobRunner:
    def __init__(self, queue: JobQueue, service: TranslationService, memory: MemoryBudgets, workers: int) -> None:
        self._queue, self._service, self._memory, self._workers = queue, service, memory, workers
        self._models = service.pool.names()
        self._stopping, self._waking = threading.Event(), threading.Event()
        self._active: dict[str, _ActiveJob] = {}
        self._last_database_error = ""
        self._lease_thread = threading.Thread(target=self._maintain_leases, name="docnmt-claims", daemon=True)

    def start(self) -> None:
        self._lease_thread.start()
        if self._workers:
            threading.Thread(target=self._dispatch, name="docnmt-jobs", daemon=True).start()

    def wake(self) -> None:
        """Look for a job to take now, since one has been added."""
        self._waking.set()

    def stop(self) -> None:
        """Take no more jobs, and release the running ones, so that another replica can resume them at once."""
        self._stopping.set()
        self._waking.set()

    def join(self, timeout: float | None = None) -> None:
        """Wait until the running jobs have been released."""
        if self._lease_thread.is_alive():
            self._lease_thread.join(timeout)

    def _dispatch(self) -> None:
        while not self._stopping.is_set():
            self._waking.clear()
            claim, max_characters = None, self._overtaking_length()
            with self._logging_errors():
                claim = self._queue.take(self._models, max_characters)
                if claim:
                    job = self._active[claim.token] = _ActiveJob(claim, time.monotonic(), max_characters is not None)
                    threading.Thread(target=self._work, args=[job], name="docnmt-job", daemon=True).start()
            if not claim:
                self._waking.wait(POLL_SECONDS)

    def _overtaking_length(self) -> int | None:
        """The length of the longest job that may start now. None if a worker is free for any job."""
        active = list(self._active.values())
        if sum(not job.overtakes for job in active) < self._workers:
            return None
        shorter = (min(job.claim.characters for job in active) - 1) // OVERTAKING_RATIO
        return shorter if any(job.overtakes for job in active) else max(shorter, SHORT_CHARACTERS)

    def _work(self, job: _ActiveJob) -> None:
        with self._logging_errors():
            self._run(job)
        self._waking.set()

    def _run(self, job: _ActiveJob) -> None:
        claim = job.claim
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
        while True:  # unlike a request, a job waits for room for as long as it takes
            with suppress(MemoryBusy, ModelsBusy), self._memory.jobs.reservation(partial(progress, 0, 0)) as room:
                plan = self._service.plan(self._service.parse(submission, room, accepted=True), submission.options)
                return self._carry_out(job, plan, submission.options, saved, progress)
            self._stopping.wait(POLL_SECONDS)
            progress(0, 0)

    def _carry_out(
        self, job: _ActiveJob, plan: Plan[Any], options: SubmissionOptions, saved: list[Section], progress: Progress
    ) -> None:
        with plan.translator(progress) as translator:
            if translator.name != options.model:
                job.claim.set_model(options, translator.name)
            translation_pass = Pass(translator, [plan.split], plan.options, progress, plan.memories)
            for section in translation_pass.sections(chain(FIRST_SECTION_SIZES, repeat(SECTION_SIZE)), saved):
                self._write(job, partial(job.claim.save, section))
            [content], result = translation_pass.result()
        self._write(job, partial(job.claim.finish, result, content if options.kind == "file" else b""))
        self._service.metrics.count(result)

    def _write(self, job: _ActiveJob, write: Callable[[], None]) -> None:
        """Wait while the disk is full. Dropping the job would count as a crash, and it would fail in the end."""
        while not (job.lost or self._stopping.is_set()):
            with suppress(DiskFullError):
                return write()
            self._stopping.wait(POLL_SECONDS)
        raise ClaimLost

    def _maintain_leases(self) -> None:
        swept = -SWEEP_SECONDS
        while not self._stopping.wait(min(POLL_SECONDS, self._queue.lease / 4)):
            for job in list(self._active.values()):
                self._renew(job)
            for budget in self._memory:
                budget.collect()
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
