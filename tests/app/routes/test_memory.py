import json
import threading

import pytest

from app.application import create_app
from app.settings import ServerSettings
from tests.app.servers import local_client
from tests.nmt.bilingual.test_memories import tmx

LIMIT = 12_000  # more entries than a glossary may have
PAIR = {"source_lang": "en", "target_lang": "de"}


@pytest.fixture(scope="module")
def client(toy_cascade, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "tm.tmx").write_text(tmx({"en": "The lamp is old.", "de": "Vom Server."}), encoding="utf-16")
    (folder / "other.csv").write_text("fr,en\nDu serveur.,The table is old.\n")
    hardware = {"runtime": "torch", "device": "cpu", "threads": 1}
    memories = f"{folder}/tm.tmx, {folder}/other.csv"
    settings = ServerSettings(model=str(toy_cascade), memory=memories, max_sentences=LIMIT, data_dir=folder, **hardware)
    ready = threading.Event()
    ready.set()
    return local_client(create_app(settings.pool(), ready, settings))


def translate(client, text, **fields):
    return client.post("/translate_document", json={"text": text, **PAIR, **fields})


def test_a_requests_memory_wins_and_reaches_no_other_request(client):
    own = {"The lamp is old.": "Eigene.", "The table is old.": "Geheim."}
    assert (
        translate(client, "The lamp is old. The table is old.", memory=own).json()["translation"] == "Eigene. Geheim."
    )
    first, second = translate(client, "The lamp is old. The table is old.").json()["segments"]
    assert (first["translation"], first["origin"], second["origin"]) == ("Vom Server.", "memory", "model")


def test_the_servers_memory_serves_every_api(client):
    deepl = client.post("/v2/translate", json={"text": ["The lamp is old."], **PAIR})
    libre = client.post("/libretranslate/translate", json={"q": "The lamp is old.", "source": "en", "target": "de"})
    assert deepl.json()["translations"][0]["text"] == libre.json()["translatedText"] == "Vom Server."
    form = {"memory": json.dumps({"It is 5 m.": "Es sind 5 m."}), **PAIR}
    file = client.post("/translate_file", data=form, files={"file": ("a.txt", "The lamp is old. It is 7 m.")})
    assert file.text == "Vom Server. Es sind 7 m."


def test_a_request_may_have_as_many_entries_as_sentences(client):
    memory = {f"Sentence {number}.": f"Satz {number}." for number in range(LIMIT)}
    assert translate(client, "Sentence 3.", memory=memory).json()["translation"] == "Satz 3."
    refusal = translate(client, "Sentence 3.", memory=memory | {"a": "b"})
    assert refusal.status_code == 413
    assert "memory has 12,001 entries" in refusal.text


def test_a_file_is_read_into_pairs(client):
    def pairs(content, **fields):
        return client.post("/pairs", data=fields, files={"file": ("terms.csv", content)})

    expected = {"pairs": [{"source": "door", "translation": "Tür"}]}
    assert pairs("door = Tür").json() == expected
    assert pairs("DE;EN\r\nTür;door\r\n".encode("utf-16"), **PAIR).json() == expected
    assert pairs(tmx({"de": "Tür", "en-GB": "door"}), target_lang="de").json() == expected
    assert "Say which is the target" in pairs(tmx({"de": "Tür", "en": "door"})).json()["detail"]
    refusal = pairs("door;Tür\ngate\n")
    assert refusal.status_code == 422
    assert refusal.json()["detail"].startswith("terms.csv, line 2")
