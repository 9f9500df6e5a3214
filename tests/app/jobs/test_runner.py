"""Jobs on real server processes, with SQLite and with PostgreSQL."""

import base64
import json
import signal
from contextlib import closing
from http.client import HTTPConnection

import pytest
import sqlalchemy

from tests.app.servers import GERMAN, TEXT, book, until

BOOK = book(1000)


def submit(server, body=None, **request):
    answer = server.client.post("/jobs", json=body, **request)
    assert answer.status_code == 202, answer.text
    assert str(answer.url.join(answer.headers["location"])) == f"{server.url}/jobs/{answer.json()['id']}"
    return f"/jobs/{answer.json()['id']}"


def state(server, job, **request):
    return server.client.get(job, **request).json()


def result(server, job, **request):
    until(lambda: state(server, job, **request)["status"] not in ("queued", "running"))
    return server.client.get(f"{job}/result", **request)


def texts(answer):
    assert answer.status_code == 200, answer.text
    return [(segment["source"], segment["translation"], segment["context"]) for segment in answer.json()["segments"]]


@pytest.fixture(scope="module")
def server(serve_for_module):
    return serve_for_module()


@pytest.fixture(scope="module")
def translated_book(server):
    return texts(server.client.post("/translate_document", json=BOOK))


def test_a_job_gives_what_the_waiting_route_gives(server):
    body = {"text": "<p>I bought a <b>lamp</b> yesterday.</p><p>It is <code>new</code>.</p>", "format": "HTML"}
    body |= {"target_lang": "DE", "glossary": {"lamp": "Leuchte"}, "reconstruct": True}
    job = submit(server, body)
    ours, theirs = result(server, job).json(), server.client.post("/translate_document", json=body).json()
    assert ours | {"usage": 0} == theirs | {"usage": 0}
    assert state(server, job).items() >= {"status": "done", "done": 2, "total": 2, "error": None}.items()
    assert result(server, submit(server, {"text": "", "target_lang": "de"})).json()["segments"] == []


def test_a_file_comes_back_as_a_file(server):
    upload = {"files": {"file": ("Größe.md", TEXT.encode("utf-8-sig"))}}
    job = submit(server, data={"target_lang": "de", "source_lang": "", "glossary": "{}"}, **upload)
    answer = result(server, job)
    assert answer.content == GERMAN.encode("utf-8-sig")
    assert "Gr%C3%B6%C3%9Fe.de.md" in answer.headers["content-disposition"]
    assert base64.b64decode(result(server, job, params={"details": True}).json()["file"]) == answer.content


@pytest.mark.parametrize(
    ("request_", "detail"),
    [
        ({"json": {"text": "a", "target_lang": "fr"}}, "Choose from en-de"),
        ({"json": {"text": "a", "target_lang": "de", "model": "/etc"}}, "not offered"),
        ({"json": {"text": "a", "target_lang": "de", "stream": True}}, "stream: a job cannot"),
        ({"json": {"text": "a", "target_lang": "de", "format": "srt"}}, "no cues"),
        ({"json": [1]}, "JSON object"),
        ({"content": b"{", "headers": {"Content-Type": "application/json"}}, "JSON"),
        ({"content": b"a"}, "multipart/form-data"),
        ({"files": {"file": ("a.rtf", b"{rtf")}, "data": {"target_lang": "de"}}, ".rtf is not supported"),
        ({"files": {"file": ("a.txt", b"a")}}, "target_lang"),
    ],
)
def test_a_faulty_job_is_refused_at_once(server, request_, detail):
    answer = server.client.post("/jobs", **request_)
    assert (answer.status_code, detail in answer.json()["detail"]) == (422, True), answer.text


def test_a_job_survives_a_kill_and_keeps_its_finished_parts(serve, database_url, translated_book):
    first = serve(database_url=database_url, job_lease_seconds=2, job_workers=1)
    job, waiting = submit(first, BOOK), submit(first, {"text": TEXT + "\0", "target_lang": "de"})
    until(lambda: state(first, job)["done"] > 230)
    first.kill()
    second = serve(database_url=database_url)
    assert texts(result(second, job)) == translated_book
    assert result(second, waiting).json()["translation"] == GERMAN + "\0"
    [resumed_at] = [event["resumed_at"] for event in second.events("Job taken") if event["job"] in job]
    assert resumed_at >= 224
    assert second.metric("docnmt_batch_size_sum") < 1.05 * (1000 - resumed_at)


