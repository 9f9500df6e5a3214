"""Streams, disconnects, the drain, logs and metrics, on real server processes."""

import json
import logging
import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from app import logs
from docnmt import ModelPool
from nmt.pipeline.document_pass import Pass
from tests.app.routes.test_translation import client_of
from tests.app.servers import GERMAN, TEXT, book, until

BODY = {"text": TEXT, "target_lang": "de"}


@pytest.fixture(scope="module")
def server(serve_for_module):
    return serve_for_module()


@pytest.mark.parametrize(
    "body",
    [
        book(100),
        {"sentences": ["", "It is\u2028new.", " ", "It is old."], "reconstruct": True},
        {"text": "<p>I bought a <b>lamp</b> today. It is <code>new</code>. It is old.</p>" * 9, "format": "html"},
        {"text": ""},
    ],
)
def test_a_stream_is_the_answer_in_lines(server, body):
    whole = server.client.post("/translate_document", json=body | {"target_lang": "de"}).json()
    answer = server.client.post("/translate_document", json=body | {"target_lang": "de", "stream": True})
    *segments, summary = map(json.loads, answer.text.splitlines())
    assert (answer.headers["content-type"], int(answer.headers["x-docnmt-segments"])) == (
        "application/x-ndjson",
        len(segments),
    )
    assert segments == [own | {"score": pytest.approx(own["score"], abs=1e-3)} for own in whole.pop("segments")]
    assert summary | {"usage": 0} == whole | {"usage": 0}


def test_a_faulty_stream_is_refused_with_a_status(server):
    assert server.client.post("/translate_document", json=BODY | {"stream": True, "format": "srt"}).status_code == 422


def test_an_error_in_a_stream_is_its_last_line(exported, monkeypatch):
    sections = Pass.sections

    def fail_after_the_first(*arguments):
        yield next(sections(*arguments))
        raise ZeroDivisionError

    monkeypatch.setattr(Pass, "sections", fail_after_the_first)
    answer = client_of(ModelPool([exported])).post("/translate_document", json=book(10) | {"stream": True})
    assert [json.loads(line).get("status") for line in answer.text.splitlines()] == [None, None, 500]


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_frees_its_work(server, stream):
    before = server.metric("docnmt_batch_size_sum")
    with closing(HTTPConnection(*server.address)) as client:
        body = json.dumps(book(50_000) | {"stream": stream})
        client.request("POST", "/translate_document", body, {"Content-Type": "application/json"})
        if stream:
            assert json.loads(client.getresponse().readline())["source"]
        until(lambda: server.metric("docnmt_batch_size_sum") > before)
    until(lambda: server.metric("docnmt_requests_in_flight") == server.metric("docnmt_queue_depth") == 0)
    assert server.client.post("/translate_document", json=BODY).json()["translation"] == GERMAN
    assert server.metric("docnmt_batch_size_sum") - before < 25_000
    assert "traceback" not in server.log


def refuses_connections(server):
    with socket.socket() as probe:
        return probe.connect_ex(server.address) != 0


def test_sigterm_lets_the_requests_in_flight_finish(serve):
    server = serve()
    with ThreadPoolExecutor(2) as threads:
        bodies = [book(400), book(400) | {"stream": True}]
        whole, stream = (threads.submit(server.client.post, "/translate_document", json=body) for body in bodies)
        until(lambda: server.metric("docnmt_requests_in_flight") == 2)
        server.process.terminate()
        until(lambda: refuses_connections(server))
        assert len(whole.result().json()["segments"]) == len(stream.result().text.splitlines()) - 1 == 400
    assert server.process.wait(60) == 0


def test_the_drain_has_an_end(serve):
    server = serve(drain_seconds=1)
    with ThreadPoolExecutor(2) as threads:
        bodies = [book(50_000), book(50_000) | {"stream": True}]
        whole, stream = (threads.submit(server.client.post, "/translate_document", json=body) for body in bodies)
        until(lambda: server.metric("docnmt_requests_in_flight") == 2 and server.metric("docnmt_batch_size_sum") > 200)
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert whole.result().status_code == json.loads(stream.result().text.splitlines()[-1])["status"] == 503


