from html.parser import HTMLParser
from random import Random

import pytest

from nmt.errors import LimitError
from nmt.formats.document import Outcome, plain_text
from nmt.formats.html import nodes, parse_html
from tests.nmt.formats.scrambling import WORDS, rewritten


def shouted(source, outcome=None):
    document = parse_html(source)
    return document.render([rewritten(block, str.upper) for block in document.blocks], outcome or Outcome())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a <img src=cat.png ALT='a\n  cat'> b", "A <img src=cat.png ALT='A CAT'> B"),
        ("<p title=tea>a <a href=x title = 'go'>b</a> c", "<p title=\"TEA\">A <a href=x title = 'GO'>B</a> C"),
        ("<input placeholder='name' value='ann'/>", "<input placeholder='NAME' value='ann'/>"),
        ("<textarea placeholder='note'>x</textarea>", "<textarea placeholder='NOTE'>x</textarea>"),
        ("<svg aria-label='shut'><g aria-label='x'/></svg>", "<svg aria-label='SHUT'><g aria-label='x'/></svg>"),
        ("<input type=Submit value='send'>", "<input type=Submit value='SEND'>"),
        ("<input type=submit name=do value='send'><input type=hidden value='x'>", None),
        ("<meta name=Description content='tea'>", "<meta name=Description content='TEA'>"),
        ("<meta content='tea' property='og:title'>", "<meta content='TEA' property='og:title'>"),
        ("<meta name=viewport content='width'><link rel=stylesheet title='dark'><div alt='x' title=''>", None),
        ("<optgroup label='hot'><option value=t>tea", "<optgroup label='HOT'><option value=t>TEA"),
        ("<option> tea &amp; milk <option>5", '<option value="tea &amp; milk"> TEA &amp; MILK <option>5'),
        ("<option></option><option>tea</option>", '<option></option><option value="tea">TEA</option>'),
        ("<img translate=no alt='a'><p class=notranslate title='b'><img alt='c'></p><pre><b title='d'>", None),
        ("<p translate=no><img translate=yes alt='a'>", "<p translate=no><img translate=yes alt='A'>"),
        ('<a title="{% trans "back" %}"></a><!-- <img alt="a"> -->', None),
        ("<p title='one&#10;two'>", "<p title='ONE&#10;TWO'>"),
    ],
)
def test_text_in_attributes(source, expected):
    assert shouted(source) == (expected or source)


def test_attributes_come_after_the_text_and_only_once():
    blocks = parse_html("<p title=Tip>A lamp.<p><img alt=Logo title=Tip><p>It is bright.").blocks
    assert [plain_text(block) for block in blocks][:2] == ["A lamp.", "It is bright."]
    assert sorted(blocks[2:]) == [("Logo",), ("Tip",)]


def test_any_translation_stays_inside_its_attribute():
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attrs):
            found.append((tag, attrs))

    random = Random(3)
    for _ in range(200):
        quote, value, found = random.choice(["'", '"', ""]), " ".join(random.choices(WORDS, k=4)), []
        document = parse_html(f"<p>See <img alt={quote}cat{quote} src=x> this")
        Tags().feed(document.render([document.blocks[0][::-1], (value,)], Outcome()))
        assert found == [("p", []), ("img", [("alt", value), ("src", "x")])]


@pytest.mark.parametrize(
    ("pair", "source", "expected"),
    [
        ("de en", "<html lang='de-AT' xml:lang=de>", "<html lang='en' xml:lang=\"en\">"),
        ("de en-GB", "<HTML class=a><body lang>", '<HTML lang="en-GB" class=a><body lang="en-GB">'),
        ("de ar", "<html><body dir=ltr>", '<html lang="ar" dir="rtl"><body dir="rtl">'),
        ("ar de", "<html lang=ar dir=rtl><p dir=rtl>", '<html lang="de" dir="ltr"><p dir="ltr">'),
        ("de ar", "<!DOCTYPE html><p>", '<!DOCTYPE html><html lang="ar" dir="rtl"><p>'),
        ("de ar", "<p dir=auto><span dir=ltr>1</span><p>", None),
        ("de en", "<p dir=rtl><q lang=fr></q><p lang=de translate=no>", None),
        ("de en", "<div lang=DE-ch>", '<div lang="en">'),
        ("de en", "<html lang=de translate=no>", None),
        ("de en", "<meta http-equiv=Content-Language content=de>", '<meta http-equiv=Content-Language content="en">'),
    ],
)
def test_language_and_direction(pair, source, expected):
    source_lang, target_lang = pair.split()
    assert shouted(source, Outcome(source_lang, target_lang, target_lang == "ar")) == (expected or source)


def test_the_number_of_tags_is_limited():
    with pytest.raises(LimitError, match="500,000 tags"):
        parse_html("<b>" * (nodes.MAX_TAGS + 1))
