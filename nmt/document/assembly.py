"""Putting a split document together again, as its segments come in."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from typing import Generic

from nmt.document.corrections import corrected
from nmt.document.markup import Stretch
from nmt.document.spans import Range
from nmt.document.split import Split
from nmt.formats.document import Block, Content, Outcome
from nmt.languages.codes import is_right_to_left
from nmt.results import Doubt, Segment

LOST_MARKUP = "Some inline markup found no matching words and is now empty."


class Assembly(Generic[Content]):
    """The caller alternates between `receive` and `place`.

    Between the two it aligns the marked stretches, and can do so for many documents in one batch.
    """

    def __init__(self, split: Split[Content], corrections: Mapping[int, str]) -> None:
        self._split: Split[Content] = split
        self._corrections = corrections
        self._flat = [split.blocks[number] for number in split.places]
        self._starts = [0, *accumulate(len(block.sentences) for block in self._flat)]
        self._translated: list[Segment] = []  # by sentence
        self._received: list[Segment] = []  # by their indexes in the result
        self._unplaced: dict[int, list[Stretch]] = {}  # by block, the stretches that `place` will be told about
        self._blocks: list[Block] = []

    @property
    def missing(self) -> int:
        """The number of segments that are still to come."""
        return len(self._split.sentences) - len(self._translated)

    def receive(self, segments: list[Segment]) -> list[tuple[Segment, Range]]:
        """Returns the marked stretches of the blocks that are now complete, apart from those in kept sentences."""
        self._translated += [self._split.kept(n) or s for n, s in enumerate(segments, len(self._translated))]
        order = self._split.order
        while (index := len(self._received)) < len(order) and order[index] < len(self._translated):
            self._received.append(self._segment(index))
        self._unplaced, blocks, number = {}, self._flat, len(self._blocks)
        while number < len(blocks) and self._starts[number + 1] <= len(self._received):
            self._unplaced[number] = blocks[number].stretches()
            number += 1
        marked = ((self._starts[n] + i, part) for n, parts in self._unplaced.items() for i, part in parts)
        return [(self._received[place], part) for place, part in marked if not self._is_kept(place)]

    def place(self, places: Iterator[Range]) -> None:
        """Takes, for each of those stretches, where it has gone in the translation."""
        for number, stretches in self._unplaced.items():
            start, stop = self._starts[number : number + 2]
            translations = [segment.translation for segment in self._received[start:stop]]
            found = {(i, part): part if self._is_kept(start + i) else next(places) for i, part in stretches}
            rebuilt, emptied = self._flat[number].rebuilt(translations, found)
            self._blocks.append(rebuilt)
            for place in emptied:
                if self._corrections.get(start + place) != "":
                    self._warn(start + place, LOST_MARKUP)

    def final(self, start: int = 0) -> list[Segment]:
        """The segments from `start` on that will not change again.

        Placing markup may add a warning, so the segments of a block with markup are final only when it is complete.
        """
        blocks, number = self._flat, len(self._blocks)
        stop = self._starts[number] if number < len(blocks) and blocks[number].has_markup else len(self._received)
        return list(map(self._split.spelled_out, self._received[start:stop]))

    def whole(self, target_lang: str) -> tuple[Content, str]:
        """The translation in the source's own format, and as text. No segment may be missing."""
        warnings = {}
        for number, (start, stop) in enumerate(pairwise(self._starts)):
            doubtful = (self._split.spelled_out(segment) for segment in self._received[start:stop] if segment.warnings)
            if messages := [warning for segment in doubtful for warning in segment.warnings]:
                warnings[number] = messages
        outcome = Outcome(self._split.language, target_lang, is_right_to_left(target_lang), warnings)
        whole = self._split.joined(self._blocks, self._received, outcome)
        for number, message in outcome.added if self._received else ():
            self._warn(min(self._starts[number], len(self._received) - 1), message)  # a block may have no sentence
        return whole

    def _segment(self, index: int) -> Segment:
        split, segment = self._split, self._translated[self._split.order[index]]
        if (text := self._corrections.get(index)) is None:
            return segment
        return corrected(split.sentences[split.order[index]], text, split.symbols, segment.intermediate)

    def _is_kept(self, index: int) -> bool:
        return self._split.order[index] in self._split.mixture.others and index not in self._corrections

    def _warn(self, place: int, message: str) -> None:
        """The segment is copied, because a job may store it as it came."""
        segment: Segment = self._received[place]
        self._received[place] = segment.with_doubts([*segment.doubts, Doubt(kind="markup", message=message)])
