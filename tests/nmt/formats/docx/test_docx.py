import itertools
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from lxml import etree

from nmt.errors import LimitError
from nmt.formats.document import MAX_NESTING, Outcome, plain_text
from nmt.formats.docx import parse_docx
from nmt.formats.office.inlines import MAX_RUN_PROPERTIES
from tests.nmt.formats.docx.word_files import W, docx_bytes, paragraph, run, run_of, unzipped, zipped
from tests.nmt.formats.scrambling import rewritten, scrambled

BOLD, ITALIC = "<w:b/>", "<w:i/>"
BEGIN, SEPARATE, END = (f'<w:fldChar w:fldCharType="{kind}"/>' for kind in ("begin", "separate", "end"))
DELETED = '<w:del w:id="7"><w:r><w:delText>alt</w:delText></w:r></w:del>'
FORMULA = "<m:oMath><m:r><m:t>x+y</m:t></m:r></m:oMath>"
WRAPPERS = [
    '<w:hyperlink r:id="rId5">{}</w:hyperlink>',
    '<w:sdt><w:sdtPr><w:alias w:val="Ort"/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>',
    '<w:smartTag w:element="place"><w:smartTagPr/>{}</w:smartTag>',
    '<w:ins w:id="3" w:author="Uta">{}</w:ins>',
    '<w:fldSimple w:instr="HYPERLINK a.html">{}</w:fldSimple>',
]
HELLO = docx_bytes(paragraph(run("Hallo")))


def opening(instruction):
    return run_of(BEGIN) + run_of(f"<w:instrText>{instruction}</w:instrText>") + run_of(SEPARATE)


def field(instruction, result):
    return opening(instruction) + result + run_of(END)


def text_box(paragraphs):
    content = f"<w:txbxContent>{paragraphs}</w:txbxContent>"
    return run_of(
        f'<mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wps:txbx>{content}</wps:txbx></w:drawing>'
        f"</mc:Choice><mc:Fallback><w:pict><v:textbox>{content}</v:textbox></w:pict></mc:Fallback></mc:AlternateContent>"
    )


def parsed(*content):
    return parse_docx(docx_bytes(paragraph(*content)))


def outline(block):
    """Spans as lists, and fixed spans as tuples."""
    return [
        node if isinstance(node, str) else node.children if node.fixed else outline(node.children) for node in block
    ]


def shouted(document):
    return document.render([rewritten(block, str.upper) for block in document.blocks], Outcome())


def body(content):
    return etree.fromstring(unzipped(content)["word/document.xml"])


def select(content, path):
    return body(content).xpath(path, namespaces={"w": W})


def texts(content):
    return [plain_text(block) for block in parse_docx(content).blocks]


def test_every_story_is_translated_body_first_and_other_parts_are_copied():
    cell = f"<w:tbl><w:tr><w:tc>{paragraph(run('Zelle'))}</w:tc></w:tr></w:tbl>"
    content = docx_bytes(
        paragraph(run("Anfang")) + cell + paragraph() + paragraph(run("Schluss")),
        footer1=paragraph(run("Fuss")),
        footer2=paragraph(run("42")),
        header1=paragraph(run("Kopf")),
        comments=f"<w:comment>{paragraph(run('Kommentar'))}</w:comment>",
        endnotes=f"<w:endnote>{paragraph(run('Endnote'))}</w:endnote>",
        footnotes=f"<w:footnote>{paragraph(run_of('<w:footnoteRef/>'), run('Note'))}</w:footnote>",
        styles='<w:style w:styleId="Titel" />',
    )
    expected = ["Anfang", "Zelle", "Schluss", "Note", "Endnote", "Kommentar", "Kopf", "Fuss", "42"]
    assert texts(content) == expected
    result = shouted(parse_docx(content))
    assert texts(result) == [text.upper() for text in expected]
    before, after = unzipped(content), unzipped(result)
    assert list(before) == list(after)
    copied = {name for name in before if before[name] == after[name]}
    assert copied == {"[Content_Types].xml", "_rels/.rels", "word/footer2.xml", "word/styles.xml"}


