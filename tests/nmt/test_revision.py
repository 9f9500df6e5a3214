"""Draft, check, redo, with a model whose "It" takes the gender of the translation before it."""

import re

import pytest

from nmt.manifest import Direction
from nmt.results import Options
from nmt.run import MAX_ROUNDS
from nmt.search import Hypothesis
from nmt.text.context import ContextConfig
from nmt.translator import Translator
from tests import tiny
from tests.copier import done

BARE = Options(safeguards=False)
LAMP, OTHER = "I bought a lamp yesterday.", "We sold a car today."


class Model:
    def __init__(self, margin=1.0, rambles=False, ending=-0.1):
        self.rambles, self.ending, self.searches = rambles, ending, []
        checkpoint = tiny.checkpoint(architecture="cascade", window="prev1-tgt")
        engine, self.pieces = tiny.engine(checkpoint), checkpoint.subwords.source
        context = ContextConfig(window="prev1-tgt", redo_margin=margin)
        engine.manifest = engine.manifest.model_copy(update={"context": context})
        engine.search, engine.score = self.search, self.score
        self.translator = Translator("model", engine, Direction(source_lang="en", target_lang="de"))

    def write(self, given):
        source, context = self.pieces.decode(given.source), self.pieces.decode(given.context)
        if source.startswith("It") and re.search("lamp|Sie", context):
            return self.pieces.encode(source.replace("It", "Sie") * (3 if self.rambles else 1))
        return self.pieces.encode(source.replace("It", "Es"))

    def search(self, inputs, options, **_):
        self.searches += [len(inputs)] * bool(inputs)
        return [done(Hypothesis(ids, -1.0, False, 0.0, [-0.1] * len(ids))) for ids in map(self.write, inputs)]

    def score(self, pairs):
        return [done([-0.2 if self.write(given) == ids else -2.0] * len(ids) + [self.ending]) for given, ids in pairs]

    def translate(self, sentences, options=BARE, progress=None):
        return self.translator.translate(sentences, options, progress).segments


def test_a_long_document_takes_as_many_rounds_as_its_longest_chain():
    document = [LAMP, "It is new.", "It is old.", OTHER, "It is big."] * 40
    drafting, waiting = Model(), Model(margin=0)
    segments = drafting.translate(document)
    assert segments == waiting.translate(document)
    assert [segment.translation.split()[0] for segment in segments[:5]] == ["I", "Sie", "Sie", "We", "Es"]
    assert segments[2].context == ["Sie is new."]
    assert drafting.searches == [200, 40, 40]
    assert waiting.searches == [1] * 200


def test_an_endless_chain_is_followed_only_so_far():
    model = Model()
    segments = model.translate([LAMP, *["It is new."] * 50])
    assert len(model.searches) == 1 + MAX_ROUNDS
    assert [segment.translation for segment in segments].count("Sie is new.") == MAX_ROUNDS


@pytest.mark.parametrize(
    ("model", "options", "searches"),
    [
        ({"margin": 2.5}, BARE, [2]),
        ({"rambles": True}, BARE, [2, 1]),
        ({"ending": -9.0}, BARE, [2, 1]),
        ({}, Options(safeguards=False, use_context=False), [2]),
    ],
)
def test_the_draft_stands(model, options, searches):
    model = Model(**model)
    assert model.translate([LAMP, "It is new."], options)[1].translation == "Es is new."
    assert model.searches == searches


def test_progress_never_falls_and_ends_with_the_last_round():
    seen = []
    Model().translate([LAMP, "", "It is new.", "***", OTHER], progress=lambda *counts: seen.append(counts))
    assert seen == sorted(seen)
    assert seen[-2] < seen[-1] == (4, 4)
