import re
from collections import Counter
from dataclasses import replace
from html import unescape
from random import Random

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from nmt.errors import LimitError
from nmt.formats.document import Outcome, Span, plain_text
from nmt.formats.markdown import parse_markdown
from tests.nmt.formats.scrambling import WORDS, rewritten, scrambled

ORACLE = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin, move_to_end=False)


def shouted(text):
    document = parse_markdown(text)
    return document.render([rewritten(block, str.upper) for block in document.blocks], Outcome())


def with_block(text, *nodes):
    return parse_markdown(text).render([nodes], Outcome())


def spans(text):
    return [node for node in parse_markdown(text).blocks[0] if isinstance(node, Span)]


EXAMPLES = [
    ("## Kopf ##\n\nTitel\n=====\n", "## KOPF ##\n\nTITEL\n=====\n"),
    ("# Kopf {#kopf}\n", "# KOPF {#kopf}\n"),
    ("- eins\n  1. zwei\n     > drei\n-\tvier", "- EINS\n  1. ZWEI\n     > DREI\n-\tVIER"),
    ("- [ ] offen\n- [x] fertig\n- [x]\n  leer\n", "- [ ] OFFEN\n- [x] FERTIG\n- [x]\n  LEER\n"),
    ("| a | a |\n|---|:-:|\n|| b `c\\|d` | mehr |\n", "| A | A |\n|---|:-:|\n|| B `c\\|d` | mehr |\n"),
    ("~~alt~~ *a* _b_ **c** __d__ ***e***\n", "~~ALT~~ *A* _B_ **C** __D__ ***E***\n"),
    ("Satz[^a][^b].\n\n[^a]: Note\n\n    mehr\n", "SATZ[^a][^b].\n\n[^a]: NOTE\n\n    MEHR\n"),
    ("> [!note]\n> Achtung\n", "> [!note]\n> ACHTUNG\n"),
    ("!!! note\n    Achtung\n\n:::tip\nRat\n:::\n", "!!! note\n    ACHTUNG\n\n:::tip\nRAT\n:::\n"),
    ("---\ntitle: a\n---\nText\n", "---\ntitle: A\n---\nTEXT\n"),
    ("+++\ntitle = 'a'\n+++\nText\n", "+++\ntitle = 'A'\n+++\nTEXT\n"),
    ("```py\nx\n```\n\n    y\n\n$$\nz\n$$\n", "```py\nx\n```\n\n    y\n\n$$\nz\n$$\n"),
    ("Also\n$$\nz\n$$\nmit $a_b$, $5 und `$x`\n", "ALSO\n$$\nz\n$$\nMIT $a_b$, $5 UND `$x`\n"),
    ("Nimm `` a`b `` von <https://a.org>\n", "NIMM `` a`b `` VON <https://a.org>\n"),
    ("[hier](<a b> 'titel') ![bild](b.png)\n", "[HIER](<a b> 'TITEL') ![BILD](b.png)\n"),
    ("[a][r] [r][] [r] [`c`]\n\n[r]: /u\n[`c`]: /v\n", "[A][r] [R][r] [R][r] [`c`]\n\n[r]: /u\n[`c`]: /v\n"),
    ("\\*a\\* &lt;b&gt; &auml;&nbsp;c\n", "\\*A\\* &lt;B> Ä&nbsp;C\n"),
    ("<b>a</b> <kbd>b&lt;</kbd> <i translate=no>*c*</i>\n", "<b>A</b> <kbd>b&lt;</kbd> <i translate=no>*c*</i>\n"),
    (
        "<details>\n<summary>Mehr</summary>\n\nText\n\n</details>\n",
        "<details>\n<summary>MEHR</summary>\n\nTEXT\n\n</details>\n",
    ),
    ("> <div>\n>   <p>Text</p>\n> </div>\n\n<!-- a -->\n", "> <div>\n>   <p>TEXT</p>\n> </div>\n\n<!-- a -->\n"),
    ('<div translate="no">\n\nName\n\n</div>\n\nText\n', '<div translate="no">\n\nName\n\n</div>\n\nTEXT\n'),
    ("> a  \n> b\n\n- c\\\n  d<br>e\n", "> A  \n> B\n\n- C\\\n  D<br>E\n"),
    ("", ""),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("source", "expected"), EXAMPLES)
def test_only_prose_changes(source, expected, newline):
    text = source.replace("\n", newline)
    document = parse_markdown(text)
    assert document.render(document.blocks, Outcome()) == text
    assert document.blocks == parse_markdown(source).blocks
    assert shouted(text) == expected.replace("\n", newline)


def test_a_block_is_what_a_reader_sees():
    (block,) = parse_markdown("> Ein **fettes\n> Wort** &amp; `code`  \n> https://a.org/_b_/c\n").blocks
    assert plain_text(block) == "Ein fettes Wort & code\nhttps://a.org/_b_/c"
    assert [node.fixed for node in block if isinstance(node, Span)] == [False, True, True]


def test_a_wrapped_paragraph_is_wrapped_again_in_its_container():
    line = " ".join(["wort"] * 10)
    text = f"1. > {line}\r\n   > {line}\r\n{line}\r\n"
    assert shouted(text) == f"1. > {line}\r\n   > {line}\r\n   > {line}\r\n".upper()


@pytest.mark.parametrize(
    "text",
    [
        "Plain prose (really!), 5 * 3 < 16 & R&D for $5 or $6: C:\\Users [sic] #1 a|b ~5.",
        "See https://a.org/_x_/__init__.py?a=1&b=2 and snake_case_name.",
        "{{ x }} and {% if a_b %} or {{ a[0] | f }} {n} %1$s",
        "3.5 percent",
    ],
)
def test_ordinary_text_gains_no_backslashes(text):
    assert with_block("x", text) == text