def test_a_request_is_logged_and_counted(server):
    names = ["tokens_total", "warnings_total", "batch_size_count"]
    before = [server.metric(f"docnmt_{name}") for name in names]
    body = {"sentences": ["It is new.", "It is new and " * 150], "target_lang": "de"}
    answer = server.client.post("/translate_document", json=body, headers={"X-Request-ID": "trace-7"})
    tokens, warnings, batches = (server.metric(f"docnmt_{n}") - old for n, old in zip(names, before, strict=True))
    assert tokens == answer.json()["usage"]["source_tokens"] + answer.json()["usage"]["target_tokens"]
    assert warnings == sum(len(segment["warnings"]) for segment in answer.json()["segments"]) > 0
    assert batches > 0
    assert server.metric("docnmt_request_seconds_count", route="/translate_document", status="200") > 0
    [entry] = until(lambda: [entry for entry in server.events("Request") if entry["request_id"] == "trace-7"])
    assert (entry["route"], entry["status"], answer.headers["x-request-id"]) == ("/translate_document", 200, "trace-7")


@pytest.mark.parametrize("as_json", [False, True])
def test_an_unexpected_error_is_logged_without_its_message(exported, monkeypatch, caplog, as_json):
    monkeypatch.setattr(ModelPool, "plan", lambda *_: {}[TEXT])
    caplog.handler.setFormatter(logs._Formatter(as_json=as_json))
    with caplog.at_level(logging.ERROR):
        answer = client_of(ModelPool([exported])).post("/translate_document", json=BODY)
    assert answer.status_code == 500
    assert [part in caplog.text for part in (answer.headers["x-request-id"], "KeyError", "lamp")] == [True, True, False]


def test_a_database_that_cannot_be_opened(serve, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    chosen = serve(wait=False, data_dir=tmp_path / "file")
    assert (chosen.process.wait(60), "Cannot use the database" in chosen.log) == (1, True)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "file"))
    usual = serve(data_dir="")
    assert [usual.client.post(path, json=BODY).status_code for path in ("/translate_document", "/jobs")] == [200, 503]


def test_a_second_ctrl_c_ends_the_server_quietly_and_hands_its_job_back(serve, tmp_path):
    server = serve(data_dir=tmp_path)
    server.client.post("/jobs", json=book(5000))
    with closing(HTTPConnection(*server.address)) as client:
        client.request("POST", "/translate_document", json.dumps(book(5000)), {"Content-Type": "application/json"})
        until(lambda: server.metric("docnmt_requests_in_flight") and server.events("Job taken"))
        server.process.send_signal(signal.SIGINT)
        until(lambda: "Stopping" in server.log)
        server.process.send_signal(signal.SIGINT)
        assert (server.process.wait(60), "traceback" in server.log.lower()) == (130, False)
    with closing(sqlite3.connect(tmp_path / "docnmt.sqlite3")) as database:
        assert database.execute("SELECT status FROM jobs").fetchall() == [("queued",)]


def test_metrics_answer_while_the_database_hangs(serve, tmp_path):
    server = serve(data_dir=tmp_path, max_requests=1)
    with ThreadPoolExecutor(50) as threads, closing(sqlite3.connect(tmp_path / "docnmt.sqlite3")) as database:
        database.execute("BEGIN EXCLUSIVE")
        polls = [threads.submit(server.client.get, f"/jobs/{'0' * 32}") for _ in range(50)]  # more than its threads
        scrapes = [server.client.get("/metrics").text for _ in range(2)]
        assert not any(poll.done() for poll in polls)
        assert all("docnmt_database_up 0" in text and "docnmt_model_bytes" in text for text in scrapes)
    assert until(lambda: server.metric("docnmt_database_up")) == 1
