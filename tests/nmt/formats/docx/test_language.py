import pytest

from nmt.formats.document import Outcome
from nmt.formats.docx import parse_docx
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run
from tests.nmt.formats.office.packages import query, translated

BODY = "word/document.xml"


def marked(tag):
    return f'<w:lang w:val="{tag}"/>'


@pytest.mark.parametrize(
    ("target", "attribute", "tag"),
    [("de", "val", "de-DE"), ("en-GB", "val", "en-GB"), ("zh-Hant", "eastAsia", "zh-TW"), ("hi", "bidi", "hi-IN")],
)
def test_runs_and_styles_get_the_target_language(target, attribute, tag):
    style = f"<w:style><w:rPr>{marked('pt-BR')}</w:rPr></w:style>"
    content = docx_bytes(paragraph(run("um "), run("dois", f"<w:b/>{marked('fr-FR')}<w:oMath/>")), styles=style)
    result = translated(parse_docx(content), outcome=Outcome("pt", target))
    assert query(result, BODY, f"//r/rPr/lang/@{attribute}") == [tag, tag]
    assert query(result, "word/styles.xml", f"(*[1]/rPrDefault | style)/rPr/lang/@{attribute}") == [tag, tag]


def test_code_and_text_that_stays_in_a_third_language_keep_their_marks():
    runs = [run("print", marked("zxx")), run("SALUT", marked("fr-FR")), run("OK", marked("en-US"))]
    result = translated(parse_docx(docx_bytes("".join(map(paragraph, runs)))), outcome=Outcome("en", "de"))
    assert query(result, BODY, "//lang/@val") == ["zxx", "fr-FR", "de-DE"]


def test_a_target_from_right_to_left_turns_paragraphs_and_its_own_words():
    content = docx_bytes(paragraph('<w:pPr><w:pStyle/><w:jc w:val="center"/></w:pPr>', run("Hello", "<w:b/><w:u/>")))
    result = parse_docx(content).render([("שלום New York שלום",)], Outcome("en", "he", right_to_left=True))
    assert [one.tag for one in query(result, BODY, "//pPr/*")] == ["pStyle", "bidi", "jc"]
    assert [one.tag for one in query(result, BODY, "//r[1]/rPr/*")] == ["b", "bCs", "u", "rtl", "lang"]
    assert query(result, BODY, "//r[not(rPr/rtl)]/t/text()") == ["New York"]
    document = parse_docx(result)
    assert document.blocks == [("שלום New York שלום",)]
    assert not query(document.render([("Hello",)], Outcome("he", "en")), BODY, "//bidi | //rtl")