def test_two_replicas_share_jobs_and_never_one(serve, database_url):
    replicas = [server.ready() for server in [serve(wait=False, database_url=database_url) for _ in range(2)]]
    bodies = [book(100 + number) for number in range(16)]
    jobs = [submit(replicas[number % 2], body) for number, body in enumerate(bodies)]
    for job, body in zip(jobs, bodies, strict=True):
        assert [source for source, *_ in texts(result(replicas[0], job))] == body["sentences"]
    taken = [[f"/jobs/{event['job']}" for event in replica.events("Job taken")] for replica in replicas]
    assert all(taken)
    assert sorted(taken[0] + taken[1]) == sorted(jobs)


def test_a_frozen_replica_loses_its_job_and_writes_nothing(serve, postgresql, translated_book):
    frozen = serve(database_url=postgresql, job_lease_seconds=2)
    job = submit(frozen, BOOK)
    until(lambda: state(frozen, job)["done"])
    frozen.process.send_signal(signal.SIGSTOP)
    other = serve(database_url=postgresql)
    until(lambda: other.events("Job taken"))
    frozen.process.send_signal(signal.SIGCONT)
    assert texts(result(frozen, job)) == translated_book
    assert (len(frozen.events("Job left")), frozen.events("Job done")) == (1, [])


def test_a_stopping_server_hands_its_job_back(serve, database_url):
    first = serve(database_url=database_url, job_lease_seconds=3600)
    job = submit(first, book(20_000))
    until(lambda: state(first, job)["done"] > 100)
    first.process.terminate()
    assert first.process.wait(60) == 0
    second = serve(database_url=database_url)
    assert until(lambda: second.events("Job taken"))[0]["resumed_at"] > 0


def test_cancelling_frees_the_work_and_deleting_the_result(server):
    job = submit(server, book(50_000))
    until(lambda: state(server, job)["done"])
    assert server.client.get(f"{job}/result").status_code == 409
    assert server.client.delete(job).json()["status"] == "cancelled"
    until(lambda: [event for event in server.events("Job left") if event["job"] in job])
    assert "cancelled" in result(server, job).json()["detail"]
    done = submit(server, {"text": TEXT, "target_lang": "de"})
    assert result(server, done).status_code == server.client.delete(done).status_code == 200
    assert server.client.get(done).status_code == server.client.get("/jobs/%00").status_code == 404


def test_a_result_expires_and_leaves_the_disk(serve, tmp_path):
    server = serve(data_dir=tmp_path, job_ttl_seconds=1)
    job = submit(server, {"text": TEXT, "target_lang": "de"})
    until(lambda: server.events("Job done") and server.client.get(f"{job}/result").status_code == 404)
    until(lambda: b"Lampe" not in (tmp_path / "docnmt.sqlite3").read_bytes())
    assert (tmp_path / "docnmt.sqlite3").stat().st_mode & 0o077 == 0


def test_the_server_outlasts_its_database(serve, postgresql):
    server, url = serve(database_url=postgresql), sqlalchemy.make_url(postgresql)
    admin = sqlalchemy.create_engine(url.set(drivername="postgresql+psycopg", database="postgres"))
    body = {"text": TEXT, "target_lang": "de"}
    with admin.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS false")
        own = f"FROM pg_stat_activity WHERE datname = '{url.database}'"
        connection.exec_driver_sql(f"SELECT pg_terminate_backend(pid, 10000) {own}")
        refused = server.client.post("/jobs", json=body)
        assert (refused.status_code, url.database in refused.text) == (503, False)
        assert server.client.post("/translate_document", json=body).json()["translation"] == GERMAN
        assert server.metric("docnmt_segments_total") == 2
        connection.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS true")
    admin.dispose()
    assert result(server, submit(server, body)).json()["translation"] == GERMAN


def test_short_jobs_overtake_any_backlog(serve):
    server = serve()
    books = [submit(server, book(5000)) for _ in range(2)]
    until(lambda: len(server.events("Job taken")) == 2)
    backlog = [submit(server, book(size)) for size in [5000] + [300] * 4]
    short = submit(server, {"text": TEXT, "target_lang": "de"})
    assert result(server, short).json()["translation"] == GERMAN
    statuses = [state(server, job)["status"] for job in books + backlog]
    assert statuses[:3] == ["running", "running", "queued"]
    assert (statuses.count("running") <= 3, statuses.count("queued") >= 3) == (True, True)


def test_a_client_that_leaves_while_it_submits_leaves_no_job(server):
    def submissions():
        return [event["status"] for event in server.events("Request") if event["route"] == "/jobs"]

    before, count = server.metric("docnmt_jobs"), len(submissions())
    with closing(HTTPConnection(*server.address)) as client:
        client.request("POST", "/jobs", json.dumps(book(10_000)), {"Content-Type": "application/json"})
        until(lambda: server.metric("docnmt_working_bytes", share="requests") or submissions()[count:])
    assert until(lambda: submissions()[count:]) == [499]
    assert server.metric("docnmt_jobs") == before
