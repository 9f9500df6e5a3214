import json
import socket
import threading
from urllib.error import HTTPError

import httpx
import pytest
from libretranslatepy import LibreTranslateAPI

from app.application import create_app
from app.settings import ServerSettings
from nmt.formats.registry import MAX_CHARACTERS
from tests.app.servers import GERMAN, TEXT, local_client, until
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run, unzipped

KEY = "right-key"
PAIR = {"source": "en", "target": "de", "api_key": KEY}
FRENCH = "Le train arrive demain matin, et nous viendrons te chercher à la gare."
JSON, FORM = {"Content-Type": "application/json"}, {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture(scope="module")
def servers(serve_for_module, tmp_path_factory):
    """One with a key, a replica of it without, and one with small limits."""
    small = {"max_requests": 1, "max_body_bytes": 1000, "data_dir": tmp_path_factory.mktemp("small")}
    started = [serve_for_module(wait=False, **settings) for settings in ({"api_keys": KEY}, {}, small)]
    return [server.ready() for server in started]


@pytest.fixture
def server(servers):
    return servers[0]


@pytest.fixture
def published(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return lambda key=KEY: LibreTranslateAPI(f"{server.url}/libretranslate", key)


def translate(server, **fields):
    return server.client.post("/libretranslate/translate", content=json.dumps(PAIR | fields), headers=JSON)


def upload(server, name, content, **fields):
    return server.client.post("/libretranslate/translate_file", files={"file": (name, content)}, data=PAIR | fields)


def assert_error(answer, status, text):
    assert (answer.status_code, list(answer.json())) == (status, ["error"])
    assert text in answer.json()["error"]


def test_the_published_client_translates_with_context(published):
    assert published().translate(TEXT, "en", "de") == GERMAN
    assert (
        published().translate("I bought a table today. It is very bright.", "auto", "de").endswith("Er ist sehr hell.")
    )


def test_the_published_client_detects_and_lists_languages(published):
    for text, language in ((TEXT, "en"), (GERMAN, "de"), (FRENCH, "fr")):
        best = published().detect(text)[0]
        assert best["language"] == language and 50 < best["confidence"] <= 100
    assert published().detect("12:30 🙂") == [{"confidence": 0, "language": "en"}]
    listed = [{"code": "de", "name": "German", "targets": []}, {"code": "en", "name": "English", "targets": ["de"]}]
    assert published().languages() == published(None).languages() == listed


@pytest.mark.parametrize(("key", "status"), [("wrong-key", 403), (None, 400)])
def test_a_bad_key(published, server, key, status):
    for call in (lambda: published(key).translate(TEXT, "en", "de"), lambda: published(key).detect(TEXT)):
        with pytest.raises(HTTPError) as raised:
            call()
        assert raised.value.code == status and "API key" in json.load(raised.value)["error"]
    assert_error(translate(server, api_key=key, q=5), status, "API key")
    assert_error(upload(server, "a.txt", TEXT, api_key=key), status, "API key")


@pytest.mark.parametrize("key", [None, "anything", 5])
def test_a_server_without_keys_ignores_one(servers, key):
    assert translate(servers[1], q=TEXT, api_key=key).json() == {"translatedText": GERMAN}


def test_a_batch_shares_one_detection_but_no_context(server):
    texts = ["I bought a lamp yesterday.", "It is very bright.", "", "I bought a table today.", "It is very bright."]
    answer = translate(server, q=texts, source="AUTO", target="DE", alternatives=2).json()
    assert answer["translatedText"] == [text and translate(server, q=text).json()["translatedText"] for text in texts]
    best = server.client.post("/libretranslate/detect", json={"q": texts, "api_key": KEY}).json()[0]
    assert answer["detectedLanguage"] == [best] * 5
    assert len(answer["alternatives"]) == 5 and answer["alternatives"][2] == []
    assert answer["alternatives"][1] == translate(server, q=texts[1], alternatives=2).json()["alternatives"]
    for translation, others in zip(answer["translatedText"], answer["alternatives"], strict=True):
        assert len({translation, *others}) == len(others) + 1 <= 3


def test_alternatives_from_a_greedy_model(firefox_models, tmp_path):
    settings = ServerSettings(model=str(firefox_models / "pt-en"), runtime="torch", threads=1, data_dir=tmp_path)
    (pool := settings.pool()).preload()
    client = local_client(create_app(pool, threading.Event(), settings))
    request = {"q": "Envie os 25 documentos para ajuda@exemplo.pt antes da reunião.", "source": "pt", "target": "en"}
    plain, answer = (
        client.post("/libretranslate/translate", json=request | {"alternatives": n}).json() for n in (0, 3)
    )
    assert plain == {"translatedText": answer["translatedText"]}
    assert len({answer["translatedText"], *answer["alternatives"]}) == len(answer["alternatives"]) + 1 > 2
    assert all("25" in other and "ajuda@exemplo.pt" in other for other in answer["alternatives"])


def test_html_keeps_its_tags_and_entities(server):
    page = "<p>{}</p><pre>a &lt; b</pre><p>{}</p>"
    answer = translate(server, q=page.format(*TEXT.split("\n\n")), format="html", alternatives=1).json()
    assert answer == {"translatedText": page.format(*GERMAN.split("\n\n")), "alternatives": []}


@pytest.mark.parametrize(("text", "source"), [(GERMAN, "auto"), (GERMAN, "de"), ("🙂 🎉", "auto"), ("🙂 🎉", "en")])
def test_what_needs_no_translating_comes_back(server, text, source):
    assert translate(server, q=text, source=source).json()["translatedText"] == text


def test_a_word_that_only_may_be_in_the_target_language_is_translated(published, server):
    likeliest, second = published().detect("Error")[:2]
    assert likeliest["language"] == "de"
    assert translate(server, q="Error", source="auto").json()["detectedLanguage"] == second


def test_every_way_to_send_parameters(server):
    fields, padding = PAIR | {"q": TEXT}, {"unknown": "x" * 2_000_000}
    for way in (
        {"params": fields},
        {"params": PAIR | {"q": "overridden"}, "json": {"q": TEXT, "format": None}},
        {"data": fields | padding | {"q": TEXT.replace("\n", "\r\n"), "format": ""}},
        {"files": {name: (None, value) for name, value in (fields | padding).items()}},
    ):
        assert server.client.post("/libretranslate/translate", **way).json() == {"translatedText": GERMAN}
    unescaped = server.client.post("/libretranslate/translate", params=PAIR, content="q=🙂&q=€".encode(), headers=FORM)
    assert unescaped.json() == {"translatedText": ["🙂", "€"]}


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"q": None}, "q: Field required"),
        ({"q": ""}, "q: "),
        ({"q": []}, "q: "),
        ({"q": ["a", ["b"]]}, "q: "),
        ({"q": "\ud800"}, "not valid JSON"),
        ({"q": ["a"] * 10_001}, "q has 10,001 items"),
        ({"q": ["a" * (MAX_CHARACTERS // 2 + 1)] * 2}, "the limit is 5,000,000"),
        ({"q": FRENCH, "source": "auto"}, "seems to be in French"),
        ({"source": None}, "source: Field required"),
        ({"source": "fr"}, "source: fr is not supported"),
        ({"source": "de", "target": "en"}, "Choose from en-de"),
        ({"source": "fr", "target": "fr"}, "target: fr is not supported"),
        ({"target": "d\0e"}, "target: "),
        ({"format": "docx"}, "format: "),
        ({"alternatives": -1}, "alternatives: "),
        ({"api_key": [KEY]}, "api_key: "),
    ],
)
def test_bad_parameters(server, fields, error):
    assert_error(translate(server, **{"q": TEXT} | fields), 400, error)


@pytest.mark.parametrize(
    ("media_type", "body", "error"),
    [
        ("application/json", b"[]", "JSON object"),
        ("application/json", b"[" * 100_000, "nested too deeply"),
        ("application/x-www-form-urlencoded", b"q=%ff", "UTF-8"),
        ("application/x-www-form-urlencoded", b"q=a&" * 10_001, "10,000 fields"),
        ("multipart/form-data; boundary=b", b"nonsense", "valid form"),
        ("text/xml", b"<q/>", "application/json"),
    ],
    ids=range(6),
)
def test_bad_bodies(server, media_type, body, error):
    answer = server.client.post("/libretranslate/translate", content=body, headers={"Content-Type": media_type})
    assert_error(answer, 400, error)


def test_a_document_is_fetched_from_any_replica_by_its_url_alone(servers):
    server, replica, _ = servers
    document = docx_bytes("".join(paragraph(run(line.strip())) for line in TEXT.split("\n\n")))
    url = upload(server, "../Mängel #1?.DOCX", document, source="auto").json()["translatedFileUrl"]
    assert url.startswith(f"{server.url}/libretranslate/download_file/") and url.endswith(".docx")
    answer = server.client.get(url)
    assert "Sie ist sehr hell." in unzipped(answer.content)["word/document.xml"].decode()
    assert answer.headers["content-disposition"].startswith('attachment; filename="M%C3%A4ngel%20%231%3F.de.DOCX"')
    assert replica.client.get(url.removeprefix(server.url)).content == answer.content

    id = url.rpartition("/")[2].partition("-")[0]
    assert replica.client.get(f"/jobs/{id}").status_code == 404
    for name in (f"{id}.docx", f"{id}-{'0' * 32}.docx", "%00"):
        assert_error(replica.client.get(f"/libretranslate/download_file/{name}"), 404, "no such")


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.rtf", TEXT, "extension"),
        ("a", TEXT, "extension"),
        (None, TEXT, "file: "),
        ("a.docx", TEXT, "no .docx file"),
        ("a.txt", b"T\xfcr", "UTF-8"),
    ],
)
def test_bad_files(server, name, content, error):
    assert_error(upload(server, name, content, source="auto"), 400, error)


