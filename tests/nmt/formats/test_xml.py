from random import Random

import pytest
from lxml import etree

from nmt.errors import InputError, LimitError
from nmt.formats.document import MAX_NESTING, Outcome, Span
from nmt.formats.xml import Outline, parse_xml
from tests.nmt.formats.scrambling import rewritten, scrambled

IGNORING = Outline(ignored={"x"})


def shape(block):
    """Spans in square brackets, and a star for a fixed one."""
    return "".join(
        node if isinstance(node, str) else "*" if node.fixed else f"[{shape(node.children)}]" for node in block
    )


def translated(source, rewrite=str.upper, outline=IGNORING):
    document = parse_xml(source, outline)
    return document.render([rewritten(block, rewrite) for block in document.blocks], Outcome())


@pytest.mark.parametrize(
    ("source", "outline", "expected"),
    [
        ("", IGNORING, []),
        ("Tea &amp; &#x63;ake&#33; &quot;ü🎂", IGNORING, ['Tea & cake! "ü🎂']),
        ('Hi <x id="0"></x>, see <b>this <i>one</i></b><br/><!-- c -->', IGNORING, ["Hi *, see [this [one]][][]"]),
        ('<x id="0"></x> <x>Name</x>', IGNORING, []),
        ("Click <x a='1'/>Save as<x></x> or <x/> of <x/>-<x/>", IGNORING, ["Click [Save as] or * of *-*"]),
        ("<x/> <b>files</b>", IGNORING, ["* [files]"]),
        ("<doc>\n <t>One</t>\n <x>no</x>\n <p>Two <b><i>2</i></b></p>\n</doc>", IGNORING, ["One", "Two [[2]]"]),
        ("<li>Item<ul>\n<li>a</li>\n<li>b</li></ul></li>", IGNORING, ["Item", "a", "b"]),
        ("Intro<p>a</p><p>b</p>", IGNORING, ["Intro", "a", "b"]),
        ("<r>It is </r><r>late.</r>", Outline(non_splitting={"r"}), ["[It is ][late.]"]),
        ("One<br/>two <b>three<br/>four</b>", Outline(splitting={"br"}), ["One", "two ", "three", "four"]),
        ("<p><a>a</a> <b>b</b></p><p>c</p>", Outline(splitting={"p"}, detect=False), ["[a] [b]", "c"]),
        ("a <x>b<p>c</p></x> d", Outline(ignored={"x"}, splitting={"p"}), ["a * d"]),
        ("<X>a</X> <n:x>b</n:x>", IGNORING, ["a", "b"]),
        ("<s><![CDATA[a <b> &amp;]]></s>", IGNORING, ["[a <b> &amp;]"]),
        ("\ufeff<?xml version='1.0' encoding='latin-1'?>\n<!-- c --><!DOCTYPE d>\n<d>é&nbsp;</d>", IGNORING, ["é*"]),
    ],
)
def test_blocks(source, outline, expected):
    document = parse_xml(source, outline)
    assert [shape(block) for block in document.blocks] == expected
    assert document.render(document.blocks, Outcome()) == source


def test_only_the_words_change():
    source = "<p  a = 'x>&#38;' >\r\n tea <x id=\"1\"></x><e\n/><e></e> <?pi x?><x>k&#101;ep</x> <b>time</b ></p>\r\n"
    assert translated(source) == source.replace("tea", "TEA").replace("time", "TIME")


def test_placeholders_can_change_places():
    (block,) = parse_xml('<x id="1"></x> of <x id="2"></x>', IGNORING).blocks
    assert len({node.children for node in block if isinstance(node, Span)}) == 2


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (file := tmp_path / "entity.txt").write_text("secret")
    head = f'<!DOCTYPE d [<!ENTITY a "]> word"> <!-- it\'s --> <!ENTITY b "&a;&a;"> <!ENTITY c SYSTEM "{file}">]>'
    assert [shape(block) for block in parse_xml(f"{head}<d>see &b; and &c;</d>").blocks] == ["see * and *"]
    assert translated(f"{head}<d>see &b; and &c;</d>") == f"{head}<d>SEE &b; AND &c;</d>"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("ü\nüü <b>open", "Line 2, column 4: .*<b> is not closed"),
        ("<a><b>x</a></b>", "Line 1, column 10: .*mismatched tag"),
        ("tea & cake", "Line 1, column 6"),
        ("a</docnmt.root><docnmt.root>b", "Line 1, column 2"),
        ("<?xml version='1.0'?>\na\0", "Line 2, column 2"),
        ("a\ud800", "Line 1, column 2"),
        ("a <![CDATA[b", "Line 1"),
        ("a <!-- b", "Line 1"),
        ("a <b c='", "Line 1"),
    ],
)
def test_malformed_input_is_refused_with_its_place(source, message):
    with pytest.raises(InputError, match=message):
        parse_xml(source)


def test_nesting_is_limited():
    def nested(depth):
        return "z" + "<B>z" * depth + "</B>" * depth

    assert translated(nested(MAX_NESTING)) == nested(MAX_NESTING).upper()
    with pytest.raises(LimitError, match="Line 2"):
        parse_xml("\n" + nested(MAX_NESTING + 1))


LEAVES = ["tea", " two words ", "\r\n", "&lt;", "&#228;", "<e/>", "<!-- c -->", "<![CDATA[<d>]]>", "<x>keep</x>", "]]"]
JUNK = ["<", "&", "</", "<!", "<![CDATA[", "]]>", "<a b='", "'", ">", "<p>", "</p>", "<!DOCTYPE a [", "]>", "<?", "&u;"]


def well_formed(random, depth=0):
    if depth > 3 or random.random() < 0.1 + 0.2 * depth:
        return random.choice(LEAVES)
    name = random.choice("pbrx")
    inside = "".join(well_formed(random, depth + 1) for _ in range(random.randint(0, 5)))
    return f"<{name} id='{random.random()}'>{inside}</{name}>"


def elements(source):
    """Each with its parent, and with its content if that is ignored."""
    return sorted(
        (
            str(e.tag),
            e.get("id") or "",
            e.getparent().get("id") or "",
            etree.tostring(e, with_tail=False) * (e.tag == "x"),
        )
        for e in etree.fromstring(f"<root>{source}</root>").iterdescendants()
    )


def test_markup_survives_any_translation():
    random = Random(1)
    for _ in range(300):
        source = well_formed(random) + well_formed(random)
        outline = Outline({"x"}, random.choice([(), {"p"}]), {"r"}, detect=random.random() < 0.7)
        document = parse_xml(source, outline)
        assert document.render(document.blocks, Outcome()) == source
        assert elements(
            document.render([scrambled(block, random) for block in document.blocks], Outcome())
        ) == elements(source)
        assert "tea" not in translated(source, outline=Outline()).replace("TEA", "")


def test_any_input_is_refused_or_comes_back_whole():
    random, accepted = Random(2), 0
    for _ in range(2000):
        source = "".join(random.choices(LEAVES * 2 + JUNK, k=5))
        try:
            document = parse_xml(source)
        except InputError:
            continue
        accepted += 1
        assert document.render(document.blocks, Outcome()) == source
    assert accepted > 100