def test_parts_may_have_any_name_and_the_strict_namespace():
    xml = unzipped(HELLO)["word/document.xml"].decode().replace(W, "http://purl.oclc.org/ooxml/wordprocessingml/main")
    result = shouted(parse_docx(zipped({"text/Main.XML": xml.encode("utf-16")})))
    assert texts(result) == ["HALLO"]
    assert W.encode() not in unzipped(result)["text/Main.XML"]


def test_runs_that_look_alike_are_one_text():
    document = parsed(
        run("Der Kühl"),
        '<w:proofErr w:type="spellStart"/><w:r w:rsidR="00A1"><w:lastRenderedPageBreak/><w:t>sch</w:t></w:r>',
        run("ra", '<w:rFonts w:hint="eastAsia"/><w:lang w:val="de-AT"/>'),
        run_of("<w:t>nk\nbrum</w:t><w:softHyphen/><w:t>mt</w:t>"),
    )
    assert document.blocks == [("Der Kühlschrank brummt",)]


def test_only_what_differs_from_the_prevailing_formatting_is_a_span():
    document = parsed(run("Nur ", BOLD), run("heute geöffnet", ITALIC), run(" für alle", ITALIC))
    assert outline(document.blocks[0]) == [["Nur "], "heute geöffnet für alle"]
    result = document.render([("Open ", replace(document.blocks[0][0], children=("only",)), " today")], Outcome())
    assert select(result, "//w:r[w:rPr/w:b]/w:t/text()") == ["only"]
    assert select(result, "//w:r[w:rPr/w:i]/w:t[@xml:space='preserve']/text()") == ["Open ", " today"]


def test_an_unchanged_paragraph_keeps_its_runs_and_a_changed_one_its_style():
    style = '<w:pPr><w:pStyle w:val="Titel"/></w:pPr>'
    document = parse_docx(docx_bytes(paragraph(style, run("ei"), run("ns")) + paragraph(run("zw"), run("ei"))))
    result = document.render([("one",), document.blocks[1]], Outcome())
    assert select(result, "//w:t/text()") == ["one", "zw", "ei"]
    assert select(result, "//w:p/*[1]/w:pStyle/@w:val") == ["Titel"]


@pytest.mark.parametrize("wrapper", [*WRAPPERS, field("HYPERLINK a.html", "{}"), field("REF ort \\h", "{}")])
def test_text_in_a_wrapper_is_translated_with_its_own_formatting(wrapper):
    document = parsed(run("Nach "), wrapper.format(run("Bonn", BOLD)), run(" fahren"))
    assert outline(document.blocks[0]) == ["Nach ", ["Bonn"], " fahren"]
    assert outline(parse_docx(shouted(document)).blocks[0]) == ["NACH ", ["BONN"], " FAHREN"]
    assert select(shouted(document), "//w:r[w:rPr/w:b]/w:t/text()") == ["BONN"]
    assert parsed(wrapper.format(run("Bonn"))).blocks == [("Bonn",)]


@pytest.mark.parametrize(
    ("xml", "shown"),
    [
        (run_of("<w:tab/>"), ("\t",)),
        (run_of('<w:br w:type="page"/>'), ("\n",)),
        (run_of('<w:footnoteReference w:id="2"/>', '<w:rStyle w:val="Note"/>'), ()),
        (run_of("<w:drawing/>"), ()),
        (FORMULA, ("x+y",)),
        (DELETED, ()),
        (f'<w:moveFrom w:id="1">{run("weg")}</w:moveFrom>', ()),
        (field("PAGE \\* roman", run("iv")), ("iv",)),
        (field("REF kapitel \\r", run("2.1")), ("2.1",)),
        (f'<w:fldSimple w:instr="AUTHOR">{run("Koch")}</w:fldSimple>', ("Koch",)),
        (f"<w:sdt><w:sdtPr><w:date/></w:sdtPr><w:sdtContent>{run('Mai')}</w:sdtContent></w:sdt>", ("Mai",)),
    ],
)
def test_what_is_not_prose_is_fixed(xml, shown):
    document = parsed(run("vor "), xml, run(" nach"))
    assert outline(document.blocks[0]) == ["vor ", shown, " nach"]
    expected = docx_bytes(paragraph(run("VOR "), xml, run(" NACH")))
    assert etree.tostring(body(shouted(document))) == etree.tostring(body(expected))


