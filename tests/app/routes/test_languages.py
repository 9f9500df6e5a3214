"""A server whose models come from a registry, through each of its APIs."""

import threading
from base64 import b64decode
from contextlib import ExitStack

import pytest

from app.application import create_app
from app.settings import ServerSettings
from docnmt import Options
from docnmt.models.served import MEMORY_PER_MODEL
from tests.app.servers import local_client, until
from tests.docnmt.models.pools import pool_of
from tests.firefox_files import random_files

MARKDOWN = """# Guia de instalação

Leia o [manual do utilizador](https://example.org/manual?x=1) antes de executar `make install`.

- O preço é de 250 euros por mês.
- Pagámos **1.234,56 €** ontem.

```sh
echo "não traduzir"
```
"""


@pytest.fixture
def client_of(tmp_path):
    with ExitStack() as clients:
        settings = ServerSettings(data_dir=tmp_path)
        yield lambda pool: clients.enter_context(local_client(create_app(pool, threading.Event(), settings)))


@pytest.fixture
def client(registry, client_of, monkeypatch):
    monkeypatch.setattr("nmt.languages.acceptance.find_fault", lambda *_: None)
    for pair in ("pt-en", "en-pt", "zh-en", "en-zh", "zh_hant-en", "en-zh_hant", "nb-en"):
        registry.add(pair, random_files())
    return client_of(pool_of(max_model_bytes=int(2.9 * MEMORY_PER_MODEL)))


def test_each_api_lists_the_languages_in_its_own_codes(client):
    languages = client.get("/models").json()["languages"]
    assert languages == client.get("/libretranslate/languages").json()
    assert languages[2] == {
        "code": "nb",
        "name": "Norwegian Bokmål",
        "targets": ["de", "en", "pt", "zh-Hans", "zh-Hant"],
    }
    codes = {
        kind: " ".join(row["language"] for row in client.get("/v2/languages", params={"type": kind}).json())
        for kind in ("source", "target")
    }
    assert codes == {"source": "DE EN NB PT ZH", "target": "DE EN-GB EN-US PT-BR PT-PT ZH ZH-HANS ZH-HANT"}


def test_each_api_takes_its_own_codes(client):
    def sentences_of(model):
        return client.app.shared.metrics.registry.get_sample_value("docnmt_segments_total", {"model": model})

    deepl = client.post("/v2/translate", json={"text": ["我們明天在車站見面。"], "target_lang": "PT-BR"}).json()
    assert deepl["translations"][0]["detected_source_language"] == "ZH"
    assert sentences_of("zh_hant-en-firefox+en-pt-firefox") == 1
    glossary = {"name": "g", "source_lang": "EN", "target_lang": "ZH", "entries": "a\tb", "entries_format": "tsv"}
    id = client.post("/v2/glossaries", json=glossary).json()["glossary_id"]
    client.post("/v2/translate", json={"text": "Hi.", "source_lang": "EN", "target_lang": "ZH-HANT", "glossary_id": id})
    assert sentences_of("en-zh_hant-firefox") == 1
    client.post("/libretranslate/translate", json={"q": "Hei.", "source": "no", "target": "zt"})
    assert sentences_of("nb-en-firefox+en-zh_hant-firefox") == 1


def test_the_listing_says_what_a_target_offers_and_how_far_a_download_is(client, registry):
    features = client.get("/models").json()["features"]
    assert features["de"] == {"formality": True, "variants": ["de-CH"], "right_to_left": False}
    assert not features["pt"]["formality"]
    registry.faults["nb-en/tiny/exported/lex"] = "wait"
    job = client.post("/jobs", json={"text": "Hei.", "source_lang": "nb", "target_lang": "en"}).json()

    def arrived():
        return [own["model"] for own in client.get("/models").json()["downloads"] if own["done"] == own["total"]]

    assert until(arrived) == ["nb-en-firefox"]
    registry.resume.set()
    until(lambda: client.get(f"/jobs/{job['id']}").json()["status"] == "done")
    assert not client.get("/models").json()["downloads"]


def test_a_job_takes_the_name_of_the_models_that_translate_it(client):
    job = client.post("/jobs", json={"text": "Hei.", "source_lang": "nb", "target_lang": "pt"}).json()
    assert job["model"] == "nb-en+en-pt"
    until(lambda: client.get(f"/jobs/{job['id']}").json()["status"] == "done")
    models = {client.get(f"/jobs/{job['id']}{part}").json()["model"] for part in ("", "/result")}
    assert models == {"nb-en-firefox+en-pt-firefox"}


def test_without_room_a_request_is_refused_and_a_job_waits(client, monkeypatch):
    monkeypatch.setattr("docnmt.models.memory.WAIT_SECONDS", 0)
    body = {"text": "Hi.", "source_lang": "en", "target_lang": "zh"}
    with client.app.shared.pool.plan(["Hei."], "pt", "nb", None, Options()).begin(None):
        job = client.post("/jobs", json=body).json()
        until(lambda: client.get(f"/jobs/{job['id']}").json()["status"] == "running")
        refused = client.post("/translate_document", json=body)
        assert (refused.status_code, "DOCNMT_MAX_MODEL_BYTES" in refused.json()["detail"]) == (503, True)
    until(lambda: client.get(f"/jobs/{job['id']}").json()["status"] == "done")


def test_a_stream_gives_its_models_back(client):
    for source, target in (("nb", "pt"), ("pt", "zh")):  # there is room for two models
        body = {"text": "Hei.", "source_lang": source, "target_lang": target, "stream": True}
        assert '"usage"' in client.post("/translate_document", json=body).text
    assert set(client.app.shared.pool.engines()) == {"pt-en-firefox", "en-zh_hans-firefox"}


def test_a_failed_download_leaves_the_other_pairs_working(client, registry):
    registry.faults["nb-en/"] = "cut"
    failed, served = (
        client.post("/translate_document", json={"text": "Hei.", "source_lang": source, "target_lang": "en"})
        for source in ("nb", "pt")
    )
    assert (failed.status_code, "was cut off" in failed.json()["detail"], served.status_code) == (503, True, 200)


@pytest.mark.parametrize(
    ("target", "model", "amount"), [("en", "pt-en-firefox", "month"), ("de", "pt-en-firefox+en-de-concat", "Monat")]
)
def test_portuguese_markdown_comes_back_whole(registry, client_of, firefox_models, from_hub, target, model, amount):
    from_hub("google-t5/t5-small")
    registry.add("pt-en", firefox_models / "pt-en")
    files, form = {"file": ("guia.md", MARKDOWN.encode())}, {"target_lang": target, "details": "true"}
    result = client_of(pool_of()).post("/translate_file", files=files, data=form).json()
    text = b64decode(result["file"]).decode()
    assert (result["source_lang"], result["model"]) == ("pt", model)
    assert [line[:2] for line in text.split("\n") if line[:1] in "#-`"] == [
        line[:2] for line in MARKDOWN.split("\n") if line[:1] in "#-`"
    ]
    for kept in ("](https://example.org/manual?x=1)", "`make install`", "250", amount, '```sh\necho "não traduzir"'):
        assert kept in text
    assert {"en": "1,234.56", "de": "1.234,56"}[target] in text.split("**")[1]
