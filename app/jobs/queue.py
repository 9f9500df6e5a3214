"""The job queue as workers use it: a worker claims a job with a lease, and may write only while it holds the claim.

A replica renews its leases while it works. When a lease expires, for example after a crash, any replica may take the
job. Every write checks the claim's token, so a replica that was merely slow cannot overwrite its successor's work.
"""

import secrets
from bisect import bisect
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, and_, case, delete, func, or_, select, update

from app.jobs.quota import ROW_BYTES
from app.jobs.store import OWNER_PREFIX, UNFINISHED, Kind, write_part
from app.result_json import to_stored
from app.storage.database import Database
from app.storage.tables import job_parts, jobs
from app.submission import Submission, SubmissionOptions
from docnmt import Segment, Translation, Usage
from nmt.pipeline.document_pass import Section

MAX_CRASHES = 5  # in one section; after that the job fails, because it may be causing the crashes
SWEEP_JOBS, SWEEP_BYTES = 500, 20_000_000  # deleted in one transaction, whose journal is as large


class ClaimLost(Exception):
    """The job was cancelled, or another replica has taken it over."""


class _StoredSection(BaseModel):
    start: int
    segments: list[Segment]
    usage: Usage


@dataclass(frozen=True)
class JobQueue:
    database: Database
    lease: float  # seconds
    ttl: float  # seconds for which a finished job is kept

    def take(self, models: Container[str], max_characters: int | None = None) -> "Claim | None":
        """Claim the next job for one of `models`, if there is one.

        A job whose lease has expired comes first. Otherwise it is the oldest job of the owner with the fewest running.
        With `max_characters` it is that owner's newest job of at most this length, so that no backlog is before it.
        """
        if not (served := self._waited_for(models)):
            return None
        now, others = self.database.now, jobs.alias()
        expired = and_(jobs.c.status == "running", jobs.c.held_until < now)
        claimable = and_(or_(jobs.c.status == "queued", expired), jobs.c.model.in_(served))
        age: ColumnElement[float] = jobs.c.created
        if max_characters is not None:
            claimable, age = and_(claimable, jobs.c.characters <= max_characters), -age
        same_owner = func.substr(others.c.owner, 1, OWNER_PREFIX) == func.substr(jobs.c.owner, 1, OWNER_PREFIX)
        running = select(func.count()).where(same_owner, others.c.status == "running")
        priority = case((expired, -1), else_=running.scalar_subquery())
        with self.database.transaction() as connection:
            first = select(jobs.c.id, jobs.c.characters).where(claimable).order_by(priority, age).limit(1)
            row = connection.execute(first).first()
        if row is None:
            return None
        claim = Claim(self, row.id, secrets.token_hex(16), row.characters)
        claimed = {"status": "running", "holder": claim.token, "held_until": now + self.lease}
        with self.database.transaction() as connection:
            claiming = (
                update(jobs)
                .where(jobs.c.id == claim.id, claimable)
                .values(crashes=jobs.c.crashes + case((expired, 1), else_=0))
            )
            crashes = connection.scalar(claiming.values(claimed).returning(jobs.c.crashes))
        if crashes is not None and crashes < MAX_CRASHES:
            return claim
        if crashes is not None:
            claim.fail(f"The server stopped {MAX_CRASHES} times at the same place in this job.")
        return self.take(models, max_characters)

    def sweep(self, models: Container[str]) -> None:
        """Delete expired jobs, and fail those that have waited a whole `ttl` for a replica that serves their model."""
        while self.database.freeing(self._delete_expired):
            pass
        now = self.database.now
        not_served = and_(jobs.c.status.in_(UNFINISHED), jobs.c.model.not_in(self._waited_for(models)))
        abandoned = and_(not_served, func.coalesce(jobs.c.held_until, jobs.c.created) < now - self.ttl)
        failed = {"status": "failed", "error": "No server offers the job's model.", "holder": None}
        ending = update(jobs).where(abandoned).values(**failed, expires=now + self.ttl, stored_bytes=ROW_BYTES)

        def give_up(connection: Connection) -> None:
            ids = connection.scalars(ending.returning(jobs.c.id)).all()
            connection.execute(delete(job_parts).where(job_parts.c.job.in_(ids)))

        self.database.freeing(give_up)

    def _delete_expired(self, connection: Connection) -> bool:
        """Delete some expired jobs, and say whether there were any."""
        expired = select(jobs.c.id, jobs.c.stored_bytes).where(jobs.c.expires <= self.database.now).limit(SWEEP_JOBS)
        rows = connection.execute(expired).all()
        count = bisect(list(accumulate(row.stored_bytes for row in rows)), SWEEP_BYTES) + 1
        connection.execute(delete(jobs).where(jobs.c.id.in_([row.id for row in rows[:count]])))
        return bool(rows)

    def _waited_for(self, models: Container[str]) -> list[str]:
        """Those of `models` that unfinished jobs name. With pivots, a server has too many names to put in a query."""
        with self.database.transaction() as connection:
            names = connection.scalars(select(jobs.c.model).where(jobs.c.status.in_(UNFINISHED)).distinct()).all()
        return [name for name in names if name in models]


