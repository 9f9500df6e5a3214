import base64
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
import uvicorn
from starlette.requests import ClientDisconnect

from app.application import create_app
from app.translation_service import TranslationService
from docnmt import Hardware, ModelError, ModelPool
from nmt.checkpoints.checkpoint import save_checkpoint
from tests import tiny
from tests.app.servers import local_client
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run

TEXT = "I bought a lamp yesterday.\n\nIt is very bright.\n"
GERMAN = "Ich habe gestern eine Lampe gekauft.\n\nSie ist sehr hell.\n"
EAGER = Hardware(runtime="torch", device="cpu", threads=1)


def client_of(pool):
    ready = threading.Event()
    ready.set()
    return local_client(create_app(pool, ready), raise_server_exceptions=False)


@pytest.fixture(scope="module")
def sentence_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sentence") / "bundle"
    save_checkpoint(tiny.checkpoint(), folder)
    return str(folder)


@pytest.fixture(scope="module")
def client(toy_cascade, sentence_model):
    return client_of(ModelPool([toy_cascade, sentence_model], EAGER))


def post(client, **fields):
    return client.post("/translate_document", json={"text": TEXT, "target_lang": "de"} | fields)


def upload(client, name, content, **fields):
    return client.post("/translate_file", files={"file": (name, content)}, data={"target_lang": "de"} | fields)


def assert_problem(answer, status, detail):
    assert (answer.status_code, answer.headers["content-type"]) == (status, "application/problem+json")
    assert answer.json()["status"] == status
    assert detail in answer.json()["detail"]


def test_a_document(client, toy_cascade):
    answer = post(client, target_lang="DE-at").json()
    assert (answer["translation"], answer["source_lang"], answer["target_lang"]) == (GERMAN, "en", "de")
    assert answer["model"] == str(toy_cascade)
    assert answer["segments"][1] | {"score": 0} == {
        "source": "It is very bright.",
        "translation": "Sie ist sehr hell.",
        "context": ["I bought a lamp yesterday."],
        "score": 0,
        "reconstruction": None,
        "warnings": [],
        "doubts": [],
        "origin": "model",
    }
    assert all(answer["usage"][key] > 0 for key in ("source_tokens", "target_tokens", "seconds"))


def test_sentences_formats_and_empty_documents(client):
    segments = post(client, text=None, sentences=TEXT.split("\n")).json()["segments"]
    assert [segment["translation"] for segment in segments] == GERMAN.split("\n")
    assert post(client, text=f"# {TEXT}", format="Markdown").json()["translation"] == f"# {GERMAN}"
    assert post(client, text="").json()["segments"] == post(client, text=None, sentences=[]).json()["segments"] == []


def test_reconstruct_chooses_the_cascade(toy_cascade, sentence_model):
    client = client_of(ModelPool([sentence_model, toy_cascade], EAGER))
    assert post(client, beam_size=1).json()["model"] == sentence_model
    assert post(client, reconstruct=True).json()["segments"][1]["reconstruction"].startswith("It is")
    assert_problem(post(client, reconstruct=True, model=sentence_model), 422, "needs a cascade")


@pytest.mark.parametrize(
    ("fields", "detail"),
    [
        ({"beam": 2}, "beam: unknown field"),
        ({"beam_size": 0}, "beam_size"),
        ({"beam_size": 1000}, "16"),
        ({"text": None}, "exactly one"),
        ({"sentences": ["a"]}, "exactly one"),
        ({"text": None, "sentences": ["a"], "format": "html"}, "plain text"),
        ({"target_lang": "fr"}, "Choose from en-de"),
        ({"target_lang": "German!"}, "target_lang"),
        ({"source_lang": "de"}, "source_lang de"),
        ({"model": "google-t5/t5-small"}, "not offered"),
        ({"format": "docx"}, "format"),
        ({"format": "srt"}, "no cues"),
        ({"glossary": {" ": "a"}}, "glossary"),
    ],
)
def test_an_invalid_request_names_its_field(client, fields, detail):
    assert_problem(post(client, **fields), 422, detail)


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        (b"{", "not valid JSON"),
        (b"[]", "JSON object"),
        (b"", "JSON object"),
        (b'{"text": "\xe4"}', "UTF-8"),
        (b'{"text": "a\\ud800", "target_lang": "de"}', "surrogate"),
        (b'{"text": "a", "target_lang": "de", "length_penalty": NaN}', "length_penalty"),
    ],
)
def test_a_body_that_cannot_be_read(client, body, detail):
    answer = client.post("/translate_document", content=body, headers={"Content-Type": "application/json"})
    assert_problem(answer, 422, detail)


def test_other_errors_are_problems_too(client, monkeypatch):
    assert_problem(post(client, text="a" * 5_000_001), 413, "5,000,000")
    assert_problem(client.get("/nothing"), 404, "Not Found")
    for error, status, detail in [(ModelError("Cannot download"), 503, "Cannot download"), (KeyError(), 500, "log")]:

        def fail(*_, error=error, **__):
            raise error

        monkeypatch.setattr(ModelPool, "plan", fail)
        assert_problem(post(client), status, detail)


