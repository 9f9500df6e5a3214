"""The errors that the stores raise. `app.http.errors` gives each its HTTP status."""

from nmt.errors import DocnmtError


class DatabaseError(DocnmtError):
    """The database cannot be used. Callers see the general message, and only the operator's log gets `reason`."""

    message = "The server's database is not available. Try again later."

    def __init__(self, reason: str) -> None:
        super().__init__(self.message)
        self.reason = reason


class DiskFullError(DatabaseError):
    """The database cannot grow. Reading and deleting still work."""

    message = "The server's disk is full. Delete jobs that you have fetched, or try again later."


class NotFoundError(DocnmtError):
    """A job or glossary does not exist, has expired, or belongs to another owner."""


class NoResultError(DocnmtError):
    """A job has no result, because it is unfinished, has failed or was cancelled."""


class TooManyJobsError(DocnmtError):
    """The limit on unfinished jobs, or on the room for jobs and results, has been reached."""


class TooManyGlossariesError(DocnmtError):
    """An owner has reached the limit on stored glossaries."""
