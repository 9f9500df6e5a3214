"""`docnmt translate --server`."""

import socket
import subprocess
import sys

import pytest

from app.cli import remote
from nmt.errors import DocnmtError, InputError
from nmt.results import Options
from tests.app.servers import GERMAN, TEXT, book

# The command, which fails if it has imported what only a model needs.
LIGHT = """
import atexit, os, sys
atexit.register(lambda: {"numpy", "onnxruntime", "torch", "docnmt"} & set(sys.modules) and os._exit(9))
from app.cli import main
main()
"""


@pytest.fixture(scope="module")
def server(serve_for_module):
    return serve_for_module(api_keys="secret")


def translate(url, key="secret", content=TEXT, progress=lambda *_: None, **fields):
    fields = {"format": "text", "target_lang": "de", "options": Options()} | fields
    return remote.Server(url, key).translate_file(content.encode(), progress=progress, **fields)


def test_files_go_through_jobs_with_their_options_and_leave_none(server, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCNMT_API_KEY", "secret")
    (tmp_path / "a.md").write_text(TEXT, encoding="utf-16")
    (tmp_path / "b.docx").write_bytes(b"PK")
    (tmp_path / "terms.json").write_text('{"lamp": "Leuchte"}')
    files = [tmp_path / "b.docx", tmp_path / "a.md", "--glossary", tmp_path / "terms.json"]
    command = [sys.executable, "-c", LIGHT, "translate", *files, "--to", "de", "--server", f"{server.url}/"]
    ended = subprocess.run([*command, "--beam-size", "2"], capture_output=True, text=True)
    assert ended.returncode == 1
    assert "b.docx: The file is damaged" in ended.stderr
    assert "Leuchte" in (tmp_path / "a.de.md").read_text(encoding="utf-8")
    assert not server.metric("docnmt_jobs")


def test_an_interrupt_cancels_the_job(server):
    def interrupt(done, total):
        assert total == 3000
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        translate(server.url, content="\n\n".join(book(3000)["sentences"]), progress=interrupt)
    assert server.metric("docnmt_jobs", status="cancelled") == 1


def test_a_busy_server_is_asked_again(server, monkeypatch):
    real, busy = remote.requests.request, remote.requests.Response()
    busy.status_code, busy._content = 429, b'{"detail": "Try again."}'
    answers = [busy]
    monkeypatch.setattr(remote, "PAUSE_SECONDS", 0.05)
    monkeypatch.setattr(remote.requests, "request", lambda *a, **more: answers.pop() if answers else real(*a, **more))
    assert translate(server.url)[0] == GERMAN.encode()


def test_errors_say_what_to_change(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for arguments, message in [
            ((server.url, None), "needs an API key"),
            ((server.url, "wrong"), "does not accept this API key"),
            ((f"{server.url}/v2",), "has no route /jobs"),
            ((f"http://127.0.0.1:{closed.getsockname()[1]}",), "cannot be reached"),
            ((server.url.removeprefix("http://"),), "such as http://"),
        ]:
            with pytest.raises(DocnmtError, match=message):
                translate(*arguments)
    with pytest.raises(InputError, match="Choose from"):
        translate(server.url, target_lang="fr")
