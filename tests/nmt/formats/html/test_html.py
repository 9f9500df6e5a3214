import re
from html.parser import HTMLParser
from random import Random

import pytest

from nmt.errors import LimitError
from nmt.formats.document import MAX_NESTING, Outcome, Span, plain_text
from nmt.formats.html import parse_html
from tests.nmt.formats.scrambling import rewritten, scrambled


def shape(block):
    """Spans in square brackets, fixed ones in braces."""
    return "".join(
        node if isinstance(node, str) else ("{%s}" if node.fixed else "[%s]") % shape(node.children) for node in block
    )


def translated(source, rewrite):
    document = parse_html(source)
    return document.render([rewritten(block, rewrite) for block in document.blocks], Outcome())


EXAMPLES = [
    ("Just words & more", ["Just words & more"]),
    ("<!DOCTYPE html><title>a <b> &amp; c</title><style>p{}</style><h1>Tea</h1>", ["a <b> & c", "Tea"]),
    ("<P>One<P>Two <B>bold</b><UL><li>Three<li>Four</UL>", ["One", "Two [bold]", "Three", "Four"]),
    ("<p>\n  Warm\n\ttea <b> with\n</b> milk <i>now </i>\n</p>", ["Warm tea [with ]milk [now]"]),
    ("<p>5&nbsp;kg of Zu&shy;cker, 1 < 2</p><p>&nbsp;</p>", ["5\xa0kg of Zucker, 1 < 2"]),
    ("<p>Use <my-tag\nx=1>this <em>one</em></my-tag>.", ["Use [this [one]]."]),
    ("<li><a href=x><img src=y> <b>Home</b></a></li>", ["Home"]),
    ("One <br> two</br>three<br/>", ["One{\n}two{\n}three"]),
    ("A <img src=b> c <!-- d --> e <script>'<p>f'</script>g", ["A [] c []e []g"]),
    ("Run <code>ls\n<b>-l</b></code> or <KBD>F1</KBD>", ["Run {ls -l} or {F1}"]),
    ("<pre>a <b translate=yes>b</b></pre><textarea><p>c</textarea><p><code>d</code> <var>e</var>", []),
    ("See <svg><title>a</title><path/><text>b</text></svg> and <math><mi>x</mi></math>.", ["See [] and {x}."]),
    ("Ask <span TRANSLATE=No>Mr Rose</span> or <i class='a notranslate'>Ivy</i>", ["Ask {Mr Rose} or {Ivy}"]),
    ("<div translate=no>a<p>b <b translate=yes>c</b> d<p translate>e</div>f", ["c", "e", "f"]),
    ("a <span translate=no>b <b translate=yes>c</b></span> d", ["a", "c", "d"]),
    ("<p translate=no>a<p>b<ul><li translate=no>c<ul><li>d</ul><li>e</ul>", ["b", "e"]),
    ("<table><tr translate=no><td>a</div><td>b<tr><td translate=no>c<td>d</table>", ["d"]),
    ("<p>a <code>b<p>c <b>d <code>e</b> f</code> g", ["a", "c []d", "g"]),
    ("<select><option translate=no>a<option>b<option>c</select>", ["b", "c"]),
    ("<button>Yes</button><button>No</button> <span><a>Help</a></span>", ["Yes", "No", "Help"]),
    ("Pick <a>one</a><a>two</a> <a>three</a>", ["Pick [one]{\n}[two] [three]"]),
    ("<b>Wo</b><i>rd</i>", ["[Wo][rd]"]),
    ("a <b>b <i>c</b> d</i> e</u> f", ["a []b []c[] d[] e[] f"]),
    ("Top <a href=x>Tag<h2>Head</h2>Body</a> End", ["Top", "Tag", "Head", "Body", "End"]),
    ("<?xml v?><![if x]>a</>b<![odd]><![CDATA[ c > d ]]>", ["a[]b"]),
    ("Cut <a href='off", ["Cut"]),
    ("Cut <!-- off <p>here", ["Cut"]),
]


@pytest.mark.parametrize(("source", "expected"), EXAMPLES)
def test_blocks(source, expected):
    document = parse_html(source)
    assert [shape(block) for block in document.blocks] == expected
    assert document.render(document.blocks, Outcome()) == source
    assert parse_html(source.replace("\n", "\r\n")).blocks == document.blocks