def test_a_field_may_share_a_run_with_text():
    document = parsed(run_of(f"<w:t>Seite </w:t>{BEGIN}<w:instrText>PAGE</w:instrText>{END}<w:t> oben</w:t>"))
    assert outline(document.blocks[0]) == ["Seite ", (), " oben"]


def test_a_table_of_contents_is_translated_entry_by_entry():
    def entry(title):
        return WRAPPERS[0].format(run(title) + run_of("<w:tab/>") + field("PAGEREF a", run("3")))

    xml = paragraph(opening("TOC \\o"), entry("Ziel")) + paragraph(entry("Weg"), run_of(END), run("Danach"))
    result = shouted(parse_docx(docx_bytes(xml)))
    assert texts(result) == ["ZIEL\t3", "WEG\t3", "DANACH"]
    assert select(result, "//w:instrText/text()") == ["TOC \\o", "PAGEREF a", "PAGEREF a"]


def test_both_copies_of_a_text_box_get_one_translation():
    document = parsed(run("vor "), text_box(paragraph(run("Kasten"))), run("nach"))
    assert [plain_text(block) for block in document.blocks] == ["vor nach", "Kasten"]
    assert select(shouted(document), "//w:t/text()") == ["VOR ", "KASTEN", "KASTEN", "NACH"]
    assert parsed(f"<w:del>{text_box(paragraph(run('Kasten')))}</w:del>").blocks == []


def test_alt_text_is_translated():
    document = parsed(run_of('<w:drawing><docPr name="Bild 1" descr="Ein Haus"/></w:drawing>'))
    assert select(shouted(document), "//docPr/@*") == ["Bild 1", "EIN HAUS"]


def test_a_bookmark_stays_around_its_words_when_its_ends_swap():
    start, end = '<w:bookmarkStart w:id="1" w:name="hier"/>', '<w:bookmarkEnd w:id="1"/>'
    document = parsed(run("a"), start, run("b"), end, run("c"))
    result = document.render([document.blocks[0][::-1]], Outcome())
    expected = docx_bytes(paragraph(run("c"), start, run("b"), end, run("a")))
    assert etree.tostring(body(result)) == etree.tostring(body(expected))


def test_a_no_break_hyphen_is_read_as_a_plain_one_and_restored():
    document = parsed(run_of("<w:t>U</w:t><w:noBreakHyphen/><w:t>Bahn</w:t>"))
    assert document.blocks == [("U-Bahn",)]
    assert len(select(shouted(document), "//w:noBreakHyphen")) == 1


def test_any_characters_may_be_written():
    result = parse_docx(HELLO).render([("a\x00\x0b\ud800\uffff <&>\tb\nc",)], Outcome())
    assert outline(parse_docx(result).blocks[0]) == ["a <&>", ("\t",), "b", ("\n",), "c"]


@pytest.mark.parametrize("wrapper", [WRAPPERS[0], field("HYPERLINK a", "{}")])
def test_nesting_is_limited(wrapper):
    def nested(depth):
        before, after = wrapper.split("{}")
        return parsed((run("a") + before) * depth, run("bb"), run("c", BOLD), after * depth)

    assert texts(shouted(nested(MAX_NESTING - 1))) == ["A" * (MAX_NESTING - 1) + "BBC"]
    for depth in (MAX_NESTING, 1000):
        with pytest.raises(LimitError):
            nested(depth)


