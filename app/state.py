"""The objects that all routes of one server or replica share."""

import logging
import threading

from app.http.admission import Admission
from app.jobs.queue import JobQueue
from app.jobs.quota import Quota
from app.jobs.runner import JobRunner
from app.jobs.store import Job, JobStore
from app.logs import fields
from app.metrics import Metrics
from app.settings import ServerSettings
from app.storage.database import Database
from app.storage.errors import DatabaseError
from app.submission import Submission
from app.translation_service import TranslationService
from docnmt import InputError, ModelPool

logger = logging.getLogger(__name__)


class AppState:
    def __init__(self, pool: ModelPool, ready: threading.Event, settings: ServerSettings) -> None:
        self.pool, self.ready, self.settings = pool, ready, settings
        self.database = Database(settings)
        self.jobs = JobStore(
            Quota(self.database, settings.max_jobs, settings.max_stored_bytes), settings.job_ttl_seconds
        )
        self.metrics = Metrics(pool, self.jobs.totals)
        self.admission = Admission(settings, self.metrics.in_flight)
        self.service = TranslationService(pool, self.metrics, settings.max_sentences)
        queue = JobQueue(self.database, settings.job_lease_seconds, settings.job_ttl_seconds)
        self.runner = JobRunner(queue, self.service, settings.job_workers)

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

    def submit(self, owner: str, submission: Submission) -> Job:
        """Store a job. The submission is validated first, so that a bad one is refused now and not when it runs."""
        self.jobs.check_capacity(submission, unfinished=True)
        job = self.jobs.add(owner, submission, self.service.plan(self.service.parse(submission), submission.options))
        logger.info("Job accepted", extra=fields(job=job.id))
        self.runner.wake()
        return job
