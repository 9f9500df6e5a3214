"""LaTeX, format strings and colour codes come back exactly, and the words beside them are translated."""

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.formats.registry import parse
from nmt.results import Options
from tests.copier import copier

FORMULAS = [r"\(k\)", r"\(a_1 * b_2. C * d\)", r"\[y = \frac{1}{2}\]", "$n$", r"$\sin x + 1$", "$$p. Q$$"]
COMMANDS = [r"\cite[p. 4]{key}", r"\ref{eq:one}", r"\begin{equation}u = v\end{equation}"]
FORMATS = ["%-8s", "%2$05.1f", "%zu", "%*d", "%d%%", "%dms", "%Y%m%d", "%-d. %B %Y", "%FT%TZ", "dd.MM.yyyy"]


def translate(text, format="text"):
    asked = []
    translator = copier(lambda text: asked.append(text) or regex.sub(r"\bcat\b", "dog", text))
    return *translator.translate_parsed(parse(text, format), Options()), asked


@pytest.mark.parametrize(("format", "around"), [("text", "{}"), ("html", "<p>{}</p>"), ("markdown", "{}\n")])
@pytest.mark.parametrize("notation", FORMULAS + COMMANDS + FORMATS)
def test_a_notation_is_one_hidden_word(notation, format, around):
    document = around.format(f"The cat {notation} is a cat.")
    content, _, asked = translate(document, format)
    assert (content, asked[0]) == (document.replace("cat", "dog"), "The cat Q1Z is a cat.")


@pytest.mark.parametrize("text", ["The cat is $5 or $10 (US$).", "A cat is 5 %ig or 20% more", "A cat is 5$ or 6$ now"])
def test_prices_and_percentages_are_not_notations(text):
    assert "Q1Z" not in translate(text)[2][0]


def test_a_formula_keeps_its_own_lines():
    text = "The cat is\n\\[\n  a.  B\n\\]\nfor each cat."
    assert translate(text)[0] == text.replace("cat", "dog")


def test_escaped_brackets_in_markdown_are_prose():
    assert "dog" in translate("A \\[cat or two\\] came.\n", "markdown")[0]


def test_gender_stars_in_markdown_are_not_emphasis():
    assert parse("Leser*innen und Autor*innen\n", "markdown").blocks == [("Leser*innen und Autor*innen",)]


@pytest.mark.parametrize(
    "text",
    [
        "\x1b[31mThe cat is red.\x1b[0m \x1b[1;32mThe cat is green.\x1b[m",
        "The cat \x1b[38;5;208mFelix\x1b[0m, a cat.",
        r"\033[1mA cat\033[0m",
        r"The cat is \emph{Felix} today.",
        "The cat is at \x1b]8;;https://example.org\x1b\\Home\x1b]8;;\x1b\\ now.",
    ],
)
def test_the_model_never_reads_a_code(text):
    content, result, asked = translate(text)
    assert content == text.replace("cat", "dog")
    assert all(regex.fullmatch(r"[\w ,.]+", read) and "Q1Z" not in read for read in asked)
    assert " ".join(segment.source for segment in result.segments) == text


def test_a_colour_follows_its_words_when_they_move():
    translator = copier(lambda text: "For Felix, Anna is here.")
    result = translator.translate("\x1b[1mAnna\x1b[0m came for \x1b[31mFelix\x1b[0m.", Options())
    assert result.translation == "For \x1b[31mFelix\x1b[0m, \x1b[1mAnna\x1b[0m is here."


def test_a_footnote_is_translated_apart_from_its_sentence():
    text = r"The cat is old.\footnote{A cat of mine.} It sleeps."
    content, _, asked = translate(text)
    assert (content, asked[:2]) == (text.replace("cat", "dog"), ["The cat is old.", "A cat of mine."])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(["\x1b[31m", "\x1b[1m", "\x1b[0m", " cat ", "old", " ", ". ", ",", "\n", "Felix"])))
def test_no_code_is_lost_or_lands_in_another(scraps):
    text = "".join(scraps)
    content, code = translate(text)[0], r"\x1b\[\d+m"
    assert sorted(regex.findall(code, content)) == sorted(regex.findall(code, text))
    assert "cat" not in content


@pytest.mark.parametrize("own", ["FAQ 1 zur", "FAQ 2 zu", "Q1 z. B.", "q 1 Z", "IQ1Zone"])
def test_a_stand_in_never_matches_the_users_words(own):
    text = f"The cat {own} at https://example.org today."
    content, result, _ = translate(text)
    assert (content, result.segments[0].warnings) == (text.replace("cat", "dog"), [])
