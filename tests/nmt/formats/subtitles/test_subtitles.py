import html
import re
from random import Random

import pytest

from nmt.errors import InputError, LimitError
from nmt.formats.document import MAX_NESTING, Outcome, Span, plain_text
from nmt.formats.subtitles import parse_srt, parse_vtt
from nmt.formats.subtitles.blocks import MAX_JOINED_CUES
from nmt.formats.subtitles.cues import JOINER
from tests.nmt.formats.scrambling import rewritten, scrambled


def srt(*texts, step=2):
    return "\n".join(
        f"{n + 1}\n00:00:{n * step:02},000 --> 00:00:{n * step + 1:02},900\n{text}\n" for n, text in enumerate(texts)
    )


def vtt(*texts):
    return "WEBVTT\n\n" + re.sub(r",(\d00)", r".\1", srt(*texts))


def texts_of(document):
    return [plain_text(block) for block in document.blocks]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["We took\nthe boat", "to the island.", "It rained."], ["We took the boat to the island.", "It rained."]),
        (["Pears, plums etc.", "are ripe."], ["Pears, plums etc. are ripe."]),
        (["<i>We took</i>\n<i>the boat</i>", "{\\an8}<i>home.</i>"], ["We took the boat home."]),
        (["Well,", "- Come\nhere\n- Why", "not"], ["Well,", "Come here", "Why", "not"]),
        (["Well,", "-No."], ["Well,", "No."]),
        (["Well,", "ANNA: No."], ["Well,", "ANNA: No."]),
        (["Well,", "JÖRG: No."], ["Well,", "JÖRG: No."]),
        (["Well,", "RENÉ: No."], ["Well,", "RENÉ: No."]),
        (["Well,", "ОЛЬГА: No."], ["Well,", "ОЛЬГА: No."]),
        (["She said", "this: no."], ["She said this: no."]),
        (["Well,", "[door slams]", "no"], ["Well,", "[door slams]", "no"]),
        (["(sighs)\nFine."], ["(sighs)", "Fine."]),
        (["♪ Row the boat ♪", "♪ down the stream ♪", "♪♪"], ["Row the boat", "down the stream"]),
        (['<font color="red">Well,</font>', '<font color="blue">no</font>'], ["Well,", "no"]),
        (["<v Ann>Well,", "<v Bo>no,", "<v Bo>sir"], ["Well,", "no, sir"]),
        (["<v Ann>Hi</v> <v Bo>Bye</v>"], ["Hi", "Bye"]),
        (["-5 degrees", "", "42"], ["-5 degrees", "42"]),
    ],
)
@pytest.mark.parametrize(("write", "parse"), [(srt, parse_srt), (vtt, parse_vtt)])
def test_blocks(cues, expected, write, parse):
    source = write(*cues)
    assert texts_of(parse(source)) == expected
    assert parse(source.replace("\n", "\r\n")).blocks == parse(source).blocks


def test_joins_stop_at_pauses_and_are_bounded():
    assert texts_of(parse_srt(srt("we took", "the boat", step=9))) == ["we took", "the boat"]
    assert [len(text.split()) for text in texts_of(parse_srt(srt(*["on"] * 20)))] == [MAX_JOINED_CUES] * 4


