import re
from dataclasses import replace
from random import Random

import pytest

from nmt.errors import InputError
from nmt.formats.document import Outcome, plain_text
from nmt.formats.xlsx import parse_xlsx
from nmt.results import Options
from tests.copier import copier
from tests.nmt.formats.docx.word_files import unzipped, zipped
from tests.nmt.formats.office.packages import DRAWING, query, replaced, strict, texts, translated
from tests.nmt.formats.pptx.slide_files import paragraphs
from tests.nmt.formats.scrambling import scrambled
from tests.nmt.formats.xlsx.excel_files import FIRST, NAMESPACES, STRINGS, values, xlsx_bytes

RICH = '<r><t xml:space="preserve">Pay by </t></r><r><rPr><b/></rPr><t>May</t></r>'
SHEETS = (
    {"A1": "Budget", "B1": RICH, "A2": "Rent", "B2": 5, "C2": "=LEN(A2)", "A3": "Two\nlines", "B3": "12.5"},
    {"A1": "Budget", "A2": "Later"},
)
BOOK, INLINE = xlsx_bytes(*SHEETS), xlsx_bytes(*SHEETS, inline=True)


def changed(content, pattern, replacement):
    parts = unzipped(content).items()
    return zipped({name: re.sub(pattern, replacement, xml) if "sheet" in name[-11:] else xml for name, xml in parts})


def test_cells_are_read_row_by_row_and_each_text_once():
    assert texts(parse_xlsx(BOOK)) == ["Budget", "Pay by May", "Rent", "Two\nlines", "Later"]
    result = translated(parse_xlsx(BOOK))
    assert list(values(result).values()) == ["BUDGET", "PAY BY MAY", "Rent", "5", "TWO\nLINES", "12.5"]
    assert [name for name, part in unzipped(result).items() if part != unzipped(BOOK)[name]] == [STRINGS]


@pytest.mark.parametrize(
    "saved",
    [
        INLINE,
        strict(BOOK),
        changed(INLINE, rb' r="\w+"', b""),
        changed(changed(INLINE, rb"<(/?)(?=\w)", rb"<\1x:"), b"xmlns=", b"xmlns:x="),
        changed(INLINE, rb"(?=<row|<c |<is|</sheetData)", b"\r\n  "),
        changed(INLINE, rb't="inlineStr"><is><t[^>]*>(\w+)</t></is>', rb't="str"><v>\1</v>'),
        replaced(BOOK, ('<t xml:space="preserve">Budget</t>', "<r><t>Bud</t></r><r><t>get</t></r>")),
        replaced(BOOK, ("Two\n", "Two_x000D_\n")),
    ],
    ids=["inline", "strict", "no addresses", "prefixes", "indented", "values", "split runs", "carriage return"],
)
def test_other_ways_of_saving_give_the_same_result(saved):
    assert parse_xlsx(saved).blocks == parse_xlsx(BOOK).blocks
    assert parse_xlsx(translated(parse_xlsx(saved))).blocks == parse_xlsx(translated(parse_xlsx(BOOK))).blocks


def test_rich_text_keeps_its_formatting():
    document = parse_xlsx(xlsx_bytes({"A1": RICH}))
    result = document.render([(replace(document.blocks[0][1], children=("Mai",)), " zahlen")], Outcome())
    assert query(result, STRINGS, "//r[rPr/b]/t/text()") == ["Mai"]
    assert query(result, STRINGS, "//r[not(rPr)]/t[@space]/text()") == [" zahlen"]


@pytest.mark.parametrize("inline", [False, True])
def test_a_translation_stays_text(inline):
    document = parse_xlsx(xlsx_bytes({"A1": "one", "A2": "two", "A3": "three", "A4": "four"}, inline=inline))
    outcome = Outcome()
    result = document.render([("=1+1",), ("_x0041_\x01",), (" ",), ("a" * 40_000,)], outcome)
    assert list(values(result).values()) == ["=1+1", "_x005F_x0041_", "three", "four"]
    assert not query(result, FIRST, "//f | //c[not(@t)]")
    assert [(block, "32,767" in message) for block, message in outcome.added] == [(2, False), (3, True)]


def test_page_headers_keep_their_codes_and_messages_their_limits():
    header = '&amp;L&amp;"Arial,Bold"&amp;12R&amp;&amp;D&amp;C&amp;KFF0000Page &amp;P of &amp;N&amp;R&amp;A'
    message = '<dataValidation sqref="A1" promptTitle="A title of some length" prompt="Hint"/>'
    document = parse_xlsx(
        xlsx_bytes({"after": f"{message}<headerFooter><oddHeader>{header}</oddHeader></headerFooter>"})
    )
    assert texts(document) == ["R&D", "Page &P of &N", "A title of some length", "Hint"]
    result = translated(document, lambda text: f"1{text}{text}", outcome := Outcome())
    expected = '&L&"Arial,Bold"&12 1R&&DR&&D&C&KFF00001Page Page &P1 of  of &N&R&A'
    assert query(result, FIRST, "//oddHeader/text()") == [expected]
    assert query(result, FIRST, "//@promptTitle | //@prompt") == ["A title of some length", "1HintHint"]
    assert [block for block, _ in outcome.added] == [2]


