"""Puts the columns of a page in reading order."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from nmt.formats.pdf.elements import Item, Picture
from nmt.formats.pdf.geometry import Box, Interval, around, bands, gaps, overlap
from nmt.formats.pdf.lines import MARKER, Line
from nmt.formats.pdf.paragraphs import runs_on

MIN_GUTTER = 7
PROSE = 18  # a line of running text has at least this many characters

Bands = list[list[Item]]


class _Gutter(NamedTuple):
    """White space between two columns, through the bands from `start` to before `stop`."""

    start: int
    stop: int
    x: Interval


def columns(items: list[Item], bounds: Box, rules: list[Box]) -> Iterator[tuple[list[Item], Box]]:
    """Each stretch of a single column, with its left and right edge."""
    rows = bands(items)
    for gutter in sorted(_gutters(rows), key=lambda gutter: (gutter.start - gutter.stop, gutter.x)):
        start, stop, x = _trimmed(gutter, rows)
        left, right = _sides(rows[start:stop], x)
        if left and right and _are_columns(left, right, rules):
            break
    else:
        yield from [(items, bounds)] if items else []
        return
    yield from columns([item for row in rows[:start] for item in row], bounds, rules)
    yield from columns(left, bounds._replace(right=around(_lines(left)).right), rules)
    yield from columns(right, bounds._replace(left=around(_lines(right)).left), rules)
    yield from columns([item for row in rows[stop:] for item in row], bounds, rules)


def _gutters(rows: Bands) -> Iterator[_Gutter]:
    found: list[_Gutter] = []
    for index, row in enumerate(rows):
        found = [gutter for gutter in found if gutter.stop > index]
        for gap in gaps(row):
            if gap[1] - gap[0] < MIN_GUTTER or any(overlap(gap, gutter.x) > 0 for gutter in found):
                continue
            start, stop = index, index + 1
            while stop < len(rows) and (free := _free(gap, rows[stop])):
                gap, stop = free, stop + 1
            while start and (free := _free(gap, rows[start - 1])):
                gap, start = free, start - 1
            found.append(_Gutter(start, stop, gap))
            yield found[-1]


def _free(gap: Interval, row: list[Item]) -> Interval | None:
    """What the row leaves of the gap. A column is flush on its left, so the part on the right counts."""
    left, right = gap
    for item in reversed([item for item in row if not isinstance(item, Picture)]):
        if item.box.left < right and item.box.right > left:
            if right - item.box.right >= MIN_GUTTER:
                left = item.box.right
            elif item.box.left > right - 3 * MIN_GUTTER or item.box.right > right + PROSE:
                right = item.box.left
            else:
                return None
    return (left, right) if right - left >= MIN_GUTTER else None


def _trimmed(gutter: _Gutter, rows: Bands) -> _Gutter:
    """Leave out what only happens to keep clear of the gutter, such as a short heading over the next section."""
    start, stop, x = gutter
    boxes = [around(row) for row in rows]

    def space_above(index: int) -> float:
        return boxes[index].top - boxes[index - 1].bottom

    def is_cut(index: int) -> bool:
        """Whether the columns end above this band, and others begin. The order in which they are drawn shows it."""
        (left, right), below = (list(map(_lines, _sides(part, x))) for part in (rows[start:index], rows[index:stop]))
        if any(item.box.left < x[0] and item.box.right > x[1] for item in rows[index]):  # a picture across both
            return not (right and below[0] and _precede(below[0], right))
        return all([left, right, below[0]]) and _precede([*left, *right], [*below[0], *below[1]])

    def is_title(index: int) -> bool:
        """Whether a band on the right is drawn before the left column."""
        own, left = _lines(rows[index]), _lines(_sides(rows[index:stop], x)[0])
        is_large = bool(own and left) and own[0].size > 1.15 * left[-1].size
        return is_large and own[0].box.left > x[0] and _precede(own, left)

    cuts = [n for n in range(start + 1, stop) if (space_above(n) > 12 or not _lines(rows[n])) and is_cut(n)]
    start, stop = max(pairwise([start, *cuts, stop]), key=lambda part: part[1] - part[0])
    while start + 1 < stop and is_title(start):
        start += 1
    paired = [n for n in range(start, stop) if boxes[n].right > x[1]] or [start]
    if start:
        start = max(range(start, paired[0] + 1), key=lambda n: round(space_above(n)))
    if stop < len(rows):
        stop = max(range(stop, paired[-1], -1), key=lambda n: round(space_above(n)))
    return _Gutter(start, stop, x)


def _sides(rows: Bands, x: Interval) -> tuple[list[Item], list[Item]]:
    items = [item for row in rows for item in row]
    return [item for item in items if item.box.left < x[0]], [item for item in items if item.box.left >= x[0]]


def _lines(items: list[Item]) -> list[Line]:
    return [item for item in items if isinstance(item, Line)]


def _precede(first: list[Line], then: list[Line]) -> bool:
    return max(line.order for line in first) < min(line.order for line in then)


def _are_columns(left: list[Item], right: list[Item], rules: list[Box]) -> bool:
    """Whether the two sides are read one after the other. Otherwise they are a table, which is read across."""
    sides = _lines(left), _lines(right)
    if not all(sides) or 2 * sum(bool(MARKER.fullmatch(line.text)) for line in sides[0]) > len(bands(left)):
        return False
    wraps = [_wraps(side) for side in sides]
    long = [sum(len(line.text) >= PROSE and not line.is_number for line in side) for side in sides]
    rows = bands([*sides[0], *sides[1]])
    drawn = sorted((line.order, side) for side in (0, 1) for line in sides[side])
    crossings = sum(one[1] != other[1] for one, other in pairwise(drawn))
    if crossings <= 3 and (len(rows) > 3 or crossings == 1):  # the page draws the sides in turn, as it would columns
        if max(wraps) >= 3 and 2 * max(wraps) >= len(bands(sides[wraps.index(max(wraps))])):
            return not (long[1] == 0 and len(gaps(right)) > 0 and not gaps(left) and _are_level(*sides))
        mostly_long = all(2 * count >= len(bands(side)) for count, side in zip(long, sides, strict=True))
        return mostly_long and ((max(wraps) >= 1 and min(long) >= 1 and not gaps(right)) or min(long) >= 6)
    # Otherwise the text must be wrapped on both sides, and must not be divided into rows.
    whole, size = around([*left, *right]), sides[0][0].size
    breaks = sum(around(below).top - around(above).bottom > 0.9 * size for above, below in pairwise(rows))
    breaks += sum(whole.holds(rule) and rule.width > 0.9 * whole.width for rule in rules)
    return min(wraps) >= 3 and 8 * breaks < len(rows) and crossings > len(rows) / 2


def _wraps(lines: list[Line]) -> int:
    """How many of the lines fill their column and run on into the next."""
    count, edges = 0, around(lines)
    for above, below in pairwise(bands(lines)):
        for line in above:
            edge = min([edges.right, *(other.box.left for other in above if other.box.left > line.box.right)])
            under = next((other for other in below if other.box.right > line.box.left), None)
            is_full = len(line.text) >= PROSE and edge - line.box.right < 0.4 * line.box.width
            count += bool(under and is_full and runs_on(line, under))
    return count


def _are_level(left: list[Line], right: list[Line]) -> bool:
    """Whether the lines on the right stand on the baselines of the left, as the amounts of an invoice do."""
    baselines = {round(line.baseline) for line in left}
    return all(round(line.baseline) in baselines for line in right)
