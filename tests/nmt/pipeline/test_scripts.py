"""Documents in scripts without spaces or capitals, and in scripts that run from right to left."""

import io
from functools import cache

import pytest
from sentencepiece import SentencePieceTrainer

from nmt.checkpoints.subwords import Subwords
from nmt.document.lines import block_sentences
from nmt.formats.registry import parse
from nmt.results import Options
from nmt.safeguards.faults import Fault
from tests import tiny
from tests.copier import copier


@cache
def normalising_subwords():
    """Like Mozilla's: it has byte fallback, and normalises wide punctuation."""
    model, text = io.BytesIO(), [pair.source for pair in tiny.toy_pairs()]
    SentencePieceTrainer.train(
        sentence_iterator=iter(text),
        model_writer=model,
        vocab_size=400,
        hard_vocab_limit=False,
        byte_fallback=True,
        minloglevel=2,
    )
    return Subwords({"source.spm": model.getvalue()})


def translate(document, pair, known, format="text", **options):
    """The model knows exactly the sentences in `known`, as it reads them."""
    translator = copier(lambda text: known[text], normalising_subwords(), pair)
    return translator.translate_parsed(parse(document, format), Options(**options))


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("zh-Hans", "今天下雨了。¦我们留在家里！¦你呢？"),
        ("zh-Hant", "他說：「好。」¦然後就走了。"),
        ("ja", "雨が降っています。¦家にいます。"),
        ("ar", "هل أنت بخير؟ ¦نعم، أنا بخير. ¦شكرا."),
        ("he", "יורד גשם. ¦אנחנו נשארים בבית."),
        ("hi", "बारिश हो रही है। ¦हम घर पर हैं।"),
        ("ko", "비가 옵니다. ¦우리는 집에 있습니다."),
        ("zh-Hans", "安装说明\n¦请先阅读本手册。"),
        ("zh-Hans", "在安装本设备之前请仔细阅读本手册中的所有说明并且妥善保\n存以便日后查阅。¦谢谢。"),
    ],
)
def test_sentences_are_found(language, marked):
    text = marked.replace("¦", "")
    assert [text[a:b] for a, b in block_sentences(text, language, None)] == [s.strip() for s in marked.split("¦")]


def test_spaces_between_sentences_follow_the_target_script():
    known = {"下雨了。": "It rains.", "我们留下。": "We stay."}
    assert translate("下雨了。我们留下。\n", "zh-en", known)[0] == "It rains. We stay.\n"
    assert translate("<p><i>下雨了。</i><b>我们留下。</b></p>", "zh-en", known, "html")[0] == (
        "<p><i>It rains.</i> <b>We stay.</b></p>"
    )
    known = {translation: source for source, translation in known.items()}
    assert translate("It rains. We stay.\n", "en-zh", known)[0] == "下雨了。我们留下。\n"
    assert (
        translate("<p>It rains. <b>We stay.</b></p>", "en-zh", known, "html")[0] == "<p>下雨了。<b>我们留下。</b></p>"
    )


@pytest.mark.parametrize(
    ("pair", "source", "shown", "output", "expected"),
    [
        (
            "zh-en",
            "请访问https://example.org/a，或写信给me@example.org了解API。",
            "请访问Q1Z,或写信给Q2Z了解API。",
            "Visit Q1Z or write to Q2Z about the API.",
            "Visit https://example.org/a or write to me@example.org about the API.",
        ),
        ("zh-en", "是", "是", "Yes", "Yes"),
        ("ko-en", "{name}님 안녕하세요", "Q1Z님 안녕하세요", "Hello Q1Z there", "Hello {name} there"),
        ("en-zh", "The A380 is at {gate}.", "The A380 is at Q1Z.", "这架A380在Q1Z处。", "这架A380在{gate}处。"),
        ("en-zh", "It costs 1.5 million.", "It costs 1.5 million.", "价格是150万。", "价格是150万。"),
        ("ja-en", "２０２０年５月３日です。", "2020年5月3日です。", "It is May 3, 2020.", "It is May 3, 2020."),
        ("fa-en", "\u200fمن می\u200cروم.", "من می روم.", "I am going.", "I am going."),
        ("en-fa", "It was 2020.", "It was 2020.", "سال ۲۰۲۰ بود.", "سال ۲۰۲۰ بود."),
        ("ru-en", "Цена 1\u00a0500,25 евро.", "Цена 1 500,25 евро.", "It is 1,500.25 euros.", "It is 1,500.25 euros."),
    ],
)
def test_the_safeguards_leave_a_right_translation_alone(pair, source, shown, output, expected):
    [segment] = translate(source, pair, {shown: output})[1].segments
    assert (segment.translation, segment.warnings) == (expected, [])


def test_glossary_terms_are_found_without_spaces():
    known = {"请确认work order的内容。": "Please confirm the work order.", "Check the 工单 now.": "现在检查工单吧。"}
    known |= {"请确认工单的内容。": "Please confirm the ticket.", "Check the ticket now.": "现在检查票吧。"}
    _, result = translate("请确认工单的内容。", "zh-en", known, glossary={"工单": "work order"})
    assert (result.translation, result.segments[0].warnings) == ("Please confirm the work order.", [])
    _, result = translate("Check the ticket now.", "en-zh", known, glossary={"ticket": "工单"})
    assert (result.translation, result.segments[0].warnings) == ("现在检查工单吧。", [])


@pytest.mark.parametrize(("pair", "text"), [("zh-en", "我们今天留在家里。"), ("he-en", "אנחנו נשארים בבית.")])
def test_a_copy_is_noticed_in_a_script_without_capitals(pair, text):
    [segment] = copier(subwords=normalising_subwords(), pair=pair).translate(text, Options()).segments
    assert (segment.translation, segment.warnings) == (text, [Fault.COPIED.warning])
