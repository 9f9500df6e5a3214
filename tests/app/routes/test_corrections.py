"""`corrections` by every way in. What they do to a document is tested with the pipeline."""

import json
import threading

import pytest

from app.application import create_app
from app.settings import ServerSettings
from tests.app.servers import GERMAN, TEXT, local_client, until

PAIR = {"source_lang": "en", "target_lang": "de"}
CORRECTED = "Ein Tisch!\n\n" + GERMAN.partition("\n\n")[2]


@pytest.fixture(scope="module")
def client(toy_cascade, tmp_path_factory):
    hardware = {"runtime": "torch", "device": "cpu", "threads": 1}
    settings = ServerSettings(model=str(toy_cascade), data_dir=tmp_path_factory.mktemp("data"), **hardware)
    with local_client(create_app(settings.pool(), threading.Event(), settings)) as client:
        yield client


def test_a_text_a_stream_a_file_and_a_job_agree(client):
    request = {"text": TEXT, "corrections": {"0": "Ein Tisch!"}, **PAIR}
    answer = client.post("/translate_document", json=request).json()
    assert answer["translation"] == CORRECTED
    assert [segment["origin"] for segment in answer["segments"]] == ["correction", "model"]
    lines = client.post("/translate_document", json=request | {"stream": True}).text.splitlines()
    assert list(map(json.loads, lines[:-1])) == answer["segments"]
    form = {"files": {"file": ("a.txt", TEXT)}, "data": {"corrections": json.dumps(request["corrections"]), **PAIR}}
    assert client.post("/translate_file", **form).text == CORRECTED
    path = client.post("/jobs", **form).headers["location"]
    until(lambda: client.get(path).json()["status"] == "done")
    assert client.get(f"{path}/result").text == CORRECTED


@pytest.mark.parametrize("route", ["/translate_document", "/jobs"])
@pytest.mark.parametrize("corrections", [{"2": "a"}, {"-1": "a"}, {"one": "a"}, {"0": None}, {"0": "\ud83d"}, ["a"]])
def test_faulty_ones_are_refused_at_once(client, route, corrections):
    body = json.dumps({"text": TEXT, "corrections": corrections, **PAIR})
    answer = client.post(route, content=body, headers={"content-type": "application/json"})
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith("corrections")
