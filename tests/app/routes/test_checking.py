import threading

import pytest

from app.application import create_app
from app.http import schemas
from app.settings import ServerSettings
from docnmt import CheckResult, Hardware, ModelPool, Translation
from tests.app.servers import local_client

MAX_PAIRS = 12_000  # with more fields than a glossary may have
KEY = {"Authorization": "Bearer key"}
PAIR = {"source": "It costs 850 euros.", "translation": "Es kostet 580 Euro."}


@pytest.fixture(scope="module")
def client(toy_cascade, tmp_path_factory):
    settings = ServerSettings(api_keys="key", max_sentences=MAX_PAIRS, data_dir=tmp_path_factory.mktemp("data"))
    ready = threading.Event()
    ready.set()
    pool = ModelPool([toy_cascade], Hardware(runtime="torch", device="cpu", threads=1))
    return local_client(create_app(pool, ready, settings), raise_server_exceptions=False)


def post(client, pairs, headers=KEY, **fields):
    body = {"source_lang": "en", "target_lang": "de", "pairs": pairs} | fields
    return client.post("/check", json=body, headers=headers)


def test_each_pair_gets_its_warnings_and_doubts(client):
    right, wrong = post(client, [PAIR | {"translation": "Es kostet 850 Euro."}, PAIR]).json()["segments"]
    assert right["warnings"] == right["doubts"] == []
    doubt = {"kind": "amount", "message": wrong["warnings"][0], "source": [[9, 12]], "translation": [[10, 13]]}
    assert wrong == PAIR | {"warnings": [doubt["message"]], "doubts": [doubt]}
    assert post(client, []).json()["segments"] == []


def test_a_key_is_needed(client):
    assert post(client, [PAIR], headers={}).status_code == 401


def test_it_takes_as_many_pairs_as_a_request_may_have_sentences(client):
    pair = {"source": "", "translation": ""}
    assert len(post(client, [pair] * MAX_PAIRS, check="rules").json()["segments"]) == MAX_PAIRS
    for count in (MAX_PAIRS + 1, 2 * MAX_PAIRS):
        answer = post(client, [pair] * count)
        assert answer.status_code == 413 and "12,000" in answer.json()["detail"]


def test_other_routes_keep_their_cap_on_objects(client):
    answer = client.post("/translate_document", json={"sentences": [{}] * 200, "target_lang": "de"}, headers=KEY)
    assert "over 100 lists and objects" in answer.json()["detail"]


@pytest.mark.parametrize(
    ("pairs", "fields", "named"),
    [
        ([{"source": "a"}], {}, "translation"),
        ([PAIR | {"target": "b"}], {}, "target"),
        ([PAIR], {"check": "none"}, "check"),
        ([PAIR], {"target_lang": "fi"}, "target_lang"),
        ([[]] * 200, {}, "nested"),
    ],
)
def test_a_faulty_request_is_told_its_fault(client, pairs, fields, named):
    answer = post(client, pairs, **fields)
    assert answer.status_code == 422 and named in answer.json()["detail"]


def test_deep_nesting_is_refused(client):
    body = '{"target_lang":"de","pairs":' + '{"a":' * 5000 + "1" + "}" * 5001
    assert client.post("/check", content=body, headers=KEY | {"Content-Type": "application/json"}).status_code == 422


def test_the_examples_have_every_field():
    for model, example in ((Translation, schemas.RESPONSE_EXAMPLE), (CheckResult, schemas.CHECK_RESPONSE_EXAMPLE)):
        assert model.model_validate(example).model_dump(mode="json") == example
        assert any(segment["doubts"] for segment in example["segments"])
