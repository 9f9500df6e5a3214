"""Version 3, through the official client and as Weblate calls it. A model that copies its input stands in for all."""

import threading
from contextlib import nullcontext

import deepl
import pytest
import requests
from deepl.api_data import MultilingualGlossaryDictionaryEntries as Entries

from app.application import create_app
from app.settings import ServerSettings
from tests.app.servers import local_client
from tests.copier import copier
from tests.docnmt.models.pools import folders, pool_of

LAMP = "I bought a lamp yesterday."


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    return pool_of(*folders(tmp_path_factory.mktemp("models"), "en-de", "de-en", "en-zh_hant"))


@pytest.fixture
def http(pool, database_url, monkeypatch):
    monkeypatch.setattr(
        "docnmt.models.translators.Translators.open", lambda *_: nullcontext(copier(lambda t: f"Also {t}"))
    )
    app = create_app(pool, threading.Event(), ServerSettings(database_url=database_url, api_keys="own,other"))
    with local_client(app, headers={"Authorization": "DeepL-Auth-Key own"}) as client:
        yield client


@pytest.fixture
def client(http, monkeypatch):
    """The official client, whose prepared requests go to the application without a socket."""

    def send(_session, request, **_):
        answer = http.request(request.method, request.url, headers=dict(request.headers), content=request.body)
        response = requests.Response()
        response.status_code, response._content, response._content_consumed = answer.status_code, answer.content, True
        response.headers.update(answer.headers)
        return response

    monkeypatch.setattr(requests.Session, "send", send)
    return deepl.DeepLClient("own", server_url="http://localhost")


def entries_of(client, glossary, source="EN", target="DE"):
    [dictionary] = client.get_multilingual_glossary_entries(glossary, source, target).dictionaries
    return deepl.convert_tsv_to_dict(dictionary.entries)


def counts(glossary):
    return {(each.source_lang, each.target_lang): each.entry_count for each in glossary.dictionaries}


def test_the_clients_multilingual_calls(client):
    dictionaries = [Entries("EN-US", "DE", {"lamp": "Uhr", "table": "Tisch"}), Entries("de", "en", {"Uhr": "clock"})]
    glossary = client.create_multilingual_glossary("Möbel", dictionaries)
    assert (glossary.name, counts(glossary)) == ("Möbel", {("EN", "DE"): 2, ("DE", "EN"): 1})
    assert "Uhr" in client.translate_text(LAMP, source_lang="EN", target_lang="DE", glossary=glossary).text

    assert client.update_multilingual_glossary_name(glossary, "New").name == "New"
    client.update_multilingual_glossary_dictionary(glossary, Entries("EN", "DE", {"lamp": "Tasche", "a": "b"}))
    assert entries_of(client, glossary) == {"lamp": "Tasche", "table": "Tisch", "a": "b"}
    assert "Tasche" in client.translate_text(LAMP, source_lang="EN", target_lang="DE", glossary=glossary).text
    client.update_multilingual_glossary_dictionary_from_csv(glossary, "EN", "ZH", "lamp,灯\r\n")
    assert entries_of(client, glossary, target="zh") == {"lamp": "灯"}
    assert client.replace_multilingual_glossary_dictionary(glossary, Entries("EN", "DE", {"c": "d"})).entry_count == 1
    client.replace_multilingual_glossary_dictionary_from_csv(glossary, "DE", "EN", 'e,"f, g"')
    assert (entries_of(client, glossary), entries_of(client, glossary, "DE", "EN")) == ({"c": "d"}, {"e": "f, g"})

    client.delete_multilingual_glossary_dictionary(glossary, source_lang="EN", target_lang="DE")
    with pytest.raises(deepl.GlossaryNotFoundException, match="no dictionary for EN into DE"):
        entries_of(client, glossary)
    with pytest.raises(deepl.DeepLException, match="is for DE into EN, EN into ZH"):
        client.translate_text(LAMP, source_lang="EN", target_lang="DE", glossary=glossary.glossary_id)
    for dictionary in client.get_multilingual_glossary(glossary.glossary_id).dictionaries:
        client.delete_multilingual_glossary_dictionary(glossary, dictionary)
    [listed] = client.list_multilingual_glossaries()
    assert (listed.name, listed.creation_time, listed.dictionaries) == ("New", glossary.creation_time, [])
    client.delete_multilingual_glossary(glossary)
    assert client.list_multilingual_glossaries() == []


