"""Finding terms inside German compounds, and making compounds of terms."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nmt.languages.german import nouns
from nmt.languages.german.nouns import MIN_PART
from nmt.languages.inflection import Part

MAX_LETTERS = 60
MIN_BESIDE_UNKNOWN = 5  # letters of a term whose neighbour in the compound is not a listed word
UNKNOWN_COST, LETTER_COST = 2.5, 0.01  # of such a neighbour, where a term or a listed word costs 1

# These look like parts of a compound, but make another word of their neighbour.
_PREFIX = re.compile(
    r"über|unter|wider|wieder|durch|hinter|nach|miss|voll|fort|zurück|nieder|auf|aus|ein|mit|(?:her|hin|vor)(?:an|aus|ab)?"
    r"|(?:an|ab|auf|aus|ein|um|un|vor|zu)?(?:be|ver|ge|er|ent|ur)"
)
_SUFFIX = re.compile(r"s?chaft(?:s|en)?|(?:chen|lein|ling|tum|heit|keit|los|haft|lich|bar|geber|nehmer|[lnr]ung)\w*")
# No word ends in these letters, or else they are the prefix of the next part.
_NO_ENDING = re.compile(r"(?:ver|vor|auf|aus|über|unter|[sn](?:an|ab|be|ein|zu|er)|c|[^aeiou]w)$")
_ONSET = re.compile(
    r"(?!chaft)(?:[bdfgkp][lr]?|[chjlmnrsvw]|sch[lmnrw]?|s[pt][lr]?|pf[lr]?|t[hr]?|zw?|kn|qu)[aeiouäöüy]"
)


class _Split(NamedTuple):
    cost: float
    terms: tuple[Part, ...] = ()
    ends_unknown: bool = False


def terms_in(word: str, is_term: Callable[[str], bool]) -> tuple[Part, ...]:
    """`word` is in small letters. A listed noun is not split, since its parts do not give its meaning."""
    if len(word) > MAX_LETTERS:
        return ()
    if start := nouns.head_start(word):
        return (Part(start, len(word), word[start:]),) * is_term(word[start:])
    if nouns.is_known(word):
        return ()
    best = {0: _Split(0)}  # the cheapest split of each beginning of the word
    for end in range(2, len(word) + 1):
        longer = (_extended(split, word, start, end, is_term) for start, split in best.items() if end - start > 1)
        if splits := [split for split in longer if split]:
            best[end] = min(splits, key=lambda split: split.cost)
    return best[len(word)].terms if len(word) in best else ()


def _extended(split: _Split, word: str, start: int, end: int, is_term: Callable[[str], bool]) -> _Split | None:
    """The split with one more part. Only the first or the last part may be unknown."""
    part, is_last = word[start:end], end == len(word)
    if (start and _SUFFIX.fullmatch(part) and not is_term(part)) or (not is_last and _PREFIX.fullmatch(part)):
        return None
    if term := _as_term(part, is_term, is_last=is_last):
        is_safe = len(term) >= MIN_BESIDE_UNKNOWN and term[0] not in "aeiou"
        if (split.ends_unknown and not is_safe) or (start and len(term) < MIN_PART and not is_last):
            return None
        return _Split(split.cost + 1, (*split.terms, Part(start, end, term)))
    if len(part) < MIN_PART:
        return None
    if nouns.is_known(part) or nouns.head_start(part) or (not is_last and nouns.is_modifier(part)):
        return _Split(split.cost + 1, split.terms)
    if is_last:
        follows_term = any(term.end == start and len(term.word) >= MIN_BESIDE_UNKNOWN for term in split.terms)
        is_plausible = follows_term and len(part) > MIN_PART + 1 and _ONSET.match(part) is not None
        is_plausible = is_plausible and not nouns.is_listed(word[: start + 1])  # as `Bürge` begins `Bürgerinnen`
    else:
        is_plausible = not start and len(part) > MIN_PART and not _NO_ENDING.search(part)
    return _Split(split.cost + UNKNOWN_COST + LETTER_COST * len(part), split.terms, True) if is_plausible else None


def _as_term(part: str, is_term: Callable[[str], bool], *, is_last: bool) -> str:
    """The term that a part is, without its linking letters, or an empty string."""
    if is_term(part):
        return part
    if is_last or nouns.is_listed(part):
        return ""
    stems = (stem for stem in nouns.without_links(part) if part in (stem + "s", nouns.as_modifier(stem)))
    return next(filter(is_term, stems), "")


def joined(first: str, second: str) -> str:
    """An acronym, or a word that may be foreign, gets a hyphen."""
    genders = nouns.look_up(first).genders
    modifier = nouns.as_modifier(first) if genders != "p" and first[-1].islower() else first
    is_plain = first[1:].islower() and second[1:].islower() and len(genders) < len("mfn")
    return modifier + (second.lower() if is_plain else f"-{second}")
