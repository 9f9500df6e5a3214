import itertools
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from nmt.errors import InputError, LimitError
from nmt.formats.document import Outcome, plain_text
from nmt.formats.odt import parse_odt
from tests.nmt.formats.docx.test_docx import outline
from tests.nmt.formats.odt.text_files import odt_bytes, paragraph, span, style
from tests.nmt.formats.office.packages import query, replaced, texts, translated
from tests.nmt.formats.scrambling import scrambled

CONTENT = "content.xml"
STYLES = (
    style("Bold", 'fo:font-weight="bold"')
    + style("Bold2", 'fo:font-weight="bold" fo:language="en" rsid="0012"')
    + style("Edit", 'rsid="0034"')
)
NOTE = f"<text:note><text:note-citation>1</text:note-citation><text:note-body>{paragraph('A note')}</text:note-body></text:note>"  # noqa: E501
PAGE = "<text:page-number>3</text:page-number>"
LINK = '<text:a office:name="web">{}</text:a>'
RANGES = [
    ('<text:change-start text:change-id="{}"/>', '<text:change-end text:change-id="{}"/>'),
    ('<text:bookmark-start text:name="{}"/>', '<text:bookmark-end text:name="{}"/>'),
    ('<office:annotation office:name="{}"/>', '<office:annotation-end office:name="{}"/>'),
]


def parsed(*content):
    return parse_odt(odt_bytes(paragraph(*content), STYLES))


def test_the_body_comes_before_notes_comments_and_headers():
    def cell(text, attributes):
        return f"<table:table-cell {attributes}>{paragraph(text)}</table:table-cell>"

    deleted = f"<text:tracked-changes><text:deletion>{paragraph('Gone')}</text:deletion></text:tracked-changes>"
    comment = f"<office:annotation>{paragraph('A comment')}</office:annotation>"
    frame = f"<draw:frame><draw:text-box>{paragraph('A box')}</draw:text-box><svg:desc>Alt</svg:desc></draw:frame>"
    cells = cell("Cell", 'office:string-value="Cell"') + cell("May 3", 'office:value-type="date"')
    row = f'<table:table-row table:number-rows-repeated="999999999">{cells}</table:table-row>'
    body = f"{deleted}<text:h>Heading{comment}</text:h>{paragraph('Text', NOTE, frame)}{row}{paragraph('Heading')}"
    document = parse_odt(odt_bytes(body, header=paragraph("Header")))
    expected = ["Heading", "Text", "A box", "Alt", "Cell", "A note", "A comment", "Header"]
    assert texts(document) == expected
    result = translated(document)
    assert texts(parse_odt(result)) == [text.upper() for text in expected]
    assert query(result, CONTENT, "//deletion/p/text() | //table-cell/p/text()") == ["Gone", "CELL", "May 3"]
    assert not query(result, CONTENT, "//@string-value")


def test_other_ways_of_saving_give_the_same_blocks():
    expected = parsed("A cold ", span("winter", "Bold"), " day").blocks
    split = parsed("\n  A co", span("ld\n  ", "Edit"), span("win", "Bold"), span("ter", "Bold2"), "<text:s/>day")
    broken = parsed("A co<text:soft-page-break/>ld ", span(span("winter", "Bold"), "Edit"), " day")
    renamed = replaced(
        translated(split, str), ("text:", "t:"), ("xmlns:text=", "xmlns:t="), ("xmlns:t:", "xmlns:text:")
    )
    assert split.blocks == broken.blocks == parse_odt(renamed).blocks == expected


@pytest.mark.parametrize(
    ("xml", "shown"),
    [
        (PAGE, ("3",)),
        (NOTE, ()),
        ("<text:tab/>", ("\t",)),
        ('<text:s text:c="2000000000"/>', ("\t",)),
        ('<text:change text:change-id="1"/>', ()),
        ('<text:bookmark-ref text:reference-format="direction">above</text:bookmark-ref>', ("above",)),
        ('<text:bookmark-ref text:reference-format="text">Title</text:bookmark-ref>', ["Title"]),
        (LINK.format("site"), ["site"]),
    ],
)
def test_fields_are_fixed_and_links_are_translated(xml, shown):
    document = parsed("before ", span(xml, "Bold"), "after")
    assert outline(document.blocks[0]) == ["before ", shown, "after"]
    shouted = [word.upper() for word in shown] if isinstance(shown, list) else shown
    assert outline(parse_odt(result := translated(document)).blocks[0]) == ["BEFORE ", shouted, "AFTER"]
    assert len(query(result, CONTENT, "//p/span[@style-name='Bold']/*")) == 1


