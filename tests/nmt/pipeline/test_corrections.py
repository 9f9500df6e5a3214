import json

import pytest

from nmt.document.corrections import check_corrections
from nmt.document.split import Split, words
from nmt.errors import InputError, LimitError
from nmt.formats.registry import FORMATS, parse, parse_file
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.pivot import Pivot
from nmt.results import Options
from tests.app.routes.test_file_formats import FILES
from tests.copier import copier
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run, unzipped
from tests.nmt.formats.odt import text_files
from tests.nmt.formats.pptx.slide_files import pptx_bytes, shape

HOSTILE = """<b>A</b> &amp; *b* _c_ `d` [e](f) # "g" \\n ]]> 🎂."""
MARKDOWN = "Run `make test` in the **old** shop. See [the `a` list](x) for a start.\n\n- Save `a` too.\n"


def translated(source, corrections, translator=None, **options):
    translator = translator or copier(lambda text: text.replace("shop", "Laden"))
    return translator.translate_parsed(source, Options(corrections=corrections, **options))


def markdown(text, corrections):
    return translated(parse(text, "markdown"), corrections)


def test_no_neighbour_reads_a_correction_or_changes_with_it():
    text = "Hey Tom, “the lamp is new. It is bright.” Do you like it? Thanks! Thanks!"
    translator = copier(lambda text: text.replace("Do you like it", "Mögen Sie es"), joined_by="")
    before = translator.translate(text, Options()).segments
    for index in range(len(before)):
        result = translator.translate(text, Options(corrections={index: 'Sehr geehrter Herr, "Sie wissen.'}))
        own = result.segments.pop(index)
        assert (own.source, own.translation) == (before[index].source, 'Sehr geehrter Herr, "Sie wissen.')
        assert (own.origin, own.warnings) == ("correction", [])
        assert result.segments == before[:index] + before[index + 1 :]
        assert own.translation in result.translation


def test_it_wins_over_a_memory_and_over_a_sentence_that_is_kept():
    text = "The lamp is very new.\n\nDer **Tisch** ist leider schon sehr alt und steht im Keller.\n"
    options = Options(memory={"The lamp is very new.": "Alt."}, corrections={0: "Neu.", 1: "Ein Tisch."})
    split = Split(parse(text, "markdown"), "en", safeguards=True, target="de")
    assert 1 in split.mixture.others
    assert Pass(copier(), [split], options, None).finish()[0] == ["Neu.\n\nEin **Tisch**.\n"]


@pytest.mark.parametrize(
    ("corrections", "expected"),
    [
        ({0: ""}, "Two. Tree.\nFork.\n"),
        ({1: " "}, "One. Tree.\nFork.\n"),
        ({1: "", 2: ""}, "One.\nFork.\n"),
        ({3: ""}, "One. Two. Tree.\n\n"),
        ({1: " A\r\n b\tc\0. "}, "One. A b c. Tree.\nFork.\n"),
    ],
)
def test_the_layout_stays_the_sources(corrections, expected):
    assert copier().translate("One. Two. Tree.\nFork.\n", Options(corrections=corrections)).translation == expected


def test_markup_and_code_are_placed():
    content, result = markdown("Run `make` in **Rome** to make it.", {0: "In Rome hilft make dir, make zu sagen."})
    assert content == "In **Rome** hilft `make` dir, make zu sagen."
    assert result.segments[0].translation == "In Rome hilft make dir, make zu sagen."


def test_code_that_a_correction_lacks_is_left_out_with_a_warning():
    content, result = markdown("`a` is [`b`](x) now. Use `b` here.", {0: "Nichts."})
    assert content.startswith("Nichts.") and content.endswith(" Use `b` here.") and "`a`" not in content
    assert result.segments[0].warnings[:2] == [
        f"The correction does not have “{c}”, so that was left out." for c in "ab"
    ]
    assert "markup" not in [doubt.kind for doubt in result.segments[1].doubts]


@pytest.mark.parametrize("pivot", [False, True])
def test_sending_every_segment_back_gives_the_same_document_and_translates_only_where_markup_is(pivot):
    read = []
    translator = copier(lambda text: read.append(text) or text.replace("shop", "Laden"))
    translator = Pivot("both", copier(pair="fr-en"), translator) if pivot else translator

    def finish(corrections):
        split = Split(parse(MARKDOWN + "\nA plain shop.\n", "markdown"), "en", safeguards=True)
        return Pass(translator, [split], Options(corrections=corrections), None).finish()

    contents, result = finish({})
    read.clear()
    again, corrected = finish({index: segment.translation for index, segment in enumerate(result.segments)})
    assert again == contents
    assert [s.source for s in corrected.segments] == [s.source for s in result.segments]
    assert not [text for text in read if "plain" in text]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_holds_exactly_the_correction(format):
    def written(text):
        content, result = translated(parse_file(FILES[format], format, None, "de"), {0: text, **others})
        assert result.segments[0].translation == text
        return content, result.segments[0].warnings

    others = dict.fromkeys(
        range(1, len(translated(parse_file(FILES[format], format, None, "de"), {})[1].segments)), "x"
    )
    content, _ = written(HOSTILE)
    if format in ("xliff", "po", "json"):  # a message is a program's own text, with its markup
        assert "*b* _c_ `d` [e](f) #" in content.decode()
    else:
        again = parse_file(content, "docx" if format == "pdf" else format)
        assert HOSTILE in " ".join(words(again).replace("\u2060", "").split())
    content, warnings = written("")
    sources = (b"".join(unzipped(content).values()) if FORMATS[format].binary else content).count(b"lamp")
    assert sources == (format in ("xliff", "po", "xlsx"))
    assert bool(warnings) == (format == "xlsx")


REPEATS = {
    "docx": docx_bytes("".join(paragraph(run(text)) for text in ("Old shop", "Rome", "Old shop"))),
    "odt": text_files.odt_bytes("".join(map(text_files.paragraph, ("Old shop", "Rome", "Old shop")))),
    "pptx": pptx_bytes("".join(map(shape, ("Old shop", "Rome", "Old shop")))),
    "json": json.dumps({"a": "Old shop", "b": "Rome", "c": "Old shop"}).encode(),
}


@pytest.mark.parametrize("format", REPEATS)
def test_a_repeated_label_is_corrected_everywhere_or_in_one_place(format):
    def labels(corrections, **options):
        content, result = translated(parse_file(REPEATS[format], format, None, "de"), corrections, **options)
        return len(result.segments), words(parse_file(content, format, None, "de"), with_repeats=True).split("\n")

    assert labels({0: "Neu"}) == (2, ["Neu", "Rome", "Neu"])
    assert labels({}, separate_repeats=True) == (3, ["Old Laden", "Rome", "Old Laden"])
    assert labels({0: "Neu"}, separate_repeats=True) == (3, ["Neu", "Rome", "Old Laden"])
    assert labels({2: "Neu"}, separate_repeats=True) == (3, ["Old Laden", "Rome", "Neu"])
    with pytest.raises(LimitError):
        Split(parse_file(REPEATS[format], format, None, "de"), "en", safeguards=True, limit=2, separate_repeats=True)


def test_a_correction_must_fit_the_document():
    split = Split(["One.", "Two."], "en", safeguards=True)
    for corrections, message in [
        ({2: "Drei."}, "no segment 2; its segments are numbered from 0 to 1"),
        ({0: "\ud83d"}, "half a surrogate"),
        ({1: "a" * 2017}, "corrections.1 has 2,017 characters"),
    ]:
        with pytest.raises(InputError, match=message):
            check_corrections(corrections, split)
