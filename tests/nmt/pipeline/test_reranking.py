"""The check of meaning within a pass, with models whose surprise at each word is given."""

import re

import pytest

from nmt.context.windows import ContextConfig
from nmt.document.split import Split
from nmt.formats.registry import parse
from nmt.habits import MeaningLimits
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.pivot import Pivot
from nmt.pipeline.run import Run
from nmt.results import Options
from nmt.text_model import ScoredToken
from tests.copier import copier

LIMITS = MeaningLimits(hesitation=2, gap=10, loss=4)


class Scripted:
    """A translator. `lost` has, for a word of a translation, the source word that is unlikely given it."""

    reads_earlier_sentences = False

    def __init__(self, outputs, guessed=(), lost=None, pair="de-en", context=None):
        self.asked, self.read_back = [], []
        self._translator = copier(lambda text: self.asked.append(text) or outputs.get(text, text), pair=pair)
        self.name, self.languages = pair, self._translator.languages
        self._lost, self._context = lost, context or ContextConfig()
        self.writer_surprise = lambda _, word: 9 * (word in guessed)

    def begin(self, options, progress):
        def reverse_surprise(translation, word):
            self.read_back.append(translation)
            return 30 * any(key in translation and word == value for key, value in self._lost.items())

        writer = self._model(self.writer_surprise)
        reverse = None if self._lost is None else self._model(reverse_surprise)
        models = self._translator.models(options)._replace(writer=writer, reverse=reverse, context=self._context)
        return Run(models, options, progress)

    def _model(self, surprise):
        def likelihoods(pairs, _heartbeat):
            return [
                [ScoredToken(*word.span(), -surprise(given, word[0]) - 0.01) for word in re.finditer(r"\w+", text)]
                for given, text in pairs
            ]

        model = self._translator.alone()
        model.habits, model.likelihoods = model.habits.model_copy(update={"meaning": LIMITS}), likelihoods
        return model


def translate(translator, text, **options):
    split = Split(parse(text, "markdown"), translator.languages.source.code, safeguards=True)
    return Pass(translator, [split], Options(**options), None).finish()[1].segments


def pointed(segment):
    return [
        ([segment.source[a:b] for a, b in d.source], [segment.translation[a:b] for a, b in d.translation])
        for d in segment.doubts
    ]


OUTPUTS = {"Konto nun sperren": "Open account", "Konto nun sperren.": "Block account.", "Das ist gut.": "That is good."}
LOST = {"Open": "sperren"}


def test_only_a_doubted_sentence_gets_a_second_candidate_and_the_better_one_wins():
    model = Scripted(OUTPUTS, lost=LOST)
    segments = translate(model, "# Konto nun sperren\n\nDas ist gut.\n")
    assert [(s.translation, s.warnings) for s in segments] == [("Block account", []), ("That is good.", [])]
    assert sorted(model.asked) == sorted(OUTPUTS)


def test_rules_alone_ask_no_model_for_more():
    model = Scripted(OUTPUTS, lost=LOST)
    [segment] = translate(model, "Konto nun sperren", check="rules")
    assert (segment.translation, segment.doubts, model.asked, model.read_back) == (
        "Open account",
        [],
        ["Konto nun sperren"],
        [],
    )


def test_a_doubt_that_no_candidate_lifts_becomes_a_warning():
    [segment] = translate(
        Scripted(OUTPUTS | {"Konto nun sperren.": "Open an account."}, lost=LOST), "Konto nun sperren"
    )
    assert (segment.translation, pointed(segment)) == ("Open account", [(["sperren"], [])])
    assert segment.warnings == [segment.doubts[0].message]


def test_a_candidate_that_loses_a_fact_is_refused():
    outputs = {"Konto 12 Tage sperren": "Open account for 12 days", "Konto 12 Tage sperren.": "Block account for days."}
    [segment] = translate(Scripted(outputs, lost=LOST), "Konto 12 Tage sperren")
    assert segment.translation == "Open account for 12 days"


@pytest.mark.parametrize(("candidate", "expected"), [("She blocks", "She blocks."), ("It blocks", "She opens.")])
def test_a_candidate_keeps_the_pronoun_that_the_context_chose(candidate, expected):
    outputs = OUTPUTS | {"Sie sperrt.": "She opens.", "Sie sperrt": candidate}
    model = Scripted(outputs, lost={"opens": "sperrt"}, context=ContextConfig(window="prev1-src"))
    assert translate(model, "Das ist gut. Sie sperrt.")[1].translation == expected


def test_without_a_reverse_model_the_hesitation_warns_and_points_past_code():
    model = Scripted({"Die Q1Z Mutter sitzt.": "The Q1Z mother sits."}, guessed={"mother"})
    [segment] = translate(model, "Die `sehr_langer_name` **Mutter** sitzt.")
    assert pointed(segment) == [([], ["mother"])]
    assert model.asked == ["Die Q1Z Mutter sitzt.", "Mutter"]  # the second only places the markup


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("Handschuhe und Schutzbrille", "Safety goggles", [(["Handschuhe"], [])]),
        ("Schutzbrille für Schweißer", "Welding goggles", []),
        ("Handschuhe und Schutzbrille", "Gloves and goggles", []),
    ],
)
def test_without_a_reverse_model_a_label_is_doubted_if_it_is_likelier_without_a_word(source, output, expected):
    model = Scripted({source: output})
    model.writer_surprise = lambda given, _: 0.5 * ("Handschuhe" in given)
    assert pointed(translate(model, source)[0]) == expected


def test_a_pivot_quotes_only_words_that_the_reader_has():
    first = Scripted({"A porca gira bem!": "The sow turns well!"}, {"sow"}, {"sow": "porca"}, "pt-en")
    second = Scripted({"The sow turns well!": "Die Sau dreht gut!"}, {"Sau"}, {"Sau": "sow"}, "en-de")
    [segment] = translate(Pivot("pt-de", first, second), "A porca gira bem!")
    assert pointed(segment) == [(["porca"], ["Sau"])]
    assert "sow" not in segment.warnings[0] and "“porca”" in segment.warnings[0]
