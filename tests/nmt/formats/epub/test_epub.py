import io
import re
import zipfile
from random import Random

import pytest
from lxml import etree

from nmt.errors import InputError, LimitError
from nmt.formats.document import Outcome, plain_text
from nmt.formats.epub import book, parse_epub
from tests.nmt.formats.docx.word_files import unzipped, zipped
from tests.nmt.formats.scrambling import rewritten, scrambled

XHTML = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
CONTAINER = '<container><rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>'
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" version="3.0" xml:lang="en">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:identifier>id one</dc:identifier><dc:title>Tea</dc:title>
<dc:creator>Ann Green</dc:creator><dc:language>en-US</dc:language>
<dc:description>&lt;p>On tea &amp;amp; milk&lt;/p></dc:description></metadata>
<manifest><item id="b" href="b.xhtml" media-type="application/xhtml+xml"/>
<item id="a" href="text/first%20one.xhtml" media-type="application/xhtml+xml"/>
<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
<spine toc="ncx"><itemref idref="nav"/><itemref idref="a"/><itemref idref="b"/></spine></package>"""
NCX = """<?xml version="1.0"?><!DOCTYPE ncx PUBLIC "-//NISO//DTD ncx 2005-1//EN" "ncx-2005-1.dtd">
<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" xml:lang="en"><docTitle><text>Tea</text></docTitle><navMap>
<navPoint><navLabel><text>1. The leaf</text></navLabel></navPoint>
<navPoint><navLabel><text>Part two: The cup</text></navLabel></navPoint></navMap>
<pageList><pageTarget><navLabel><text>xi</text></navLabel></pageTarget></pageList></ncx>"""
FIRST = "book/text/first one.xhtml"


def chapter(body, title="Tea"):
    head = f"<head><title>{title}</title><link href='a.css'/></head>"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE html>\n<html {XHTML}>{head}<body>{body}</body></html>'


def epub(first="<h1>The <i>leaf</i></h1><p>It is green.</p>", **changes):
    files = {
        "META-INF/container.xml": CONTAINER,
        "mimetype": "application/epub+zip",
        "book/content.opf": PACKAGE,
        "book/toc.ncx": NCX,
        "book/nav.xhtml": chapter(
            '<nav><ol><li><a href="a">The leaf</a></li><li><a href="b">THE CUP</a></li></ol></nav>'
            '<nav epub:type="page-list"><ol><li><a href="b">xi</a></li></ol></nav>'
        ),
        "book/b.xhtml": chapter("<h2>Part two</h2><h2>The cup</h2><p>It is full.</p>", title="The cup"),
        FIRST: chapter(first),
        "book/font.otf": bytes(range(256)),
    }
    return zipped({name: content for name, content in (files | changes).items() if content is not None})


def translated(content, outcome=None):
    """Each block's number is put before it, which shows whose translation a label has."""
    document = parse_epub(content)
    blocks = [(f"[{number}]", *block) for number, block in enumerate(document.blocks)]
    return unzipped(document.render(blocks, outcome or Outcome("en", "de")))


def texts(xml, *names):
    return ["".join(element.itertext()) for element in etree.fromstring(xml).iter(*(f"{{*}}{name}" for name in names))]


def test_chapters_are_read_in_the_order_of_the_spine():
    assert list(map(plain_text, parse_epub(epub()).blocks)) == [
        *["The leaf", "It is green.", "Part two", "The cup", "It is full."],
        *["Tea", "On tea & milk"],
    ]


def test_the_tables_of_contents_and_the_titles_agree_with_the_headings():
    files = translated(epub())
    assert texts(files["book/nav.xhtml"], "a") == ["[0]The leaf", "[3]THE CUP", "xi"]
    assert texts(files["book/toc.ncx"], "text") == ["[5]Tea", "1. [0]The leaf", "[2]Part two: [3]The cup", "xi"]
    assert texts(files["book/b.xhtml"], "title", "h2") == ["[3]The cup", "[2]Part two", "[3]The cup"]
    assert texts(files["book/content.opf"], "identifier", "title", "creator", "description") == [
        *["id one", "[5]Tea", "Ann Green"],
        "<p>[6]On tea &amp; milk</p>",
    ]
    assert b"<!DOCTYPE ncx PUBLIC" in files["book/toc.ncx"]


