"""Finds the tables that rules divide into cells."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from nmt.formats.pdf.drawings import Drawing
from nmt.formats.pdf.elements import Cell, Item, Table
from nmt.formats.pdf.geometry import Box, around, bands, clusters, overlap
from nmt.formats.pdf.lines import Line
from nmt.formats.pdf.tables import MAX_COLUMNS, Arrange, logical_rows

SAME_RULE = 4  # rules that are closer than this, such as a double rule, are one border


def with_grids(items: list[Item], rules: list[Box], page: Box, arrange: Arrange) -> list[Item]:
    """The items, with a table in place of those that stand in a grid. A table inside another is found first."""
    grids = [[rule.box for rule in cluster] for cluster in clusters([Drawing("rule", box) for box in rules], 2.5)]
    for grid in sorted((_Grid(own) for own in grids if len(own) > 2), key=lambda grid: grid.box.area):
        inside = [item for item in items if grid.box.holds(item.box)]
        # A rule between two columns of text may touch those under the header and over the footer.
        frames_columns = len(grid.xs) < 5 and any(b - a > page.height / 2 for a, b in pairwise(grid.ys))
        if 1 < len(grid.xs) - 1 <= MAX_COLUMNS and len(grid.ys) > 1 and inside and not frames_columns:
            items = [*(item for item in items if not grid.box.holds(item.box)), grid.table(inside, arrange)]
    return items


class _Grid:
    def __init__(self, rules: list[Box]) -> None:
        self.box = around(Drawing("rule", rule) for rule in rules)
        self._across = [rule for rule in rules if rule.width > rule.height]
        self._down = [rule for rule in rules if rule.height > max(rule.width, SAME_RULE)]
        self.xs = _positions([self.box.left, self.box.right, *(rule.x for rule in self._down)])
        self.ys = _positions([self.box.top, self.box.bottom, *(rule.y for rule in self._across)])

    def table(self, items: list[Item], arrange: Arrange) -> Table:
        table = Table(self.box, [right - left for left, right in pairwise(self.xs)], [], ruled=True)
        spans = [self._spans(top, bottom) for top, bottom in pairwise(self.ys)]
        owners: list[dict[tuple[int, int], int]] = []  # for each row and cell, the row in which that cell begins
        for number, row in enumerate(spans):
            borders = [rule for rule in self._across if abs(rule.y - self.ys[number]) <= SAME_RULE]
            above = owners[-1] if owners else {}
            owners.append({})
            for span in row:
                x = (self.xs[span[0]] + self.xs[span[1]]) / 2
                is_open = span in above and not any(rule.left <= x <= rule.right for rule in borders)
                owners[-1][span] = above[span] if is_open else number
        contents = defaultdict(list)
        for item in items:
            number, column = _index(self.ys, item.box.y), _index(self.xs, item.box.x)
            span = next(span for span in spans[number] if column < span[1])
            contents[owners[number][span], span].append(item)
        for number, row in enumerate(spans):
            cells = [contents[number, span] for span in row]
            is_merged = any(
                owner[span] < n for n in (number, number + 1) for owner in owners[n : n + 1] for span in owner
            )
            for part in [cells] if is_merged else self._divided(cells, row):
                table.rows.append(
                    [
                        Cell(arrange(content, self._inner(span)), span[1] - span[0], owners[number][span] < number)
                        for span, content in zip(row, part, strict=True)
                    ]
                )
        return table

    def _spans(self, top: float, bottom: float) -> list[tuple[int, int]]:
        """The cells of a row, each as the numbers of its left and right border."""
        walls = [
            (rule.x, length) for rule in self._down if (length := overlap((rule.top, rule.bottom), (top, bottom))) > 0
        ]
        lengths = [sum(length for at, length in walls if abs(x - at) <= SAME_RULE) for x in self.xs[1:-1]]
        inner = [number for number, length in enumerate(lengths, 1) if length > (bottom - top) / 2]
        return list(pairwise([0, *inner, len(self.xs) - 1]))

    def _inner(self, span: tuple[int, int]) -> Box:
        return Box(self.xs[span[0]] + 5, self.box.top, self.xs[span[1]] - 5, self.box.bottom)

    def _divided(self, cells: list[list[Item]], spans: list[tuple[int, int]]) -> list[list[list[Item]]]:
        """Many tables have no rules between their items, so one ruled row may hold several."""
        lines = [item for cell in cells for item in cell if isinstance(item, Line)]
        if not lines or len(lines) < sum(map(len, cells)):
            return [cells]
        columns = [(self.xs[left], self.xs[right]) for left, right in spans]
        rows = map(set, logical_rows(bands(lines), columns, [], ruled=True))
        return [[[item for item in cell if item in row] for cell in cells] for row in rows]


def _positions(values: Iterable[float]) -> list[float]:
    positions: list[float] = []
    for value in sorted(values):
        if not positions or value - positions[-1] > SAME_RULE:
            positions.append(value)
    return positions


def _index(borders: list[float], position: float) -> int:
    return min(max(bisect_right(borders, position) - 1, 0), len(borders) - 2)
