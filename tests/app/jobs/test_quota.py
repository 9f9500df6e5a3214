"""The room for jobs and results, and a disk that is really full."""

import os
import subprocess
import threading
from contextlib import closing, suppress
from dataclasses import replace

import pytest
from starlette.requests import ClientDisconnect

from app.application import create_app
from app.jobs.queue import JobQueue
from app.jobs.quota import Quota
from app.jobs.store import JobResult, JobStore
from app.settings import ServerSettings
from app.state import AppState
from app.storage.database import Database
from app.storage.errors import DiskFullError, TooManyJobsError
from docnmt import LimitError, ModelPool, Translation, Usage
from tests.app.capacity.test_routes import file_requests
from tests.app.jobs.test_queue import SUBMISSION, add
from tests.app.jobs.test_runner import result, submit
from tests.app.servers import GERMAN, TEXT, local_client, until

RESULT = Translation(translation="", source_lang="en", target_lang="de", model="m", segments=[], usage=Usage())


def add_result(store, size):
    return store.add_done("", JobResult(SUBMISSION.options, RESULT, b"secret" * (size // 6))).id


@pytest.fixture
def disk(tmp_path):
    """A file system of 8 MB."""
    if subprocess.run(f"mount -t tmpfs -o size=8m tmpfs '{tmp_path}'", shell=True, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(disk):
    with suppress(OSError), (disk / "other").open("ab", buffering=0) as file:
        while file.write(bytes(4096)):
            pass
    assert free(disk) == 0


def free(disk):
    return os.statvfs(disk).f_bavail * os.statvfs(disk).f_bsize


def test_jobs_and_results_share_a_quota_and_give_their_room_back(database):
    store, queue = JobStore(Quota(database, 10, 100_000), 60), JobQueue(database, 60, 60)
    with pytest.raises(LimitError, match="DOCNMT_MAX_STORED_BYTES"):
        add_result(store, 100_000)
    first, _ = add_result(store, 60_000), add(store)
    queue.take(["m"]).finish(RESULT, bytes(38_000))  # an accepted job is never refused its result
    for more in (add, lambda store: add_result(store, 6)):
        with pytest.raises(TooManyJobsError, match="100,000 bytes"):
            more(store)
    store.cancel("", first)
    add_result(store, 50_000)
    assert 88_000 < store.totals()["done"][1] < 92_000


def test_every_api_keeps_to_the_quota(exported, tmp_path):
    settings = ServerSettings(max_stored_bytes=50_000, data_dir=tmp_path)
    client = local_client(create_app(ModelPool([exported]), threading.Event(), settings))
    _, job, document, download = file_requests("a.html", f"<!--{' ' * 30_000}-->{TEXT}")
    id = client.post(**job).json()["id"]
    assert [client.post(**request).status_code for request in (job, document, download)] == [429] * 3
    client.delete(f"/jobs/{id}")
    assert [client.post(**request).status_code for request in (download, job)] == [200, 429]


def test_deleting_and_expiry_give_room_back_on_a_full_disk(disk):
    with closing(Database(ServerSettings(data_dir=disk))) as database:
        quota = Quota(database, 10, 10**9)
        deleted, _, kept = (add_result(JobStore(quota, ttl), 1_000_000) for ttl in (60, -1, 60))
        queued = add(JobStore(quota, 60))
    fill(disk)
    with closing(Database(ServerSettings(data_dir=disk))) as database:  # as after a restart
        store = JobStore(replace(quota, database=database), 60)
        with pytest.raises(DiskFullError):
            add(store)
        for remove in (lambda: store.cancel("", deleted), lambda: JobQueue(database, 60, 60).sweep(["m"])):
            remove()
            assert free(disk) > 900_000
            fill(disk)
        assert store.cancel("", queued).status == "cancelled"
        assert len(store.result_of("", kept).file) == 999_996
        store.cancel("", kept)
        with database.transaction() as connection:
            assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
            assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "delete"
        assert b"secret" not in (disk / "docnmt.sqlite3").read_bytes()
        add(store)


def test_a_server_recovers_from_a_full_disk(serve, disk, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(temporary := tmp_path_factory.mktemp("temporary")))
    server, body = serve(data_dir=disk), {"text": TEXT, "target_lang": "de"}
    job = submit(server, files={"file": ("a.html", f"<!--{' ' * 1_200_000}-->")}, data={"target_lang": "de"})
    until(lambda: server.events("Job done"))
    fill(disk)
    temporary.rename(temporary.with_suffix(".old"))
    temporary.symlink_to(disk)  # uploads now go to the full disk too
    for request in [{"url": "/jobs", "json": body}, *file_requests("a.txt", " " * 2_000_000)]:
        refused = server.client.post(**request)
        assert (refused.status_code, "disk is full" in refused.text) == (503, True)
    assert server.client.get(f"{job}/result").status_code == server.client.delete(job).status_code == 200
    assert result(server, submit(server, body)).json()["translation"] == GERMAN


@pytest.mark.parametrize("calls_before_leaving", [0, 1])
def test_a_client_that_leaves_at_any_moment_leaves_no_job(exported, tmp_path, calls_before_leaving):
    state = AppState(ModelPool([exported]), threading.Event(), ServerSettings(data_dir=tmp_path))
    connected = iter(range(calls_before_leaving))

    def progress(*_):
        if next(connected, None) is None:
            raise ClientDisconnect

    with state.memory.requests.reservation() as room, pytest.raises(ClientDisconnect):
        state.submit("", SUBMISSION, room, progress)
    assert set(state.jobs.totals().values()) == {(0, 0)}
