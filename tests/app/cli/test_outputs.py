"""Which files the command takes, and where their translations go."""

import logging
from pathlib import Path

import pytest

from app.cli.outputs import plan_tasks
from nmt.errors import InputError

FILES = "in/a.md in/a.docx in/a.pdf in/b.PDF in/c.pot in/d.json in/e.png in/~$a.docx more/a.md more/plain"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in FILES.split():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).touch()


def outputs(inputs, output=None, format=None):
    tasks = plan_tasks(list(map(Path, inputs.split())), output and Path(output), format, "en-GB")
    return " ".join(str(task.output.resolve().relative_to(Path.cwd())) for task in tasks)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["in/a.md"], "-"),
        (["in/a.md in/../in/a.md"], "-"),
        (["in/a.pdf"], "in/a.en.docx"),
        (["more/plain", None, "pdf"], "more/plain.en.docx"),
        (["in/a.md in/d.json in/c.pot more/plain"], "in/a.en.md in/d.en.json in/c.en.po more/plain.en"),
        (["in/a.pdf in/a.docx"], "in/a.pdf.en.docx in/a.en.docx"),
        (["in"], "in.en/a.docx in.en/a.md in.en/a.pdf.docx in.en/b.docx in.en/c.po"),
        (["in", "out", "json"], "out/d.json"),
        (["in/a.pdf", "in"], "in/a.pdf.docx"),
        (["in/a.md more", "out"], "out/a.md out/more/a.md"),
    ],
)
def test_outputs(arguments, expected):
    assert outputs(*arguments) == expected


def test_a_format_for_prose_leaves_a_folders_other_files_theirs():
    tasks = plan_tasks([Path("in")], None, "text", "en")
    assert [task.format for task in tasks] == ["docx", "text", "pdf", "pdf", "po"]


def test_a_folder_names_what_it_skips(caplog):
    with caplog.at_level(logging.INFO):
        outputs("in")
    assert caplog.messages == [
        "Skipped in in: d.json, e.png",
        "To translate JSON files, name them, or add --format json.",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in/a.md more/a.md", "out"], "would both be written"),
        (["in/a.md in/a.docx", "in"], "never overwritten"),
        (["in/a.md in/a.docx", "more/plain"], "must name a folder"),
        (["in/a.md -"], "Standard input"),
        (["in/a.pdf", "out.pdf"], "-o out.docx"),
        (["more", None, "json"], r"no file of a supported type: \.json, "),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        outputs(*arguments)
