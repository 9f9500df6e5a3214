"""The quick count of a document, and the limits that bound the elements of the text formats."""

import pytest

from nmt.document.split import Split
from nmt.errors import LimitError
from nmt.formats.registry import parse, parse_file
from nmt.formats.survey import survey_file
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run, run_of
from tests.nmt.formats.xlsx.excel_files import xlsx_bytes

FIELD = run_of("<w:instrText>ADDIN A. B. C.</w:instrText>")


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("text", 'It is new. "Is it?" Yes!\r\n\r\n  Price\tTotal    Sum\n新的。旧的。\n'.encode()),
        ("markdown", b"# Title\n\nIt is **new.** It is old.\n\n- One\n- Two\n"),
        ("html", b"<script>a. b. c</script>\n<p>It is\n<b>new</b>. Go.</p>\n<ul><li>One<li>Two<br>Three</ul>"),
        ("docx", docx_bytes("".join(paragraph(run(f"It is {n}0. "), FIELD, run("Go.")) for n in range(1000, 3000)))),
        ("xlsx", xlsx_bytes({"A1": "Price", "A2": "It is new. Go."})),
        ("xlsx", xlsx_bytes({"A1": "Price", "A2": "It is new. Go.", "A3": "Price", "A4": "0012"}, inline=True)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_ends_are_the_sentences_of_plain_prose(format, content):
    sentences = Split(parse_file(content, format), "en", safeguards=True).sentences
    assert survey_file(content, format).ends == len(sentences)


@pytest.mark.parametrize(
    ("format", "start", "repeated", "times"),
    [
        ("markdown", "", "*a* ", 800_000),
        ("markdown", "", "\n", 2_000_000),
        ("markdown", "|a" * 200 + "|\n" + "|-" * 200 + "|\n", "|\n", 200),
        ("srt", "1\n00:00:01,000 --> 00:00:02,000\n", "<i>a</i>", 400_000),
        ("vtt", "WEBVTT\n", "\n", 2_000_000),
        ("html", "", "<br>", 600_000),
    ],
    ids=lambda value: repr(value)[:12],
)
def test_the_elements_of_a_text_format_are_bounded(format, start, repeated, times):
    with pytest.raises(LimitError, match="Split it up"):
        parse(start + repeated * times, format)
