"""The file of named keys."""

import contextvars

import pytest
from fastapi import HTTPException

from app.http.keys import Keys
from app.logs import key_name
from app.settings import ServerSettings
from docnmt import InputError
from tests.app.servers import GERMAN, TEXT, until

ANNA, BEN = "3f9c1e7a5b2d48c6a0e4f7b19d3c5a82", "b81d60c4-f2a9-7e35-d1c8-b04a6f92e7d3:fx"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "keys.txt"


def name_of(keys, key):
    """None for a key that is refused."""
    context = contextvars.copy_context()
    try:
        context.run(keys.owner, key)
    except HTTPException:
        return None
    return context[key_name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line", ["{} {}", " {}\t{} ", "{} = {}", "{}: {}  # hers", '"{}","{}"', "{};{};", "{}, {}"])
def test_the_file_as_people_type_it(file, encoding, line):
    entries = {ANNA: "Anna Müller", BEN: "weblate-production-2026", "YWJj/ZGVm+Z2g==": "ben@example.org"}
    lines = ["# Our keys", "Name,API key", "", *(line.format(name, key) for key, name in entries.items()), ";;"]
    file.write_bytes("\r\n".join(lines).encode(encoding))
    keys = Keys(ServerSettings(api_keys_file=file))
    assert {key: name_of(keys, key) for key in entries} == entries
    assert [name_of(keys, key) for key in ("key", "API key", "Anna Müller", "", None)] == [None] * 5


@pytest.mark.parametrize("line", ["ben={}", "ben:{}"])
def test_a_separator_without_spaces(file, line):
    file.write_text(line.format(BEN))
    assert name_of(Keys(ServerSettings(api_key_file=file)), BEN) == "ben"


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (None, "Cannot read the file"),
        ("", "has no key"),
        (f"# anna {ANNA}\n\n", "has no key"),
        (ANNA, "line 1: write a name"),
        (BEN, "line 1: write a name"),
        (f"{ANNA} anna-1", "line 1: the name looks like a key"),
        (f"anna {ANNA} {BEN}", "line 1: the name looks like a key"),
        (f"Anna Miller={ANNA}", "line 1: write a name"),
        (f"The keys of our translator\nanna {ANNA}", "line 1: the key is a plain word"),
        (f"anna {ANNA}\nben {ANNA}", "line 2: its key already has another name"),
        (f"anna {ANNA}é", "line 1: the key should be in ASCII"),
    ],
)
def test_a_faulty_file_stops_the_start_and_is_not_quoted(file, content, fault):
    if content is not None:
        file.write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=fault) as refused:
        Keys(ServerSettings(api_keys_file=file))
    assert ANNA[:8] not in str(refused.value) and BEN[:8] not in str(refused.value)


def test_a_file_that_goes_bad_never_opens_the_server(file, caplog):
    file.write_text(f"anna {ANNA}\nben {BEN}")
    keys = Keys(ServerSettings(api_keys_file=file, api_keys="other"))
    for change, names in [
        (lambda: file.write_text(f"anna {ANNA}\n{BEN}"), ["anna", None]),
        (lambda: file.write_text(""), [None, None]),
        (lambda: file.write_bytes(b"\xff"), [None, None]),
        (file.unlink, [None, None]),
        (lambda: file.write_text(f"anna {ANNA}\nben {BEN}"), ["anna", "ben"]),
    ]:
        change()
        assert [name_of(keys, key) for key in (ANNA, BEN, "other", "")] == [*names, "unnamed-1", None]
    assert sum(record.levelname == "ERROR" for record in caplog.records) == 4  # once for each fault


def test_an_operator_sees_who_loads_the_server_and_withdraws_one_key(serve, file):
    file.write_text(f"anna {ANNA}\nben {BEN}\n")
    server = serve(api_keys_file=file)
    client, anna, ben = server.client, {"X-API-Key": ANNA}, {"X-API-Key": BEN}
    request, libre = {"text": TEXT, "target_lang": "de"}, {"q": TEXT, "source": "en", "target": "de", "api_key": BEN}
    assert client.post("/jobs", json=request).status_code == 401
    job = "/" + client.post("/jobs", json=request, headers=anna).headers["location"]
    entries = {"name": "Hers", "source_lang": "en", "target_lang": "de", "entries": "a\tb", "entries_format": "tsv"}
    glossary = client.post("/v2/glossaries", json=entries, headers=anna).json()
    assert client.post("/v2/translate", json=request, headers=ben).is_success
    assert client.post("/libretranslate/translate", json=libre).is_success
    assert client.get("/v2/usage", headers=ben).json()["key_name"] == "ben"
    assert client.get("/models").is_success
    until(lambda: len(server.events("Request")) == 7)
    names = [event.get("key_name") for event in server.events("Request")]
    assert names == [None, "anna", "anna", "ben", "ben", "ben", None]
    assert server.events("Job accepted")[0]["key_name"] == "anna"
    until(lambda: client.get(job, headers=anna).json()["status"] == "done")
    assert "anna" not in server.client.get("/metrics").text
    server.client.headers["X-API-Key"] = ANNA
    assert [server.metric("docnmt_key_sentences_total", key=name) for name in ("anna", "ben")] == [2, 4]
    assert server.metric("docnmt_key_request_seconds_count", key="ben") == 3
    del server.client.headers["X-API-Key"]

    file.write_text(f"Anna Miller {ANNA}\n")
    assert client.post("/jobs", json=request, headers=ben).status_code == 401
    assert client.post("/libretranslate/translate", json=libre).status_code == 403
    assert client.get(f"{job}/result", headers=anna).json()["translation"] == GERMAN
    assert client.get("/v2/glossaries", headers=anna).json() == {"glossaries": [glossary]}
    seen = server.log + client.get("/metrics").text
    assert ANNA not in seen and BEN not in seen
