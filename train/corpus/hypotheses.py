"""Lines up a system's output with the pairs of a corpus."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from pathlib import Path

from nmt.errors import InputError
from train.corpus.entries import MARKER, Break, Entry, Skip
from train.corpus.files import read_lines


class _Slot(Enum):
    """What a line of the output answers."""

    PAIR = auto()
    SKIPPED = auto()
    BOUNDARY = auto()


def align(path: Path, entries: Iterable[Entry]) -> list[str]:
    mirrored = [
        _Slot.BOUNDARY if entry is Break.LINE else _Slot.SKIPPED if isinstance(entry, Skip) else _Slot.PAIR
        for entry in entries
        if entry is not Break.IMPLIED
    ]
    every = [slot for slot in mirrored if slot is not _Slot.BOUNDARY]
    kept = [slot for slot in mirrored if slot is _Slot.PAIR]

    lines = [line.strip() for line in read_lines(path)]
    # A blank line after the last text is an empty translation where a layout needs it, and otherwise nothing.
    written = max((number for number, line in enumerate(lines, 1) if line), default=0)
    by_length = {len(layout): layout for layout in (mirrored, every, kept)}
    sized = [layout for length, layout in by_length.items() if written <= length <= len(lines)]
    if not sized:
        others = {len(mirrored): "with the lines between documents", len(every): "with the skipped pairs"}
        also = "".join(f", or {count} {what}" for count, what in others.items() if count != len(kept))
        raise InputError(
            f"{path} has {len(lines)} lines, but the corpus has {len(kept)} pairs{also}. Give one translation a line."
        )

    fitting = [layout for layout in sized if _misplaced(lines, layout) is None]
    if not fitting:
        raise InputError(
            f"{path}, line {_misplaced(lines, sized[0])}: the document boundaries differ from the corpus's. "
            "Look for a missing or extra line above it."
        )
    first, *rest = (
        [line for line, slot in zip(lines, layout, strict=False) if slot is _Slot.PAIR] for layout in fitting
    )
    # Boundaries in the right places prove a layout. A count that blank lines make up does not.
    if _Slot.BOUNDARY not in fitting[0] and any(other != first for other in rest):
        raise InputError(
            f"{path} ends in blank lines, so it could answer the corpus's {len(kept)} pairs or all "
            f"{len(every)} with the skipped ones. Leave exactly {len(kept)} lines."
        )
    return first


def _misplaced(lines: Sequence[str], layout: Sequence[_Slot]) -> int | None:
    """The first line with text where the layout has a boundary, or with a marker where it has none."""
    for number, (line, slot) in enumerate(zip(lines, layout, strict=False), 1):
        if line and (line == MARKER) != (slot is _Slot.BOUNDARY):
            return number
    return None