@dataclass(frozen=True)
class Claim:
    """A worker's hold on one job. Every method renews the lease, or raises `ClaimLost`."""

    queue: JobQueue
    id: str
    token: str
    characters: int

    def read(self) -> tuple[Submission, list[Section]]:
        """The job's submission, and the sections that are already translated."""
        with self._holding() as connection:
            query = select(job_parts).where(job_parts.c.job == self.id).order_by(job_parts.c.number)
            rows = connection.execute(query).all()
        parts = {row.kind: row.content for row in rows}
        stored = [_StoredSection.model_validate_json(row.content) for row in rows if row.kind == "section"]
        submission = Submission(SubmissionOptions.model_validate_json(parts["terms"]), parts["document"])
        return submission, [Section(**dict(section)) for section in stored]

    def set_model(self, options: SubmissionOptions, model: str) -> None:
        """Replace a pair's name by the model that it turned out to stand for, so that the job resumes on the same."""
        content = options.model_copy(update={"model": model}).model_dump_json().encode()
        with self._holding(model=model) as connection:
            terms = and_(job_parts.c.job == self.id, job_parts.c.kind == "terms")
            connection.execute(update(job_parts).where(terms).values(content=content))

    def renew(self, done: int) -> None:
        with self._holding(done=case((jobs.c.done < done, done), else_=jobs.c.done)):
            pass

    def save(self, section: Section) -> None:
        """Store a section, replacing any from its start on, which another release may have split differently."""
        content = _StoredSection(**section._asdict()).model_dump_json().encode()
        with self._holding(crashes=0) as connection:
            later = and_(job_parts.c.kind == "section", job_parts.c.number >= section.start)
            connection.execute(delete(job_parts).where(job_parts.c.job == self.id, later))
            write_part(connection, self.id, "section", content, section.start)

    def release(self) -> None:
        with self._holding(status="queued", holder=None):
            pass

    def finish(self, result: Translation, file: bytes) -> None:
        content = to_stored(result)
        with self._ending("terms", status="done", done=jobs.c.total) as connection:
            write_part(connection, self.id, "result", content)
            write_part(connection, self.id, "file", file)

    def fail(self, error: str) -> None:
        with self._ending(status="failed", error=error.replace("\0", "")):
            pass

    @contextmanager
    def _ending(self, *kept: Kind, **values: Any) -> Iterator[Connection]:
        """A transaction that ends the job, and deletes its parts except for the kinds in `kept`."""
        with self._holding(holder=None, expires=self.queue.database.now + self.queue.ttl, **values) as connection:
            own = job_parts.c.job == self.id
            connection.execute(delete(job_parts).where(own, job_parts.c.kind.not_in(kept)))
            yield connection
            size = connection.scalar(select(func.sum(func.length(job_parts.c.content))).where(own)) or 0
            connection.execute(update(jobs).where(jobs.c.id == self.id).values(stored_bytes=ROW_BYTES + size))

    @contextmanager
    def _holding(self, **values: Any) -> Iterator[Connection]:
        """A transaction that first checks the claim, renews its lease and sets `values` on the job."""
        database = self.queue.database
        held = update(jobs).where(jobs.c.id == self.id, jobs.c.holder == self.token)
        with database.transaction() as connection:
            if not connection.execute(held.values(held_until=database.now + self.queue.lease, **values)).rowcount:
                raise ClaimLost
            yield connection
