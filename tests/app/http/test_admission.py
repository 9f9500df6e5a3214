"""Keys, limits and secrecy, on real server processes."""

import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse, IncompleteRead

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.http.body_limits import JsonLimits
from app.settings import ServerSettings
from docnmt import InputError
from tests.app.servers import GERMAN, TEXT, book, until

BODY = {"text": TEXT, "target_lang": "de"}
ANNA, BEN = {"Authorization": "bearer key-of-anna"}, {"X-API-Key": "key-of-ben"}
JSON = {"Content-Type": "application/json"}
OPEN = {"/models", "/healthz", "/readyz", "/metrics"}


@pytest.fixture(scope="module")
def server(serve_for_module):
    return serve_for_module(api_keys="key-of-anna, key-of-ben\r\n")


@pytest.fixture(scope="module")
def small(serve_for_module):
    limits = {"max_body_bytes": 200_000, "max_upload_bytes": 400_000, "max_sentences": 5000, "max_requests": 2}
    return serve_for_module(**limits, max_jobs=2, job_workers=0, stall_seconds=3, database_url="")


def begun(server, path, length, **headers):
    """A request whose body has not been sent."""
    connection = HTTPConnection(*server.address, timeout=60)
    connection.putrequest("POST", path)
    for name, value in (JSON | {"Content-Length": length} | headers).items():
        connection.putheader(name, value)
    connection.endheaders()
    return closing(connection)


def test_every_route_that_translates_or_stores_needs_a_key(server):
    paths = server.client.get("/openapi.json").json()["paths"]
    for path in set(paths) - OPEN:
        for method in paths[path]:
            for headers in ({}, {"X-API-Key": "key-of-ann"}, {"Authorization": "Bearer kéy".encode()}):
                answer = server.client.request(method, path, headers=headers)
                assert (answer.status_code, answer.headers["www-authenticate"]) == (401, "Bearer"), path
    assert {server.client.get(path).status_code for path in OPEN} == {200}
    for key in (ANNA, BEN):
        assert server.client.post("/translate_document", json=BODY, headers=key).json()["translation"] == GERMAN
    with begun(server, "/translate_document", 1000) as connection:
        assert connection.getresponse().status == 401


def test_one_key_cannot_reach_the_jobs_of_another(server):
    job = f"/jobs/{server.client.post('/jobs', json=BODY, headers=ANNA).json()['id']}"
    until(lambda: server.client.get(job, headers=ANNA).json()["status"] == "done")
    for method, path in (("GET", job), ("GET", f"{job}/result"), ("DELETE", job)):
        assert server.client.request(method, path, headers=BEN).status_code == 404
    assert server.client.get(f"{job}/result", headers=ANNA).json()["translation"] == GERMAN


@pytest.mark.parametrize(("name", "value"), [("API_KEYS", " , "), ("API_KEY", "schlüssel")])
def test_keys_that_cannot_work_stop_the_start(monkeypatch, name, value):
    monkeypatch.setenv(f"DOCNMT_{name}", value)
    with pytest.raises(InputError, match=f"DOCNMT_{name}: should be"):
        ServerSettings.from_flags()


@pytest.mark.parametrize("path", ["/translate_document", "/translate_file", "/jobs"])
@pytest.mark.parametrize("media_type", ["application/json", "multipart/form-data; boundary=x"])
def test_100_mb_are_refused_before_they_are_sent(server, path, media_type):
    with begun(server, path, 100_000_000, **BEN, **{"Content-Type": media_type}) as connection:
        answer = connection.getresponse()
        assert (answer.status, "limit of" in json.load(answer)["detail"]) == (413, True)


@pytest.mark.parametrize("path", ["/translate_document", "/jobs"])
def test_a_body_of_unknown_length_is_refused_at_the_limit(small, path):
    with socket.create_connection(small.address, 60) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\n"
        head += "Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n"
        connection.sendall(head.encode() + (b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 4)  # and it never ends
        answer = HTTPResponse(connection)
        answer.begin()
        assert (answer.status, "200,000 bytes" in json.load(answer)["detail"]) == (413, True)


def test_an_upload_has_its_own_limit(small):
    def status(size):
        files = {"file": ("a.html", b"<!--" + b" " * size + b"-->")}
        return small.client.post("/translate_file", files=files, data={"target_lang": "de"}).status_code

    assert (status(300_000), status(400_000)) == (200, 413)


@pytest.mark.parametrize("path", ["/translate_document", "/jobs"])
@pytest.mark.parametrize(
    ("fields", "status", "detail"),
    [
        ({"text": "It is new. " * 5001}, 413, "limit of 5,000 sentences"),
        ({"text": None, "sentences": ["a"] * 5001}, 413, "limit of 5,000 sentences"),
        ({"text": None, "sentences": [0] * 20_000}, 413, "too many values"),
        ({"text": None, "sentences": [[]] * 101}, 422, "100 lists"),
        ({str(number): 0 for number in range(11_000)}, 422, "too many fields"),
        ({"beam_size": 17}, 422, "16"),
        ({"glossary": {str(number): "a" for number in range(10_001)}}, 422, "10000"),
        ({"glossary": {"a": "b" * 201}}, 422, "200"),
        ({"text": "<b>a " * 101 + "</b>" * 101, "format": "html"}, 413, "100"),
        ({"model": "../exported"}, 422, "not offered"),
        ({"model": "google-t5/t5-small"}, 422, "not offered"),
    ],
)
def test_a_limit_is_named_before_any_work(small, path, fields, status, detail):
    batches = small.metric("docnmt_batch_size_count")
    answer = small.client.post(path, json=BODY | fields)
    assert (answer.status_code, detail in answer.json()["detail"]) == (status, True), answer.text
    assert small.metric("docnmt_batch_size_count") == batches


@pytest.mark.parametrize("path", ["/translate_document", "/jobs"])
def test_json_that_is_nested_too_deeply(small, path):
    answer = small.client.post(path, content=b'{"glossary": ' + b"[" * 100_000, headers=JSON)
    assert (answer.status_code, "nested too deeply" in answer.json()["detail"]) == (422, True)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text('\\",:[{a', max_size=8), max_size=5), st.integers(1, 5))