def test_the_limits_hold_and_a_client_that_leaves_frees_its_place(servers):
    small = servers[2]
    assert_error(translate(small, q="a" * 1000), 400, "limit of 1,000 bytes")
    request = httpx.Request("POST", small.url, files={"file": ("a.txt", TEXT * 50_000)}, data=PAIR)
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection(small.address) as connection:
        connection.sendall(f"POST /libretranslate/translate_file HTTP/1.1\r\n{head}\r\n".encode() + request.read())
        until(lambda: small.metric("docnmt_requests_in_flight"))
        assert_error(busy := translate(small, q=TEXT), 429, "limit of 1 ")
        assert "retry-after" in busy.headers
    until(lambda: translate(small, q=TEXT).is_success)
    assert small.metric("docnmt_jobs") == 0


def test_settings_and_the_small_routes(servers):
    keyed, keyless = (server.client.get("/libretranslate/frontend/settings").json() for server in servers[:2])
    assert (keyed["keyRequired"], keyless["keyRequired"], keyed["charLimit"]) == (True, False, MAX_CHARACTERS)
    assert keyed["language"]["target"] == {"code": "de", "name": "German"}
    assert ".docx" in keyed["supportedFilesFormat"]
    assert servers[0].client.get("/libretranslate/health").json() == {"status": "ok"}
    assert_error(servers[0].client.post("/libretranslate/suggest"), 403, "suggestions")


def test_a_page_of_any_origin_may_call_it(server):
    origin = {"Origin": "https://page.example"}
    asking = origin | {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
    assert server.client.options("/libretranslate/translate", headers=asking).is_success
    assert server.client.post("/libretranslate/translate", headers=origin).headers["access-control-allow-origin"] == "*"


def test_no_text_key_or_token_reaches_the_log_or_the_metrics(server):
    assert server.client.post("/libretranslate/translate", params=PAIR | {"q": TEXT}).is_success
    sent = server.client.post("/libretranslate/translate_file", params=PAIR, files={"file": ("secret.txt", TEXT)})
    url = sent.json()["translatedFileUrl"]
    assert KEY not in url and server.client.get(url).text == GERMAN
    until(lambda: "/libretranslate/download_file/{name}" in server.log)
    seen = server.log + server.client.get("/metrics").text
    assert not [secret for secret in (KEY, "bright", "secret", url.rpartition("-")[2][:32]) if secret in seen]
