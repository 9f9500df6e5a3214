"""One file of every format through every route that takes files."""

import io
import json
from base64 import b64decode

import deepl
import pytest

from app.cli.remote import Server
from nmt.formats.registry import FORMATS
from nmt.results import Options
from tests.nmt.formats.docx import word_files
from tests.nmt.formats.epub.test_epub import epub
from tests.nmt.formats.odt import text_files
from tests.nmt.formats.pdf import pdf_files
from tests.nmt.formats.pptx.slide_files import pptx_bytes, shape
from tests.nmt.formats.xlsx.excel_files import xlsx_bytes

LAMP, LAMPE = "I bought a lamp yesterday.", "Ich habe gestern eine Lampe gekauft."
UNIT = f'<file source-language="en"><body><trans-unit id="1"><source>{LAMP}</source></trans-unit></body></file>'
FILES = {
    "text": LAMP.encode("utf-16"),
    "markdown": f"# {LAMP}\n".encode(),
    "html": f"<html><meta charset=latin1><p>{LAMP}</p><!-- ä -->".encode("latin-1"),
    "srt": f"1\n00:00:01,000 --> 00:00:04,000\n{LAMP}\n".encode(),
    "vtt": f"WEBVTT\n\n00:01.000 --> 00:04.000\n{LAMP}\n".encode(),
    "xliff": f'<?xml version="1.0"?>\n<!-- a -->\n<xliff version="1.2">{UNIT}</xliff>'.encode(),
    "po": f'# A comment\n\nmsgid "{LAMP}"\nmsgstr ""\n'.encode(),
    "json": json.dumps({"key": LAMP}).encode(),
    "docx": word_files.docx_bytes(word_files.paragraph(word_files.run(LAMP))),
    "pptx": pptx_bytes(shape(LAMP)),
    "xlsx": xlsx_bytes({"A1": LAMP}),
    "odt": text_files.odt_bytes(text_files.paragraph(LAMP)),
    "epub": epub(f"<p>{LAMP}</p>"),
    "pdf": pdf_files.pdf(pdf_files.text(57, 300, LAMP)),
}


@pytest.fixture(scope="module")
def server(serve_for_module):
    return serve_for_module()


@pytest.fixture
def client(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(deepl.http_client, "min_connection_timeout", 120)
    return deepl.DeepLClient("any", server_url=server.url)


@pytest.mark.parametrize("format", FORMATS)
def test_every_route_gives_the_same_file(server, client, format):
    row, content, languages = FORMATS[format], FILES[format], {"source_lang": "en", "target_lang": "de"}
    files, suffix = {"file": (f"a{row.suffixes[-1].upper()}", content)}, row.result_suffix or row.suffixes[-1]
    answer = server.client.post("/translate_file", files=files, data=languages)
    assert answer.headers["content-type"].startswith(row.media_type)
    assert answer.headers["content-disposition"].lower().endswith(f"a.de{suffix}")
    file = answer.content
    assert LAMPE.encode() in (b"".join(word_files.unzipped(file).values()) if row.binary else file)

    job = Server(server.url, None).translate_file(content, format=format, options=Options(), progress=max, **languages)
    assert job[0] == file

    answer = server.client.post("/libretranslate/translate_file", files=files, data={"source": "en", "target": "de"})
    assert answer.json()["translatedFileUrl"].endswith(suffix)
    assert server.client.get(answer.json()["translatedFileUrl"]).content == file

    output, named = io.BytesIO(), {"filename": "a.md"} if format == "markdown" else {}
    nameless = content if named else io.BytesIO(content)
    client.translate_document(nameless, output, source_lang="EN", target_lang="DE", output_format=suffix[1:], **named)
    assert output.getvalue() == file


@pytest.mark.parametrize("format", ["xliff", "po", "json"])
def test_a_catalogue_is_also_a_text(server, format):
    request = {"text": FILES[format].decode(), "format": format, "target_lang": "de"}
    sent = {"files": {"file": ("a", FILES[format])}, "data": {"format": format, "target_lang": "de", "details": True}}
    file = b64decode(server.client.post("/translate_file", **sent).json()["file"])
    assert server.client.post("/translate_document", json=request).json()["translation"] == file.decode()


def test_a_formats_own_warning_reaches_a_stream_and_a_job(server):
    text = json.dumps({"a": LAMP, "b": "{n, plural, one {a lamp} other {lamps}"})
    request = {"text": text, "format": "json", "source_lang": "en", "target_lang": "de"}
    segments = server.client.post("/translate_document", json=request).json()["segments"]
    assert "markup" in [doubt["kind"] for doubt in segments[-1]["doubts"]]
    lines = server.client.post("/translate_document", json=request | {"stream": True}).text.splitlines()
    assert list(map(json.loads, lines[:-1])) == segments
    _, result = Server(server.url, None).translate_file(
        text.encode(), format="json", options=Options(), progress=max, source_lang="en", target_lang="de"
    )
    assert result.segments[-1].warnings == segments[-1]["warnings"]


def test_deepls_client_must_ask_for_a_pdf_as_docx(client, tmp_path):
    (tmp_path / "a.pdf").write_bytes(FILES["pdf"])
    with pytest.raises(deepl.DeepLException, match="output_format=docx"):
        client.translate_document_from_filepath(tmp_path / "a.pdf", tmp_path / "b.pdf", target_lang="DE")
    client.translate_document_from_filepath(tmp_path / "a.pdf", tmp_path / "b.docx", target_lang="DE")
    assert LAMPE.encode() in word_files.unzipped((tmp_path / "b.docx").read_bytes())["word/document.xml"]
