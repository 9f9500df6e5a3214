"""Jobs as their owners use them: adding one, reading its status and result, and cancelling it."""

import hashlib
import re
import secrets
from datetime import datetime
from typing import Any, Literal, NamedTuple, get_args

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row, delete, func, insert, or_, select, update

from app.result_json import from_stored, to_stored
from app.storage.database import Database
from app.storage.errors import NoResultError, NotFoundError, TooManyJobsError
from app.storage.tables import job_parts, jobs
from app.submission import Submission, SubmissionOptions
from docnmt import Translation
from docnmt.plan import Plan

Status = Literal["queued", "running", "done", "failed", "cancelled"]
# The kinds of row in `job_parts`. These names are stored; "terms" holds a job's `SubmissionOptions`.
Kind = Literal["terms", "document", "section", "result", "file"]
UNFINISHED = ("queued", "running")
OWNER_PREFIX = 16  # the scheduler treats owners that agree in this many leading characters as one


class Job(BaseModel):
    id: str
    status: Status
    model: str
    done: int = Field(description="Sentences translated so far.")
    total: int
    error: str | None = Field(description="Why it failed.")
    created: datetime
    expires: datetime | None = Field(description="When it will be deleted, once it has ended.")


class JobResult(NamedTuple):
    options: SubmissionOptions
    result: Translation
    file: bytes  # empty unless a file was sent


class JobStore:
    def __init__(self, database: Database, max_jobs: int, ttl: float) -> None:
        self._database, self._max_jobs, self._expiry = database, max_jobs, database.now + ttl

    def check_capacity(self) -> None:
        with self._database.transaction() as connection:
            self._check_capacity(connection)

    def add(self, owner: str, submission: Submission, plan: Plan[Any]) -> Job:
        """Queue a job. It stores the model and languages that `plan` chose, so that all replicas use the same."""
        id, total = secrets.token_hex(16), sum(1 for sentence in plan.split.sentences if sentence.strip())
        chosen = {
            "model": plan.model,
            "source_lang": plan.source_lang,
            "target_lang": plan.split.variant or plan.target_lang,
        }
        with self._database.transaction(exclusive=True) as connection:
            self._check_capacity(connection)
            state = {"status": "queued", "done": 0, "total": total, "crashes": 0, "created": self._database.now}
            connection.execute(insert(jobs).values(id=id, owner=owner, model=plan.model, **state))
            write_part(connection, id, "terms", submission.options.model_copy(update=chosen).model_dump_json().encode())
            write_part(connection, id, "document", submission.content)
            return self._find(connection, owner, id)

    def add_done(self, owner: str, result_of: JobResult) -> str:
        """Store a finished translation as a job, so that any replica can serve it. Returns the job's id."""
        id, total, now = secrets.token_hex(16), len(result_of.result.segments), self._database.now
        state = {"status": "done", "done": total, "total": total, "crashes": 0, "created": now, "expires": self._expiry}
        with self._database.transaction() as connection:
            connection.execute(insert(jobs).values(id=id, owner=owner, model=result_of.result.model, **state))
            write_part(connection, id, "terms", result_of.options.model_dump_json().encode())
            write_part(connection, id, "result", to_stored(result_of.result))
            write_part(connection, id, "file", result_of.file)
        return id

    def get(self, owner: str, id: str) -> Job:
        with self._database.transaction() as connection:
            return self._find(connection, owner, id)

    def result_of(self, owner: str, id: str) -> JobResult:
        with self._database.transaction() as connection:
            job = self._find(connection, owner, id)
            if job.status != "done":
                raise NoResultError(f"The job's status is {job.status}, so it has no result. {job.error or ''}".strip())
            rows = connection.execute(select(job_parts.c.kind, job_parts.c.content).where(job_parts.c.job == id))
            parts = {row.kind: row.content for row in rows}
        if not parts:  # the job was deleted between the two queries
            raise _not_found()
        result = from_stored(parts["result"])
        return JobResult(SubmissionOptions.model_validate_json(parts["terms"]), result, parts["file"])

    def cancel(self, owner: str, id: str) -> Job:
        """Cancel an unfinished job and erase its document. A job that has already ended is deleted with its result."""
        with self._database.transaction(exclusive=True) as connection:
            job = self._find(connection, owner, id)
            if job.status not in UNFINISHED:
                connection.execute(delete(jobs).where(jobs.c.id == id))
                return job
            ended = {"status": "cancelled", "holder": None, "expires": self._expiry}
            row = connection.execute(update(jobs).where(jobs.c.id == id).values(ended).returning(jobs)).one()
            connection.execute(delete(job_parts).where(job_parts.c.job == id))
            return _job(row)

    def counts(self) -> dict[str, int]:
        with self._database.transaction() as connection:
            rows = connection.execute(select(jobs.c.status, func.count()).group_by(jobs.c.status))
            return dict.fromkeys(get_args(Status), 0) | {row[0]: row[1] for row in rows}

    def _check_capacity(self, connection: Connection) -> None:
        if (connection.scalar(select(func.count()).where(jobs.c.status.in_(UNFINISHED))) or 0) >= self._max_jobs:
            raise TooManyJobsError(
                f"The server is at its limit of {self._max_jobs:,} unfinished jobs. Try again later."
            )

    def _find(self, connection: Connection, owner: str, id: str) -> Job:
        """Another owner's job is reported as missing, so that its existence stays private."""
        unexpired = or_(jobs.c.expires.is_(None), jobs.c.expires > self._database.now)
        query = select(jobs).where(jobs.c.id == id, jobs.c.owner == owner, unexpired)
        if not (re.fullmatch("[0-9a-f]{32}", id) and (row := connection.execute(query).first())):
            raise _not_found()
        return _job(row)


def with_secret(owner: str, secret: str) -> str:
    """An owner name for a job that can be found only with `secret`. It keeps `owner`'s prefix, for fair scheduling."""
    digest = hashlib.sha256(f"{owner} {secret}".encode(errors="replace")).hexdigest()
    return owner[:OWNER_PREFIX].ljust(OWNER_PREFIX, "-") + digest[OWNER_PREFIX:]


def write_part(connection: Connection, job: str, kind: Kind, content: bytes, number: int = 0) -> None:
    connection.execute(insert(job_parts).values(job=job, kind=kind, number=number, content=content))


def _job(row: Row[Any]) -> Job:
    return Job.model_validate(row, from_attributes=True)


def _not_found() -> NotFoundError:
    return NotFoundError("There is no such job. It may have expired or been deleted.")
