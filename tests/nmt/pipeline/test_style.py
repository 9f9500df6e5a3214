"""Register and spelling on the way of a document, with a model that knows a few sentences."""

from itertools import islice, repeat

import pytest

from nmt.document.split import Split
from nmt.errors import InputError
from nmt.formats.registry import parse
from nmt.languages.pair import LanguagePair
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.pivot import Pivot
from nmt.pipeline.register import check_formality
from nmt.pipeline.style import Style
from nmt.results import Doubt, Options, Segment
from tests.copier import copier

GERMAN = {
    "Please call me": "Bitte rufen Sie mich an",
    "Are you well": "Bist du gesund",
    "Sit down": "Setzen Sie sich",
    "He said": "Er sagte",
    "Is that you": "Sind Sie das",
    "The street is big": "Die Straße ist groß",
}
ENGLISH = {"Tu vas bien": "Is that you", "Vous allez bien": "Are you well", "Assis": "Sit down"}


def model(phrases, pair="en-de"):
    def rewrite(text):
        for old, new in phrases.items():
            text = text.replace(old, new)
        return text

    return copier(rewrite, pair=pair)


def begin(text, translator=None, format="text", variant="", **options):
    translator = translator or model(GERMAN)
    split = Split(parse(text, format), translator.languages.source.code, safeguards=True, variant=variant)
    return Pass(translator, [split], Options(check="rules", **options), None)


def translate(text, **arguments):
    return begin(text, **arguments).finish()[1].translation


def styled(source, translation, pair="de-en", variant="en-GB", doubts=(), **options):
    style = Style(LanguagePair.of(*pair.split("-")), [source], Options(**options), variant)
    return style.styled(Segment(source=source, translation=translation).with_doubts(doubts))


@pytest.mark.parametrize(
    ("greeting", "formality", "body"),
    [
        ("Dear Mum,", "auto", "Bist du gesund? Bitte ruf mich an."),
        ("Dear Mum,", "formal", "Sind Sie gesund? Bitte rufen Sie mich an."),
        ("Dear Ms Miller,", "auto", "Sind Sie gesund? Bitte rufen Sie mich an."),
        ("Dear Ms Miller,", "informal", "Bist du gesund? Bitte ruf mich an."),
        ("Dear Anna and Tom,", "auto", "Seid ihr gesund? Bitte ruft mich an."),
        ("Notes", "auto", "Sind Sie gesund? Bitte rufen Sie mich an."),
    ],
)
def test_a_document_keeps_one_register(greeting, formality, body):
    assert translate(f"{greeting}\n\nAre you well? Please call me.", formality=formality).endswith(f"\n\n{body}")


def test_a_lone_sentence_without_cues_is_left_to_the_model():
    assert [translate("Are you well?"), translate("Sit down.")] == ["Bist du gesund?", "Setzen Sie sich."]


def test_quoted_speech_is_left_unless_a_register_is_asked_for():
    text = 'He said: "Sit down. Are you well?" Are you well?'
    assert translate(text) == 'Er sagte: "Setzen Sie sich. Bist du gesund?" Sind Sie gesund?'
    assert translate(text, formality="informal") == 'Er sagte: "Setz dich. Bist du gesund?" Bist du gesund?'


def test_a_late_cue_holds_for_any_sections_and_for_a_resumed_pass():
    text = "Sit down. Please call me. Is that you?\n\nLove,\n\nSam"
    whole = translate(text)
    assert whole.startswith("Setz dich. Bitte ruf mich an. Bist du das?")
    earlier, resumed = list(islice(begin(text).sections(repeat(1)), 2)), begin(text)
    list(resumed.sections(repeat(1), earlier))
    assert resumed.result()[1].translation == whole


@pytest.mark.parametrize(
    ("french", "german"),
    [
        ("Assis. Tu vas bien?", "Setz dich. Bist du das?"),
        ("Assis. Vous allez bien?", "Setzen Sie sich. Sind Sie gesund?"),
        ("Tu vas bien? Vous allez bien?", "Bist du das? Seid ihr gesund?"),
        ("Tu vas bien? Vous allez bien, Madame?", "Bist du das? Sind Sie gesund, Madame?"),
    ],
)
def test_the_sources_own_pronouns_cross_a_pivot(french, german):
    assert translate(french, translator=Pivot("fr-de", model(ENGLISH, "fr-en"), model(GERMAN))) == german


