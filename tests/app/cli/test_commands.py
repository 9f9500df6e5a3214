import io
import json
import socket
import subprocess
import sys
import urllib.request
from importlib.metadata import version

import pytest

from app.cli import main
from tests import tiny
from tests.firefox_files import random_files
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run
from train import toy

TEXT = "I bought a lamp yesterday.\r\n\r\nIt is very bright.\r\n"
GERMAN = "Ich habe gestern eine Lampe gekauft.\r\n\r\nSie ist sehr hell.\r\n"


@pytest.fixture
def command(monkeypatch, capfd, tmp_path):
    """Runs in `tmp_path`, and returns the exit status or message, and standard output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["docnmt", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capfd.readouterr().out

    return run


@pytest.fixture
def translate(command, exported):
    return lambda *arguments, **more: command("translate", "--to", "de", "--model", exported, *arguments, **more)


def test_translate_a_pipe_and_a_file(translate, tmp_path):
    assert translate("-", stdin=TEXT.encode("utf-8-sig")) == (0, GERMAN)
    (tmp_path / "A.TXT").write_bytes(TEXT.encode("utf-8-sig"))
    assert translate("A.TXT", "-o", "new/b.txt") == (0, "")
    assert (tmp_path / "new/b.txt").read_bytes() == GERMAN.encode("utf-8-sig")
    (tmp_path / "terms.json").write_text('{"lamp": "Leuchte"}', encoding="utf-8-sig")
    assert "Leuchte" in translate("A.TXT", "--glossary", "terms.json")[1]


def test_a_memory_answers_its_sentences_and_must_have_the_languages(translate, tmp_path):
    (tmp_path / "tm.csv").write_text("de;en\nSie leuchtet.;It is very bright.\n", encoding="utf-16")
    assert translate("-", "--memory", "tm.csv", stdin=b"It is very bright.") == (0, "Sie leuchtet.")
    (tmp_path / "tm.csv").write_text("fr;en\nElle brille.;It is very bright.\n")
    assert "tm.csv has no translations into de" in translate("-", "--memory", "tm.csv", stdin=b"It is.")[0]


def test_a_docx_goes_beside_its_original_once(translate, tmp_path):
    (tmp_path / "a.docx").write_bytes(docx_bytes(paragraph(run("It is new."))))
    assert translate("a.docx") == (0, "")
    assert (tmp_path / "a.de.docx").read_bytes().startswith(b"PK")
    assert "exists already" in translate("a.docx")[0]


def test_a_folder_goes_on_past_a_bad_file_and_leaves_no_part_of_it(translate, tmp_path):
    files = {"a.md": TEXT.encode(), "b/bad.docx": b"PK", "b/c.HTML": b"<p>1</p>", "d.png": b"", ".git/e.txt": b""}
    for name, content in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    for _ in range(2):  # the second run does not take the first one's output for input
        assert "1 of 3 files" in translate("in", "-o", "in/de")[0]
    written = {str(p.relative_to(tmp_path / "in/de")): p.read_bytes() for p in (tmp_path / "in/de").rglob("*.*")}
    assert written == {"a.md": GERMAN.encode(), "b/c.HTML": b"<p>1</p>"}


@pytest.mark.parametrize("arguments", ["in/a.txt -o in/a.txt", "in/a.txt -o link.txt", "in/a.txt -o in", "in -o in/."])
def test_the_input_is_never_overwritten(translate, tmp_path, arguments):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_bytes(TEXT.encode())
    (tmp_path / "link.txt").symlink_to(tmp_path / "in/a.txt")
    assert "never overwritten" in translate(*arguments.split())[0]
    assert (tmp_path / "in/a.txt").read_bytes() == TEXT.encode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("translate missing.txt --to de", "missing.txt: No such file"),
        ("translate - --to fr", "Choose from de-en, en-de"),
        ("translate - --to de --model nothing", "There is no model 'nothing'"),
        ("translate - --to de --beam-size 0", "beam_size"),
        ("translate - --to de --format rtf", "format: choose from text, "),
        ("serve --device gpu", "device: should be auto, cpu, cuda"),
        ("train nothing", "one of: adapter"),
        ("study quickstart", "There is no recipe"),
        ("evaluate en-de", "--corpus"),
    ],
)
def test_a_mistake_ends_in_one_line(command, arguments, message):
    ending, _ = command(*arguments.split())
    assert message in ending
    assert "\n" not in ending


def test_the_version(command):
    assert command("--version") == (0, f"docnmt {version('docnmt')}\n")


def test_from_a_recipe_to_scores(command, tmp_path):
    assert command("train", "quickstart", "--set", "output=run", *(f"--set={s}" for s in tiny.BRIEF))[0] == 0
    assert command("export", "run/last", "--format", "TorchScript", "-o", "traced")[0] == 0
    toy.write_corpus(tmp_path / "test", 3)
    _, output = command("evaluate", "traced", "--corpus", "test", "--json", "-o", "mine.de", "--threads", "1")
    assert {"s_bleu", "d_bleu", "chrf", "apt", "cxmi", "reconstruction_bleu"} <= set(json.loads(output))
    _, table = command("score", "--corpus", "test", "--from", "en", "--to", "de", "--hypothesis", "mine.de", "test.de")
    assert "100.00 (p = " in table
    assert "tok:13a" in table
    assert "en-de-opus" in command("models")[1]


def serving(*arguments, **more):
    return subprocess.Popen(
        [sys.executable, "-m", "docnmt", "serve", *arguments], stderr=subprocess.PIPE, text=True, **more
    )


def test_a_real_server_takes_its_settings_from_the_environment(exported, monkeypatch):
    monkeypatch.setenv("DOCNMT_MODEL", str(exported))
    monkeypatch.setenv("DOCNMT_PORT", "0")
    with serving() as server:
        try:
            address = next(line for line in server.stderr if line.startswith("Ready")).split()[2]
            body = json.dumps({"text": TEXT, "target_lang": "de", "reconstruct": True}).encode()
            request = urllib.request.Request(
                f"{address}/translate_document", body, {"Content-Type": "application/json"}
            )
            with urllib.request.urlopen(request) as answer:
                result = json.load(answer)
        finally:
            server.terminate()
    assert result["translation"] == GERMAN
    assert result["segments"][1]["reconstruction"].startswith("It is")


def test_a_server_that_cannot_start_says_why_and_stops(tmp_path, exported, command):
    (tmp_path / "manifest.json").write_bytes((exported / "manifest.json").read_bytes())
    with serving("--model", tmp_path, "--port", "0") as server:
        log = server.communicate(timeout=60)[1]
    assert server.returncode == 1
    assert "is damaged" in log.splitlines()[-1]
    assert "Traceback" not in log
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in command("serve", "--port", taken.getsockname()[1])[0]


def test_models_lists_what_can_be_had_and_what_pull_has_installed(command, registry, monkeypatch):
    def listed():
        rows = json.loads(command("models", "--json")[1])["models"]
        return {row["name"]: (row["installed"], row["licence"]) for row in rows if "fr" in row["name"]}

    registry.add("en-fr", random_files())
    assert listed() == dict.fromkeys(["en-fr", "en-fr-firefox"], (False, "MPL-2.0"))
    assert "failed the acceptance check" in command("pull", "en-fr", "--runtime", "torch")[0]
    assert command("pull", "en-fr-firefox", "--runtime", "torch")[0] == 0
    monkeypatch.setenv("DOCNMT_MODEL_REGISTRY", "off")
    assert listed()["en-fr-firefox"] == (True, "MPL-2.0")
    assert "en-fr-firefox" in command("models")[1]
