"""Opening and migrating the database."""

import os
import shutil
import socket
import subprocess
from contextlib import closing

import psycopg
import pytest
import sqlalchemy
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from app.jobs.queue import JobQueue
from app.jobs.quota import Quota
from app.jobs.store import JobStore
from app.settings import ServerSettings
from app.storage.database import Database
from app.storage.errors import DatabaseError
from app.storage.glossaries import GlossaryStore
from app.storage.tables import metadata
from app.storage.usage import UsageStore
from app.submission import Submission, SubmissionOptions
from docnmt import InputError
from tests.app.jobs.test_queue import add


def test_the_migrations_give_the_tables(database):
    with database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_release_is_refused(database, database_url):
    with database.transaction() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(DatabaseError) as refused, Database(ServerSettings(database_url=database_url)).transaction():
        pass
    assert "newer docnmt" in refused.value.reason


@pytest.mark.parametrize("url", ["mysql://user:secret@127.0.0.1/x", "secret", "sqlite://"])
def test_a_faulty_url_is_refused_and_not_shown(url):
    with pytest.raises(InputError, match="should be like") as refused:
        Database(ServerSettings(database_url=url))
    assert "secret" not in str(refused.value)


def test_a_database_of_the_first_release_upgrades_whole(database_url, database):
    submission, id = Submission(SubmissionOptions(kind="text", target_lang="de"), b"Hello."), "a" * 32
    url = sqlalchemy.make_url(database_url)
    engine = sqlalchemy.create_engine(url.set(drivername="postgresql+psycopg") if "postgres" in url.drivername else url)
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "app.storage:migrations")
        command.upgrade(config, "1")
        assert not sqlalchemy.inspect(connection).has_table("glossaries")
        columns = "id, owner, model, status, done, total, crashes, created"
        connection.exec_driver_sql(f"INSERT INTO jobs ({columns}) VALUES ('{id}', 'key', 'toy', 'queued', 0, 1, 0, 1)")
        for kind, content in [
            ("terms", submission.options.model_dump_json().encode()),
            ("document", submission.content),
        ]:
            adding = sqlalchemy.text("INSERT INTO job_parts VALUES (:id, :kind, 0, :content)")
            connection.execute(adding, {"id": id, "kind": kind, "content": content})
    engine.dispose()

    assert JobStore(Quota(database, 1, 1), 60).get("key", id).status == "queued"
    assert JobQueue(database, 60, 60).take(["toy"]).read() == (submission, [])
    assert GlossaryStore(database).add("key", "New", {("en", "de"): {"a": "b"}}).entry_counts == {("en", "de"): 1}
    assert UsageStore(database).characters("key") == 0


@pytest.fixture
def pgbouncer(postgresql, tmp_path):
    """The URL of a PgBouncer with its default settings, which gives all transactions the same session."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("needs PgBouncer")
    url = sqlalchemy.make_url(postgresql)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\n{url.database} = host={url.host} port={url.port} user={url.username} pool_size=1\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\n"
    )
    command = [program, *["--user=nobody"] * (os.geteuid() == 0), tmp_path / "pgbouncer.ini"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("process up" in line for line in process.stderr)
        yield url.set(port=port).render_as_string(hide_password=False)
        process.terminate()


def test_replicas_work_through_pgbouncer_and_leave_its_sessions_unchanged(pgbouncer):
    setting = "SHOW idle_in_transaction_session_timeout"
    for _ in range(2):
        with closing(Database(ServerSettings(database_url=pgbouncer))) as database:
            for _ in range(8):  # the driver would prepare a statement on its sixth use
                add(JobStore(Quota(database, 100, 10**6), 60))
                JobQueue(database, 60, 60).take(["m"]).fail("No.")
            with database.transaction() as connection:
                assert connection.exec_driver_sql(setting).scalar() == "30s"
    with psycopg.connect(pgbouncer) as other:
        assert other.execute(setting).fetchone() == ("0",)
