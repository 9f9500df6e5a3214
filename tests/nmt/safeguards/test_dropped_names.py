"""A model with a lexicon is asked again for a name that it dropped, and not for one that it translated."""

import re

import pytest

from nmt.checkpoints.subwords import LEXICON, Subwords
from nmt.decoding.subword_model import SubwordModel
from nmt.results import Options
from nmt.text_model import ScoredToken
from tests import tiny
from tests.copier import copier

WORDS = {"They": "Sie", "visited": "besuchten", "today": "heute", "Visited": "Besucht", "Today": "Heute"}


@pytest.mark.parametrize(
    ("source", "written", "cost", "expected"),
    [
        ("They visited Valio today.", "", 0, "Sie besuchten Valio heute."),
        ("They visited Valio Rotich today.", "", 0, "Sie besuchten Valio Rotich heute."),
        ("They visited Valio today.", " Walis", 10, "Sie besuchten Walis heute."),
        ("They Visited Valio Today.", "", 0, "Sie Besucht Heute."),  # in a heading, capitals show no name
    ],
)
def test_only_a_name_without_which_the_translation_is_as_likely_is_put_back(
    monkeypatch, source, written, cost, expected
):
    def model(text):
        return re.sub(r"\w+", lambda word: WORDS.get(word[0], word[0]), re.sub(" Valio( Rotich)?", written, text))

    def likelihoods(_model, pairs, _heartbeat):
        return [[ScoredToken(0, 1, -1.0 - cost * ("Valio" not in given))] for given, _ in pairs]

    monkeypatch.setattr(SubwordModel, "likelihoods", likelihoods)
    subwords = Subwords({**tiny.subwords().files, LEXICON: b"flange\tFlansch\n"})
    segment = copier(model, subwords).translate([source], Options(check="rules")).segments[0]
    assert (segment.translation, segment.warnings) == (expected, [])
