"""The official client, and the requests of other clients, against a real server."""

import io
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from random import Random

import deepl
import pytest

from tests.app.servers import GERMAN, TEXT, book
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run, unzipped

KEY, OTHER_KEY, COUNTED_KEY = "first-key:fx", "second-key", "third-key"
HEADERS = {"Authorization": f"DeepL-Auth-Key {KEY}"}
LAMP, LAMPE = "I bought a lamp yesterday.", "Ich habe gestern eine Lampe gekauft."
BRIGHT, HELL = "It is very bright.", "Sie ist sehr hell."


@pytest.fixture(scope="module", autouse=True)
def direct_and_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        patch.setattr(deepl.http_client, "max_network_retries", 0)
        patch.setattr(deepl.http_client, "min_connection_timeout", 120)
        yield


@pytest.fixture(scope="module")
def server(serve_for_module):
    return serve_for_module(api_keys=f"{KEY},{OTHER_KEY},{COUNTED_KEY}", max_body_bytes=1_000_000)


@pytest.fixture
def client(server):
    return deepl.DeepLClient(KEY, server_url=server.url)


def german(client, text, **options):
    return client.translate_text(text, target_lang="DE", **options).text


def test_texts_keep_their_order_and_share_no_context(client):
    table = "We found the table today."
    results = client.translate_text([TEXT, "", table, BRIGHT, LAMP, BRIGHT, "🎂"], target_lang="de")
    assert [result.text for result in results[:3]] == [GERMAN, "", "Wir haben heute den Tisch gefunden."]
    assert results[3].text == results[5].text
    assert (results[0].detected_source_lang, results[0].billed_characters) == ("EN", len(TEXT))
    assert results[-1].billed_characters == 1


@pytest.mark.parametrize(("noun", "pronoun"), [("table", "Er"), ("lamp", "Sie"), ("book", "Es")])
def test_context_chooses_the_pronoun_and_is_neither_returned_nor_billed(client, noun, pronoun):
    result = client.translate_text(BRIGHT, target_lang="DE", context=f"It is old. I bought a {noun} yesterday.")
    assert (result.text, result.billed_characters) == (f"{pronoun} ist sehr hell.", len(BRIGHT))


def test_a_text_in_the_target_language_comes_back_as_it_is(client):
    results = client.translate_text([f" {LAMPE}", LAMP], target_lang="DE")
    assert [(own.text, own.detected_source_lang) for own in results] == [(f" {LAMPE}", "DE"), (LAMPE, "EN")]


def test_split_sentences(client, server):
    def segments(text, **options):
        before = server.metric("docnmt_segments_total")
        return german(client, text, **options), server.metric("docnmt_segments_total") - before

    wrapped = f" I bought a\r\nlamp yesterday.\n{BRIGHT}\n"
    assert segments(wrapped)[1] == segments(wrapped, split_sentences="1")[1] == 3
    assert segments(wrapped, split_sentences="nonewlines") == (f" {LAMPE}\n{HELL}\n", 2)
    assert (
        segments(f"<p>{wrapped}</p>", split_sentences="nonewlines", tag_handling="xml")[0]
        == f"<p> {LAMPE}\n{HELL}\n</p>"
    )
    assert segments(wrapped, split_sentences="0")[1] == 1
    assert segments(f"<p>{LAMP} {LAMP}</p>", split_sentences="0", tag_handling="xml")[1] == 1
    assert german(client, f"\t{LAMP}\n", split_sentences="0") == f"\t{LAMPE}\n"
    assert german(client, " \n", split_sentences="0") == " \n"


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ("<h1>{0}</h1><p translate='no'>{kept}</p><P>{1}", {"tag_handling": "html"}),
        ("<p>{0}</p><aside>{kept}</aside>{1}", {"tag_handling": "html", "ignore_tags": ["ASIDE"]}),
        ("<?xml version='1.0'?><d>\n <a n='1'>{0}</a><raw>{kept}</raw><a>{1}</a></d>", {"ignore_tags": "x,raw"}),
        ("<a>{0}</a><a>{1}</a>", {"outline_detection": False, "splitting_tags": ["a"], "split_sentences": "0"}),
    ],
)
def test_tag_handling(client, form, options):
    translation = german(client, form.format(LAMP, BRIGHT, kept=LAMP), **{"tag_handling": "xml"} | options)
    assert translation == form.format(LAMPE, HELL, kept=LAMP)