@pytest.mark.parametrize(
    ("cues", "translation", "expected"),
    [
        (["aaa bbb\nccc ddd", "eee fff"], "one two six ten red tan", ["one two\nsix ten", "red tan"]),
        (["aaaa aaaa", "bbbb bbbb"], "If it rains, we all stay at home", ["If it rains,", "we all stay at home"]),
        (["a", "b", "c" * 60], "one two six", ["one", "two", "six"]),
        (["a", "b"], "one", ["one", JOINER]),
        (["a\nb"], "Thank you", ["Thank you"]),
        (["{\\an8}<i>a\nb</i>"], "one two\n\nsix ten", ["{\\an8}<i>one two\nsix ten</i>"]),
        (["<i>a</i>\n<i>b</i>"], "one two six ten", ["<i>one two</i>\n<i>six ten</i>"]),
        (["- a"], "1 < 2 & <b> -->", [f"- 1 < 2 & <{JOINER}b> --{JOINER}>"]),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_layout(cues, translation, expected, newline):
    document = parse_srt(srt(*cues).replace("\n", newline))
    assert document.render([(translation,)], Outcome()) == srt(*expected).replace("\n", newline)


def test_a_span_across_a_cut_is_closed_and_opened_again():
    document = parse_srt(srt("a <b>b</b>", "c d"))
    bold = document.blocks[0][1].tag
    assert document.render([(Span(bold, ("one two",)),)], Outcome()) == srt("<b>one</b>", "<b>two</b>")


def test_webvtt_keeps_all_but_the_words():
    source = (
        "WEBVTT - a title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nREGION\nid:left\n\nNOTE a --> b\nc\n\n"
        "opening\n00:01.000 --> 00:02.000 align:start\n \n<v.loud Ann>tea <00:01.500><c.x>&amp;</c> cake\n\n"
        "00:02.000 --> 00:03.000\nnow"
    )
    document = parse_vtt(source)
    assert texts_of(document) == ["tea & cake", "now"]
    expected = source.replace("tea", "TEA").replace("cake", "CAKE").replace("now", "NOW")
    assert document.render([rewritten(block, str.upper) for block in document.blocks], Outcome()) == expected


def test_timestamps_keep_their_order():
    document = parse_vtt(vtt("a<00:00.500>b<00:01.000>c"))
    assert document.render([document.blocks[0][::-1]], Outcome()) == vtt("c<00:00.500>b<00:01.000>a")


def test_srt_may_lack_blank_lines_and_indexes():
    source = "\n1\n0:00:01.0 --> 0:00:02.0 X1:4\nOne.\n2\n0:00:03,0-->0:00:04,0\nTwo.\n \n0:00:05 --> 0:00:06\nSix."
    assert texts_of(parse_srt(source)) == ["One.", "Two.", "Six."]


def shouted(parse, source):
    document = parse(source)
    return document.render([rewritten(block, str.upper) for block in document.blocks], Outcome())


@pytest.mark.parametrize(
    ("parse", "source"),
    [
        (parse_srt, srt("tea\n\ncake", "\n\ntea")),
        (parse_srt, "Made by Ann\n\n" + srt("tea", "cake") + "\n3\n"),
        (parse_srt, srt("tea.") + "\n\ufeff" + srt("cake")),
        (parse_srt, srt("tea", "cake").replace("\n", "\r\r\n")),
        (parse_srt, srt("tea", "cake").replace("\n", "\r")),
        (parse_srt, srt("tea", "cake").replace("2\n", "2\n\n")),
        (parse_srt, srt("tea", "cake").replace("03,900", "oops")),
        (parse_srt, srt("tea", "cake").replace("02,000 -->", "02,000 to")),
        (parse_srt, srt("tea", "cake").replace("00:00:02,000", "-00: 00:02:000")),
        (parse_srt, srt("tea.") + "\n2\ncake\n"),
        (parse_srt, srt("{y:i}tea", "10:30 -> cake")),
        (parse_srt, vtt("tea")),
        (parse_vtt, srt("tea")),
        (parse_vtt, "\n" + vtt("\ntea", "cake").replace("WEBVTT\n", "WEBVTT\n\nRegion: id=top\n")),
        (parse_vtt, vtt("tea\n\na stray block", "\nNOTE to self", "cake")),
        (parse_vtt, "WEBVTT\n00:01.000 --> 00:02.000\ntea\n00:02.000 --> 00:03.000\ncake"),
        (parse_vtt, "WEBVTT\n"),
        (parse_srt, ""),
    ],
)
def test_an_untidy_file_is_translated_and_what_is_no_cue_stays(parse, source):
    assert shouted(parse, source) == source.replace("tea", "TEA").replace("cake", "CAKE")


@pytest.mark.parametrize("parse", [parse_srt, parse_vtt])
def test_a_file_without_cues_is_refused(parse):
    with pytest.raises(InputError, match="no cues"):
        parse("Dear Ann,\nhello")


def test_entities_in_srt_are_read_and_written_as_the_file_has_them():
    source = srt("&quot;caf&eacute;&quot; &amp; R&D &lt;b&gt;")
    assert texts_of(parse_srt(source)) == ['"café" & R&D <b>']
    assert shouted(parse_srt, source) == srt("&quot;CAFÉ&quot; &amp; R&amp;D &lt;B&gt;")


def test_an_endless_entity_does_no_harm():
    for document in (parse_srt(srt(f"tea &#{'9' * 5000};")), parse_vtt(vtt(f"tea &#{'9' * 5000};"))):
        assert texts_of(document)[0].startswith("tea ")


def test_nesting_is_limited():
    depth = MAX_NESTING + 1
    with pytest.raises(LimitError, match="Line 3"):
        parse_srt(srt("a" + "<i>b" * depth + "</i>" * depth))


LINES = [
    *["we took the boat", "and then,", "It rained.", "- Why", "[thunder]", "♪ la la ♪", "{\\an8}up here", "a & b"],
    *["<i>far away</i>", 'a <font color="red">red <b>hot</b></font> day', "<u>one</u> <i>two</i>", "<i>so\n- no</i>"],
]
TIMING = re.compile(r"\d+\r?\n[\d:,.]+ --> [\d:,.]+")
TAG = re.compile(r"<(/?)([a-z]+)[^<>]*>|\{\\an8\}")


def assert_balanced(text):
    names = []
    for closing, name in TAG.findall(text):
        if closing:
            assert names.pop() == name
        elif name:
            names.append(name)
    assert not names


@pytest.mark.parametrize(("write", "parse", "unescape"), [(srt, parse_srt, str), (vtt, parse_vtt, html.unescape)])
def test_cues_survive_any_translation(write, parse, unescape):
    def letters(text):  # dashes and notes may stand outside the blocks
        return re.sub(rf"[\s{JOINER}♪-]", "", text)

    random = Random(3)
    for _ in range(200):
        newline = random.choice(["\n", "\r\n"])
        cues = ["\n".join(random.choices(LINES, k=random.randint(1, 2))) for _ in range(6)]
        source = write(*cues).replace("\n", newline)
        document = parse(source)
        assert document.render(document.blocks, Outcome()) == source

        blocks = [scrambled(block, random) for block in document.blocks]
        result = document.render(blocks, Outcome())
        assert TIMING.findall(result) == TIMING.findall(source)
        for kept in ["-->", newline * 2, "{\\an8}"]:
            assert result.count(kept) == source.count(kept)
        assert result.count("\n") == result.count(newline)
        assert set(TAG.findall(result)) == set(TAG.findall(source))
        texts = TIMING.split(result)[1:]
        for text in texts:
            assert text.strip()
            assert_balanced(text)
        put_in = letters("".join(map(plain_text, blocks)))
        assert letters(unescape(TAG.sub("", "".join(texts)))) == put_in
        assert letters("".join(texts_of(parse(result)))).replace(">", "") == put_in.replace(">", "")
