"""How surprising a translation is to the models, and which of its words to doubt.

All signals are in nats, and each is divided by a limit from its model's habits. The quotient is a risk.

- The *hesitation* is the surprise of the translation's least likely word, plus twice the mean surprise of its tokens.
- The *loss* is the surprise of the source's least likely word, when a model for the reverse direction reads the
  translation. Where there is such a model, the risk is the mean of the two.
- A translation that the model would not have written is *foreign*. Its free choice of words surprises both models even
  when it is right, so the loss does not count, and the largest *gap* takes the place of the least likely word: how
  much the model preferred another token.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import regex

from nmt.document.spans import Range
from nmt.habits import MeaningLimits
from nmt.languages.scripts import UNSPACED, is_unspaced
from nmt.results import Doubt, Ranges
from nmt.text_model import ScoredToken

# A word's first token is unlikely whenever there are synonyms, so it counts half. That of a translation's first word
# also chooses the word order, and is halved again.
OPENING_SHARE = 0.5
MEAN_WEIGHT = 2
PRIOR_TOKENS = 4  # certain ones that join the mean, since that of two or three tokens says little
# The more words a sentence has, the less likely is its least likely one. So beyond this many words a limit grows with
# a root of their number.
USUAL_WORDS, GROWTH, GAP_GROWTH = 12, 0.5, 0.25
# A search keeps no token that is this many nats behind the model's first choice, so someone else must have written it.
MAX_OWN_GAP = 1.5
OMISSION_RISK = 2.0  # of a label that has lost a word
FULL_STOPS = (".", "。")
WHOLE_SENTENCE = "The model found this wording unlikely. Read the whole sentence against its source."

_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+", regex.V1)
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


class Word(NamedTuple):
    text: str  # empty for the end of the sentence
    place: float  # where it begins, as a share of the text
    surprise: float
    gap: float  # by how much the model preferred another token, at most


class Signal(NamedTuple):
    """What one model makes of one text."""

    words: Sequence[Word]  # the most surprising first
    log_prob: float  # of the whole text
    limit: float
    of_sentence: float = 0.0  # surprise that belongs to no word
    is_foreign: bool = False

    @classmethod
    def of_translation(cls, translation: str, tokens: Sequence[ScoredToken], limits: MeaningLimits) -> Self:
        words, total = _words(translation, tokens, OPENING_SHARE**2), sum(token.log_prob for token in tokens)
        of_sentence = -MEAN_WEIGHT * total / (len(tokens) + PRIOR_TOKENS)
        # A gap at the final full stop says that the model wanted to go on.
        ending = [Word("", 1.0, 0.0, token.gap) for token in tokens[-2:-1] if translation.endswith(FULL_STOPS)]
        if all(word.gap <= MAX_OWN_GAP for word in (*words, *ending)):
            return cls(words, total, limits.hesitation * _length(words) ** GROWTH, of_sentence)
        by_gap = [word._replace(surprise=word.gap) for word in sorted([*words, *ending], key=lambda word: -word.gap)]
        return cls(by_gap, total, limits.gap * _length(words) ** GAP_GROWTH, of_sentence, is_foreign=True)

    @classmethod
    def of_source(cls, source: str, tokens: Sequence[ScoredToken], limits: MeaningLimits) -> Self:
        words = _words(source, tokens, OPENING_SHARE)
        return cls(words, sum(token.log_prob for token in tokens), limits.loss * _length(words) ** GROWTH)

    @property
    def highest_risk(self) -> float:
        """The risk if the user's text has the most surprising word."""
        return (self.of_sentence + (self.words[0].surprise if self.words else 0.0)) / self.limit

    def needs_reverse(self, limits: MeaningLimits) -> bool:
        """The reverse model's time is saved for a foreign translation that passes, and for a long, likely one."""
        risk = self.highest_risk
        return risk > 1 if self.is_foreign else risk > limits.sure or len(self.words) <= USUAL_WORDS

    def measured(self, text: str) -> tuple[float, Ranges]:
        """The signal's value, and the place of its word in `text`, which is the text that the user reads.

        A word that the user's text lacks is passed over: it was a stand-in, or the context has replaced it.
        """
        spans = defaultdict(list)
        for match in _WORD.finditer(text):
            spans[match[0].casefold()].append(match.span())
        for word in self.words:
            if not word.text:
                return word.surprise + self.of_sentence, ()
            if found := spans.get(word.text.casefold()) or _unspaced_spans(word.text, text):
                _, nearest = min((abs(span[0] - word.place * len(text)), span) for span in found)
                return word.surprise + self.of_sentence, (nearest,) * (word.surprise >= self.of_sentence)
        return self.of_sentence, ()


