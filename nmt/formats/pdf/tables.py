"""Finds the tables that only white space divides into columns, as on most invoices."""

from collections.abc import Callable, Iterator
from itertools import pairwise, starmap
from statistics import median

from nmt.formats.pdf.elements import Cell, Element, Item, Table
from nmt.formats.pdf.geometry import Box, Interval, around, bands, gaps, overlap
from nmt.formats.pdf.lines import MARKER, Line, joined
from nmt.formats.pdf.paragraphs import LONG_LINE, ends_sentence, is_full, is_hyphenated, runs_on, starts_small

MAX_COLUMNS = 63  # of a table in Word

Row = list[Line]  # the lines of one band, from the left
Arrange = Callable[[list[Item], Box], list[Element]]  # lays out the content of a cell


def table_length(rows: list[Row]) -> int:
    """How many of the rows, from the first, make a table."""
    if len(_without_marker(rows[0])) < 2 or not (gutters := gaps(rows[0])):
        return 0
    length, size = 1, rows[0][0].size
    for count, (above, row) in enumerate(pairwise(rows), 2):
        space, own = (around(row).top - around(above).bottom) / size, gaps(row)
        kept = [free for gutter in gutters if (free := _free(gutter, row))]
        if own:
            shared = sum(any(overlap(gutter, gap) > 0 for gap in own) for gutter in kept)
            is_item = len(_without_marker(row)) == 1 and len(gutters) > 1 and space > 1.5
            if not shared or space > 3.5 or is_item or (space > 1.5 and not _is_aligned(row, rows[: count - 1])):
                break
            gutters, length = _refined(kept, own), count
        elif not kept or space > 2.5 or (space > 1.2 and row[0].size > 1.1 * size):
            break
        elif length == count - 1 and space < 0.8 and (len(kept) == len(gutters) or row[0].box.left > gutters[0][0]):
            length = count  # the last cell goes on
    only_wide_spaces = all(right - left < 2.5 * size for left, right in gutters)
    if len(gutters) >= MAX_COLUMNS:
        return 0
    return 0 if only_wide_spaces and sum(bool(gaps(row)) for row in rows[:length]) < 2 else length


def _without_marker(row: Row) -> Row:
    is_marked = len(row) > 1 and (MARKER.fullmatch(row[0].text) or row[0].text == "o") and not row[1].is_number
    return row[1:] if is_marked and row[1].box.left - row[0].box.right < 5 * row[1].size else row


def _free(gutter: Interval, row: Row) -> Interval | None:
    """The widest part of the gutter that the row leaves free."""
    spaces = [(float("-inf"), row[0].box.left), *gaps(row), (around(row).right, float("inf"))]
    left, right = max(spaces, key=lambda space: overlap(space, gutter))
    return (max(left, gutter[0]), min(right, gutter[1])) if overlap((left, right), gutter) > 2 else None


def _refined(gutters: list[Interval], own: list[Interval]) -> list[Interval]:
    return sorted([*gutters, *(gap for gap in own if all(overlap(gap, gutter) <= 0 for gutter in gutters))])


def _is_aligned(row: Row, earlier: list[Row]) -> bool:
    """Whether most of the row's lines share an edge or their centre with a line above, and it adds no column."""
    above = [line.box for other in earlier[-6:] for line in other]
    aligned = sum(
        any(min(abs(box.left - x.box.left), abs(box.right - x.box.right), abs(box.x - x.box.x)) < 2 for box in above)
        for x in row
    )
    return 2 * aligned >= len(row) and len(gaps(row)) <= max(len(gaps(other)) for other in earlier)