def test_comments_and_drawings_are_translated_and_people_are_not():
    note = "<r><rPr><b/></rPr><t>Mark Bell:</t></r><r><t>\nToo high</t></r>"
    thread = '<text>Ask @Ann Lee today</text><mentions><mention startIndex="4" length="8"/></mentions>'
    chart = f"<chartSpace {DRAWING}>{paragraphs('By month')}<strCache><pt><v>Rent</v></pt></strCache></chartSpace>"
    parts = [
        (
            "comments",
            "xl/notes.xml",
            f"<comments {NAMESPACES}><commentList><comment><text>{note}</text></comment></commentList></comments>",
        ),
        ("threadedComment", "xl/threads.xml", f"<all><threadedComment>{thread}</threadedComment></all>"),
        ("drawing", "xl/drawing.xml", f'<wsDr {DRAWING}>{paragraphs("A box")}<chart r:id="chart"/></wsDr>'),
        ("chart", "xl/chart.xml", chart, "xl/drawing.xml"),
    ]
    result = translated(parse_xlsx(xlsx_bytes({"A1": "Rent"}, parts=parts)), lambda text: text.upper() + "🎂")
    assert query(result, "xl/notes.xml", "//t/text()") == ["Mark Bell:", "\nTOO HIGH🎂"]
    assert query(result, "xl/threads.xml", "//text/text() | //@startIndex") == ["ASK 🎂@Ann Lee TODAY🎂", "6"]
    assert query(result, "xl/drawing.xml", "//t/text()") == ["A BOX🎂"]
    assert query(result, "xl/chart.xml", "//text()") == ["BY MONTH🎂", "RENT🎂"]


def test_a_sheet_may_be_larger_than_what_is_held_in_memory(monkeypatch):
    monkeypatch.setattr("nmt.formats.archive._CHUNK_BYTES", 1000)
    monkeypatch.setattr("nmt.formats.archive.MAX_ELEMENTS", 1000)
    cells = {
        f"{column}{row}": value for row in range(1, 1500) for column, value in zip("AB", [row, "Text"], strict=True)
    }
    for inline in (False, True):
        content = xlsx_bytes(cells | {f"C{row}": f"0{row}" for row in range(1, 1500)}, inline=inline)
        expected = {address: value.upper() for address, value in values(content).items()}
        assert values(translated(parse_xlsx(content))) == expected


def test_a_text_that_stays_has_a_segment_with_the_reason():
    result, translation = copier().translate_parsed(parse_xlsx(BOOK), Options())
    [segment] = [segment for segment in translation.segments if segment.source == "Rent"]
    assert segment.warnings == ["This was not translated, because the formula in S1!C2 depends on it."]
    assert values(result)["A2"] == segment.translation == "Rent"


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [(rb'"s"><v>\d+', b'"s"><v>99', "a string that is missing"), (b'r="A2"', b'r="2A"', "the address '2A'")],
)
def test_a_damaged_cell_is_named(pattern, replacement, cause):
    with pytest.raises(InputError, match=cause):
        parse_xlsx(changed(BOOK, pattern, replacement))


@pytest.mark.parametrize("seed", range(30))
def test_identity_changes_nothing_and_hostile_translations_damage_nothing(seed):
    random = Random(seed)

    def value():
        words = " ".join(random.choices(["a", "word", "<&>", "x\ny", " "], k=3)) + "z"
        return random.choice([words, RICH, RICH + "<r><rPr><i/></rPr><t>\n1</t></r>", 7, "=SUM(A1:C3)"])

    cells = {f"{column}{row}": value() for column in "ABC" for row in range(1, 5)}
    content = xlsx_bytes(cells, inline=seed % 2)
    document = parse_xlsx(content)
    assert document.render(document.blocks, Outcome()) == content
    blocks = [scrambled(block, random) for block in document.blocks]
    result = document.render(blocks, Outcome())
    assert result == document.render(blocks, Outcome())
    new = dict(zip(texts(document), map(plain_text, blocks), strict=True))
    assert values(result) == {address: new.get(text, text) for address, text in values(content).items()}
    assert query(result, FIRST, "//c/@* | //f/text()") == query(content, FIRST, "//c/@* | //f/text()")
