"""What a PDF is turned into: paragraphs, tables and pictures, in reading order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from nmt.formats.pdf.geometry import Box, around
from nmt.formats.pdf.lines import Font, Line, Style


class Run(NamedTuple):
    text: str
    style: Style
    fixed: bool = False  # it is not translated, like code or a formula


@dataclass(eq=False)
class Element:
    box: Box
    page: int = field(default=0, kw_only=True)  # from 1
    space_before: float = field(default=0, kw_only=True)
    new_page: bool = field(default=False, kw_only=True)
    aside: bool = field(default=False, kw_only=True)  # it stands outside the flow of the text, as in a margin
    column: Box = field(default=Box(0, 0, 0, 0), kw_only=True)  # the column or cell that it stands in


@dataclass(eq=False)
class Paragraph(Element):
    lines: list[Line]  # emptied when the layout is settled, and `runs` has their text
    size: float
    marker: str = ""  # a bullet, or the number of an item or a heading
    indent: float = 0
    first_indent: float = 0  # added for the first line; negative where a marker hangs
    alignment: Literal["left", "center", "right"] = "left"
    heading: int = 0  # its level
    is_code: bool = False
    runs: list[Run] = field(default_factory=list)

    @classmethod
    def of(cls, lines: list[Line]) -> "Paragraph":
        return cls(around(lines), lines, max(lines, key=lambda line: len(line.text)).size)


@dataclass(eq=False)
class Picture(Element):
    """A part of the page, as it is shown."""

    labels: list[Line] = field(default_factory=list)  # the text inside it
    hides_text: bool = False  # text lies on top of it, and is no part of it
    image: bytes = b""  # a PNG or JPEG file, once it is rendered


@dataclass(eq=False)
class Cell:
    content: list[Element]
    columns: int = 1
    continues: bool = False  # it is the lower part of the cell above it


@dataclass(eq=False)
class Table(Element):
    widths: list[float]
    rows: list[list[Cell]]
    ruled: bool = False  # every cell has a border
    rules: set[int] = field(default_factory=set)  # otherwise, the numbers of the rows that have a rule above them


Item = Line | Picture | Table  # what a page holds before its lines are made into paragraphs


@dataclass
class Content:
    body: list[Element]
    notes: list[Paragraph]
    header: list[Element]
    footer: list[Element]
    page: Box
    text_area: Box
    size: float  # of the body text
    font: Font
    warnings: list[tuple[int, str]]  # each with its page

    def walk(self) -> Iterator[Element]:
        return walk([*self.body, *self.notes, *self.header, *self.footer])


def walk(elements: Iterable[Element]) -> Iterator[Element]:
    """The elements, each table followed by what its cells hold."""
    for element in elements:
        yield element
        if isinstance(element, Table):
            yield from walk(inner for row in element.rows for cell in row for inner in cell.content)


def lines_of(things: Iterable[Line | Element]) -> list[Line]:
    lines = []
    for thing in things:
        if isinstance(thing, Line):
            lines.append(thing)
        else:
            lines += [line for inner in walk([thing]) if isinstance(inner, Paragraph) for line in inner.lines]
    return lines
