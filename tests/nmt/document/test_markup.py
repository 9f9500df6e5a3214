"""Whole documents through the pipeline, in every format."""

from random import Random

import pytest

from nmt.document.assembly import LOST_MARKUP
from nmt.formats.document import Document, Span, plain_text
from nmt.formats.registry import parse, parse_file
from nmt.results import Options
from tests.copier import copier
from tests.nmt.formats.docx.word_files import docx_bytes

RUN = '<w:r><w:rPr>{}</w:rPr><w:t xml:space="preserve">{}</w:t></w:r>'
FILES = {
    "text": b"Tea\n\n  We saw\tit at www.a.org. It is new.\n",
    "markdown": b"# Tea\n\n- We **saw `a_b` [it](http://a.org)** there. It is *new*.\n\n```\ncode\n```\n",
    "html": b'<h1>Tea</h1>\n<p>We <b>saw <code>a_b</code> <a href="/x">it</a></b> there.<br>It is <i>new</i>.</p>\n',
    "srt": b"1\n00:00:01,000 --> 00:00:02,000\nWe <i>saw it</i>\n\n2\n00:00:02,100 --> 00:00:03,000\nover there.\n",
    "vtt": b"WEBVTT\n\n00:01.000 --> 00:02.000 line:0\n<v Ann>We <b>saw</b> it\nover there.\n",
    "docx": docx_bytes(f"<w:p>{RUN.format('', 'We s')}{RUN.format('', 'aw ')}{RUN.format('<w:b/>', 'it')}</w:p>"),
}
WORDS = ["We", "saw", "it", "there.", "Then", "H2O", "1", "(so)", "🎂", "www.a.org", "no,", " ", "\n", "\t", "[2]"]


def translated(content, format, model=lambda text: text):
    return copier(model).translate_parsed(parse_file(content, format, "UTF-8"), Options())[0]


def babbler(seed):
    random = Random(seed)

    def model(text):
        words = [*text.split(), "Q1Z", "Q2Z", "<b>", "*", "&", "-->", "`", "Haus", "und", "."]
        return " ".join(random.choices(words, k=random.randrange(9)))

    return model


def random_block(random, tags, depth=0):
    nodes = []
    for _ in range(random.randrange(6 - depth)):
        kind = random.random()
        if kind < 0.55 or depth == 3:
            nodes.append(random.choice(["", " "]) + " ".join(random.choices(WORDS, k=random.randint(1, 4))))
        elif kind < 0.7:
            nodes.append(Span(next(tags), (random.choice(["a.b", "x < y. Z", "\n", "7"]),), fixed=True))
        else:
            nodes.append(Span(next(tags), random_block(random, tags, depth + 1)))
    return tuple(nodes)


def family(block, parent=None):
    """Each span's tag with its parent's, and a fixed span's text."""
    for span in (node for node in block if isinstance(node, Span)):
        yield span.tag, parent, span.children if span.fixed else None
        yield from family(span.children, span.tag)


@pytest.mark.parametrize("format", FILES)
def test_a_model_that_copies_returns_every_format_unchanged(format):
    assert translated(FILES[format], format) == FILES[format]


@pytest.mark.parametrize("format", sorted(set(FILES) - {"docx"}))
def test_a_bom_and_crlf_give_the_same_translation(format):
    def shout(text):
        return text.replace("saw", "sahen").replace("new", "neu")

    clean = translated(FILES[format], format, shout)
    assert b"sahen" in clean
    saved = b"\xef\xbb\xbf" + FILES[format].replace(b"\n", b"\r\n")
    assert translated(saved, format, shout) == b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n")


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize("seed", range(25))
def test_every_format_still_parses_and_keeps_its_code_whatever_the_model_writes(format, seed):
    output = translated(FILES[format], format, babbler(seed))
    assert parse_file(output, format, "UTF-8").blocks
    if format != "docx":
        for kept in (
            b"a_b",
            b"www.a.org",
            b"](http://a.org)",
            b"```\ncode\n```",
            b'<a href="/x">',
            b"</a>",
            b"0 --> 0",
        ):
            assert output.count(kept) == FILES[format].count(kept)


