"""The room that jobs and results may take in the database.

A job is counted with room for its result from the start, so a job that is accepted can also be finished.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, case, func, select

from app.storage.database import Database
from app.storage.errors import DiskFullError, TooManyJobsError
from app.storage.tables import jobs
from docnmt import LimitError

ROW_BYTES = 1000  # a job's rows and their indexes, without its parts
# A result has each sentence as a source, twice as a translation, and as the context of its neighbours.
RESULT_BYTES_PER_CHARACTER, RESULT_BYTES_PER_SENTENCE = 10, 300


def result_bytes(characters: int, sentences: int) -> int:
    return RESULT_BYTES_PER_CHARACTER * characters + RESULT_BYTES_PER_SENTENCE * sentences


@dataclass(frozen=True)
class Quota:
    database: Database
    max_jobs: int  # that are unfinished
    max_bytes: int

    def check(self, connection: Connection, size: int, *, unfinished: bool) -> None:
        """Refuse one more job of `size` bytes if there is no room for it."""
        if size > self.max_bytes:
            raise LimitError(
                f"The document and its result need {size:,} bytes, and the server stores at most {self.max_bytes:,} "
                "(DOCNMT_MAX_STORED_BYTES). Split it up."
            )
        is_open, sizes = jobs.c.expires.is_(None), jobs.c.stored_bytes
        totals = func.count(case((is_open, 1))), func.sum(sizes), func.sum(case((is_open, sizes))), func.max(sizes)
        waiting, used, promised, largest = (int(total or 0) for total in connection.execute(select(*totals)).one())
        if unfinished and waiting >= self.max_jobs:
            raise TooManyJobsError(f"The server is at its limit of {self.max_jobs:,} unfinished jobs. Try again later.")
        if used + size > self.max_bytes:
            raise TooManyJobsError(
                f"The server is at its limit of {self.max_bytes:,} bytes for jobs and results "
                "(DOCNMT_MAX_STORED_BYTES). Delete jobs that you have fetched, or try again later."
            )
        # Ending or deleting a job takes a journal of its own size, and as much again for the pages that fill its place.
        if promised + size + 2 * max(largest, size) > (free := self.database.free_bytes()):
            raise DiskFullError(f"The database's disk has only {free:,} bytes free")
