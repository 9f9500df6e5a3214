"""A quick test may let through what its full search then rejects, but must never reject what that would find."""

import ast
import gc
from functools import cache
from pathlib import Path

from nmt.document.sentences import later_starts, sentence_spans
from nmt.languages.addressing import Clues
from nmt.languages.german.mentions import may_have_mentions, mentions
from nmt.languages.pair import LanguagePair
from nmt.languages.profile import all_profiles, profile
from nmt.prefilter import Prefiltered, one_of
from nmt.safeguards.characters import tidy
from nmt.safeguards.review import rule_doubts
from tests import tiny


@cache
def texts():
    """The other tests' strings, which hold an example of whatever a pattern is meant to find."""
    folders = ("safeguards", "pipeline", "document", "languages")
    trees = (ast.parse(p.read_bytes()) for name in folders for p in (Path(__file__).parent / name).rglob("test_*.py"))
    constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return sorted({text for text in constants if isinstance(text, str) and len(text) < 300})


def test_a_pattern_is_tried_only_where_its_sign_is():
    pattern = Prefiltered(r"\p{Lu}\w+", one_of(["Dr.", "Prof."]))
    assert [match[0] for match in pattern.finditer("ask Dr. Öz")] == ["Dr", "Öz"]
    assert (pattern.search("ask Dre"), pattern.sub("", "ask Dre")) == (None, "ask Dre")


def test_every_match_has_its_sign():
    vocabulary = tiny.checkpoint().subwords.source
    for language in all_profiles():  # this compiles the patterns that depend on a language
        languages = LanguagePair(language, profile("en"))
        rule_doubts(tidy("5 a", vocabulary, languages), "b", languages, None)
    gc.unfreeze()  # a server that another test has started hides older objects from the collector
    patterns = {(p.pattern.pattern, p.has_sign): p for p in gc.get_objects() if type(p) is Prefiltered}.values()
    assert len(patterns) > 50
    missed = [
        (text, p.pattern) for p in patterns for text in texts() if not p.has_sign(text) and p.pattern.search(text)
    ]
    assert missed == []


def test_no_further_sentence_is_overlooked():
    for text in texts():
        assert later_starts(text, "de") == [start for start, _ in sentence_spans(text, "de")[1:]]


def test_no_mention_of_the_reader_is_overlooked():
    clues = Clues({"subject": [0.0], "order": [0.0, 0.3, 0.6, 0.9]}, complete=True)
    assert [text for text in texts() if not may_have_mentions(text) and mentions(text, clues)] == []