def test_a_file_comes_back_in_its_format_under_a_safe_name(client):
    answer = upload(client, "..\\Größe; x=1.TXT", TEXT.encode("utf-16"), encoding="utf-16")
    assert (answer.text, answer.headers["x-docnmt-warnings"]) == (GERMAN, "0")
    assert answer.headers["content-disposition"].endswith("filename*=UTF-8''Gr%C3%B6%C3%9Fe%3B%20x%3D1.de.TXT")
    word = docx_bytes("".join(paragraph(run(line)) for line in TEXT.split("\n") if line))
    details = upload(client, "a.docx", word, details="true", beam_size="2").json()
    assert details["segments"][1]["translation"] == "Sie ist sehr hell."
    assert base64.b64decode(details["file"]).startswith(b"PK")
    assert "Leuchte" in upload(client, "a.txt", TEXT.encode(), glossary='{"lamp": "Leuchte"}').text


@pytest.mark.parametrize(
    ("name", "content", "fields", "detail"),
    [
        ("a.rtf", b"{rtf", {}, ".rtf is not supported"),
        ("a.docx", b"PK\x03\x04 cut", {}, "damaged"),
        ("a.txt", "Tür".encode("cp1252"), {}, "encoding"),
        ("a.txt", b"a", {"glossary": "{"}, "glossary"),
        ("a.txt", b"a", {"beam": "2"}, "beam: unknown field"),
    ],
)
def test_a_file_that_cannot_be_translated(client, name, content, fields, detail):
    assert_problem(upload(client, name, content, **fields), 422, detail)


def test_the_catalogue_is_listed_without_loading_it():
    client = local_client(create_app(ModelPool(hardware=Hardware(device="cpu")), threading.Event()))
    models = {model["name"]: model for model in client.get("/models").json()["models"]}
    assert models["de-en"]["alias_of"] == "de-en-cascade"
    assert [name for name in models if models[name]["default"]] == ["de-en", "en-de", "de-en-cascade", "en-de-concat"]
    assert {(m["runtime"], m["device"], m["precision"], m["loaded"]) for m in models.values()} == {
        ("onnx", "cpu", "int8", False)
    }
    assert client.get("/healthz").status_code == 200
    assert_problem(client.get("/readyz"), 503, "loading")
    assert "examples" in str(client.get("/openapi.json").json()["paths"]["/translate_document"])


def test_the_event_loop_answers_while_a_document_is_translated(toy_cascade, monkeypatch):
    entered, release, plan = threading.Event(), threading.Event(), ModelPool.plan
    monkeypatch.setattr(ModelPool, "plan", lambda *a: (entered.set(), release.wait(30), plan(*a))[2])
    with client_of(ModelPool([toy_cascade], EAGER)) as client, ThreadPoolExecutor(1) as thread:
        slow = thread.submit(post, client)
        assert entered.wait(30)
        assert client.get("/healthz").status_code == 200
        assert not slow.done()
        release.set()
        assert slow.result().json()["translation"] == GERMAN


def test_a_client_that_disconnects_frees_its_work(toy_cascade, monkeypatch):
    pool, errors, entered, ended = ModelPool([toy_cascade], EAGER), [], threading.Event(), threading.Event()
    engine, futures, translate = pool.translator().engine, [], TranslationService.translate
    search = engine.search

    def watched(*arguments, **keywords):
        futures.extend(own := search(*arguments, **keywords))
        entered.set()
        return own

    def recorded(*arguments, **keywords):
        try:
            return translate(*arguments, **keywords)
        except Exception as error:
            errors.append(error)
            raise
        finally:
            ended.set()

    monkeypatch.setattr(engine, "search", watched)
    monkeypatch.setattr(TranslationService, "translate", recorded)
    server = uvicorn.Server(uvicorn.Config(create_app(pool, threading.Event()), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as thread:
        thread.submit(server.run, [listener])
        try:
            client = HTTPConnection(*listener.getsockname())
            body = json.dumps({"sentences": tiny.SOURCES * 5000, "target_lang": "de", "beam_size": 16})
            client.request("POST", "/translate_document", body, {"Content-Type": "application/json"})
            assert entered.wait(60)
            client.close()
            assert ended.wait(60)
        finally:
            server.should_exit = True
    assert [type(error) for error in errors] == [ClientDisconnect]
    assert all(future.done() for future in futures)
    assert len(futures) < 20_000


def test_a_pair_names_the_catalogue_model_on_offer():
    rows = ModelPool(["en-de-sentence", "en-de-opus"], Hardware(device="cpu")).describe()
    assert [(row.name, row.alias_of) for row in rows if row.default] == [
        ("en-de", "en-de-sentence"),
        ("en-de-sentence", None),
    ]
