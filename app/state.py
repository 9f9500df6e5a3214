"""The objects that all routes of one server or replica share."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from app.capacity.budget import MemoryBudgets, Reservation
from app.capacity.estimates import result_bytes
from app.http.admission import Admission
from app.jobs.queue import JobQueue
from app.jobs.quota import Quota
from app.jobs.runner import JobRunner
from app.jobs.store import Job, JobResult, JobStore
from app.logs import fields
from app.metrics import Metrics
from app.settings import ServerSettings
from app.storage.database import Database
from app.storage.errors import DatabaseError
from app.submission import Submission
from app.translation_service import TranslationService
from docnmt import InputError, ModelPool
from nmt.pipeline.run import Progress

logger = logging.getLogger(__name__)


class AppState:
    def __init__(self, pool: ModelPool, ready: threading.Event, settings: ServerSettings) -> None:
        self.pool, self.ready, self.settings = pool, ready, settings
        self.database = Database(settings)
        self.jobs = JobStore(
            Quota(self.database, settings.max_jobs, settings.max_stored_bytes), settings.job_ttl_seconds
        )
        self.memory = memory = MemoryBudgets.of(settings.max_working_bytes)
        self.metrics = Metrics(pool, memory, self.jobs.totals)
        self.admission = Admission(settings, memory, self.metrics.in_flight)
        self.service = TranslationService(pool, self.metrics, settings.max_sentences)
        queue = JobQueue(self.database, settings.job_lease_seconds, settings.job_ttl_seconds)
        self.runner = JobRunner(queue, self.service, memory, settings.job_workers)

    def check_database(self) -> None:
        """Fail if a database that the operator chose is unusable.

        If only the default one is unusable, the server still starts, and the routes that store nothing still work.
        """
        try:
            self.jobs.totals()
        except DatabaseError as error:
            if self.settings.database_url or self.settings.data_dir:
                raise InputError(error.reason) from error

    def load_models(self) -> None:
        self.pool.preload()
        self.ready.set()

    def submit(self, owner: str, submission: Submission, room: Reservation, progress: Progress) -> Job:
        """Store a job. The submission is validated first, so that a bad one is refused now and not when it runs."""
        self.jobs.check_capacity(submission, unfinished=True)
        plan = self.service.plan(self.service.parse(submission, room), submission.options)
        job = self._stored(owner, partial(self.jobs.add, owner, submission, plan), progress)
        logger.info("Job accepted", extra=fields(job=job.id))
        self.runner.wake()
        return job

    def translate_and_store(self, owner: str, submission: Submission, room: Reservation, progress: Progress) -> Job:
        """Translate a file while its client waits, and store the result as a job that is done."""
        self.jobs.check_capacity(submission, unfinished=False)
        file, result = self.service.translate(submission, room, progress)
        return self._stored(
            owner, partial(self.jobs.add_done, owner, JobResult(submission.options, result, file)), progress
        )

    def result_of(self, owner: str, id: str, room: Reservation) -> JobResult:
        room.reserve(result_bytes(self.jobs.result_size(owner, id)))
        return self.jobs.result_of(owner, id)

    def _stored(self, owner: str, add: Callable[[], Job], progress: Progress) -> Job:
        """Keep a job only if its client is still there to learn its id. `progress` raises once the client has left."""
        progress(0, 0)
        job = add()
        try:
            progress(0, 0)
        except Exception:
            self.jobs.delete(owner, job.id)
            raise
        return job
