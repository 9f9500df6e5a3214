"""Matches the lines of a system's output with the pairs of a corpus."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from pathlib import Path

from nmt.bilingual.files import read_lines
from nmt.errors import InputError
from train.corpus.entries import MARKER, Break, Entry, Skip


class _LineKind(Enum):
    """What a line of the output corresponds to in the corpus."""

    PAIR = auto()
    SKIPPED = auto()
    BOUNDARY = auto()


def align(path: Path, entries: Iterable[Entry]) -> list[str]:
    """Work out which of three layouts the file has, and return its translations of the kept pairs."""
    with_boundaries = [
        _LineKind.BOUNDARY if entry is Break.LINE else _LineKind.SKIPPED if isinstance(entry, Skip) else _LineKind.PAIR
        for entry in entries
        if entry is not Break.IMPLIED
    ]
    with_skipped = [kind for kind in with_boundaries if kind is not _LineKind.BOUNDARY]
    kept = [kind for kind in with_boundaries if kind is _LineKind.PAIR]

    lines = [line.strip() for line in read_lines(path)]
    # Trailing blank lines are empty translations if a layout needs them, and are ignored otherwise.
    last_text_line = max((number for number, line in enumerate(lines, 1) if line), default=0)
    by_length = {len(layout): layout for layout in (with_boundaries, with_skipped, kept)}
    candidates = [layout for length, layout in by_length.items() if last_text_line <= length <= len(lines)]
    if not candidates:
        others = {len(with_boundaries): "with the lines between documents", len(with_skipped): "with the skipped pairs"}
        also = "".join(f", or {count} {what}" for count, what in others.items() if count != len(kept))
        raise InputError(
            f"{path} has {len(lines)} lines, but the corpus has {len(kept)} pairs{also}. Give one translation a line."
        )

    fitting = [layout for layout in candidates if _misplaced(lines, layout) is None]
    if not fitting:
        raise InputError(
            f"{path}, line {_misplaced(lines, candidates[0])}: the document boundaries differ from the corpus's. "
            "Look for a missing or extra line above it."
        )
    first, *rest = (
        [line for line, kind in zip(lines, layout, strict=False) if kind is _LineKind.PAIR] for layout in fitting
    )
    # Matching boundaries confirm a layout. Without them, trailing blank lines can make two layouts fit.
    if _LineKind.BOUNDARY not in fitting[0] and any(other != first for other in rest):
        raise InputError(
            f"{path} ends in blank lines, so it could answer the corpus's {len(kept)} pairs or all "
            f"{len(with_skipped)} with the skipped ones. Leave exactly {len(kept)} lines."
        )
    return first


def _misplaced(lines: Sequence[str], layout: Sequence[_LineKind]) -> int | None:
    """The number of the first line that has text in place of a boundary, or a marker in place of text."""
    for number, (line, kind) in enumerate(zip(lines, layout, strict=False), 1):
        if line and (line == MARKER) != (kind is _LineKind.BOUNDARY):
            return number
    return None
