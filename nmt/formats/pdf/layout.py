"""Turns the items of a page or a cell into paragraphs, tables and pictures, in reading order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile

from nmt.formats.pdf.columns import columns
from nmt.formats.pdf.elements import Cell, Element, Item, Paragraph, Picture, Table
from nmt.formats.pdf.geometry import Box, around, bands, gaps
from nmt.formats.pdf.lines import Line, joined
from nmt.formats.pdf.paragraphs import find_paragraphs
from nmt.formats.pdf.tables import Row, plain_table, table_length

MAX_SPACE = 30  # between two elements
_RELATION = re.compile("[=≤≥≈∑∫]")
_CODE_SIGN = re.compile(r"[={}_<>\\#$]|\w ?\(|;$")


@dataclass
class Layout:
    rules: list[Box]
    depth: int = 0  # in tables

    def arrange(self, items: list[Item], bounds: Box) -> list[Element]:
        """`bounds` has the left and right edge of the space that the items may use."""
        elements: list[Element] = []
        for own, edges in columns(items, bounds, self.rules):
            found = list(self._text(bands(item for item in own if isinstance(item, Line)), edges))
            # Text may flow around a picture, which then follows the paragraph that it stands beside.
            found += [item for item in own if not isinstance(item, Line)]
            for element in sorted(found, key=lambda element: element.box.top):
                space = element.box.top - elements[-1].box.bottom if elements else 0
                element.column, element.space_before = edges, min(MAX_SPACE, space if space >= 0 else 12)
                elements += [element, *_labels(element)]
        return [element for row in _picture_rows(elements) for element in side_by_side(row)]

    def in_cell(self, items: list[Item], bounds: Box) -> list[Element]:
        return replace(self, depth=self.depth + 1).arrange(items, bounds)

    def _text(self, rows: list[Row], bounds: Box) -> Iterator[Element]:
        lines: list[Line] = []
        rows = _with_stretched_joined(rows)
        while rows:
            found: list[Element] = []
            if length := _code_length(rows):
                found = [_code(row, bounds) for row in rows[:length]]
            elif length := _formula_length(rows, bounds):
                box = around(word for row in rows[:length] for line in row for word in line.words)
                found = [Picture(box.grown(2, 0.45 * rows[0][0].size))]
            elif self.depth < 2 and (length := table_length(rows)):
                found = [plain_table(rows[:length], bounds, self.rules, self.in_cell)]
            if found:
                yield from [*find_paragraphs(lines, bounds), *found]
                lines = []
            else:
                lines += _stacked(rows[0])
            rows = rows[length or 1 :]
        yield from find_paragraphs(lines, bounds)


def side_by_side(elements: list[Element]) -> list[Element]:
    """A table of one row, if the elements stand beside each other. Otherwise the elements as they are."""
    row = bands(elements)
    if len(row) != 1 or len(elements) < 2 or len(gaps(elements)) < len(elements) - 1:
        return elements
    first, box, column = row[0][0], around(elements), elements[0].column
    edges = [box.left, *((left + right) / 2 for left, right in gaps(elements)), box.right]
    table = Table(box, [right - left for left, right in pairwise(edges)], [[Cell([one]) for one in row[0]]])
    table.column, table.space_before = column, elements[0].space_before
    for element in elements:
        element.space_before = 0
        element.column = element.box if element is first else element.box._replace(left=box.left)
        if isinstance(element, Paragraph):
            element.indent = element.first_indent = 0
    return [table]


def _picture_rows(elements: list[Element]) -> Iterator[list[Element]]:
    for are_pictures, group in groupby(elements, lambda element: isinstance(element, Picture)):
        own = list(group)
        yield from bands(own) if are_pictures else ([element] for element in own)


def _with_stretched_joined(rows: list[Row]) -> list[Row]:
    """In a narrow justified column, the spaces of a line with few words are as wide as those of a table."""
    edges = [row[0].box.right for row in rows if len(row) == 1 and len(row[0].words) > 2]

    def is_stretched(row: Row, neighbours: list[Row]) -> bool:
        box, spaces = around(row), [right - left for left, right in gaps(row)]
        if not spaces or max(spaces) - min(spaces) > 1 or any(len(line.words) > 1 for line in row) or row[-1].is_number:
            return False
        is_close = any(other is not row and box.touches(around(other), row[0].size) for other in neighbours)
        return is_close and sum(abs(edge - box.right) < 1.5 for edge in edges) > 2

    return [[joined(row)] if is_stretched(row, rows[max(0, n - 1) : n + 2]) else row for n, row in enumerate(rows)]


def _stacked(row: Row) -> list[Line]:
    """The lines of a band that is no part of a table, one below the other."""
    levels: list[list[Line]] = []
    for line in sorted(row, key=lambda line: line.baseline):
        if not levels or line.baseline - max(levels[-1], key=lambda one: one.size).baseline > 0.7 * line.size:
            levels.append([])
        levels[-1].append(line)
    return [joined(sorted(level, key=lambda line: line.box.left)) for level in levels]


def _code_length(rows: list[Row]) -> int:
    def is_typed(row: Row) -> bool:
        words = [word for line in row for word in line.words]
        return all(word.style.font == "mono" for word in words[words[0].text.isdigit() and len(words) > 1 :])

    typed = list(takewhile(is_typed, rows))  # a line may have a number before it
    signs = sum(any(_CODE_SIGN.search(line.text) for line in row) for row in typed)
    return len(typed) if 3 * signs >= len(typed) else 0


def _code(row: Row, bounds: Box) -> Paragraph:
    paragraph = Paragraph.of([joined(row)])
    paragraph.is_code, paragraph.indent = True, paragraph.box.left - bounds.left
    return paragraph


def _formula_length(rows: list[Row], bounds: Box) -> int:
    """A formula that is set apart cannot be written as a line of text, so it becomes a picture."""

    def is_formula(row: Row) -> bool:
        words = [word for line in row for word in line.words if word.style.font != "math" and not word.style.script]
        prose = sum(len(word.text) > 3 and word.text.isalpha() for word in words)
        is_row = len(gaps(row)) > 2 and all(line.is_number for line in row[1:])
        return prose < 3 and row[0].box.left > bounds.left + row[0].size and not is_row and row[0].text[0] != "•"

    found = list(takewhile(is_formula, rows[:12]))
    with_signs = [n for n, row in enumerate(found) if any(w.style.font == "math" for x in row for w in x.words)]
    if not with_signs or with_signs[0] > 1 or not any(_RELATION.search(x.text) for row in found for x in row):
        return 0
    length = with_signs[-1] + 1
    while length < len(found) and around(found[length]).top - around(found[length - 1]).bottom < found[0][0].size / 2:
        length += 1
    return length


def _labels(element: Element) -> list[Paragraph]:
    """A picture keeps its labels, and they are repeated under it to be translated."""
    lines = [line for line in element.labels if not line.is_number] if isinstance(element, Picture) else []
    paragraphs = []
    for _, same in groupby(sorted(lines, key=lambda line: line.text), lambda line: line.text):
        paragraphs.append(Paragraph.of([next(same)]))
    for paragraph in paragraphs:
        paragraph.aside, paragraph.size, paragraph.alignment = True, 8, "center"
    return sorted(paragraphs, key=lambda paragraph: paragraph.lines[0].order)
