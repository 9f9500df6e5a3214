"""`Sie` and `Ihr` at a sentence's start, which a model has taken for a third person."""

import pytest

from nmt.languages.pair import LanguagePair
from nmt.pipeline.reader import Reader
from nmt.results import Options, Segment
from tests.copier import copier

LETTER = ["Wir danken Ihnen."]


def settled(before, source, written, document=LETTER, origin="model"):
    reader = Reader(LanguagePair.of("de", "en"), document)
    reader.settled(Segment(source="Davor.", translation=before))
    segment = reader.settled(Segment(source=source, translation=written, origin=origin))
    return segment.translation, bool(segment.doubts)


@pytest.mark.parametrize(
    ("before", "source", "written", "expected", "doubted"),
    [
        ("It is late.", "Ihr Vertrag endet.", "Her contract ends.", "Your contract ends.", False),
        ("We sent the parts.", "Sie erhalten Geld.", "They get money.", "You get money.", False),
        ("It is late.", "Sie haben Zeit.", "They've time for their tea.", "You've time for your tea.", True),
        ("The pumps are new.", "Ihre Leistung steigt.", "Their output rises.", "Your output rises.", True),
        ("We sent the parts.", "Sie werden geprüft.", "They are checked.", "They are checked.", False),
        ("Our workers are glad.", "Sie erhalten Geld.", "They get money.", "They get money.", True),
        ("Ms Roth is ill.", "Ihr Büro ist zu.", "Her office is shut.", "Her office is shut.", True),
        ("It is late.", "Sie schreiben Ihnen.", "They write to you.", "They write to you.", False),
        ("It is late.", "Sie holen ihre Post.", "They fetch their post.", "They fetch their post.", False),
        ("It is late.", "Sie ist da.", "She is here.", "She is here.", False),
    ],
)
def test_the_reader_is_meant_unless_someone_else_was_named(before, source, written, expected, doubted):
    assert settled(before, source, written) == (expected, doubted)


@pytest.mark.parametrize(
    "document", [["Es regnet."], ["Er sagte: „Wir danken Ihnen.“"], [*LETTER, *["Es regnet."] * 10]]
)
def test_a_report_has_no_reader(document):
    assert settled("It is late.", "Ihr Hut ist neu.", "Her hat is new.", document) == ("Her hat is new.", False)


def test_a_remembered_translation_stays():
    assert settled("It is late.", "Ihr Hut ist neu.", "Her hat is new.", origin="memory")[0] == "Her hat is new."


def test_a_letter_is_settled_on_its_way():
    translator = copier(lambda text: text.replace("Ihr Hut", "Her hat"), pair="de-en")
    result = translator.translate("Sehr geehrter Herr Roth,\n\nIhr Hut ist neu.", Options(check="rules"))
    assert result.segments[1].translation.startswith("Your hat")