def test_a_memorys_sentence_is_not_edited():
    memory = {"Sit down.": "Nehmen Sie draußen Platz."}
    result = translate(
        "Sit down. The street is big. Is that you?", variant="de-CH", formality="informal", memory=memory
    )
    assert result == "Nehmen Sie draußen Platz. Die Strasse ist gross. Bist du das?"


def test_a_page_gets_the_variants_tag():
    page = translate('<html lang="en"><p>The street is big.</p></html>', format="html", variant="de-CH")
    assert page == '<html lang="de-CH"><p>Die Strasse ist gross.</p></html>'


def test_a_sentence_that_cannot_be_rewritten_stays_whole_and_draws_a_doubt():
    text = "Scroll Sie zu Ihrem Konto."
    segment = styled("Scroll to your account.", text, "en-de", formality="informal")
    assert segment.translation == text
    assert [(doubt.kind, doubt.translation) for doubt in segment.doubts] == [("formality", ((7, 10),))]


@pytest.mark.parametrize(
    ("source", "before", "after", "options"),
    [
        ("Rufen Sie an.", "The color of the center is red.", "The colour of the centre is red.", {"variant": "en-GB"}),
        (
            "Call us.",
            "Rufen Sie uns an, es ist red.",
            "Ruf uns an, es ist red.",
            {"pair": "en-de", "formality": "informal"},
        ),
    ],
)
def test_a_doubt_still_points_at_its_word(source, before, after, options):
    doubt = Doubt(kind="meaning", message="?", translation=((len(before) - 4, len(before) - 1),))
    segment = styled(source, before, doubts=[doubt], **options)
    assert segment.translation == after
    assert after[slice(*segment.doubts[0].translation[0])] == "red"


@pytest.mark.parametrize(
    ("source", "translation", "glossary"),
    [
        ("Siehe `color` und example.org/color.", "See `color` and example.org/color.", {}),
        ("Setze background-color oder „color“.", 'Set background-color or "color".', {}),
        ("Wir kaufen bei Color Line.", "We buy from Color Line.", {}),
        ("Gray lachte.", "Gray laughed.", {}),
        ("Frag Herrn Gray.", "Ask Mr Gray.", {}),
        ("Die Farben sind schön.", "The colors are nice.", {"Farbe": "color"}),
    ],
)
def test_code_names_and_terms_keep_their_spelling(source, translation, glossary):
    assert styled(source, translation, glossary=glossary).translation == translation


def test_a_doubt_follows_a_word_that_changes_or_goes():
    doubts = [Doubt(kind="meaning", message="Check “Rufen”.", translation=((0, 5), (6, 9)))]
    segment = styled("Call us.", "Rufen Sie uns an.", "en-de", doubts=doubts, formality="informal")
    assert (segment.warnings, segment.doubts[0].translation) == (["Check “Ruf”."], ((0, 3),))


def test_a_word_that_the_source_has_by_chance_is_respelled():
    assert styled("Le centre ferme.", "The centre closes.", "fr-en", "en-US").translation == "The center closes."


def test_swiss_spelling_leaves_a_name():
    assert styled("Greet Mr Weiß.", "Grüßen Sie Herrn Weiß.", "en-de", "de-CH").translation == "Grüssen Sie Herrn Weiß."


def test_a_register_is_refused_only_where_it_exists_and_cannot_be_written():
    for target in ("de", "en", "sv"):
        check_formality("formal", target)
    for target in ("fr", "pt", "ja"):
        check_formality("auto", target)
        with pytest.raises(InputError, match="formality: informal is not supported for"):
            check_formality("informal", target)


def test_a_misplaced_particle_is_mended_before_the_register_is_set():
    translator = model({"Tighten the screw": "Festziehen Sie die Schraube"})
    assert translate("Tighten the screw.", translator=translator) == "Ziehen Sie die Schraube fest."
    assert translate("Tighten the screw.", translator=translator, formality="informal") == "Zieh die Schraube fest."
