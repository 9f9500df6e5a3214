"""Splitting a sentence that is too long for the model into parts that fit."""

from collections.abc import Callable
from functools import cache

import regex

from nmt.languages.pair import LanguagePair
from nmt.languages.scripts import count_words

_CLOSERS = r"[\"'“”‘’«»)\]]{0,3}"
_SPACED = 8  # this many kinds of boundary leave words whole
_SLACK = 0.6  # a cut may be this share of the first half's length away from the even one
_FARTHEST = 2000  # characters; bounds the search in a huge text
_LOOKAHEAD = 12  # characters that a pattern may need to see past a cut

LONG_SENTENCE = 50  # words
# For each kind of boundary between clauses, how far from the middle it may be, as a share of half the sentence
_CLAUSE_REACH = (0.8, 0.8, 0.6, 0.5, 0.4)
_BRACKETS = regex.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")

MAX_CHUNK = 1500  # characters
_CHUNK = regex.compile(r"(?s).{1,N}(?:[.,;:!?]\s|\Z)|.{1,N}\s|[!-~]{N,}|.{1,N}".replace("N", str(MAX_CHUNK)))


def chunks(sentence: str) -> list[str]:
    """Checking a translation takes quadratic time, so an endless sentence is masked and checked in chunks.

    A chunk ends at a clause if it can, or else at a space, and never inside a URL or the like.
    """
    return _CHUNK.findall(sentence) if len(sentence) > MAX_CHUNK else [sentence]


def long_clauses(sentence: str, languages: LanguagePair) -> list[str]:
    """A long sentence is cut between its clauses even if it fits, because models skip a clause of such a one."""
    if count_words(sentence) < LONG_SENTENCE:
        return [sentence]
    outside = _BRACKETS.sub(lambda brackets: "x" * len(brackets[0]), sentence)
    middle = len(sentence) // 2
    for pattern, reach in zip(_boundaries(languages), _CLAUSE_REACH, strict=False):
        if cuts := [m.end() for m in pattern.finditer(outside) if abs(m.end() - middle) <= reach * middle]:
            cut = min(cuts, key=lambda cut: abs(cut - middle))
            return [*long_clauses(sentence[:cut], languages), *long_clauses(sentence[cut:], languages)]
    return [sentence]


def breaks_off(source: str, output: str) -> bool:
    """Whether the model stopped in the middle of a long sentence."""
    is_open = output.rstrip()[-1:].isalnum() and source.rstrip().endswith((".", "!", "?"))
    return is_open and count_words(source) >= LONG_SENTENCE // 2


def split_to_fit(sentence: str, measure: Callable[[str], int], limit: int, languages: LanguagePair) -> list[str]:
    """Parts that measure at most `limit` each and join up to the sentence again.

    A number is cut only if it is over the limit by itself. A single character is never cut.
    """
    size = measure(sentence)
    if size <= limit or len(sentence) < 2:
        return [sentence]
    # Cutting between the middle two of the parts needed keeps them even, and the depth logarithmic.
    count = -(-size // max(1, limit))
    cut = _best_cut(sentence, len(sentence) * (count // 2) // count, languages)
    return [part for half in (sentence[:cut], sentence[cut:]) for part in split_to_fit(half, measure, limit, languages)]


def _best_cut(text: str, target: int, languages: LanguagePair) -> int:
    """The best kind of boundary near the target. One further away is better than one within a word."""
    near, anywhere, boundaries = int(target * _SLACK), len(text), _boundaries(languages)
    searches = [(pattern, near) for pattern in boundaries[: _SPACED - 1]]
    searches += [(pattern, anywhere) for pattern in boundaries[_SPACED - 2 :]]
    for pattern, reach in searches:
        reach = min(reach, _FARTHEST)
        matches = pattern.finditer(text, max(0, target - reach), target + reach + _LOOKAHEAD)
        cuts = [m.end() for m in matches if m.end() < len(text) and abs(m.end() - target) <= reach]
        if cuts:
            return min(cuts, key=lambda cut: abs(cut - target))
    return max(1, target)


@cache
def _boundaries(languages: LanguagePair) -> list[regex.Pattern[str]]:
    """The kinds of boundary, best first. A part ends where a match ends."""
    conjunction = languages.either(lambda language: language.conjunctions)
    patterns = (
        # A full stop after a short word or a number is more likely an abbreviation's or an ordinal's.
        rf"(?:[!?…]|(?<=\p{{Ll}}{{4}})\.){_CLOSERS} (?!\p{{Ll}})|[。！？]",
        rf"[;:]{_CLOSERS} |(?<!\d) [-–—] | [-–—] (?!\d)|(?<=\p{{L}})—(?=\w)|；",
        rf",{_CLOSERS} (?={conjunction} )",
        rf",{_CLOSERS} |[，、](?!\d)",
        rf" (?={conjunction} )",
        r"(?<![\d.]) ",  # not after a number, nor within an abbreviation
        r"(?<!\d) | (?!\d)",
        r" ",
        r"[-/_,;&.](?!\d)|(?<!\d)[-/_,;&]",
        r"[^\d.,:'’](?![\u0300-\u036f])|\d(?![\d.,:'’])",
        r"\D(?!\d)|[,;](?!\d{3}\b)",
    )
    return [regex.compile(pattern) for pattern in patterns]