@pytest.mark.parametrize("version", ["2.0", "3.0"])
def test_the_language_is_set(version):
    content = epub(**{"book/content.opf": PACKAGE.replace("3.0", version)})
    files = translated(content, Outcome("en", "ar", right_to_left=True))
    assert texts(files["book/content.opf"], "language") == ["ar"]
    for name in ("book/content.opf", "book/toc.ncx", "book/nav.xhtml", FIRST):
        assert etree.fromstring(files[name]).xpath("@xml:lang") == ["ar"]
    assert etree.fromstring(files[FIRST]).get("dir") == "rtl"
    assert (b'page-progression-direction="rtl"' in files["book/content.opf"]) == (version == "3.0")


def test_the_mimetype_is_first_and_stored_and_other_parts_are_copied():
    document = parse_epub(content := epub())
    assert document.render(document.blocks, Outcome()) == content
    result = document.render([rewritten(block, str.upper) for block in document.blocks], Outcome())
    assert result[30:58] == b"mimetypeapplication/epub+zip"
    assert zipfile.ZipFile(io.BytesIO(result)).read("book/font.otf") == bytes(range(256))


def test_a_page_number_inside_a_sentence_is_not_read():
    block = parse_epub(epub('<p>It is <span epub:type="pagebreak" title="iv">12</span>green<a id="x"/>.</p>')).blocks[0]
    assert plain_text(block) == "It is green."


LEAVES = ["tea", " two words ", "&#160;", "&amp;", "<br/>", "<br></br>", "<img alt='a cat'></img>", "<a id='x'/>"]
LEAVES += ["<!-- a -->", "<script/>", "<![CDATA[<]]>", "<code>a &lt; b</code>", "<b translate='no'>Ann</b>"]


def well_formed(random, depth=0):
    if depth > 3 or random.random() < 0.1 + 0.2 * depth:
        return random.choice(LEAVES)
    name = random.choice(["div", "p", "h1", "li", "em", "a", "span"])
    return f"<{name}>{''.join(well_formed(random, depth + 1) for _ in range(random.randint(0, 5)))}</{name}>"


def test_any_translation_leaves_the_book_well_formed_and_its_elements_in_place():
    def paths(xml):
        root = etree.fromstring(xml)
        return sorted(re.sub(r"\[\d+]", "", root.getroottree().getelementpath(one)) for one in root.iter("{*}*"))

    random = Random(4)
    for _ in range(100):
        content = epub(well_formed(random))
        document, before = parse_epub(content), unzipped(content)
        blocks = [(*scrambled(block, random), "\xa0\x01") for block in document.blocks]
        after = unzipped(document.render(blocks, Outcome("en", "de")))
        for name in (FIRST, "book/nav.xhtml", "book/toc.ncx", "book/content.opf"):
            assert paths(after[name]) == paths(before[name])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        lambda text: text.replace("html>", 'html [<!ENTITY a "b">]>', 1).encode(),
    ],
)
def test_a_chapter_saved_in_another_way_gives_the_same_result(saved):
    source = chapter("<p>Café\nau lait</p>")
    assert parse_epub(epub(**{FIRST: saved(source)})).blocks == parse_epub(epub(**{FIRST: source})).blocks
    assert texts(translated(epub(**{FIRST: saved(source)}))[FIRST], "p") == ["[0]Café au lait"]


def encryption(algorithm):
    data = f'<EncryptedData><EncryptionMethod Algorithm="{algorithm}"/></EncryptedData>'
    return {"META-INF/encryption.xml": f"<encryption>{data}</encryption>"}


def test_obfuscated_fonts_are_no_drm():
    assert parse_epub(epub(**encryption("http://www.idpf.org/2008/embedding"))).blocks == parse_epub(epub()).blocks


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (encryption("http://www.w3.org/2001/04/xmlenc#aes128-cbc"), "encrypted with DRM"),
        ({"META-INF/container.xml": None}, "container.xml is missing"),
        ({"META-INF/container.xml": "<container/>"}, "names no package document"),
        ({"book/content.opf": PACKAGE[:-20]}, "content.opf is not valid XML"),
        ({"book/content.opf": "<package/>"}, "no chapter"),
        ({FIRST: b"<p>\xff</p>"}, "first one.xhtml is not in the encoding"),
    ],
)
def test_a_refusal_names_its_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        parse_epub(epub(**changes))


@pytest.mark.parametrize(("limit", "named"), [("MAX_TAGS", "100 tags"), ("MAX_XHTML", "50 characters")])
def test_the_size_of_all_chapters_is_limited(monkeypatch, limit, named):
    monkeypatch.setattr(book, limit, 50)
    with pytest.raises(LimitError, match=named):
        parse_epub(epub("<br/>" * 50))