@pytest.mark.parametrize("seed", range(300))
def test_every_span_survives_under_its_parent_and_no_text_is_lost(seed):
    block, rendered = random_block(Random(seed), iter(range(10**6))), []
    document = Document([block], lambda blocks, _: rendered.extend(blocks) or "")
    _, result = copier(babbler(seed)).translate_parsed(document, Options())
    assert sorted(family(rendered[0])) == sorted(family(block))
    written = "".join(plain_text(rendered[0]).split())
    reported = "".join("".join(segment.translation.split()) for segment in result.segments)
    assert not set(written) & {chr(code) for code in range(0xF0000, 0xF0010)}
    assert sorted(filter(str.isalpha, written)) == sorted(filter(str.isalpha, reported))


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("<b>We saw it</b>.", "Wir sahen es.", "<b>Wir sahen es</b>."),
        ("We saw <b>Anna</b> in <i>Bonn</i>.", "In Bonn sahen wir Anna.", "In <i>Bonn</i> sahen wir <b>Anna</b>."),
        ("We saw H<sub>2</sub>O.", "H2O sahen wir.", "H<sub>2</sub>O sahen wir."),
        (
            "Run <b>Anna's <code>x</code></b> now.",
            "Nun Anna's Q1Z starten.",
            "Nun <b>Anna's <code>x</code></b> starten.",
        ),
        ("We saw Anna<sup>1</sup> there.", "Anna sahen wir.", "Anna<sup>1</sup> sahen wir."),
        ("We saw Anna <img> there.", "Anna sahen wir.", "Anna <img> sahen wir."),
        ("We saw it.<sup>[1]</sup> We saw it.", "Wir sahen es.", "Wir sahen es.<sup>[1]</sup> Wir sahen es."),
        ("We saw it.", "Wir <b> & so.", "Wir &lt;b&gt; &amp; so."),
    ],
)
def test_markup_whose_place_is_evident(source, output, expected):
    assert copier(lambda _: output).translate_parsed(parse(source, "html"), Options())[0] == expected


def test_markup_that_finds_no_words_is_reported():
    _, result = copier(lambda _: "Hallo.").translate_parsed(parse("<b>we</b> so <i>it</i>.", "html"), Options())
    assert LOST_MARKUP in result.segments[0].warnings


def test_segments_show_inline_code_as_its_text():
    _, result = copier().translate_parsed(parse("Run `a b` now.", "markdown"), Options())
    assert result.segments[0].source == result.segments[0].translation == "Run a b now."


@pytest.mark.parametrize(
    ("format", "document", "sentences"),
    [
        ("text", "If it is late\r\nwe take\r\na taxi.\r\n", ["If it is late\r\nwe take\r\na taxi."]),
        ("text", "Dear Anna,\nthank you.", ["Dear Anna,", "thank you."]),
        ("text", "hi there\nhow are you?", ["hi there", "how are you?"]),
        ("text", "Shopping list\nsome milk\nsome eggs", ["Shopping list", "some milk", "some eggs"]),
        ("text", "Item    Unit price\tStock", ["Item", "Unit price", "Stock"]),
        ("html", "It was so bad that<br>we stayed.<br>Main Street", ["It was so bad that\nwe stayed.", "Main Street"]),
        ("html", "Count:<b>25</b> in all", ["Count:25 in all"]),
    ],
)
def test_lines_and_columns(format, document, sentences):
    _, result = copier(str.swapcase).translate_parsed(parse(document, format), Options())
    assert [segment.source for segment in result.segments] == sentences
    assert [result.translation.count(mark) for mark in ("\n", "<br>", "\t")] == [
        document.count(mark) for mark in ("\n", "<br>", "\t")
    ]


def test_a_format_reads_the_warnings_of_its_blocks_and_adds_its_own():
    def render(blocks, outcome):
        outcome.warn(1, "It no longer fits.")
        return f"{outcome.source_lang} {outcome.target_lang} {outcome.right_to_left} {list(outcome.warnings)}"

    document = Document([(Span(0, ("we",)), " so ", Span(1, ("it",)), "."), ("Go on. Stop.",)], render)
    content, result = copier(lambda _: "Na.").translate_parsed(document, Options())
    assert content == "en de False [0]"
    assert [[(d.kind, d.message) for d in s.doubts] for s in result.segments[1:]] == [
        [("markup", "It no longer fits.")],
        [],
    ]