@pytest.mark.parametrize("kind", ["xml", "html"])
def test_a_sentence_runs_across_non_splitting_tags(client, kind):
    text = "<div>I bought a lamp </div><div>yesterday.</div>"
    assert re.sub("</?div>", "", german(client, text, tag_handling=kind, non_splitting_tags="div")) == LAMPE


def test_weblate(server):
    text = 'I bought <x id="9"></x> &amp; a lamp<x id="20"></x>'
    options = {"source_lang": "EN", "target_lang": "DE", "formality": "prefer_more", "tag_handling": "xml"}
    answer = server.client.post(
        "/v2/translate", json={"text": [text], "ignore_tags": ["x"], **options}, headers=HEADERS
    )
    (translation,) = answer.json()["translations"]
    assert set(translation) == {"text", "detected_source_language", "tag_handling_version"}
    assert sorted(re.findall('<x id="(\\d+)"></x>', translation["text"])) == ["20", "9"]
    assert server.client.get("/v2/languages?type=target", headers=HEADERS).json()[0]["language"] == "DE"


def test_forms_and_queries(server):
    form = {"text": [f"<k>{LAMP}</k>", LAMP], "target_lang": "de-DE", "tag_handling": "xml", "ignore_tags": "j,k"}
    form |= {"preserve_formatting": "1", "unknown": "x"}
    posted = server.client.post("/v2/translate", data=form, headers=HEADERS)
    asked = server.client.get("/v2/translate", params=form | {"auth_key": KEY})
    assert [item["text"] for item in posted.json()["translations"]] == [f"<k>{LAMP}</k>", LAMPE]
    assert asked.json() == posted.json()
    assert KEY.partition(":")[0] not in server.log + server.client.get("/metrics").text
    assert "lamp" not in server.log


def test_model_type(client):
    for asked, used in [("latency_optimized",) * 2, ("prefer_quality_optimized", "quality_optimized"), (None, None)]:
        result = client.translate_text(LAMP, target_lang="DE", model_type=asked)
        assert (result.text, result.model_type_used) == (LAMPE, used)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target_lang": "XX"}, "target_lang.*not supported"),
        ({"source_lang": "DE"}, "source_lang.*not supported"),
        ({"formality": "odd"}, "formality"),
        ({"split_sentences": "odd"}, "split_sentences"),
        ({"split_sentences": "1", "tag_handling": "html"}, "split_sentences"),
        ({"outline_detection": False, "tag_handling": "html"}, "outline_detection"),
        ({"ignore_tags": "x"}, "need tag_handling"),
        ({"style_rule": "id"}, "style_id"),
        ({"translation_memory": "id"}, "translation_memory_id"),
        ({"custom_instructions": ["Be brief"]}, "custom_instructions"),
        ({"text": [LAMP, "<b>open"], "tag_handling": "xml"}, "Text 2: Line 1, column 1"),
        ({"text": []}, "text"),
        ({"text": "\ud800"}, "JSON"),
    ],
)
def test_refusals(client, options, message):
    with pytest.raises(deepl.DeepLException, match=message) as http_error:
        client.translate_text(**{"text": TEXT, "target_lang": "DE"} | options)
    assert http_error.value.http_status_code == 400


def test_the_clients_formality_is_taken_for_german(client):
    assert {german(client, LAMP, formality=formality) for formality in deepl.Formality} == {LAMPE}


def test_a_bad_key(server):
    stranger = deepl.DeepLClient("wrong", server_url=server.url)
    for call in (stranger.get_usage, stranger.get_source_languages, lambda: german(stranger, LAMP)):
        with pytest.raises(deepl.AuthorizationException):
            call()
    assert server.client.get("/v2/glossaries").status_code == 403


