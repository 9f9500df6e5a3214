from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from nmt.errors import InputError
from nmt.formats.document import Outcome, plain_text
from nmt.formats.pptx import parse_pptx
from tests.nmt.formats.docx.word_files import unzipped, zipped
from tests.nmt.formats.office.packages import DRAWING, query, replaced, strict, texts, translated
from tests.nmt.formats.pptx.slide_files import FIRST, graphic, page, paragraphs, pptx_bytes, run, shape, table
from tests.nmt.formats.scrambling import scrambled

BOLD, LINK = 'b="1"', '<a:hlinkClick r:id="web"/>'
FIELD = '<a:fld id="{1}" type="slidenum"><a:rPr/><a:t>7</a:t></a:fld>'
PICTURE = '<p:pic><p:nvPicPr><p:cNvPr id="5" name="Picture" descr="A red door"/></p:nvPicPr></p:pic>'
CHART = f"<chartSpace {DRAWING}><chart><title>{paragraphs('Sales by year')}</title><strCache><v>North</v></strCache></chart></chartSpace>"  # noqa: E501
DECK = pptx_bytes(
    shape("Confidential", 'type="ftr"')
    + f"<p:grpSp>{shape('In a group')}<p:grpSp>{shape('Deeper')}</p:grpSp></p:grpSp>"
    + table(["Cell", "Other cell"])
    + PICTURE
    + graphic('<chart r:id="chart"/>')
    + graphic('<relIds r:dm="data"/>')
    + shape("First title", 'type="title"'),
    shape("Confidential", 'type="ftr"') + shape("It works.") + shape("It works.") + shape("Second", 'type="title"'),
    layout=shape("Click to add a title", 'type="title"') + shape("Our motto"),
    parts=[
        ("chart", "ppt/chart.xml", CHART),
        ("diagramData", "ppt/data.xml", f"<dataModel {DRAWING}><t>{paragraphs('We plan.')}</t></dataModel>"),
        ("diagramDrawing", "ppt/drawing.xml", f"<drawing {DRAWING}><t>{paragraphs('We plan.')}</t></drawing>"),
        ("notesSlide", "ppt/notes.xml", page(shape("Speak slowly"), "notes")),
        ("comments", "ppt/comments.xml", "<cmLst><cm><text>Is this right</text></cm></cmLst>"),
        ("image", "ppt/door.png", "picture"),
    ],
)
IN_ORDER = [
    *["First title", "In a group", "Deeper", "Cell", "Other cell", "A red door", "Sales by year", "We plan."],
    *["Confidential", "Speak slowly", "Is this right", "Second", "It works.", "It works.", "Our motto"],
]


def test_text_comes_in_the_order_of_the_show_and_a_repeated_label_once():
    assert texts(parse_pptx(DECK)) == IN_ORDER


def test_every_copy_is_translated_and_other_parts_are_copied():
    before, after = unzipped(DECK), unzipped(result := translated(parse_pptx(DECK)))
    assert texts(parse_pptx(result)) == [text.upper() for text in IN_ORDER]
    assert b"WE PLAN." in after["ppt/drawing.xml"] and b"CONFIDENTIAL" in after["ppt/slides/s8.xml"]
    assert b"Click to add" in after["ppt/layout.xml"] and b"North" in after["ppt/chart.xml"]
    assert all(after[name] == before[name] for name in before if name.endswith((".rels", ".png", "master.xml")))


@pytest.mark.parametrize(
    "saved",
    [
        strict(DECK),
        replaced(DECK, ("<a:", "<ns0:"), ("</a:", "</ns0:"), ("xmlns:a=", "xmlns:ns0=")),
        replaced(DECK, ("First title", 'Fir</a:t></a:r><a:r><a:rPr lang="en-GB" baseline="0" err="1"/><a:t>st title')),
        replaced(DECK, ('Target="slides/s9.xml"', 'Target="/PPT/Slides/s%39.xml"'), ("<p:sp>", "\r\n  <p:sp>")),
    ],
    ids=["strict", "prefixes", "split runs", "absolute names and indentation"],
)
def test_other_ways_of_saving_give_the_same_result(saved):
    assert parse_pptx(saved).blocks == parse_pptx(DECK).blocks
    assert parse_pptx(translated(parse_pptx(saved))).blocks == parse_pptx(translated(parse_pptx(DECK))).blocks


