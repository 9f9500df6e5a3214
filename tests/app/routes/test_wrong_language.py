"""Text in the target language or in a foreign one, on each route. The models are random, and so ruin any text."""

import threading

import pytest

from app.application import create_app
from app.settings import ServerSettings
from tests.app.servers import local_client, until
from tests.docnmt.models.pools import folders, pool_of

ENGLISH = "The rent is 1,200 pounds,  and we believe\nthat it should be lower than it was last year."
GERMAN = "Wir haben die Ware gestern erhalten."
FRENCH = "Nous vous remercions de votre commande et restons à votre disposition."
FINNISH = "Kokous alkaa huomenna kello yhdeksän ja kestää koko päivän."
MIXED = f"{ENGLISH}\n\n" * 30 + GERMAN  # detection reads only the English


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    pool = pool_of(*folders(folder, "de-en", "fr-en", "en-de"))
    pool.preload()
    with local_client(create_app(pool, threading.Event(), ServerSettings(data_dir=folder))) as client:
        yield client


def own(client, text, source, target="en", **fields):
    return client.post(
        "/translate_document", json={"text": text, "source_lang": source, "target_lang": target} | fields
    )


def deepl(client, text, source, target="en", **fields):
    body = {"text": [text], "source_lang": source, "target_lang": target} | fields
    return client.post("/v2/translate", json={name: value for name, value in body.items() if value})


def libre(client, text, source, target="en"):
    return client.post("/libretranslate/translate", json={"q": text, "source": source or "auto", "target": target})


TEXTS = {
    own: lambda answer: answer["translation"],
    deepl: lambda answer: answer["translations"][0]["text"],
    libre: lambda answer: answer["translatedText"],
}


@pytest.mark.parametrize("source", ["de", None])
@pytest.mark.parametrize("route", TEXTS)
def test_the_target_language_is_untouched_and_the_rest_translated(client, route, source):
    assert TEXTS[route](route(client, ENGLISH, source).json()) == ENGLISH
    translation = TEXTS[route](route(client, MIXED, source).json())
    assert translation.startswith(MIXED.removesuffix(GERMAN))
    assert translation != MIXED


@pytest.mark.parametrize(("source", "target"), [("de", "en"), (None, "en"), ("en", "de"), (None, "de")])
@pytest.mark.parametrize(("route", "status"), [(own, 422), (deepl, 400), (libre, 400)])
def test_a_language_without_a_model_is_named(client, route, status, source, target):
    response = route(client, FINNISH, source, target)
    assert response.status_code == status
    assert "in Finnish, which is not supported" in response.text


@pytest.mark.parametrize("route", TEXTS)
def test_a_wrong_source_is_refused_with_the_right_one(client, route):
    assert "in French, not in German. Give fr as" in route(client, FRENCH, "de").text


def test_one_foreign_paragraph_is_kept_and_named(client):
    for source in ("de", None):
        segments = own(client, f"{FINNISH} {FINNISH}\n\n{GERMAN}", source).json()["segments"]
        assert [segment["origin"] for segment in segments[:2]] == ["source"] * 2
        assert segments[0]["warnings"] == ["This seems to be in Finnish, and was not translated."]
        assert segments[2]["translation"] != GERMAN


def test_the_source_of_a_document_that_begins_in_the_target_is_found(client):
    assert own(client, MIXED.replace(GERMAN, FRENCH), None).json()["source_lang"] == "fr"


def test_without_safeguards_anything_is_translated(client):
    for text in (FINNISH, ENGLISH):
        assert own(client, text, "de", safeguards=False).json()["segments"][0]["origin"] == "model"


def test_deepl_keeps_the_line_breaks_of_a_kept_sentence(client):
    answer = deepl(client, f"{GERMAN}\n\n{ENGLISH}", "de", split_sentences="nonewlines").json()
    assert TEXTS[deepl](answer).endswith(f"\n\n{ENGLISH}")


def test_a_text_that_is_unlike_its_libretranslate_batch_gets_its_own_source(client):
    answer = libre(client, [GERMAN] * 6 + [FRENCH, ENGLISH], None).json()
    assert [item["language"] for item in answer["detectedLanguage"][5:7]] == ["de", "fr"]
    assert answer["translatedText"][7] == ENGLISH


@pytest.mark.parametrize("source", ["de", "auto"])
def test_a_libretranslate_file_in_the_target_comes_back(client, source):
    fields, files = {"source": source, "target": "en"}, {"file": ("a.txt", ENGLISH)}
    url = client.post("/libretranslate/translate_file", data=fields, files=files).json()["translatedFileUrl"]
    assert client.get(url).text == ENGLISH


def test_streams_and_jobs_keep_and_refuse_alike(client):
    assert '"origin":"source"' in own(client, ENGLISH, "de", stream=True).text
    assert own(client, FINNISH, "de", stream=True).status_code == 422
    request = {"source_lang": "de", "target_lang": "en"}
    assert client.post("/jobs", json=request | {"text": FINNISH}).status_code == 422
    job = client.post("/jobs", json=request | {"text": ENGLISH}).json()["id"]
    until(lambda: client.get(f"/jobs/{job}").json()["status"] == "done")
    assert client.get(f"/jobs/{job}/result").json()["translation"] == ENGLISH


def test_a_libretranslate_file_needs_two_languages(client):
    fields, files = {"source": "en", "target": "en"}, {"file": ("a.txt", ENGLISH)}
    assert "already in English" in client.post("/libretranslate/translate_file", data=fields, files=files).text
