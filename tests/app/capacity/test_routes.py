"""Every route that reads a document checks its limits and reserves its memory first."""

import resource
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from app.application import create_app
from app.capacity import budget
from app.settings import ServerSettings
from app.submission import Submission
from benchmarks.server import megabytes
from docnmt import Hardware, ModelPool
from tests.app.servers import GERMAN, TEXT, local_client, until
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run

LIMIT = 100_000_000
EMPTY_PARAGRAPHS = docx_bytes("<w:p/>" * 150_000 + paragraph(run("It is new.")))  # 3 kB, and 30 MB once parsed
LANGUAGES = {"source_lang": "en", "target_lang": "de", "source": "en", "target": "de"}


def upload(path, name, content):
    fields = {key: value for key, value in LANGUAGES.items() if ("_" in key) != path.startswith("/libre")}
    return {"url": path, "files": {"file": (name, content)}, "data": fields}


def text_requests(text, format="text"):
    handling = {"tag_handling": "html"} if format == "html" else {}
    return [
        {"url": "/translate_document", "json": {"text": text, "target_lang": "de", "format": format}},
        {"url": "/jobs", "json": {"text": text, "target_lang": "de", "format": format}},
        {"url": "/v2/translate", "json": {"text": [text], "target_lang": "de"} | handling},
        {"url": "/libretranslate/translate", "json": {"q": text, "source": "en", "target": "de", "format": format}},
    ]


def file_requests(name, content):
    paths = ("/translate_file", "/jobs", "/v2/document", "/libretranslate/translate_file")
    return [upload(path, name, content) for path in paths]


@pytest.fixture(scope="module")
def client(exported, tmp_path_factory):
    settings = ServerSettings(max_working_bytes=LIMIT, max_sentences=2000, data_dir=tmp_path_factory.mktemp("data"))
    app = create_app(ModelPool([exported], Hardware(threads=1)), threading.Event(), settings)
    return local_client(app)


def fill(share, stack):
    """Leave 2.1 MB of a share of 35 MB, and as large a part of any other."""
    for part in (0.5, 0.3, 0.1, 0.04):
        stack.enter_context(share.reservation()).reserve(int(part * share._limit))


def test_every_large_request_is_a_429_without_room_and_a_small_one_passes(client, monkeypatch):
    monkeypatch.setattr(budget, "WAIT_SECONDS", 0)
    entries = {f"It is {number}.": "Es ist." for number in range(2000)}
    table = "\n".join(f"{source:100}\t{target}" for source, target in entries.items())
    glossary = {"name": "a", "source_lang": "en", "target_lang": "de", "entries": table, "entries_format": "tsv"}
    requests = [
        *text_requests("It is new. " * 500),
        *file_requests("a.docx", EMPTY_PARAGRAPHS),
        upload("/translate_file", "a.pdf", b"%PDF-"),
        upload("/pairs", "a.tsv", table),
        {"url": "/v2/glossaries", "json": glossary},
        {"url": "/translate_document", "json": {"text": TEXT, "target_lang": "de", "memory": entries}},
        {"url": "/check", "json": {"pairs": [{"source": "a", "translation": "b"}] * 500, "target_lang": "de"}},
    ]
    share = client.app.shared.memory.requests
    with ExitStack() as stack:
        fill(share, stack)
        answers = [client.post(**request) for request in requests]
        assert [(answer.status_code, "retry-after" in answer.headers) for answer in answers] == [(429, True)] * 13
        assert client.post(**text_requests(TEXT)[0]).json()["translation"] == GERMAN
    assert [share.used for share in client.app.shared.memory] == [0] * 4


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_that_there_is_no_room_for_is_a_429(client, chunked):
    body = b'{"text": "It is new.", "target_lang": "de"' + b" " * 500_000 + b"}"

    def status():
        content, headers = iter([body]) if chunked else body, {"Content-Type": "application/json"}
        return client.post("/translate_document", content=content, headers=headers).status_code

    with ExitStack() as stack:
        fill(client.app.shared.memory.bodies, stack)
        assert status() == 429
    assert status() == 200


@pytest.mark.parametrize(
    "requests",
    [
        lambda: text_requests("It is new. " * 10_001),
        lambda: text_requests("new\t" * 10_001),
        lambda: text_requests("<td>New" * 10_001, "html"),
        lambda: file_requests("a.md", ("|a" * 100 + "\n").encode("utf-16") * 101),
        lambda: file_requests("a.docx", docx_bytes(paragraph(run("New")) * 10_001)),
        lambda: file_requests("a.docx", docx_bytes(paragraph(run("a" * 100_000)) * 51)),
    ],
)
def test_a_document_over_the_limits_is_neither_parsed_nor_split(client, monkeypatch, requests):
    begun = []
    monkeypatch.setattr(Submission, "parse", begun.append)
    monkeypatch.setattr(ModelPool, "plan", lambda *arguments: begun.append(arguments))
    answers = [client.post(**request) for request in requests()]
    assert ([answer.status_code for answer in answers], begun) == ([413, 413, 413, 400], [])
    assert all("limit of" in answer.text for answer in answers)


@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's limits")
def test_many_large_files_stay_under_a_real_cap(serve):
    """Together they need twice the cap."""
    server = serve(max_working_bytes=LIMIT, job_workers=4)
    requests = file_requests("a.docx", EMPTY_PARAGRAPHS) * 4
    assert server.client.post(**requests[0]).status_code == 200
    with ThreadPoolExecutor(len(requests)) as threads:
        cap = int(megabytes(server.process.pid, "VmData") + 8 * (len(requests) + 8) + 150) * 2**20  # with the stacks
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
        statuses = [answer.status_code for answer in threads.map(lambda r: server.client.post(**r), requests)]
    assert set(statuses) <= {200, 202, 429}
    assert statuses.count(429) < len(requests) / 2
    until(lambda: len(server.events("Job done") + server.events("Job failed")) == len(server.events("Job accepted")))
    assert server.events("Job failed") == []
    bomb = server.client.post(**upload("/translate_file", "a.docx", docx_bytes("<w:p/>" * 2_000_000)))
    assert (bomb.status_code, "XML elements" in bomb.text) == (413, True)
