import re
from collections import Counter
from random import Random

import pytest
from lxml import etree

from nmt.errors import InputError, LimitError
from nmt.formats.document import Outcome
from nmt.formats.registry import parse, parse_file
from tests.nmt.formats.messages.translating import shouted, texts, through
from tests.nmt.formats.scrambling import rewritten, scrambled

REVIEW = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
REVIEW_2 = 'state="translated" subState="docnmt:needs-review"'


def version_1(units, language=' target-language="de"'):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        f'<file original="é" source-language="en"{language}><body>{units}</body></file></xliff>'
    )


def version_2(units, language=' trgLang="de"'):
    return (
        f'<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en"{language}>'
        f'<file id="f">{units}</file></xliff>'
    )


def unit(content, attributes=""):
    return f'<trans-unit id="1"{attributes}>{content}</trans-unit>'


def segment(mid, text):
    return f'<mrk mtype="seg" mid="{mid}">{text}</mrk>'


SEGMENTED = (
    f'<source>One. Two.</source><seg-source><g id="1">{segment(1, "One.")} {segment(2, "Two.")}</g></seg-source>'
)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("\n  <source>A &amp; b</source>", "", f"\n  <target {REVIEW}>A &amp; B</target>"),
        ("<source><![CDATA[a <b>c</b>]]></source>", "<target/>", f"<target {REVIEW}>A &lt;b&gt;C&lt;/b&gt;</target>"),
        ("<source>a\n    b</source>", "<target state='new'>a b</target>", f"<target {REVIEW}>A B</target>"),
        (SEGMENTED, "", f'<target {REVIEW}><g id="1">{segment(1, "ONE.")} {segment(2, "TWO.")}</g></target>'),
        (
            SEGMENTED,
            f'<target>{segment(1, "Eins.")} <mrk mtype="seg" mid="2" /></target>',
            f"<target {REVIEW}>{segment(1, 'Eins.')} {segment(2, 'TWO.')}</target>",
        ),
        (
            '<source>a <mrk mtype="protected">b</mrk> <ph id="1">c<sub>d</sub></ph></source>',
            "",
            f'<target {REVIEW}>A <mrk mtype="protected">b</mrk> <ph id="1">c<sub>d</sub></ph></target>',
        ),
    ],
)
def test_a_source_without_a_translation_gets_a_target_for_review(source, target, expected):
    rest = "<alt-trans><source>x</source><target>y</target></alt-trans>"
    assert shouted(version_1(unit(source + target + rest)), "xliff") == version_1(unit(source + expected + rest))


@pytest.mark.parametrize(
    "text",
    [
        version_1(unit("<source>a</source><target>a</target>")),
        version_1(unit('<source>a</source><target state="new">b</target>')),
        version_1(unit('<source>a</source><target state="final"/>')),
        version_1(unit("<source>a</source>", ' translate="no"')),
        version_1(f'<group translate="no"><group>{unit("<source>a</source>")}</group></group>'),
        version_2('<unit id="1" translate="no"><segment><source>a</source></segment></unit>'),
        version_2('<unit id="1"><segment><source>a</source><target>b</target></segment></unit>'),
    ],
)
def test_targets_and_protected_units_stay(text):
    assert shouted(text, "xliff") == text


def test_version_2_keeps_its_segments_and_gains_notes():
    first, second = 'a <sm id="m" translate="no"/>b', 'c<em startRef="m"/> d'
    data = '<originalData><data id="d">x</data></originalData>'
    segments = "<segment{0}><source>{1}</source>{3}</segment><ignorable><source> </source></ignorable>"
    segments += "<segment{0}><source>{2}</source>{4}</segment></unit>"
    source = version_2(f'<unit id="1">{data}' + segments.format("", first, second, "", ""), "")
    targets = f"<target>A{first[1:]}</target>", f"<target>{second[:-1]}D</target>"
    note = '<notes><note category="docnmt">a &lt; b</note></notes>'
    expected = version_2(f'<unit id="1">{note}{data}' + segments.format(f" {REVIEW_2}", first, second, *targets))
    assert shouted(source, "xliff", warnings={1: ["a < b"]}) == expected


def test_a_note_follows_the_target():
    result = shouted(version_1(unit("<source>a</source>")), "xliff", warnings={0: ["Check."]})
    assert result == version_1(unit(f'<source>a</source><target {REVIEW}>A</target><note from="docnmt">Check.</note>'))


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ('See <bpt id="1">&lt;b&gt;</bpt>Anna<ept id="1">&lt;/b&gt;</ept> now', "See Anna now"),
        ('See <x id="START_LINK_1"/>Anna<x id="CLOSE_LINK"/> now', "See Anna now"),
        ('See <ph id="1">&lt;i&gt;</ph>Anna<ph id="2">&lt;/i&gt;</ph> now', "See Anna now"),
        ('See <x id="1" equiv-text="{{name}}"/> or <x id="2"/>.', "See {{name}} or {2}."),
        ('<x id="1"/>See<x id="2"/>Anna<x id="3" ctype="lb"/> now', "See\nAnna\n now"),
    ],
)
def test_a_code_is_read_for_what_it_stands_for(source, read):
    assert texts(version_1(unit(f"<source>{source}</source>")), "xliff") == [read]


