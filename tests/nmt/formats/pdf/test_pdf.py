"""What is refused, what draws a warning, and the way from a PDF to a Word file."""

import io
import shutil
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from random import Random

import docx
import pytest
from docx.shared import Cm

from nmt.errors import InputError, LimitError
from nmt.formats.document import Outcome, plain_text
from nmt.formats.pdf import parse_pdf, process, reader
from nmt.formats.registry import parse_file
from nmt.results import Options
from tests.copier import copier
from tests.nmt.formats.pdf.pdf_files import copied, image, outline, parsed, pdf, stream, text, warnings
from tests.nmt.formats.pdf.test_layout import sentence
from tests.nmt.formats.scrambling import scrambled

LINE = "The pump is quiet and needs no oil."
PAGE = text(57, 300, LINE)
SCAN = image(0, 0, 595, 842)
UNMAPPED = "BT /Unmapped 10 Tf 57 400 Td <002400250026> Tj ET\n"
ENCRYPTION = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]"


def test_a_pdf_comes_back_as_a_word_file_with_its_warnings():
    document = parse_file(pdf(PAGE, SCAN), "pdf", None)
    content, result = copier(lambda text: text.replace("quiet", "loud")).translate_parsed(document, Options())
    assert outline(docx.Document(io.BytesIO(content))) == [LINE.replace("quiet", "loud")]
    assert any("no text on page 2" in warning for warning in result.segments[0].warnings)


def test_files_are_converted_side_by_side_and_always_alike():
    with ThreadPoolExecutor(3) as pool:
        documents = list(pool.map(parse_pdf, [pdf(PAGE + image(57, 400, 50, 50))] * 3))
    assert len({document.render(document.blocks, Outcome()) for document in documents}) == 1


def test_any_translation_is_written_as_text_in_the_targets_language():
    document, random = parsed(pdf(PAGE + text(57, 340, "Keep it") + text(92, 340, "dry", font="B"))), Random(0)
    for _ in range(20):
        blocks = [scrambled(block, random) for block in document.blocks]
        result = docx.Document(io.BytesIO(document.render(blocks, Outcome("en", "ar", right_to_left=True))))
        assert outline(result) == list(map(plain_text, blocks))
    assert result.styles.element.xpath("//w:lang/@w:bidi") == ["ar"]
    assert len(result.element.xpath("//w:pPr/w:bidi")) == 2


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (pdf(SCAN, SCAN), "is a scan"),
        (pdf(SCAN + text(400, 835, "Scanned with an app")), "is a scan"),
        (pdf(""), "has no text"),
        (pdf(UNMAPPED), "no Unicode map"),
        (pdf(PAGE, trailer_keys=ENCRYPTION), "encrypted"),
        (pdf(PAGE, catalog_keys="/NeedsRendering true/AcroForm<</Fields[]/XFA[]>>"), "XFA form"),
        (pdf(PAGE)[:300], "damaged"),
        (b"", "damaged or no PDF"),
        (b"PK\x03\x04", "damaged or no PDF"),
        (pdf(*[""] * 1001), "1,001 pages, and the limit is 1,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(file, cause):
    with pytest.raises(InputError, match=cause):
        parsed(file)


def test_a_refusal_reaches_the_caller():
    with pytest.raises(InputError, match="is a scan"):
        parse_pdf(pdf(SCAN))


def test_a_file_that_unpacks_past_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr(process, "MAX_MEMORY_BYTES", 200 * 2**20)
    packer = zlib.compressobj(1)
    content = b"".join([*(packer.compress(b" " * 2**20) for _ in range(150)), packer.flush()])
    with pytest.raises(LimitError, match="200 MB of memory"):
        parse_pdf(pdf(content))


def test_too_many_characters_are_refused_before_any_page_is_laid_out(monkeypatch):
    monkeypatch.setattr(reader, "MAX_CHARACTERS", 2 * len(LINE))
    monkeypatch.setattr(reader.Reader, "read", lambda *_: pytest.fail("A page was read."))
    with pytest.raises(LimitError, match="70 characters"):
        parsed(pdf(PAGE, PAGE, PAGE))


def test_a_page_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(process, "MAX_PAGE_SECONDS", 0.05)
    with pytest.raises(LimitError, match=r"A page of the PDF takes more than the limit of 0\.05 s"):
        parse_pdf(pdf(PAGE + "1 1 m 9 5 l 3 7 l S\n" * 200_000))


FIELD = "<</Type/Annot/Subtype/Widget/FT/Tx/T(a)/V(Ann Miller)/DA(/R 10 Tf)/F 4/Rect[100 436 300 452]/AP<</N 5 0 R>>>>"
LOOKS = stream(
    b"BT /R 10 Tf 2 6 Td (Ann Miller) Tj ET",
    "/Subtype/Form/BBox[0 0 200 16]/Resources<</Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>",
)
FORM = {"page_keys": "/Annots[4 0 R]", "catalog_keys": "/AcroForm<</Fields[4 0 R]>>", "extra": [FIELD, LOOKS]}
COMMENT = "/Annots[<</Subtype/Text/Rect[400 400 420 420]/Contents(Is that so?)>>]"


@pytest.mark.parametrize(
    ("file", "added", "warning"),
    [
        (pdf(PAGE, SCAN, ""), [], "no text on pages 2, 3"),
        (pdf(PAGE + text(30, 500, "Internal copy", turn="0 1 -1 0")), ["Internal copy"], "Rotated text on page 1"),
        (pdf(PAGE + text(99, 400, "DRAFT", size=60, turn=".7 .7 -.7 .7")), ["DRAFT"], "Rotated text"),
        (pdf(PAGE + UNMAPPED), ["\ufffd" * 3], "page 1 of the PDF has no Unicode map"),
        (pdf(f"{SCAN}3 Tr {PAGE}"), [], "recognised in a scan"),
        (pdf(SCAN + PAGE), [], "background picture"),
        (pdf(PAGE + text(57, 400, "Name:"), **FORM), ["Name: Ann Miller"], "form fields"),
        (pdf(PAGE + text(57, 400, "Paid to Ann today") + "89 438 21 14 re f"), ["Paid to ███ today"], "blacked out"),
        (pdf(zlib.compress((PAGE + "% more").encode())[:-8]), [], "Part of the PDF is damaged"),
        (pdf(PAGE, page_keys=COMMENT), ["Is that so?"], "comments on page 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_text_is_lost_silently(file, added, warning):
    assert outline(copied(file)) == [LINE, *added]
    [message] = warnings(file)
    assert warning in message


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_two_columns_with_a_running_header_from_libreoffice(tmp_path):
    random, source = Random(1), docx.Document()
    paragraphs = [" ".join(sentence(random) for _ in range(3)) for _ in range(30)]
    section = source.sections[0]
    section.header.paragraphs[0].text, section.left_margin, section.right_margin = "Pump manual", Cm(2), Cm(2)
    section._sectPr.xpath("w:cols")[0].set(docx.oxml.ns.qn("w:num"), "2")
    for paragraph in paragraphs:
        source.add_paragraph(paragraph.replace("delivers", "de\xadliv\xaders").replace("supplier", "sup\xadplier"))
    source.save(tmp_path / "manual.docx")
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--convert-to", "pdf"]
    subprocess.run([*command, "manual.docx"], cwd=tmp_path, check=True, capture_output=True)
    result = copied((tmp_path / "manual.pdf").read_bytes())
    assert outline(result) == paragraphs
    assert outline(result.sections[0].header) == ["Pump manual"]