@pytest.mark.parametrize(("start", "end"), RANGES)
def test_an_insertion_or_a_comment_stays_on_its_words(start, end):
    document = parsed("A ", start.format(1), "very", end.format(1), " cold day")
    result = document.render([("Ein Tag, ", replace(document.blocks[0][1], children=("sehr",)), " kalt")], Outcome())
    [written] = query(result, CONTENT, "//p")
    assert [written.text, *(child.tail for child in written)] == ["Ein Tag, ", "sehr", " kalt"]


def test_white_space_is_written_so_that_it_is_not_collapsed():
    text = "  a   b\tc\n d "
    assert texts(parse_odt(parsed("x").render([(text + "\x00",)], Outcome()))) == [text]


def test_styles_get_the_language_and_the_direction():
    automatic = style("Used", 'fo:language="fr"') + style("Quoted", 'fo:language="fr"')
    automatic += style("Code", 'fo:language="zxx"') + style("Right", 'fo:text-align="end"', "paragraph")
    body = paragraph(span("Hello", "Used"), span(" x", "Code")) + paragraph(span("SALUT", "Quoted"))
    document = parse_odt(odt_bytes(body, automatic, style("Named", 'fo:language="en" fo:country="GB"')))
    result = translated(document, outcome=Outcome("en", "de-CH"))
    assert query(result, CONTENT, "//@language | //@text-align") == ["de", "fr", "zxx", "end"]
    assert query(result, "styles.xml", "//@language | //@country") == ["de", "CH"] * 2
    result = translated(document, outcome=Outcome("en", "ar", right_to_left=True))
    assert set(query(result, "styles.xml", "//default-style/*/@*")) == {"rl-tb", "end", "ar", "EG"}
    assert query(result, CONTENT, "//@text-align") == ["start"]


def test_an_encrypted_file_another_kind_and_endless_nesting_are_refused():
    with pytest.raises(InputError, match="encrypted"):
        parse_odt(odt_bytes("\x01", manifest="<manifest:encryption-data/>"))
    with pytest.raises(InputError, match="no OpenDocument text"):
        parse_odt(replaced(odt_bytes(""), ("office:text>", "office:spreadsheet>")))
    with pytest.raises(LimitError, match="nests"):
        parsed("<text:a>a" * 100, "</text:a>" * 100)


@pytest.mark.parametrize("seed", range(60))
def test_identity_changes_nothing_and_hostile_translations_damage_nothing(seed):
    random, ids, ends = Random(seed), itertools.count(), []

    def inline(depth):
        kind = random.randrange(10)
        if kind < 2 and depth < 3:
            return random.choice([LINK, span("{}", "Bold"), span("{}", "Edit")]).format(inlines(depth + 1))
        if kind == 2:
            (start, end), number = random.choice(RANGES), next(ids)
            ends.append(end.format(number))
            return start.format(number)
        if kind in (3, 4) and ends:
            return ends.pop(random.randrange(len(ends)))
        return random.choice([NOTE, PAGE, "<text:tab/>", '<text:s text:c="2"/>', *["Word ", "un", " ", "&lt;"] * 3])

    def inlines(depth):
        return "".join(inline(depth) for _ in range(random.randint(0, 10 - 2 * depth)))

    content = odt_bytes("".join(paragraph(inlines(0)) for _ in range(4)) + paragraph(*ends), STYLES)
    document = parse_odt(content)
    assert document.render(document.blocks, Outcome()) == content
    assert set(texts(parse_odt(translated(document)))) == {text.upper() for text in texts(document)}

    blocks = [scrambled(block, random) for block in document.blocks]
    result = document.render(blocks, Outcome())

    def markup(file):
        return Counter((one.tag, *one.values()) for one in query(file, CONTENT, "//*[not(self::span or self::s)]"))

    assert markup(result) == markup(content)
    for mark in query(result, CONTENT, "//change-end | //bookmark-end | //annotation-end"):
        assert mark.xpath(f"preceding::*[@name = '{mark.values()[0]}' or @change-id = '{mark.values()[0]}']")
    written = "".join("".join(texts(parse_odt(result))).split())
    assert all("".join(plain_text(block).replace("3", "").split()) in written.replace("3", "") for block in blocks)