def test_the_codes_of_a_plural_are_repeated_with_ids_of_their_own():
    message = '{VAR_PLURAL, plural, =1 {one cat} other {<ph id="0" disp="{{n}}"/> cats}}'
    text = version_2(f'<unit id="1"><segment><source>{message}</source></segment></unit>', "")
    assert texts(text, "xliff", "cs") == ["one cat", "3 cats", "2.75 cats", "5 cats"]
    codes = etree.fromstring(shouted(text, "xliff", "cs")).findall(".//{*}target/{*}ph")
    assert [(code.get("id"), code.get("copyOf")) for code in codes] == [("0", None), ("0.2", "0"), ("0.3", "0")]


def test_the_declared_target_changes_only_in_a_file_without_translations():
    assert 'target-language="fr"' in shouted(version_1(unit("<source>a</source>")), "xliff", "fr")
    assert '"de-CH"' in shouted(version_1(unit("<source>a</source>"), ' target-language="de-CH"'), "xliff")
    with pytest.raises(InputError, match="already has translations into German"):
        parse(version_1(unit("<source>a</source><target>b</target>")), "xliff", "fr")


def test_only_the_units_of_a_text_are_context_for_each_other():
    units = unit("<source>a</source>")
    assert parse(version_1(units, ' datatype="plaintext"'), "xliff", "de").unrelated
    assert not parse(version_1(units, ' datatype="x-html"'), "xliff", "de").unrelated


def test_another_way_of_saving_gives_the_same_result():
    def prefixed(text):
        return re.sub(r"<(/?)(?=\w)", r"<\1x:", text).replace("xmlns=", "xmlns:x=")

    text = version_1(unit('\n<source>é <g id="1">b</g>\nc</source>'))
    expected = shouted(text, "xliff", warnings={0: ["Check."]})
    for change in (prefixed, lambda text: text.replace("\n", "\r\n")):
        assert shouted(change(text), "xliff", warnings={0: ["Check."]}) == change(expected)
    for encoding in ("UTF-16", "ISO-8859-1"):
        document = parse_file(text.replace("UTF-8", encoding).encode(encoding), "xliff", None, "de")
        blocks = [rewritten(block, str.upper) for block in document.blocks]
        assert document.render(blocks, Outcome(warnings={0: ["Check."]})).decode("utf-8-sig") == expected


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (version_1(unit("<source>a</target>")), InputError, "Line 3"),
        ("<html/>", InputError, "not XLIFF"),
        ('<!DOCTYPE xliff [<!ENTITY a "aaaa">]><xliff>&a;</xliff>', InputError, "entities"),
        ('<!DOCTYPE xliff SYSTEM "xliff.dtd"><xliff>&a;</xliff>', InputError, "not defined"),
        (version_1("<group>" * 200), LimitError, "nested"),
        (version_1("<a/>" * 200_000), LimitError, "elements"),
    ],
    ids=range(6),
)
def test_a_damaged_or_oversized_file_is_refused(text, error, message):
    with pytest.raises(error, match=message):
        parse(text, "xliff", "de")


INLINE = ["The cat", "is old.", "&amp;", "%s", "&lt;b&gt;new&lt;/b&gt;", "\n  ", "é", '<ph id="#"/>']
INLINE_1 = ['<g id="#">a <x id="#x"/> b</g>', '<bpt id="#">{</bpt>c<ept id="#">}</ept>', '<it id="#" pos="open"/>']
INLINE_2 = [
    '<pc id="#">a <cp hex="1"/> b</pc>',
    '<sc id="#"/>c<ec startRef="#"/>',
    '<mrk id="#" translate="no">d</mrk>',
]


def content(element):
    return "".join(element.itertext()), [(code.tag, dict(code.attrib)) for code in element.iterdescendants()]


@pytest.mark.parametrize("seed", range(4))
def test_any_file_survives(seed):
    random = Random(seed)
    inline = INLINE + (INLINE_2 if seed % 2 else INLINE_1)
    sources = [
        " ".join(["So", *(part.replace("#", str(n)) for n, part in enumerate(random.choices(inline, k=5)))])
        for _ in range(25)
    ]
    around = '<unit id="1"><segment><source>{}</source></segment></unit>' if seed % 2 else unit("<source>{}</source>")
    text = (version_2 if seed % 2 else version_1)("".join(map(around.format, sources)))

    def pairs(result):
        root = etree.fromstring(result.encode())
        return zip(map(content, root.iter("{*}source")), map(content, root.iter("{*}target")), strict=True)

    assert all(source == target for source, target in pairs(through(text, "xliff")[0]))
    document = parse(text, "xliff", "de")
    for source, target in pairs(document.render([scrambled(block, random) for block in document.blocks], Outcome())):
        assert Counter(map(str, source[1])) == Counter(map(str, target[1]))