class Verdict(NamedTuple):
    risk: float = 0.0  # above 1, the translation is doubted
    source: Ranges = ()
    translation: Ranges = ()

    def doubts(self, source: str, translation: str) -> list[Doubt]:
        return [meaning_doubt(source, translation, self.source, self.translation)] if self.risk > 1 else []


class Evidence(NamedTuple):
    """The signals for a sentence, or for a part of one."""

    forward: Signal  # the hesitation, or the gap
    reverse: Signal | None = None  # the loss
    omitted: str = ""  # a word of the source without which the translation is likelier

    @property
    def log_prob(self) -> float:
        return self.forward.log_prob + (self.reverse.log_prob if self.reverse else 0.0)

    @property
    def may_be_doubted(self) -> bool:
        """If it is false, the verdict's risk is at most 1 for any texts. It is much quicker to know."""
        if not self.reverse or self.forward.is_foreign:
            return self.forward.highest_risk > 1 or bool(self.omitted)
        return (self.forward.highest_risk + self.reverse.highest_risk) / 2 > 1

    def verdict(self, source: str, translation: str) -> Verdict:
        risk, in_translation = _judged(self.forward, translation)
        if not self.reverse:
            omitted = [word.span() for word in _WORD.finditer(source) if word[0].casefold() == self.omitted.casefold()]
            return Verdict(max(risk, OMISSION_RISK * bool(omitted)), tuple(omitted[:1]), in_translation)
        if self.forward.is_foreign:  # the loss only names a word, for which less of it is needed
            return Verdict(
                risk, _judged(self.reverse._replace(limit=self.reverse.limit / 2), source)[1], in_translation
            )
        loss, in_source = _judged(self.reverse, source)
        return Verdict((risk + loss) / 2, in_source, in_translation)


def _judged(signal: Signal, text: str) -> tuple[float, Ranges]:
    """A signal's word is pointed at only if that signal alone speaks against the translation."""
    value, ranges = signal.measured(text)
    return value / signal.limit, ranges if value > signal.limit else ()


def meaning_doubt(source: str, translation: str, in_source: Ranges, in_translation: Ranges) -> Doubt:
    lost = ", ".join(f"“{source[start:end]}”" for start, end in in_source)
    guessed = ", ".join(f"“{translation[start:end]}”" for start, end in in_translation)
    if lost and guessed:
        message = f"Check that the translation has the meaning of {lost}, and that {guessed} is the right word."
    elif lost:
        message = f"Check that the translation has the meaning of {lost}."
    else:
        message = f"Check that {guessed} is the right word." if guessed else WHOLE_SENTENCE
    return Doubt(kind="meaning", message=message, source=in_source, translation=in_translation)


def _length(words: Sequence[Word]) -> float:
    return max(1, len(words) / USUAL_WORDS)


def _words(text: str, tokens: Sequence[ScoredToken], first_share: float) -> list[Word]:
    """Only words of letters are judged. Numbers are facts, which have checks of their own."""
    words: list[Word] = []
    for start, group in _tokens_by_word(text, tokens):
        _, ends, log_probs, gaps = zip(*group, strict=True)
        if (spelled := text[start : ends[-1]]).isalpha() or _LETTERS.fullmatch(spelled):
            opening = log_probs[0] * (OPENING_SHARE if words else first_share)
            words.append(Word(spelled, start / len(text), -opening - sum(log_probs[1:]), max(gaps)))
    return sorted(words, key=lambda word: -word.surprise)


def _tokens_by_word(text: str, tokens: Sequence[ScoredToken]) -> Iterator[tuple[int, list[ScoredToken]]]:
    """Each word's start, and its tokens.

    In a script without spaces, each token counts as a word. A token without characters goes with the next.
    """
    start = 0
    group: list[ScoredToken] = []
    waiting: list[ScoredToken] = []
    for token in tokens:
        waiting.append(token)
        if token.start == token.end:
            continue
        if group and not (group[-1].end == token.start and _WORD.fullmatch(text, token.start - 1, token.start + 1)):
            yield start, group
            group = []
        start, group, waiting = start if group else token.start, group + waiting, []
    if group:
        yield start, group


def _unspaced_spans(word: str, text: str) -> list[Range]:
    return [match.span() for match in regex.finditer(regex.escape(word), text)] if is_unspaced(word[0]) else []
