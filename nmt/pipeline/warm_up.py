"""Compiling a pair's patterns and reading its word lists ahead of time, which takes as long as 300 sentences do."""

from nmt.document.sentences import sentence_spans
from nmt.languages import cldr
from nmt.languages.pair import LanguagePair
from nmt.languages.phrases import phrases
from nmt.pipeline.style import Style
from nmt.results import Options, Segment
from nmt.safeguards.characters import tidy
from nmt.safeguards.review import rule_doubts
from nmt.text_model import Vocabulary


def warm_up(languages: LanguagePair, vocabulary: Vocabulary) -> None:
    """No model runs. The sample has a fact of each kind, and its translation has none, so each is searched for."""
    code = languages.source.code
    names = cldr.calendar_name("months", 1, code), cldr.calendar_name("days", 0, code)
    sample = f"Aa Bb 1 {' 2 '.join(names)} 3, 10:30, 12 km, 45."
    sentence_spans(tidy(sample, vocabulary, languages), code)
    rule_doubts(sample, "Xx.", languages, vocabulary)
    phrases(languages)
    Style(languages, [sample] * 2, Options()).styled(Segment(source=sample, translation=sample))