def test_one_escape_does_not_bring_others():
    rest = " a_b https://a.org/_x_/y {{ a[0] }} 5 * 3"
    assert with_block("x", "*a*" + rest) == "\\*a\\*" + rest


@pytest.mark.parametrize(
    ("text", "expected"), [("1. Mai", "1\\. Mai"), ("- a", "\\- a"), ("# a", "\\# a"), ("---", "\\---")]
)
def test_text_does_not_open_a_block(text, expected):
    assert with_block("x", text) == expected


@pytest.mark.parametrize(
    ("before", "inside", "after", "expected"),
    [
        ("a ", "b", " c", "a __b__ c"),
        ("a", " b ", "c", "a __b__ c"),
        ("a", "b", "c", "a**b**c"),
        ("a", "(b)", "c", "a<strong>(b)</strong>c"),
        ("a ", "", " c", "a c"),
    ],
)
def test_emphasis_is_spelled_to_suit_its_place(before, inside, after, expected):
    (bold,) = spans("__x__")
    assert with_block("__x__", before, replace(bold, children=(inside,)), after) == expected


@pytest.mark.parametrize("text", [">" * 200 + " a", "- " * 200 + "a", "x " + "<b>" * 200 + "a" + "</b>" * 200])
def test_deep_nesting_is_refused(text):
    with pytest.raises(LimitError):
        parse_markdown(text)


INLINES = [
    *["wort", "zwei Worte", "*a*", "_b c_", "**d _e_**", "***f***", "~~g~~", "`h`", "``i`j``", "<https://k.org>"],
    *["[l *m*](/n 'o')", "[ref]", "[p][ref]", "![q](r.png)", "![ref]", "[![s](t.png)](/u)", "[^1]", "&amp;", "\\*"],
    *["<b>v</b>", "<kbd>w</kbd>", "<!-- x -->", "**`y`**", "$z$"],
]
SHAPES = [
    *["{}", "{}\n{}", "{}  \n{}\\\n{}", "# {}", "## {} ##", "{}\n---", "- {}\n  {}\n  - [x] {}", "1. > {}  \n{}"],
    *["| {} | {} |\n|-|-|\n|{}|{}|", "{} | {}\n--|--\n{} | {}", "> [!TIP]\n> {}\n> {}", "[^2]: {}  \n    {}"],
    "```\n*code*\n```",
]


def random_document(random):
    def line(_):
        return " ".join(["Ein", *random.choices(INLINES, k=random.randint(0, 3))])

    shapes = "\n\n".join(random.choices(SHAPES, k=3)) + "\n\n[ref]: /ref\n\n[^1]: Note\n"
    return re.sub(r"\{\}", line, shapes).replace("\n", random.choice(["\n", "\r\n"]))


def skeleton(text):
    """The block structure, and what each block's translation must keep."""
    return [
        (
            token.type,
            token.tag,
            token.content if token.type == "fence" else "",
            Counter(
                (child.type, child.attrs.get("src") or child.attrs.get("href") or child.content)
                for child in token.children or []
                if child.type in ("link_open", "image", "code_inline", "footnote_ref")
            ),
        )
        for token in ORACLE.parse(text)
    ]


def styled(block, styles=frozenset()):
    """Each character that shows, with the emphasis that it has."""
    for node in block:
        if isinstance(node, str):
            yield from ((character, styles) for character in node if not character.isspace())
        else:
            style = node.tag.element or node.tag.opening.strip("<>")
            yield from styled(node.children, styles | ({style} & {"em", "strong", "del"}))


@pytest.mark.parametrize("seed", range(8))
def test_structure_and_text_survive_any_translation(seed):
    random = Random(seed)
    for _ in range(30):
        text = random_document(random)
        document = parse_markdown(text)
        assert document.render(document.blocks, Outcome()) == text
        blocks = [scrambled(block, random) for block in document.blocks]
        output = document.render(blocks, Outcome())
        assert skeleton(output) == skeleton(text), output
        body = len(blocks) - len(re.findall(r"'o'|!\[[qs]\]", text))  # titles and alt text come last
        assert [list(styled(block)) for block in parse_markdown(output).blocks[:body]] == [
            list(styled(block)) for block in blocks[:body]
        ], output


@pytest.mark.parametrize("text", ["<p>Ein <b>Wort</b></p>\n", "- <a href='/u'>\n  Ein Wort\n  </a> mehr\n"])
def test_an_html_block_stays_one(text):
    random, document = Random(0), parse_markdown(text)
    for _ in range(50):
        blocks = [scrambled(block, random) for block in document.blocks]
        output = document.render(blocks, Outcome())
        assert skeleton(output) == skeleton(text), output
        shown = unescape(re.sub(r"<[^>]*>", "", ORACLE.render(output)))
        assert "".join(shown.split()) == "".join("".join(map(plain_text, blocks)).split())


def test_any_source_is_spliced_without_harm_to_its_blocks():
    random = Random(0)
    atoms = [*WORDS, *INLINES, " ", " ", "\t", "\n", "\n", "\n\n", "\n> ", "\n- ", "\n    ", "\n-|-\n", "\0", "\xa0"]
    atoms = [atom for atom in atoms if atom not in ("</p>", "<b>")]
    for _ in range(400):
        text = "".join(random.choices(atoms, k=10))
        document = parse_markdown(text)
        assert document.render(document.blocks, Outcome()) == text
        assert [row[:2] for row in skeleton(shouted(text))] == [row[:2] for row in skeleton(text)], text