def test_endless_formatting_is_refused():
    with pytest.raises(LimitError, match="formatting"):
        parsed(run("a", BOLD * MAX_RUN_PROPERTIES))


def random_body(random):
    """Fields and ranges open and close anywhere, across wrappers and paragraphs."""
    ids = itertools.count()
    closers = {"fields": [], "ranges": []}
    marks = [run_of("<w:tab/><w:t>und</w:t><w:br/>"), run_of("<w:drawing/>"), DELETED, FORMULA]

    def inline(depth):
        kind, number = random.randrange(12), next(ids)
        if kind == 0 and depth < 3:
            return random.choice(WRAPPERS).format(inlines(depth + 1))
        if kind == 1:
            closers["fields"].append(run_of(END))
            return opening(f"{random.choice(['HYPERLINK', 'PAGE', 'TOC'])} {number}")
        if kind == 2:
            name = random.choice(["bookmark", "commentRange"])
            closers["ranges"].append(f'<w:{name}End w:id="{number}"/>')
            return f'<w:{name}Start w:id="{number}"/>'
        if kind in (3, 4, 5) and (stack := random.choice(list(closers.values()))):
            return stack.pop()
        if kind == 6:
            return random.choice([*marks, text_box(paragraph(run("Kasten"), run("fett", BOLD)))])
        return run(random.choice(["Wort ", "ge", " ", "&lt;a&gt;"]), random.choice(["", "", BOLD, ITALIC]))

    def inlines(depth):
        return "".join(inline(depth) for _ in range(random.randint(0, 10 - 2 * depth)))

    paragraphs = "".join(paragraph(inlines(0)) for _ in range(4))
    return paragraphs + paragraph(*closers["fields"], *closers["ranges"])


def markup(root):
    """Counts all but the elements that carry text and its formatting."""
    carriers = {f"{{{W}}}{name}" for name in ("r", "t", "rPr", "b", "i")}
    return Counter((one.tag, one.text, *one.items()) for one in root.iter() if one.tag not in carriers)


def fields(root):
    """The codes of each field, which must be balanced."""
    stack, closed = [], Counter()
    for element in root.iter("{*}fldChar", "{*}instrText"):
        code = element.text or element.get(f"{{{W}}}fldCharType")
        if code == "begin":
            stack.append([])
        stack[-1].append(code)
        if code == "end":
            closed[tuple(stack.pop())] += 1
    assert not stack
    return closed


def paragraph_text(element):
    """The text of one paragraph, without that of its text boxes."""
    name = etree.QName(element).localname
    if name in ("t", "tab", "br", "txbxContent"):
        return element.text or {"tab": "\t", "br": "\n"}.get(name, "")
    return "".join(map(paragraph_text, element))


@pytest.mark.parametrize("seed", range(100))
def test_identity_changes_nothing_and_hostile_translations_damage_nothing(seed):
    random = Random(seed)
    content = docx_bytes(random_body(random))
    document = parse_docx(content)
    assert document.render(document.blocks, Outcome()) == content
    assert [text.upper() for text in texts(shouted(document))] == [text.upper() for text in texts(content)]

    blocks = [scrambled(block, random) for block in document.blocks]
    result = document.render(blocks, Outcome())
    assert result == document.render(blocks, Outcome())
    before, after = body(content), body(result)
    assert markup(after) == markup(before)
    assert fields(after) == fields(before)
    assert not select(result, "//w:t[not(parent::w:r)] | //w:r//w:r[not(ancestor::w:txbxContent)] | //w:sdt/w:r")
    for name in ("bookmark", "commentRange"):
        assert not select(result, f"//w:{name}End[not(@w:id = preceding::w:{name}Start/@w:id)]")
    written = "\0".join(paragraph_text(element) for element in after.iter("{*}p"))
    assert all(plain_text(block) in written for block in blocks)