def plain_table(rows: list[Row], bounds: Box, rules: list[Box], arrange: Arrange) -> Table:
    box = around(line for row in rows for line in row)
    if blocks := _blocks_side_by_side(rows):
        left, right = map(around, blocks)
        cells = [Cell(arrange([*blocks[0]], left._replace(right=right.left))), Cell(arrange([*blocks[1]], right))]
        return Table(box, [right.left - left.left, right.width], [cells])
    if all(row[-1].text.isdigit() and len(_without_marker(row)) == 2 for row in rows):  # a table of contents
        rows = [[joined(row[:-1]), row[-1]] for row in rows]
    columns = _columns(rows)
    rows = [[part for line in row for part in _divided(line, columns)] for row in rows]
    flush_right = [_is_flush_right(column, rows) for column in columns]
    pad = rows[0][0].size / 2
    edges = [box.left, *(_edge(one, other, rows, pad) for one, other in pairwise(columns)), box.right]
    across = [rule.y for rule in rules if box.grown(0, 2 * pad).holds(rule) and rule.width > pad]
    table = Table(box, [right - left for left, right in pairwise(edges)], [])
    bottom = box.top - 2 * pad
    for lines in logical_rows(rows, columns, across):
        if any(bottom - 1 < y < around(lines).top for y in across):
            table.rules.add(len(table.rows))
        bottom, cells = around(lines).bottom, list[Cell]()
        spans = sorted((_span(line, columns), line.order, line) for line in lines)
        while (first := sum(cell.columns for cell in cells)) < len(columns):
            last, content = first, list[Item]()
            while spans and spans[0][0][0] <= last:
                last = max(last, spans[0][0][1])
                content.append(spans.pop(0)[2])
            is_last = last + 1 == len(columns)
            edge = bounds.right if is_last and not flush_right[last] else edges[last + 1] - pad
            inner = box._replace(left=columns[first][0], right=max(columns[last][1], edge))
            cells.append(Cell(arrange(content, inner), last + 1 - first))
            if flush_right[last] and (first == last or columns[last][1] - around(content).right < 2):
                _align_right(cells[-1])
        table.rows.append(cells)
    if not flush_right[-1]:
        table.widths[-1] += max(0, min(bounds.right - box.right, table.widths[-1] / 2))
    table.rules |= {len(table.rows)} if any(y > bottom for y in across) else set()
    return table


def _blocks_side_by_side(rows: list[Row]) -> tuple[Row, Row] | None:
    """Two blocks, such as an address and the invoice's number, that are drawn in turn and have no rows in common."""
    lines = [line for row in rows for line in row]
    for x, _ in gaps(lines):
        left, right = [line for line in lines if line.box.left < x], [line for line in lines if line.box.left > x]
        orders = sorted((min(line.order for line in side), max(line.order for line in side)) for side in (left, right))
        level = sum(any(abs(line.baseline - other.baseline) < 0.35 * line.size for other in right) for line in left)
        if orders[0][1] < orders[1][0] and len(rows) > 1 and level < 0.9 * min(len(left), len(bands(right))):
            return left, right
    return None


def _columns(rows: list[Row]) -> list[Interval]:
    """The fullest rows settle the columns. A line that reaches over several of them is a merged cell."""
    columns: list[Interval] = []
    for row in sorted(rows, key=lambda row: -len(gaps(row))):
        for line in row:
            own = line.box.left, line.box.right
            met = [column for column in columns if overlap(column, own) > 0]
            if len(met) < 2:
                widened = min(edge for edge, _ in [own, *met]), max(edge for _, edge in [own, *met])
                columns = sorted([*(column for column in columns if column not in met), widened])
    # A heading that is flush left, over numbers that are flush right, is still one column with them.
    used = [{_span(line, columns)[0] for line in row} for row in rows]
    merged, start = columns[:1], 0
    for number, column in enumerate(columns[1:], 1):
        if any(number in row and row & set(range(start, number)) for row in used):
            merged, start = [*merged, column], number
        else:
            merged[-1] = merged[-1][0], column[1]
    return merged


def _divided(line: Line, columns: list[Interval]) -> list[Line]:
    """Two full cells may be so close that they were taken for one line."""
    cuts = [
        number
        for number, (before, word) in enumerate(pairwise(line.words), 1)
        if word.left - before.right > 0.4 * line.size and any(abs(word.left - left) < 1 for left, _ in columns)
    ]
    return [Line(line.words[start:stop]) for start, stop in pairwise([0, *cuts, None])] if cuts else [line]


def _span(line: Line, columns: list[Interval]) -> tuple[int, int]:
    """The first and the last column that the line is in."""
    overlaps = [overlap(column, (line.box.left, line.box.right)) for column in columns]
    met = [number for number, length in enumerate(overlaps) if length > 0] or [overlaps.index(max(overlaps))]
    return met[0], met[-1]


