"""Which words of a translation stand for a stretch of its source."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from nmt.document.spans import WORD, Edit, Range, edited
from nmt.languages.scripts import ATTACHING
from nmt.text_model import Heartbeat, Request, Stretch, TextModel, wait_for

MAX_CHARACTERS = 2000  # of a sentence whose words are aligned
# In nats. These were fitted by logistic regression, together with the weights in `nmt.decoding.word_alignment`.
WORD_COST = 2.2  # a word without evidence either way stays outside
LIKENESS = 3.7  # for a word that the stretch has, or that its translation has
LENGTH_COST = 2.2
_NOT_AFTER, _NOT_BEFORE = rf"(?<![^\W{ATTACHING}])", rf"(?![^\W{ATTACHING}])"  # a letter of the same word
_QUOTATION = regex.compile(r'(?<!\w)["“„«»]\s?([^"“”„«»]+?)[\s.,]*["”“«»](?!\w)')


class Query(NamedTuple):
    source: str
    stretch: Range
    translation: str
    as_shown: Callable[[str], str]  # gives a fragment of either text as the model would read it
    whole: Sequence[Range] = ()  # parts of the translation that count as one word, such as a formula or an address


def align(queries: Sequence[Query], model: TextModel, heartbeat: Heartbeat) -> list[Range]:
    """Where each query's stretch has gone in its translation. The model is asked only where the text leaves a doubt."""
    found = [_evident(query) if _is_short(query) else _proportional(query) for query in queries]
    unclear = [number for number, known in enumerate(found) if not known]
    stretches = {number: _as_shown(queries[number]) for number in unclear}
    judged = zip(unclear, model.align(list(stretches.values()), heartbeat), strict=True)
    evidence = {number: own for number, own in judged if own}
    texts = list(dict.fromkeys(stretches[number].inside for number in evidence))
    alone = dict(zip(texts, wait_for(model.translate(list(map(Request, texts))), heartbeat), strict=True))
    for number, own in evidence.items():
        found[number] = _best_run(queries[number], own, alone[stretches[number].inside].text)
    return [
        _with_punctuation(query, known or _quoted(query) or _proportional(query))
        for known, query in zip(found, queries, strict=True)
    ]


def _is_short(query: Query) -> bool:
    return len(query.source) < MAX_CHARACTERS and len(query.translation) < 2 * MAX_CHARACTERS


def _words(query: Query) -> list[Range]:
    rest = edited(query.translation, (Edit(start, end, " " * (end - start)) for start, end in query.whole))
    return sorted([*query.whole, *(word.span() for word in WORD.finditer(rest))])


def _as_shown(query: Query) -> Stretch:
    (start, end), source, shown = query.stretch, query.source, query.as_shown
    beginnings = [shown(query.translation[:stop]) for _, stop in _words(query)]
    return Stretch(shown(source[:start]), shown(source[start:end]), shown(source[end:]), beginnings)


def _with_punctuation(query: Query, place: Range) -> Range:
    """Widens the place to the punctuation at the stretch's own edges, if the translation has it there too."""
    stretch, (start, end) = query.source[slice(*query.stretch)], place
    opening, closing = (next(regex.finditer(pattern, stretch))[0] for pattern in (r"^\p{P}*", r"(?r)\p{P}*$"))
    start -= len(opening) if query.translation.endswith(opening, 0, start) else 0
    return start, end + (len(closing) if query.translation.startswith(closing, end) else 0)


def _evident(query: Query) -> Range | None:
    """The place, if no model is needed: the stretch holds all of the words, or the translation repeats it."""
    (start, end), source, translation = query.stretch, query.source, query.translation
    words = _words(query)
    if source == translation or not words:
        return query.stretch if source == translation else (0, len(translation))
    if not WORD.search(source[:start]) and not WORD.search(source[end:]):
        return words[0][0] if start else 0, words[-1][1] if end < len(source) else len(translation)
    # The stretch may be a part of a word, like the 2 in H2O.
    touched = [word for word in WORD.finditer(source) if word.start() < end and word.end() > start]
    left, right = min([start, *(w.start() for w in touched)]), max([end, *(w.end() for w in touched)])
    whole = source[left:right]
    ordinary = whole.isalpha() and whole.islower()  # such a word may exist in both languages with different meanings
    pattern = regex.compile(_NOT_AFTER * whole[0].isalnum() + regex.escape(whole) + _NOT_BEFORE * whole[-1].isalnum())
    before, after = ([match.start() for match in pattern.finditer(text)] for text in (source, translation))
    if ordinary or left not in before or len(before) != len(after):
        return None
    shift = after[before.index(left)] - left
    return start + shift, end + shift


def _best_run(query: Query, from_model: Sequence[float], alone: str) -> Range:
    """The run of words with the most evidence. `alone` is what the stretch becomes without its sentence."""
    words, stretch = _words(query), query.source[slice(*query.stretch)]
    expected = _trigrams(f"{alone} {stretch}")
    likeness = (len(own & expected) / max(1, len(own)) for own in (_trigrams(query.translation[a:b]) for a, b in words))
    evidence = (nats + LIKENESS * like - WORD_COST for nats, like in zip(from_model, likeness, strict=True))
    sums, length = [0.0, *accumulate(evidence)], len(stretch) * len(query.translation) / len(query.source)

    def score(run: Range) -> float:
        first, stop = run
        # The variance of a translation's length grows with the length (Gale and Church 1993), hence the square roots.
        misfit = abs(math.sqrt(words[stop - 1][1] - words[first][0]) - math.sqrt(length))
        return sums[stop] - sums[first] - LENGTH_COST * misfit

    first, stop = max(((first, stop) for stop in range(1, len(sums)) for first in range(stop)), key=score)
    return words[first][0], words[stop - 1][1]


def _trigrams(text: str) -> set[str]:
    """By these, a word is still recognised in another inflection or as a part of a compound."""
    return {f" {word} "[start : start + 3] for word in WORD.findall(text.lower()) for start in range(len(word))}


def _quoted(query: Query) -> Range | None:
    """For a stretch that fills a pair of quotation marks, as a defined term does, the same pair in the translation."""
    before, after = ([pair.span(1) for pair in _QUOTATION.finditer(text)] for text in (query.source, query.translation))
    return after[before.index(query.stretch)] if query.stretch in before and len(before) == len(after) else None


def _proportional(query: Query) -> Range:
    """The same share of the translation as of the source, for a sentence that is too long for the model."""
    text = edited(query.translation, (Edit(a, b, "x" * (b - a)) for a, b in query.whole)) + " "
    start, end = (edge * len(query.translation) // len(query.source) for edge in query.stretch)
    return text.rfind(" ", 0, start) + 1, text.find(" ", end)