def test_json_is_counted_outside_its_strings_however_it_is_cut(sentences, size):
    body, shape = json.dumps({"sentences": sentences, "a": 1}).encode(), JsonLimits(10)
    for start in range(0, len(body), size):
        shape.add(body[start : start + size])
    assert shape._counts == {"{": 1, "[": 1, ":": 2, ",": max(1, len(sentences))}


@pytest.mark.parametrize("text", ["a\n\n" * 400_002, "Go. " * 400_001], ids=["lines", "stops"])
def test_far_too_many_sentences_are_refused_unread(server, text):
    answer = server.client.post("/jobs", json=BODY | {"text": text, "format": "markdown"}, headers=BEN)
    assert (answer.status_code, "200,000 sentences, lines" in answer.json()["detail"]) == (413, True)


def test_a_form_takes_the_largest_glossary_but_only_real_encodings(server):
    def upload(**fields):
        form = {"target_lang": "de"} | fields
        return server.client.post("/translate_file", files={"file": ("a.txt", TEXT)}, data=form, headers=BEN)

    assert upload(glossary=json.dumps({str(number): "b" * 200 for number in range(10_000)})).text == GERMAN
    assert "no text encoding" in upload(encoding="Punycode").json()["detail"]


def test_strangers_cannot_take_the_places_of_those_with_keys(serve):
    server = serve(api_keys="key-of-ben", max_requests=1)
    with begun(server, "/libretranslate/translate", 100):
        until(lambda: server.client.post("/libretranslate/translate").status_code == 429)
        assert server.client.post("/translate_document", json=BODY, headers=BEN).status_code == 200
    with begun(server, "/v2/document/0", 100_000, **BEN) as connection:
        assert connection.getresponse().status == 413


def test_a_client_that_does_not_read_is_cut_off(serve):
    server, body = serve(stall_seconds=1), json.dumps(BODY | {"text": "\x01" * 4_000_000, "safeguards": False}).encode()
    with begun(server, "/translate_document", len(body)) as connection:
        connection.send(body)
        until(lambda: server.events("Request"))
        with pytest.raises(IncompleteRead):
            connection.getresponse().read()


def test_overload_is_a_429_and_a_stalled_body_gives_its_place_up(small):
    with ExitStack() as stack:
        stalled = [stack.enter_context(begun(small, "/translate_document", 100)) for _ in range(2)]
        until(lambda: small.metric("docnmt_requests_in_flight") == 2)
        answer = small.client.post("/translate_document", json=BODY)
        assert (answer.status_code, answer.headers["retry-after"].isdecimal()) == (429, True)
        assert (small.client.get("/healthz").status_code, small.client.get("/jobs/0").status_code) == (200, 404)
        assert [connection.getresponse().status for connection in stalled] == [408, 408]
    assert small.client.post("/translate_document", json=BODY).status_code == 200


def test_a_stream_keeps_its_place_until_it_ends(small):
    with small.client.stream("POST", "/translate_document", json=book(5000) | {"stream": True}) as answer:
        next(lines := answer.iter_lines())
        assert small.metric("docnmt_requests_in_flight") == 1
        del lines
    until(lambda: small.metric("docnmt_requests_in_flight") == 0)


def test_too_many_jobs_are_a_429(serve):
    server = serve(max_jobs=2, job_workers=0)
    answers = [server.client.post("/jobs", json=BODY) for _ in range(3)]
    assert ([answer.status_code for answer in answers], "retry-after" in answers[2].headers) == ([202, 202, 429], True)
    server.client.delete(f"/jobs/{answers[0].json()['id']}")
    assert server.client.post("/jobs", json=BODY).status_code == 202


def test_no_text_or_key_reaches_the_log_or_the_metrics(server):
    ask, secret = server.client.request, "Zanzibar"
    ask("POST", "/translate_document", json=BODY | {"text": secret, "glossary": {secret: secret}}, headers=ANNA)
    ask("POST", "/translate_document", json=BODY | {secret: 1, "model": secret}, headers=BEN)
    ask("POST", f"/translate_document?key={secret}", json=BODY, headers={"X-API-Key": secret})
    ask("POST", "/jobs", files={"file": (f"{secret}.txt", secret)}, data={"target_lang": "de"}, headers=ANNA)
    ask("POST", "/jobs", content=secret, headers=ANNA | {"Content-Type": "multipart/form-data; boundary=x"})
    ask("GET", f"/jobs/{secret}", headers=ANNA)
    last = ask(secret, f"/{secret}", headers={"X-Request-ID": f"not an id: {secret}"})
    until(lambda: last.status_code == 400 or last.headers["x-request-id"] in server.log)
    until(lambda: len(server.events("Job done")) == len(server.events("Job accepted")))
    told = (server.log + server.client.get("/metrics").text).lower()
    assert not [word for word in (secret.lower(), "key-of", "lamp") if word in told]
