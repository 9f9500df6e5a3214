"""`formality` and the target's variant through each API. A model that knows a few sentences stands in for all."""

import threading
from contextlib import nullcontext

import pytest
from typer.testing import CliRunner

from app.application import create_app
from app.cli import cli
from app.settings import ServerSettings
from tests.app.servers import local_client, until
from tests.docnmt.models.pools import pool_of
from tests.firefox_files import random_files
from tests.nmt.pipeline.test_style import GERMAN, model

TEXT = "Sit down. The street is big. Are you well?"
INFORMAL_SWISS = "Setz dich. Die Strasse ist gross. Bist du gesund?"
FORMAL = "Setzen Sie sich. Die Straße ist groß. Sind Sie gesund?"
ASKED = {"source_lang": "en", "target_lang": "de-CH", "formality": "informal"}


@pytest.fixture(autouse=True)
def models(registry, monkeypatch):
    registry.add("en-pt", random_files())
    phrases = GERMAN | {"Die Farbe ist gut": "The color is good"}
    monkeypatch.setattr(
        "docnmt.models.translators.Translators.open",
        lambda _, route, *__: nullcontext(model(phrases, "-".join(route[0].pair))),
    )


@pytest.fixture
def client(tmp_path):
    ready = threading.Event()
    ready.set()
    with local_client(create_app(pool_of(), ready, ServerSettings(data_dir=tmp_path))) as client:
        yield client


def test_texts_files_and_jobs(client):
    assert client.post("/translate_document", json={"text": TEXT, **ASKED}).json()["translation"] == INFORMAL_SWISS
    page = f'<html lang="en"><p>{TEXT}</p></html>'
    response = client.post("/translate_file", data=ASKED, files={"file": ("a.html", page)})
    assert response.text == f'<html lang="de-CH"><p>{INFORMAL_SWISS}</p></html>'
    job = client.post("/jobs", json={"text": TEXT, **ASKED}).json()["id"]
    until(lambda: client.get(f"/jobs/{job}").json()["status"] in ("done", "failed"))
    assert client.get(f"/jobs/{job}/result").json()["translation"] == INFORMAL_SWISS


def test_the_command_line(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    arguments = ["translate", str(tmp_path / "a.txt"), "--from", "en", "--to", "de_ch", "--formality", "informal"]
    assert CliRunner().invoke(cli, arguments).stdout.strip() == INFORMAL_SWISS


def test_a_register_that_cannot_be_written_is_refused(client):
    for route in ("/translate_document", "/jobs"):
        response = client.post(route, json={"text": TEXT, **ASKED, "target_lang": "pt"})
        assert response.status_code == 422
        assert "formality: informal is not supported for Portuguese" in response.text
    request = {"text": "Die Farbe ist gut.", "source_lang": "de", "target_lang": "en-GB", "formality": "formal"}
    assert client.post("/translate_document", json=request).json()["translation"] == "The colour is good."


def test_deepls_values(client):
    def translate(target_lang, formality, text=TEXT, source_lang="EN"):
        fields = {"text": [text], "source_lang": source_lang, "target_lang": target_lang, "formality": formality}
        response = client.post("/v2/translate", json=fields)
        return response.json()["translations"][0]["text"] if response.is_success else response.status_code

    assert translate("DE-CH", "less") == translate("DE-CH", "prefer_less") == INFORMAL_SWISS
    assert translate("DE", "more") == translate("DE", "prefer_more") == translate("DE", "default") == FORMAL
    assert translate("EN-GB", "prefer_less", "Die Farbe ist gut.", "DE") == "The colour is good."
    assert translate("EN-GB", "less", "Die Farbe ist gut.", "DE") == translate("PT-BR", "more") == 400
    targets = client.get("/v2/languages", params={"type": "target"}).json()
    assert [row["language"] for row in targets if row["supports_formality"]] == ["DE"]


def test_deepls_documents(client):
    job = client.post("/v2/document", data=ASKED | {"formality": "less"}, files={"file": ("a.txt", TEXT)}).json()
    url, key = f"/v2/document/{job['document_id']}", {"document_key": job["document_key"]}
    until(lambda: client.post(url, json=key).json()["status"] in ("done", "error"))
    assert client.post(f"{url}/result", json=key).text == INFORMAL_SWISS
