"""The parts of one server, or of one replica, which all its routes share."""

import gc
import logging
import threading

from app.desk import Desk
from app.gate import Gate
from app.jobs.claims import Claims
from app.jobs.runner import JobRunner
from app.jobs.store import Job, JobStore
from app.logs import fields
from app.metrics import Metrics
from app.orders import Order
from app.settings import ServerSettings
from app.storage.database import Database, DatabaseError
from docnmt import InputError, ModelPool

logger = logging.getLogger(__name__)


class Parts:
    def __init__(self, pool: ModelPool, ready: threading.Event, settings: ServerSettings) -> None:
        self.pool, self.ready, self.settings = pool, ready, settings
        self.database = Database(settings)
        self.jobs = JobStore(self.database, settings.max_jobs, settings.job_ttl_seconds)
        self.metrics = Metrics(pool, self.jobs.counts)
        self.gate = Gate(settings, self.metrics.admitted)
        self.desk = Desk(pool, self.metrics, settings.max_sentences)
        claims = Claims(self.database, settings.job_lease_seconds, settings.job_ttl_seconds)
        self.runner = JobRunner(claims, self.desk, settings.job_workers)

    def check_database(self) -> None:
        """One that the operator chose must work. Without the default one, all but jobs still does."""
        try:
            self.jobs.counts()
        except DatabaseError as error:
            if self.settings.database_url or self.settings.data_dir:
                raise InputError(error.reason) from error

    def load_models(self) -> None:
        self.pool.preload()
        gc.freeze()  # what lives as long as the server need not be looked at again
        self.ready.set()

    def submit(self, owner: str, order: Order) -> Job:
        """An order that cannot be translated is refused now, and does not become a job that fails."""
        self.jobs.check_room()
        job = self.jobs.add(owner, order, self.desk.plan(self.desk.read(order), order.terms))
        logger.info("Job accepted", extra=fields(job=job.id))
        self.runner.wake()
        return job