def test_formatting_and_links_stay_on_their_words():
    content = run("See ") + run("our long catalogue", children=LINK) + run(" now", BOLD) + "<a:endParaRPr/>"
    document = parse_pptx(pptx_bytes(shape(content)))
    _, link, bold = document.blocks[0]
    result = document.render(
        [(replace(bold, children=("A",)), " B ", replace(link, children=("C",)), "\nD")], Outcome()
    )
    assert query(result, FIRST, "//r[rPr/hlinkClick]/t/text()") == ["C"]
    assert query(result, FIRST, "//r[rPr/@b]/t/text()") == ["A"]
    assert [child.tag for child in query(result, FIRST, "//p/*")] == ["r", "r", "r", "br", "r", "endParaRPr"]


def test_the_language_is_set_except_on_code_and_on_what_stays_in_a_third_language():
    runs = [run("Hello"), run("print", 'lang="zxx"'), run("OK", 'lang="en-GB"'), run("SALUT", 'lang="fr-FR"')]
    result = translated(parse_pptx(pptx_bytes("".join(map(shape, runs)))), outcome=Outcome("en", "de"))
    assert query(result, FIRST, "//rPr/@lang") == ["de-DE", "zxx", "de-DE", "fr-FR"]


def test_a_target_from_right_to_left_turns_the_paragraphs():
    centred = '<p:titleStyle><a:lvl1pPr algn="ctr"/></p:titleStyle>'
    content = pptx_bytes(shape("Title", 'type="title"') + shape("Text"), styles=centred)
    result = translated(parse_pptx(content), outcome=Outcome("en", "he", right_to_left=True))
    assert query(result, FIRST, "//p/*[1][@rtl=1]/@algn") == ["ctr", "r"]
    back = translated(parse_pptx(result), str.lower, Outcome("he", "en"))
    assert query(back, FIRST, "//p/*[1][@rtl=0]/@algn") == ["ctr", "l"]


def test_a_missing_slide_is_named():
    with pytest.raises(InputError, match=r"its part slides/s9\.xml is missing"):
        parse_pptx(zipped({name: part for name, part in unzipped(DECK).items() if name != FIRST}))


@pytest.mark.parametrize("seed", range(30))
def test_identity_changes_nothing_and_hostile_translations_damage_nothing(seed):
    random = Random(seed)

    def inline():
        words = run(random.choice(["Word ", "un", " ", "&lt;a&gt;", "\t"]), *random.choice([[], [BOLD], ["", LINK]]))
        return random.choice([words, words, words, "<a:br/>", FIELD])

    def text():
        return "".join(f"<a:p>{''.join(inline() for _ in range(random.randint(0, 8)))}</a:p>" for _ in range(3))

    content = pptx_bytes(shape(text(), size=(200, 80)) + table([text(), text()]), shape(text(), 'type="title"'))
    document = parse_pptx(content)
    assert document.render(document.blocks, Outcome()) == content
    assert texts(parse_pptx(translated(document))) == [text.upper() for text in texts(document)]

    blocks = [scrambled(block, random) for block in document.blocks]
    result = document.render(blocks, Outcome("en", "de"))
    structure = "//*[not(ancestor-or-self::r or self::rPr or self::endParaRPr)]"
    assert Counter(one.tag for one in query(result, FIRST, structure)) == Counter(
        one.tag for one in query(content, FIRST, structure)
    )
    written = "\0".join(
        "".join(one.text or "\n" for one in paragraph.iter("t", "br"))
        for part in (FIRST, "ppt/slides/s8.xml")
        for paragraph in query(result, part, "//p")
    )
    assert all(plain_text(block) in written for block in blocks)
