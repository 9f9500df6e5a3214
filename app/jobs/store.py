"""Jobs as their owners use them: adding one, reading its status and result, and cancelling it."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple, get_args

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row, delete, func, insert, or_, select, update

from app.jobs.quota import ROW_BYTES, Quota, result_bytes
from app.result_json import from_stored, to_stored
from app.storage.errors import DiskFullError, NoResultError, NotFoundError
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
    def __init__(self, quota: Quota, ttl: float) -> None:
        self._database, self._quota, self._expiry = quota.database, quota, quota.database.now + ttl

    def check_capacity(self, submission: Submission, *, unfinished: bool) -> None:
        """Refuse a submission that there is clearly no room for, before any work is spent on it."""
        with self._database.transaction() as connection:
            self._quota.check(connection, ROW_BYTES + len(submission.content), unfinished=unfinished)

    def add(self, owner: str, submission: Submission, plan: Plan[Any]) -> Job:
        """Queue a job. It stores the model and languages that `plan` chose, so that all replicas use the same."""
        chosen = {
            "model": plan.model,
            "source_lang": plan.source_lang,
            "target_lang": plan.split.variant or plan.target_lang,
        }
        terms = submission.options.model_copy(update=chosen).model_dump_json().encode()
        sentences, order = plan.split.sentences, plan.split.order
        characters, total = sum(map(len, sentences)), sum(1 for sentence in sentences if sentence.strip())
        state = {"model": plan.model, "status": "queued", "done": 0, "total": total, "characters": characters}
        parts: dict[Kind, bytes] = {"terms": terms, "document": submission.content}
        written = sum(len(sentences[n]) for n in order) + sum(map(len, plan.options.corrections.values()))
        return self._add(owner, state, parts, result_bytes(written, len(order)))

    def add_done(self, owner: str, result_of: JobResult) -> Job:
        """Store a finished translation as a job, so that any replica can serve it."""
        options, result, file = result_of
        total, characters = len(result.segments), sum(len(segment.source) for segment in result.segments)
        state = {"model": result.model, "status": "done", "done": total, "total": total, "characters": characters}
        terms = options.model_dump_json().encode()
        parts: dict[Kind, bytes] = {"terms": terms, "result": to_stored(result), "file": file}
        return self._add(owner, state | {"expires": self._expiry}, parts, 0)

    def get(self, owner: str, id: str) -> Job:
        with self._database.transaction() as connection:
            return self._find(connection, owner, id)

    def result_size(self, owner: str, id: str) -> int:
        with self._database.transaction() as connection:
            row = self._row(connection, owner, id)
        return int(row.stored_bytes) if row.status == "done" else 0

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
        try:
            return self._database.freeing(lambda connection: self._cancel(connection, owner, id, keep=True))
        except DiskFullError:  # even the new status needs room
            return self.delete(owner, id)

    def delete(self, owner: str, id: str) -> Job:
        """Delete a job whatever its status, and leave no record of it."""
        return self._database.freeing(lambda connection: self._cancel(connection, owner, id, keep=False))

    def totals(self) -> dict[str, tuple[int, int]]:
        """For each status, the number of jobs and the bytes that they count for."""
        query = select(jobs.c.status, func.count(), func.sum(jobs.c.stored_bytes)).group_by(jobs.c.status)
        with self._database.transaction() as connection:
            found = {status: (count, int(size)) for status, count, size in connection.execute(query)}
        return dict.fromkeys(get_args(Status), (0, 0)) | found

    def _add(self, owner: str, state: Mapping[str, Any], parts: Mapping[Kind, bytes], bytes_to_come: int) -> Job:
        id, size = secrets.token_hex(16), ROW_BYTES + sum(map(len, parts.values())) + bytes_to_come
        values = {"id": id, "owner": owner, "crashes": 0, "created": self._database.now, "stored_bytes": size, **state}
        with self._database.transaction(exclusive=True) as connection:
            self._quota.check(connection, size, unfinished=state["status"] in UNFINISHED)
            row = connection.execute(insert(jobs).values(values).returning(jobs)).one()
            for kind, content in parts.items():
                write_part(connection, id, kind, content)
        return _job(row)

    def _cancel(self, connection: Connection, owner: str, id: str, *, keep: bool) -> Job:
        job = self._find(connection, owner, id)
        if job.status in UNFINISHED and keep:
            connection.execute(delete(job_parts).where(job_parts.c.job == id))
            ended = {"status": "cancelled", "holder": None, "expires": self._expiry, "stored_bytes": ROW_BYTES}
            return _job(connection.execute(update(jobs).where(jobs.c.id == id).values(ended).returning(jobs)).one())
        connection.execute(delete(jobs).where(jobs.c.id == id))
        return job.model_copy(update={"status": "cancelled"}) if job.status in UNFINISHED else job

    def _find(self, connection: Connection, owner: str, id: str) -> Job:
        return _job(self._row(connection, owner, id))

    def _row(self, connection: Connection, owner: str, id: str) -> Row[Any]:
        """Another owner's job is reported as missing, so that its existence stays private."""
        unexpired = or_(jobs.c.expires.is_(None), jobs.c.expires > self._database.now)
        query = select(jobs).where(jobs.c.id == id, jobs.c.owner == owner, unexpired)
        if not (re.fullmatch("[0-9a-f]{32}", id) and (row := connection.execute(query).first())):
            raise _not_found()
        return row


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
