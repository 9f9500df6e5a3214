"""ICU messages are translated as whole sentences, in the target's plural categories."""

import re
from itertools import product
from random import Random

import pytest
from babel import Locale

from nmt.errors import LimitError
from nmt.formats.document import Outcome
from nmt.formats.messages.catalogue import MALFORMED
from nmt.formats.messages.form import LOST_COUNT
from nmt.formats.registry import parse
from nmt.pipeline.inline_codes import LEFT_CHOICE
from tests.nmt.formats.messages.translating import shouted, texts, through

FILES = "You have {n, plural, one {# file} other {# files}} here."
WORDED = "{n, plural, one {One file} other {# files}}"


def formatted(message, values, language, number=None):
    """A small formatter of its own, as the oracle."""
    if message[:1] == "{":
        depth, end = 0, 0
        while not end or depth:
            depth, end = depth + (message[end] == "{") - (message[end] == "}"), end + 1
        return argument(message[1 : end - 1], values, language) + formatted(message[end:], values, language, number)
    if not (token := re.match(r"'#+'|[^{]", message)):
        return ""
    text = str(number) if token[0] == "#" and number is not None else token[0].strip("'")
    return text + formatted(message[token.end() :], values, language, number)


def argument(text, values, language):
    name, kind, offset, rest = re.fullmatch(r"(?s)(\w+)(?:, (\w+))?,?(?: offset:(\d))?(.*)", text).groups()
    branches, depth, key = {}, 0, ""
    for token in re.findall(r"[{}]|[^{}]+", rest):
        depth -= token == "}"
        if depth:
            branches[key] = branches.get(key, "") + token
        elif token not in "{}":
            key = token.strip()
        depth += token == "{"
    if not branches:
        return str(values[name])
    value, locale = values[name], Locale(language)
    if kind == "select":
        return formatted(branches.get(value, branches["other"]), values, language)
    number = value - int(offset or 0)
    category = (locale.plural_form if kind == "plural" else locale.ordinal_form)(number)
    return formatted(branches.get(f"={value}") or branches.get(category, branches["other"]), values, language, number)


@pytest.mark.parametrize(
    ("message", "target", "read"),
    [
        (FILES, "de", ["You have 1 file here.", "You have 5 files here."]),
        (FILES, "ja", ["You have 5 files here."]),
        (FILES, "pl", [f"You have {n} here." for n in ("1 file", "3 files", "5 files", "2.75 files")]),
        (WORDED, "de", ["One file", "5 files"]),
        (WORDED, "uk", ["One file", "21 files", "3 files", "5 files", "2.75 files"]),
        ("{n} {n, plural, one {day} other {days}} of 5", "de", ["1 day of 5", "6 days of 5"]),
        ("{n, plural, one {{x} fan of {y}} other {{x} fans of {y}}}", "de", ["1 fan of {y}", "5 fans of {y}"]),
        ("The {n, selectordinal, one {#st} two {#nd} other {#th}} day", "sv", ["The 21st day", "The 25th day"]),
        ("Hi. {g, select, f {She} other {He}} left. Bye.", "de", ["Hi.", "She left.", "He left.", "Bye."]),
    ],
)
def test_the_model_reads_a_whole_sentence_with_a_number_for_each_category(message, target, read):
    assert texts(message, "text", target) == read


def test_the_result_has_the_targets_categories():
    assert shouted("A\n" + WORDED + "\nB\n", "text", "uk") == (
        "A\n{n, plural, =1 {ONE FILE} one {# FILES} few {# FILES} many {# FILES} other {# FILES}}\nB\n"
    )


def test_each_form_gets_the_words_for_its_number():
    words = {"1 file": "1 plik", "3 files": "3 pliki", "5 files": "5 plikow", "2.75 files": "2,75 pliku"}
    content, _ = through("{n, plural, one {# file} other {# files}}", "text", lambda t: words.get(t, t), "pl")
    assert content == "{n, plural, one {# plik} few {# pliki} many {# plikow} other {# pliku}}"


def test_a_number_that_the_model_spells_out_is_found():
    words = {"1 file": "eine Datei", "5 files": "5 Dateien"}
    content, _ = through("{n, plural, one {# file} other {# files}}", "text", lambda t: words.get(t, t))
    assert content == "{n, plural, one {# Datei} other {# Dateien}}"


def test_a_lost_number_is_added_with_a_warning():
    outcome = Outcome()
    content = parse('["{n, plural, other {# files}}"]', "json", "ja").render([("files",)], outcome)
    assert (content, outcome.added) == ('["{n, plural, other {files (#)}}"]', [(0, LOST_COUNT.format("#"))])


@pytest.mark.parametrize("line", ['"files": "@",', "files.count = @", '  "@"'])
def test_a_key_beside_a_message_stays(line):
    result = "{n, plural, one {ONE FILE} other {# FILES}}"
    assert shouted(line.replace("@", WORDED), "text") == line.replace("@", result)


@pytest.mark.parametrize("choice", ["{n, plural, ...}", "{n, plural, one {a cat} other {cats}", "{n, select,}"])
def test_a_malformed_choice_stays_with_a_warning(choice):
    content, warnings = through(f"A cat {choice}", "text", lambda text: text.replace("cat", "dog"))
    assert (content, MALFORMED in warnings) == (f"A dog {choice}", True)


def test_a_format_that_leaves_a_choice_says_so():
    assert LEFT_CHOICE in through(f"<p>{FILES}</p>", "html")[1]


@pytest.mark.parametrize(
    "message",
    [
        " ".join(f"{{n{i}, plural, one {{a}} other {{b}}}}" for i in range(40)),
        "{n, select, other {" * 500 + "a" + "}}" * 500,
        "\n".join([" ".join(f"{{n{i}, plural, one {{a}} other {{b}}}}" for i in range(4)) + " word" * 2000] * 5),
    ],
    ids=["combinations", "depth", "growth"],
)
def test_too_many_combinations_are_refused(message):
    with pytest.raises(LimitError):
        parse(message, "text", "pl")


PARTS = [
    *["we have", "no. #1", "done. Now", "<b>{x}</b>", "{n}", "{n, plural, one {# cat} other {# cats}}"],
    *["{n, plural, =0 {none} =2 {both #} one {a cat} other {<b>#</b> cats}}", "{g, select, f {she} other {he}}"],
    "{m, plural, offset:1 =1 {{x}} one {{x} and # {g, select, m {man} other {guest}}} other {# guests}}",
    "{m, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}",
]


@pytest.mark.parametrize("seed", range(4))
def test_any_message_says_the_same_for_any_values(seed):
    random = Random(seed)
    for _ in range(15):
        message = " ".join(["{g, select, other {so}}", *random.choices(PARTS, k=3)])
        result = shouted(message, "text", "en")
        for n, m, g in product([0, 1, 2, 5], [1, 2, 3, 11], "fmx"):
            values = {"n": n, "m": m, "g": g, "x": "x"}
            assert formatted(result, values, "en").lower() == formatted(message, values, "en").lower(), result
        if "selectordinal" not in message:
            assert through(message, "text")[0] == message