def test_only_the_words_change():
    source = "<P class = 'a'>\r\n  Tea&nbsp;<A\r\nHREF=x?a&amp;b>time</a> <code>x&lt;y</code>\r\n</P >\r\n"
    assert translated(source, str.upper) == source.replace("Tea", "TEA").replace("time", "TIME")


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("<meta charset=UTF-8>", "&lt;ü€&amp;"),
        ("<meta http-equiv=content-type content='text/html; charset=ISO-8859-1'>", "&lt;&#252;&#8364;&amp;"),
    ],
)
def test_text_is_escaped_for_the_declared_charset(head, expected):
    assert translated(f"{head}<p>a", lambda _: "<ü€&") == f"{head}<p>{expected}"


@pytest.mark.parametrize(
    ("source", "words", "expected"),
    [
        ("<p><b><i>T</i></b>he lamp.", "The lamp.", "<p><b><i>D</i></b>ie Lampe."),
        ("<p><b>T</b><u>he lamp</u> is on.", "The lamp is on.", "<p><b>D</b><u>ie Lampe</u> is on."),
        ("<p><b>“T</b>he lamp”", "“The lamp”", "<p><b>“D</b>ie Lampe”"),
    ],
)
def test_a_drop_cap_goes_on_the_first_letter(source, words, expected):
    assert plain_text(parse_html(source).blocks[0]) == words
    assert translated(source, lambda text: text.replace("T", "D").replace("he lamp", "ie Lampe")) == expected


def test_misnested_tags_keep_their_order():
    document = parse_html("a<b>b<i>c</b>d</i>e")
    assert document.render([document.blocks[0][::-1]], Outcome()) == "e<b>d<i>c</b>b</i>a"


def test_only_spans_count_as_nesting():
    def nested(depth):
        return "a" + "<b>a" * depth + "</b>" * depth

    assert translated(nested(MAX_NESTING), str.upper) == nested(MAX_NESTING).replace("a", "A")
    assert len(parse_html("<div><font>a" * 2000).blocks) == 2000
    with pytest.raises(LimitError, match="Line 2"):
        parse_html("\n" + nested(MAX_NESTING + 1))


KEPT = ["<code>keep &lt;1</code>", "<script>keep('<b>')</script>", "<u translate=no>keep <b>2</b></u>", "<!-- keep -->"]
LEAVES = ["tea", " two words ", "\r\n", "&amp;", "&nbsp;", "a < b", "<br>", "<img src='a>b'>", *KEPT]
SOUP = [*LEAVES, "<p>", "</P>", "<li>", "<b>", "</b>", "<I>", "</i>", "<a href=x>", "</a>", "<td>", "<div>", "</div>"]
JUNK = ["<", "&", "</", "<!", "<![", "<a b='", "'", ">", "<title>", "</title>", "<svg>", "<pre>", "<i translate=no>"]


def well_formed(random, depth=0):
    if depth > 3 or random.random() < 0.1 + 0.2 * depth:
        return random.choice(LEAVES)
    name = random.choice(["div", "b", "a", "button", "x-y"])
    inside = "".join(well_formed(random, depth + 1) for _ in range(random.randint(0, 5)))
    return f"<{name} id='{random.random()}'>{inside}</{name}>"


class Outline(HTMLParser):
    """Each start tag with those open around it."""

    def __init__(self, source):
        super().__init__()
        self.paths, self.open = [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.paths.append((*self.open, self.get_starttag_text()))
        if tag not in ("br", "img"):
            self.open.append(self.get_starttag_text())

    def handle_endtag(self, tag):
        assert self.open.pop().startswith(f"<{tag}")


def letters(blocks):
    """The translatable text, without white space."""
    return "".join(
        "".join(plain_text((node,)).split()) if not isinstance(node, Span) else letters([node.children])
        for block in blocks
        for node in block
        if not (isinstance(node, Span) and node.fixed)
    )


def test_identity_returns_any_input():
    random = Random(1)
    for _ in range(500):
        source = "".join(random.choices(SOUP + JUNK, k=20))
        document = parse_html(source)
        assert document.render(document.blocks, Outcome()) == source
        document.render([scrambled(block, random) for block in document.blocks], Outcome())


@pytest.mark.parametrize("soup", [False, True])
def test_markup_survives_any_translation(soup):
    random = Random(2)
    for _ in range(300):
        source = "".join(random.choices(SOUP, k=25)) if soup else well_formed(random)
        document = parse_html(source)
        blocks = [scrambled(block, random) for block in document.blocks]
        result = document.render(blocks, Outcome())
        assert letters(parse_html(result).blocks) == letters(blocks)
        assert [result.count(kept) for kept in KEPT] == [source.count(kept) for kept in KEPT]
        assert sorted(re.findall(r"<[/\w][^<>]*>", result)) == sorted(re.findall(r"<[/\w][^<>]*>", source))
        if not soup:
            assert sorted(Outline(result).paths) == sorted(Outline(source).paths)
