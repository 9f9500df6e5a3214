"""Giving a translation the quotation marks of its source, whatever marks the model wrote.

A model sees one sentence of a longer quotation, and so it closes what should stay open, or leaves a mark out.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

import regex

from nmt.document.spans import Edit, edited
from nmt.languages.pair import LanguagePair
from nmt.safeguards.quotation_marks import Mark, find_marks

NEAR = 0.3  # of a sentence's length; how far a mark may have moved and still be recognised
_WORDS = regex.compile(r"[\p{L}\p{N}\p{Co}].*[\p{L}\p{N}\p{Co}]|[\p{L}\p{N}\p{Co}]", regex.DOTALL)
_BEFORE_SPEECH = regex.compile(r"(?<=^\W{0,5}|[:,] )")
# Where a mark that opens, or one that closes, can be put in. The places beside punctuation come first.
_PLACES = {
    True: (regex.compile(r"(?<=[:,] )"), regex.compile(r"(?<=^| )(?=\S)")),
    False: (regex.compile(r"(?=,)|(?<=[.!?])(?= )"), regex.compile(r"(?<=[^\s.,;:!?])(?=[.,;:!?]*+(?: |$))")),
}


def with_marks_of(source: str, translation: str, languages: LanguagePair) -> str:
    if translation == source:
        return translation
    wanted, written = find_marks(source, languages), find_marks(translation, languages)
    if not wanted and (not written or _are_inner_pairs(written, translation)):
        return translation  # the model's own, as around a title
    if _roles(written) != _roles(wanted):
        loose = find_marks(translation, languages, apostrophes=True)
        written = loose if _roles(loose) == _roles(wanted) else written
    # The model may have dropped the quoted phrases, and kept the marks of the speech around or beside them.
    phrases = {i for start in range(len(wanted)) if _opens_phrase(source, wanted, start) for i in (start, start + 1)}
    if _roles(speech := [mark for i, mark in enumerate(wanted) if i not in phrases]) == _roles(written):
        wanted = speech
    # The places are in the translation without its marks.
    bare, places, removed = edited(translation, (Edit(mark.start, mark.end, "") for mark in written)), [], 0
    for mark in written:
        places.append(mark.start - removed)
        removed += mark.end - mark.start
    found: Sequence[int | None] = places
    if _roles(written) != _roles(wanted):
        found = _matched(wanted, len(source), list(zip(places, written, strict=True)), len(bare))
    return edited(bare, _insertions(source, wanted, found, bare))


def _roles(marks: Sequence[Mark]) -> list[bool]:
    return [mark.opens for mark in marks]


def _are_inner_pairs(marks: Sequence[Mark], text: str) -> bool:
    pairs = zip(marks[::2], marks[1::2], strict=False)
    return len(marks) % 2 == 0 and all(
        first.opens and not last.opens and first.single == last.single and last.end - first.start < len(text) - 1
        for first, last in pairs
    )


def _matched(wanted: Sequence[Mark], length: int, written: Sequence[tuple[int, Mark]], room: int) -> list[int | None]:
    """For each of the source's marks, the place of the nearest one that the model wrote in the same role.

    Where the source has both single and double marks, a mark must also be of the same kind.
    """
    has_both = len({mark.single for mark in wanted}) > 1
    free = defaultdict(list)
    for place, mark in written:
        free[mark.opens, has_both and mark.single].append(place)
    found: list[int | None] = []
    last = -1
    for mark in wanted:
        expected = mark.start * room / length
        nearest = _nearest(free[mark.opens, has_both and mark.single], expected, last + 1)
        found.append(nearest if nearest is not None and abs(nearest - expected) <= NEAR * room else None)
        last = last if found[-1] is None else found[-1]
    return found


def _insertions(source: str, wanted: Sequence[Mark], found: Sequence[int | None], bare: str) -> list[Edit]:
    """A mark that the model left out goes to the sentence's edge if it stood there, or else about as far in."""
    (first, last), (bare_first, bare_last) = (
        words.span() if (words := _WORDS.search(text)) else (0, len(text)) for text in (source, bare)
    )
    gaps = {
        role: [[gap.start() for gap in kind.finditer(bare)] for kind in kinds] if None in found else []
        for role, kinds in _PLACES.items()
    }
    edits: list[Edit] = []
    began_earlier = 2 * sum(_roles(wanted)) < len(wanted)
    for number, (mark, place) in enumerate(zip(wanted, found, strict=True)):
        if _is_lost_pair(source, wanted, found, number):
            continue
        earliest = edits[-1].end if edits else 0
        # A quotation that began in an earlier sentence holds whole sentences, and so their final marks too.
        if mark.end == len(source) and not mark.opens and began_earlier:
            place = len(bare)
        elif place is None and mark.end <= first:
            place = min(mark.start, bare_first)
        elif place is None and mark.start >= last:
            place = max(bare_last, len(bare) - len(source) + mark.end)
        elif place is None:
            expected = mark.start * len(bare) / len(source)
            beside = regex.search(r"[:,.!?]", source[max(0, mark.start - 2) : mark.end + 1])
            best, other = (_nearest(places, expected, earliest + bool(edits)) for places in gaps[mark.opens])
            place = best if beside and best is not None and abs(best - expected) <= NEAR * len(bare) else other
        place = max(earliest, len(bare) if place is None else place)
        # A model may write a space before the mark that ends the sentence.
        spaced = place == len(bare) > earliest and bare.endswith(" ") and not source[mark.start - 1].isspace()
        edits.append(Edit(place - spaced, place, source[mark.start : mark.end]))
    return edits


def _is_lost_pair(source: str, wanted: Sequence[Mark], found: Sequence[int | None], number: int) -> bool:
    """Whether the model left out both marks around a few words. It would be a guess which words were quoted."""
    start = number - (not wanted[number].opens)
    return start >= 0 and _opens_phrase(source, wanted, start) and found[start] is None and found[start + 1] is None


def _opens_phrase(source: str, marks: Sequence[Mark], start: int) -> bool:
    """Whether this mark and the next enclose a phrase. Speech begins a sentence, or follows a comma and ends it."""
    if _roles(marks[start : start + 2]) != [True, False]:
        return False
    opening, closing = marks[start].start, marks[start + 1].end
    is_inside = _WORDS.search(source, max(0, opening - 40), opening) and _WORDS.search(source, closing, closing + 40)
    return bool(is_inside) or not _BEFORE_SPEECH.match(source, opening)


def _nearest(places: Sequence[int], expected: float, earliest: int) -> int | None:
    low = bisect_left(places, earliest)
    index = bisect_left(places, expected, low)
    return min(places[max(low, index - 1) : index + 1], key=lambda place: abs(place - expected), default=None)