def test_both_versions_have_the_same_glossaries_and_another_key_has_none(client):
    old = client.create_glossary("Old", "EN", "DE", {"a": "b"}).glossary_id
    new = client.create_multilingual_glossary_from_csv("New", "EN", "DE", "c,d").glossary_id
    assert (entries_of(client, old), client.get_glossary_entries(new)) == ({"a": "b"}, {"c": "d"})
    client.replace_multilingual_glossary_dictionary(old, Entries("DE", "EN", {"b": "a"}))
    assert [each.name for each in client.list_glossaries()] == ["New"]
    with pytest.raises(deepl.DeepLException, match="/v3/glossaries"):
        client.get_glossary_entries(old)

    other = deepl.DeepLClient("other", server_url="http://localhost")
    assert other.list_multilingual_glossaries() == []
    for call in (
        lambda: entries_of(other, new),
        lambda: other.update_multilingual_glossary_name(new, "Mine"),
        lambda: other.replace_multilingual_glossary_dictionary(new, Entries("EN", "DE", {"x": "y"})),
        lambda: other.delete_multilingual_glossary_dictionary(new, source_lang="EN", target_lang="DE"),
        lambda: other.delete_multilingual_glossary(new),
    ):
        with pytest.raises(deepl.GlossaryNotFoundException):
            call()
    with pytest.raises(deepl.AuthorizationException):
        deepl.DeepLClient("stranger", server_url="http://localhost").list_multilingual_glossaries()


def test_weblates_requests(http):
    def languages(resource, usable):
        response = http.get("/v3/languages", params={"resource": resource})
        assert response.status_code == 200
        return {row["lang"]: row["features"] for row in response.json() if row[f"usable_as_{usable}"]}

    targets = languages("translate_text", "target")
    assert [*targets] == ["de", "de-CH", "en", "en-GB", "en-US", "zh-Hant"]
    assert [tag for tag, features in targets.items() if "formality" in features] == ["de", "de-CH"]
    assert [*languages("translate_text", "source")] == [*languages("glossary", "source")] == ["de", "en"]
    assert ([*languages("glossary", "target")], languages("write", "target")) == (["de", "en", "zh"], {})

    dictionary = {"source_lang": "en", "target_lang": "de", "entries": "lamp\tUhr", "entries_format": "tsv"}
    assert http.post("/v3/glossaries", json={"name": "weblate:1:EN:DE:1", "dictionaries": [dictionary]}).is_success
    id = http.get("/v3/glossaries").json()["glossaries"][0]["glossary_id"]
    assert http.put(f"/v3/glossaries/{id}/dictionaries", json=dictionary | {"entries": "lamp\tTasche"}).is_success
    assert http.patch(f"/v3/glossaries/{id}", json={"name": "weblate:1:EN:DE:2"}).json()["name"].endswith(":2")
    request = {"text": ['I bought <x id="9"></x> a lamp.'], "source_lang": "EN", "target_lang": "DE-CH"}
    request |= {"formality": "more", "tag_handling": "xml", "ignore_tags": ["x"], "glossary_id": id}
    text = http.post("/v2/translate", json=request).json()["translations"][0]["text"]
    assert "Tasche" in text and '<x id="9"></x>' in text
    assert [http.delete(f"/v3/glossaries/{id}").status_code for _ in range(2)] == [204, 404]


def test_a_term_is_not_taken_for_a_header_or_for_json(client):
    entries = {"[[link]]": "[[Link]]", "lamp": "Uhr", "Original": "Übersetzung", "English": "Deutsch", "a": "b"}
    assert entries_of(client, client.create_multilingual_glossary("Wiki", [Entries("EN", "DE", entries)])) == entries


def test_a_form_and_bad_requests(http):
    good = {"source_lang": "en", "target_lang": "de", "entries": "a\tb", "entries_format": "tsv"}
    form = {"name": "Form"} | {f"dictionaries[0].{name}": value for name, value in good.items()}
    created = http.post("/v3/glossaries", data=form).json()
    assert created["dictionaries"] == [{"source_lang": "en", "target_lang": "de", "entry_count": 1}]
    for dictionaries, message in [
        ([good, good | {"source_lang": "EN-GB"}], "two are for EN into DE"),
        ([good | {"entries": "x\ty"}, good | {"target_lang": "zh", "entries": "a"}], "dictionaries[1].entries, line 1"),
        ([good | {"target_lang": "fr"}], "'target_lang' not supported"),
        ([{}], "source_lang"),
        ("text", "dictionaries"),
    ]:
        for method, path in (("POST", ""), ("PATCH", created["glossary_id"])):
            response = http.request(method, f"/v3/glossaries/{path}", json={"name": "X", "dictionaries": dictionaries})
            assert response.status_code == 400 and message in response.json()["message"]
    assert http.get("/v3/glossaries").json() == {"glossaries": [created]}
    assert "resource" in http.get("/v3/languages").json()["message"]
