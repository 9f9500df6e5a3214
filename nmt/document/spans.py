"""Places in a text, and edits at them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from nmt.languages.scripts import UNSPACED, is_spaced

Range = tuple[int, int]  # the offsets of the first character, and of the one after the last

# What inline markup can be attached to: a word, a number, a symbol, or one letter of an unspaced script.
_LETTER = rf"[\p{{L}}\p{{N}}--[{UNSPACED}]]"
WORD = regex.compile(
    rf"[{UNSPACED}]\p{{M}}*|[{_LETTER}\p{{M}}_]+(?:['’.,]{_LETTER}+)*|[\p{{Co}}\p{{S}}]",
    regex.V1,
)

_SPACED_WORD = regex.compile(r"[\p{L}\p{N}\p{M}_]++(?:['’.,][\p{L}\p{N}]++)*+|[\p{Co}\p{S}]")  # the same, and quicker


class Edit(NamedTuple):
    """Several edits of one text are always in order, and do not overlap."""

    start: int
    end: int
    text: str


def find_words(text: str) -> list[str]:
    return (_SPACED_WORD if is_spaced(text) else WORD).findall(text)


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts, done = [], 0
    for start, end, new in edits:
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])


def moved(ranges: Iterable[Range], edits: Sequence[Edit]) -> tuple[Range, ...]:
    """Where the ranges are after the edits. What is inserted at a range's edge stays outside it."""
    growth = [0, *accumulate(len(edit.text) - edit.end + edit.start for edit in edits)]
    starts, ends = [edit.start for edit in edits], [edit.end for edit in edits]
    return tuple((a + growth[bisect_right(ends, a)], b + growth[bisect_left(starts, b)]) for a, b in ranges)
