"""Opening the database, migrating it, and running transactions on it."""

import logging
import math
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, ColumnElement, Connection, Double, event, exc, func, literal_column, select

from app.settings import ServerSettings
from app.storage.errors import DatabaseError, DiskFullError
from nmt.errors import InputError

logger = logging.getLogger(__name__)

FILE_NAME = "docnmt.sqlite3"
LOCK_ID = 0x646F636E6D74  # "docnmt" in ASCII, as the id of PostgreSQL's advisory lock
TIMEOUT = 30  # seconds
LIBPQ_DEFAULTS = {  # the URL can override these
    "connect_timeout": 5,
    "keepalives_idle": TIMEOUT,
    "tcp_user_timeout": 1000 * TIMEOUT,
}
# Without this, a frozen replica would keep its locks. It is set in each transaction, because a pooler such as PgBouncer
# refuses it as a connection option, and may give each transaction another session.
IDLE_LIMIT = f"SET LOCAL idle_in_transaction_session_timeout = '{TIMEOUT}s'"
CLOCKS = {
    "sqlite": "((julianday('now') - 2440587.5) * 86400)",
    "postgresql": "CAST(EXTRACT(EPOCH FROM clock_timestamp()) AS DOUBLE PRECISION)",
}
# SQLite's names for a full disk and an exceeded quota, and PostgreSQL's `disk_full`.
DISK_FULL = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "53100"}

T = TypeVar("T")


class Database:
    """A database that is opened and migrated on first use. Several threads and processes may use it at once."""

    def __init__(self, settings: ServerSettings) -> None:
        self._url = _url(settings)
        self._is_sqlite = self._url.get_backend_name() == "sqlite"
        arguments: dict[str, Any] = {"timeout": TIMEOUT}
        if not self._is_sqlite:
            arguments = {key: value for key, value in LIBPQ_DEFAULTS.items() if key not in self._url.query}
            arguments["prepare_threshold"] = None  # behind a pooler, a prepared statement may be in another session
        self._engine = sqlalchemy.create_engine(
            self._url, connect_args=arguments, hide_parameters=True, pool_pre_ping=True
        )
        if self._is_sqlite:
            event.listen(self._engine, "connect", _set_pragmas)
        self._migrating, self._migrated = threading.Lock(), False
        # All times come from the database's clock, because the replicas' clocks may differ.
        self.now: ColumnElement[float] = literal_column(CLOCKS[self._url.get_backend_name()], Double)

    @contextmanager
    def transaction(self, *, exclusive: bool = False) -> Iterator[Connection]:
        """Run a transaction. `exclusive` ones run one at a time, so each can safely act on what it has read."""
        with self._own_errors():
            self._migrate()
            with self._begin(exclusive) as connection:
                yield connection

    def freeing(self, delete: Callable[[Connection], T]) -> T:
        """Run an exclusive transaction that deletes something. It works on a full disk too.

        SQLite first copies what it deletes to a journal. If the disk has no room for that, the journal is in memory.
        """
        try:
            with self.transaction(exclusive=True) as connection:
                return delete(connection)
        except DiskFullError:
            if not (self._is_sqlite and self._migrated):
                raise
        with self._own_errors(), self._engine.connect() as connection:
            connection.detach()  # it is closed afterwards, so no other transaction gets these settings
            for statement in ("PRAGMA journal_mode = MEMORY", "PRAGMA temp_store = MEMORY", "BEGIN IMMEDIATE"):
                connection.exec_driver_sql(statement).close()
            result = delete(connection)
            connection.commit()
            return result

    def free_bytes(self) -> float:
        """The room on SQLite's disk. PostgreSQL does not tell."""
        return shutil.disk_usage(Path(str(self._url.database)).parent).free if self._is_sqlite else math.inf

    def close(self) -> None:
        self._engine.dispose()

    @property
    def _redacted_url(self) -> str:
        return self._url.set(query={}).render_as_string(hide_password=True)

    @contextmanager
    def _own_errors(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError, OSError) as error:
            cause = getattr(error, "orig", error)
            code = getattr(cause, "sqlite_errorname" if self._is_sqlite else "sqlstate", None)
            first_line = str(cause).partition("\n")[0]  # later lines may quote a row
            kind = DiskFullError if code in DISK_FULL else DatabaseError
            raise kind(f"Cannot use the database {self._redacted_url}: {first_line}") from error

    @contextmanager
    def _begin(self, exclusive: bool) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if exclusive else "BEGIN")
            else:
                connection.exec_driver_sql(IDLE_LIMIT)
                if exclusive:
                    connection.execute(select(func.pg_advisory_xact_lock(LOCK_ID)))
            yield connection

    def _migrate(self) -> None:
        if self._migrated:
            return
        if self._is_sqlite and (path := Path(str(self._url.database))) and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
        with self._migrating, self._begin(exclusive=True) as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "app.storage:migrations")
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise DatabaseError(
                    f"The database {self._redacted_url} is from a newer docnmt. Upgrade this one."
                ) from error
        self._migrated = True


def _url(settings: ServerSettings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data_folder.absolute() / FILE_NAME))
    expected = "DOCNMT_DATABASE_URL should be like postgresql://user:password@host/database or sqlite:////folder/file."
    try:
        url = sqlalchemy.make_url(settings.database_url.get_secret_value().strip())
    except (exc.ArgumentError, ValueError):
        raise InputError(expected) from None
    if url.get_backend_name().lower() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name().lower() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError(expected)
    return url.set(drivername="sqlite")


def _set_pragmas(connection: Any, _record: object) -> None:
    """Have SQLite overwrite deleted documents, and return their space to the file system."""
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    if connection.execute("PRAGMA auto_vacuum").fetchone() != (1,):  # setting it writes, which a full disk would refuse
        connection.execute("PRAGMA auto_vacuum = FULL")
