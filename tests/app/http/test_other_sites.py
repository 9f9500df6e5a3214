"""What a server does with the origin, the host name and the path of a request. tests/app/web/ has a real browser."""

import threading
from pathlib import Path

import pytest
import yaml

from app.application import create_app
from app.settings import ServerSettings
from docnmt import InputError
from tests.app.servers import GERMAN, TEXT, local_client

OTHER = "https://other.example"
BROWSER = {"User-Agent": "Mozilla/5.0", "Accept-Language": "en"}
# Each route, with the field in which its API reports an error.
ROUTES = {
    "detail": ["POST /jobs", "GET /jobs/1/result", "DELETE /jobs/1", "POST /pairs", "GET /models", "GET /metrics"],
    "message": ["GET /v2/translate", "POST /v2/document", "GET /v2/glossaries", "GET /v3/glossaries/"],
    "error": ["POST /libretranslate/translate_file", "GET /libretranslate/languages"],
}


@pytest.fixture(scope="module")
def client_with(exported, tmp_path_factory):
    pool = ServerSettings(model=str(exported), threads=1, device="cpu").pool()
    pool.preload()
    (ready := threading.Event()).set()
    folder = tmp_path_factory.mktemp("data")
    return lambda **settings: local_client(create_app(pool, ready, ServerSettings(data_dir=folder, **settings)))


@pytest.fixture(scope="module")
def client(client_with):
    return client_with()


@pytest.mark.parametrize(
    ("headers", "setting"),
    [
        ({"Origin": OTHER}, "ORIGINS"),
        ({"Origin": "null"}, "ORIGINS"),
        ({"Origin": "http://localhost:3000"}, "ORIGINS"),
        ({"Origin": "http://localhost.other.example"}, "ORIGINS"),
        ({"Origin": "https://localhost", "Sec-Fetch-Site": "cross-site"}, "ORIGINS"),
        ({"Sec-Fetch-Site": "same-site"}, "ORIGINS"),
        ({"Referer": f"{OTHER}/page"}, "ORIGINS"),
        ({"Host": "other.example:8000"}, "HOSTS"),
        ({"Host": "127.0.0.1.other.example", "Sec-Fetch-Site": "same-origin"}, "HOSTS"),
        ({"Host": "other.example", "Origin": "http://other.example", "X-Forwarded-Host": "localhost"}, "HOSTS"),
    ],
)
def test_each_api_refuses_in_its_own_format_and_names_the_setting(client, headers, setting):
    for field, routes in ROUTES.items():
        for route in routes:
            response = client.request(*route.split(), headers=headers)
            assert response.status_code == 403, route
            assert f"DOCNMT_ALLOWED_{setting}" in response.json()[field]
            assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize(
    "headers",
    [
        *({"Host": host} for host in ("192.168.1.5:8000", "[::1]:8000", "[fe80::1]", "LOCALHOST.:8000", "")),
        {"Host": "192.168.1.5:8000", "Origin": "http://192.168.1.5:8000"},
        {"Origin": "https://behind.a.proxy", "Sec-Fetch-Site": "same-origin"},
        {"Sec-Fetch-Site": "none", **BROWSER},
        {"Sec-Fetch-Mode": "cors", "Accept-Language": "*"},  # Node's fetch
        {"User-Agent": "Mozilla/5.0 (Windows NT 10.0) PowerShell/7.4"},
        {"Authorization": "DeepL-Auth-Key any", **BROWSER},
    ],
)
def test_programs_and_our_own_page_need_no_setting(client, headers):
    response = client.get("/v2/translate", params={"text": TEXT, "target_lang": "DE"}, headers=headers)
    assert response.json()["translations"][0]["text"] == GERMAN


def test_the_compose_files_services_and_the_name_that_it_listens_on(client_with):
    services = yaml.safe_load((Path(__file__).parents[3] / "docker-compose.yml").read_text())["services"]
    client = client_with(host="Office-PC")
    for name in ["office-pc", *(name for name, service in services.items() if "ports" in service)]:
        assert client.get("/models", headers={"Host": f"{name}:8000"}).is_success


@pytest.mark.parametrize("origin", ["chrome-extension://abc", "moz-extension://1-2", "safari-web-extension://A-B"])
def test_extensions_may_read_the_answer(client, origin):
    response = client.get("/libretranslate/languages", headers={"Origin": origin, "Sec-Fetch-Site": "cross-site"})
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, origin)


def test_health_checks_work_under_any_name(client):
    for path in ("/healthz", "/readyz/", "/libretranslate/health"):
        assert client.get(path, headers={"Host": "balancer.example"}).status_code == 200


def test_the_settings_as_people_type_them(client_with):
    hosts = " Translate.LAN:8080, https://b.example/tools/ ; bücher.example,"
    client = client_with(allowed_hosts=hosts, allowed_origins='"HTTPS://Other.example:443/", app://editor')
    for host in ("translate.lan", "b.example:8443", "xn--bcher-kva.example"):
        assert client.get("/models", headers={"Host": host}).is_success
    for origin in (OTHER, "app://editor", "http://translate.lan:8080"):  # the last is our page, behind a proxy
        assert client.get("/models", headers={"Origin": origin}).is_success
    for origin in ("http://other.example", f"{OTHER}:8443", "http://translate.lan:9000"):
        assert client.get("/models", headers={"Origin": origin}).status_code == 403


@pytest.mark.parametrize("written", ["other.example", "null", "https://*.example.org"])
def test_an_origin_that_could_never_match_is_refused_at_start(written, monkeypatch):
    monkeypatch.setenv("DOCNMT_ALLOWED_ORIGINS", written)
    with pytest.raises(InputError, match=r"DOCNMT_ALLOWED_ORIGINS.*such as https://"):
        ServerSettings.from_flags()


@pytest.mark.parametrize("settings", [{"api_keys": "key"}, {"allowed_hosts": "*", "allowed_origins": "*"}])
def test_keys_or_stars_allow_any_site(client_with, settings):
    client, headers = client_with(**settings), {"Host": "any.example", "Origin": OTHER, "X-API-Key": "key"}
    response = client.get("/v2/usage", headers=headers)
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, "*")
    assert "access-control-allow-origin" not in client.get("/metrics", headers=headers).headers


def test_a_trailing_slash_is_answered(client_with):
    client, request = client_with(), {"text": TEXT, "target_lang": "de"}
    client.follow_redirects = False
    for path in ("/translate_document/", "/v2/translate/", "/libretranslate/translate/?source=en&target=de"):
        response = client.post(path, json={"q": TEXT} if "libre" in path else request)
        assert response.status_code == 200 and "Lampe" in response.text
    for path in ("/jobs", "/jobs/"):
        response = client.post(path, json=request)
        assert client.get(response.url.join(response.headers["location"])).json()["id"] == response.json()["id"]
    url = client.post("/libretranslate/translate_file/?source=en&target=de", files={"file": ("a.txt", TEXT)})
    assert client.get(url.json()["translatedFileUrl"] + "/").text == GERMAN
    assert {client.get(path).status_code for path in ("/v2/", "/libretranslate", "/v2/nothing/", "/web/")} == {404}
