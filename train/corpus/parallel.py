"""Reads line-parallel text. Document boundaries come from a `.docids` file, `<d>` lines, IWSLT tags or blank lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat, zip_longest
from pathlib import Path

from nmt.bilingual.files import read_lines
from nmt.errors import InputError
from train.corpus.entries import MARKER, Break, Entry, pair_or_skip
from train.corpus.sgml import unescape

# In IWSLT's `train.tags` files these tags occur only between talks, so each one is a document boundary.
_TALK_TAG = re.compile(r"</?(doc|url|keywords|speaker|talkid|title|description|transcript|reviewer|translator)[\s>/]")
_MARKER_LINE = re.compile(re.escape(MARKER) + "$")


def read_parallel(source: Path, target: Path, docids: Path | None = None) -> Iterator[Entry]:
    marker = _marker_in(source)
    is_marker = (marker or _MARKER_LINE).match
    document = None
    for number, (left, right, *ids) in _rows([source, target, docids] if docids else [source, target]):
        boundary = bool(is_marker(left))
        if boundary != bool(is_marker(right)):
            marked, other = (source, target) if boundary else (target, source)
            raise InputError(
                f"{marked}, line {number}: a document marker, but not so in {other}. "
                "Look for a missing or extra line above it."
            )
        blank = not (left or right or any(ids))
        if boundary or (blank and marker is None):
            yield Break.LINE
            continue
        if ids and not blank and ids[0] != document:
            document = ids[0]
            if not document:
                raise InputError(f"{docids}, line {number}: no document id. Give each line one.")
            yield Break.IMPLIED
        if marker is _TALK_TAG:
            left, right = unescape(left), unescape(right)
        yield pair_or_skip(left, right)


def _marker_in(path: Path) -> re.Pattern[str] | None:
    """The pattern of the lines that separate this file's documents, or None if blank lines do."""
    for index, line in enumerate(filter(None, map(str.strip, read_lines(path)))):
        if line == MARKER:
            return _MARKER_LINE
        if index == 0 and line.startswith(("<doc ", "<url>")):
            return _TALK_TAG
    return None


def _rows(paths: Sequence[Path]) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its text in every file. Blank lines at the end are dropped."""
    last = 0
    for number, lines in enumerate(zip_longest(*map(read_lines, paths)), 1):
        row = [line.strip() if line else "" for line in lines]
        if not any(row):
            continue
        if None in lines:
            short = paths[lines.index(None)]
            long = next(path for path, line in zip(paths, row, strict=True) if line)
            raise InputError(
                f"{long}, line {number}: nothing matches it in {short}, which has {_count(short)} lines "
                f"against {_count(long)}. Make the files line-parallel."
            )
        if number > last + 1:
            yield from zip(range(last + 1, number), repeat([""] * len(paths)))
        last = number
        yield number, row


def _count(path: Path) -> int:
    return sum(1 for _ in read_lines(path))