def _is_flush_right(column: Interval, rows: list[Row]) -> bool:
    lines = [line for row in rows for line in row if column[0] <= line.box.left < line.box.right <= column[1]]
    right = sum(column[1] - line.box.right < 1.5 for line in lines)
    left = sum(line.box.left - column[0] < 1.5 for line in lines)
    return right > left or (
        right == left > 1 and all(line.is_number for line in lines) and column[0] > rows[0][0].box.x
    )


def _edge(one: Interval, other: Interval, rows: list[Row], pad: float) -> float:
    """The space between two columns goes to the one that can grow into it."""
    if _is_flush_right(other, rows):
        return one[1] + pad if _is_flush_right(one, rows) else max(other[0] - 6 * pad, (one[1] + other[0]) / 2)
    return max(other[0] - pad, (one[1] + other[0]) / 2)


def _align_right(cell: Cell) -> None:
    for element in cell.content:
        vars(element).update(alignment="right", indent=0, first_indent=0)


def logical_rows(rows: list[Row], columns: list[Interval], rules: list[float], *, ruled: bool = False) -> Iterator[Row]:
    """Join the bands that a wrapped cell takes up. `rules` holds the heights of horizontal rules.

    If the rows are `ruled` already, only a further amount in a column starts another.
    """
    boxes = [around(row) for row in rows]
    spaces = [below.top - above.bottom for above, below in pairwise(boxes)]
    size = median(line.size for row in rows for line in row)
    is_padded = bool(spaces) and min(spaces) < 0.7 * size and max(spaces) > min(spaces) + 0.25 * size
    # A wrapped cell is rarely as long as all its neighbours.
    is_even = len(rows) > 2 and all(len(row) > 2 for row in rows) and len({len(row) for row in rows}) == 1
    current = list(rows[0])
    for row, space, (above, below) in zip(rows[1:], spaces, pairwise(boxes), strict=True):
        last = {_span(line, columns)[0]: line for line in sorted(current, key=lambda line: line.baseline)}
        stacked = [(last[n], line) for line in row if (n := _span(line, columns)[0]) in last]
        full = [pair for pair in stacked if _has_no_room(*pair, columns)]
        is_wrapped = any(is_hyphenated(upper) for upper, _ in stacked) or any(starmap(_is_wrapped, full))
        is_open = is_wrapped or any(starmap(_is_open, full))
        is_amount = any(upper.is_number and line.is_number for upper, line in stacked)
        is_partial = len({_span(line, columns)[0] for line in row}) < len(last)
        if ruled:
            starts = (is_amount and len(stacked) > 1 and not (is_wrapped and len(rows) < 4)) or (
                is_even and not is_open
            )
        elif any(above.bottom - 1 < y < below.top + 1 for y in rules) or space > 1.4 * size:
            starts = True
        elif is_padded and space > min(spaces) + 0.25 * size:
            starts = not (is_wrapped and is_partial)
        else:
            starts = is_amount or not (is_open or (is_partial and len(last) > 2) or not stacked)
            # Labels with short values, one to a line.
            if stacked and not (is_partial or is_padded or (is_wrapped and any(len(a.text) > 32 for a, _ in full))):
                label = stacked[0][0].text
                starts |= (" " not in label or label.endswith(":")) and not runs_on(*stacked[0])
            starts |= any(upper.text.endswith(":") and line.text.endswith(":") for upper, line in stacked)
            starts &= not (is_partial and not is_amount and _span(row[0], columns)[0] > 0 and len(row) == 1)
        if starts:
            yield current
            current = []
        current += row
    yield current


def _has_no_room(upper: Line, lower: Line, columns: list[Interval]) -> bool:
    left, right = columns[_span(upper, columns)[1]]
    return is_full(upper, lower, upper.box.left + 0.85 * (right - left))


def _is_wrapped(upper: Line, lower: Line) -> bool:
    return runs_on(upper, lower) and starts_small(lower) and " " in upper.text


def _is_open(upper: Line, lower: Line) -> bool:
    """Whether a sentence seems to run on, although the lower line begins with a capital."""
    is_long = len(upper.text) >= LONG_LINE and not ends_sentence(upper)
    is_next_item = lower.words[0].text == upper.words[0].text  # as in a list of similar things
    return (is_long or (len(upper.words) > 3 and runs_on(upper, lower))) and not is_next_item