def test_languages(client):
    assert [(each.code, each.name) for each in client.get_source_languages()] == [("EN", "English")]
    assert [(each.code, each.supports_formality) for each in client.get_target_languages()] == [("DE", True)]
    assert [(each.source_lang, each.target_lang) for each in client.get_glossary_languages()] == [("en", "de")]


def test_usage_is_counted_for_each_key(server, client):
    counted = deepl.DeepLClient(COUNTED_KEY, server_url=server.url)
    german(client, LAMP)
    german(counted, BRIGHT, context=LAMP)
    counted.translate_document(io.BytesIO(LAMP.encode()), io.BytesIO(), target_lang="DE")
    usage = counted.get_usage()
    assert (usage.character.count, usage.any_limit_reached) == (len(BRIGHT + LAMP), False)


def test_a_glossary_from_its_making_to_its_deletion(server, client):
    entries = {"lamp": "Uhr", 'a "b"': "größer"}
    glossary = client.create_glossary("Möbel", "EN-US", "DE", entries)
    assert (glossary.name, glossary.ready, glossary.entry_count) == ("Möbel", True, 2)
    assert abs(glossary.creation_time - datetime.now(UTC)) < timedelta(minutes=20)
    assert client.get_glossary_entries(glossary) == entries
    assert client.get_glossary(glossary.glossary_id).creation_time == glossary.creation_time
    assert glossary.glossary_id in [each.glossary_id for each in client.list_glossaries()]
    assert "Uhr" in client.translate_text_with_glossary(LAMP, glossary).text

    second = client.create_glossary_from_csv("CSV", "EN", "DE", "lamp,Tasche\r\n")
    assert "Tasche" in german(client, LAMP, source_lang="EN", glossary_ids=[second, glossary])
    output = io.BytesIO()
    client.translate_document(LAMP, output, filename="a.txt", source_lang="EN", target_lang="DE", glossary=glossary)
    assert b"Uhr" in output.getvalue()
    with pytest.raises(deepl.DeepLException, match="source_lang is needed"):
        german(client, LAMP, extra_body_parameters={"glossary_id": glossary.glossary_id})

    other = deepl.DeepLClient(OTHER_KEY, server_url=server.url)
    assert other.list_glossaries() == []
    for call in (other.get_glossary, other.get_glossary_entries, other.delete_glossary):
        with pytest.raises(deepl.GlossaryNotFoundException):
            call(glossary.glossary_id)
    with pytest.raises(deepl.DeepLException, match="no such glossary"):
        other.translate_text_with_glossary(LAMP, glossary)
    client.delete_glossary(glossary)
    with pytest.raises(deepl.GlossaryNotFoundException):
        client.get_glossary(glossary.glossary_id)


def test_a_document(client, tmp_path):
    (tmp_path / "in.html").write_text(f"<h1>{LAMP}</h1><p>{BRIGHT}</p>")
    status = client.translate_document_from_filepath(tmp_path / "in.html", tmp_path / "out.htm", target_lang="DE")
    assert (status.done, status.billed_characters) == (True, len(LAMP + BRIGHT))
    assert (tmp_path / "out.htm").read_text() == f"<h1>{LAMPE}</h1><p>{HELL}</p>"


def test_a_nameless_stream_is_recognised(client):
    output = io.BytesIO()
    client.translate_document(io.BytesIO(docx_bytes(paragraph(run(LAMP)))), output, target_lang="DE", filename="a.docx")
    assert LAMPE.encode() in unzipped(output.getvalue())["word/document.xml"]


def test_a_document_needs_both_keys_and_is_fetched_once(server, client):
    handle = client.translate_document_upload(TEXT, filename="a.txt", target_lang="DE")
    assert re.fullmatch("[0-9A-F]{32} [0-9A-F]{64}", f"{handle.document_id} {handle.document_key}")
    assert client.translate_document_wait_until_done(handle).done
    other = deepl.DeepLClient(OTHER_KEY, server_url=server.url)
    for asking, held in [(other, handle), (client, deepl.DocumentHandle(handle.document_id, "0" * 64))]:
        for call in (asking.translate_document_get_status, asking.translate_document_download):
            with pytest.raises(deepl.DeepLException, match="Not found"):
                call(held)
    assert client.translate_document_download(handle).content == GERMAN.encode()
    with pytest.raises(deepl.DeepLException, match="Not found"):
        client.translate_document_download(handle)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"filename": "a.rtf"}, "file extension"),
        ({"filename": "a.docx"}, "Invalid file"),
        ({"output_format": "docx"}, "output_format"),
        ({"formality": "odd"}, "formality"),
        ({"source_lang": "DE"}, "source_lang"),
    ],
)
def test_refused_documents(client, options, message):
    with pytest.raises(deepl.DeepLException, match=f"Bad request.*{message}"):
        client.translate_document_upload(LAMP, **{"filename": "a.txt", "target_lang": "DE"} | options)


def test_no_bad_input_is_a_fault_of_the_server(server):
    valid = {
        "translate": {"text": [LAMP], "target_lang": "DE", "source_lang": "EN", "tag_handling": "xml"},
        "glossaries": {
            "name": "n",
            "source_lang": "EN",
            "target_lang": "DE",
            "entries": "a,b",
            "entries_format": "csv",
        },
        "document": {"target_lang": "DE", "file": "x"},
        f"document/{'A' * 32}": {"document_key": "k"},
        "document/%00/result": {"document_key": "k"},
        "languages": {"type": "target"},
    }
    others = ["context", "glossary_id", "glossary_ids", "ignore_tags", "split_sentences", "style_id", "model_type"]
    values = [None, "", " ", "\0", "a\0,b", 0, 2.5, True, [], [None], ["\0"], [[]], {}, {"a": 1}, "<", "x" * 2000]
    random = Random(0)
    for _ in range(300):
        path = random.choice(list(valid))
        body = valid[path] | {random.choice([*valid[path], random.choice(others)]): random.choice(values)}
        answer = server.client.post(f"/v2/{path}", headers=HEADERS, **{random.choice(["json", "data"]): body})
        assert answer.status_code in (200, 201, 400, 404), (path, body, answer.text)
        assert answer.is_success or isinstance(answer.json()["message"], str)
    for content, kind, status in [("{", "application/json", 400), ("a", "text/plain", 415), ("a" * 10**6, "", 413)]:
        answer = server.client.post("/v2/translate", content=content, headers=HEADERS | {"Content-Type": kind})
        assert (answer.status_code, list(answer.json())) == (status, ["message"])


def test_without_a_database_texts_are_translated_and_counted_later(serve, tmp_path):
    (blocker := tmp_path / "docnmt").write_text("a file where the default folder would be")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path))
        client = deepl.DeepLClient("any", server_url=serve(data_dir="").url)
    assert german(client, LAMP) == LAMPE
    for call in (client.get_usage, client.list_glossaries):
        with pytest.raises(deepl.DeepLException, match="Service unavailable"):
            call()
    blocker.unlink()
    assert client.get_usage().character.count == len(LAMP)


def test_a_document_that_waits_and_then_fails(serve, tmp_path):
    client = deepl.DeepLClient("any", server_url=serve(data_dir=tmp_path, job_workers=0).url)
    handle = client.translate_document_upload(" ".join(book(40)["sentences"]), filename="a.txt", target_lang="DE")
    assert client.translate_document_get_status(handle).status is deepl.DocumentStatus.Status.QUEUED
    with pytest.raises(deepl.DocumentNotReadyException):
        client.translate_document_download(handle)

    with closing(sqlite3.connect(tmp_path / "docnmt.sqlite3")) as connection, connection:
        connection.execute("UPDATE jobs SET status = 'failed', error = 'No model.'")
    status = client.translate_document_get_status(handle)
    assert (status.ok, status.error_message) == (False, "No model.")
    with pytest.raises(deepl.DeepLException, match="Bad request"):  # since the client would retry a 503
        client.translate_document_download(handle)
