"""Finds the cells that hold text, and remembers where each text is. Cells with numbers leave no trace."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from nmt.formats.archive import Element
from nmt.formats.document import Block, plain_text
from nmt.formats.office.walk import Walk, has_letters
from nmt.formats.xlsx.areas import Area, area_of, column_letters, column_number
from nmt.formats.xlsx.streaming import StreamedPart
from nmt.formats.xlsx.strings import StringRuns

_NO_TEXT = -1
_MAX_DISORDER = 10_000  # rows; Excel allows none
_TEXT_CELLS = "s:row/s:c[@t='s' or @t='inlineStr' or @t='str' and not(s:f)]"
_OWN_STRINGS = "s:row/s:c[@t='inlineStr']/s:is | s:row/s:c[@t='str' and not(s:f)]/s:v"
_UNNUMBERED = "s:row[not(@r)][1] | s:row/s:c[not(@r)][1]"


@dataclass
class Column:
    rows: "array[int]" = field(default_factory=lambda: array("i"))  # ascending
    texts: "array[int]" = field(default_factory=lambda: array("i"))  # the number of the text in each of those rows

    def within(self, area: Area) -> tuple[int, int]:
        return bisect_left(self.rows, area.top), bisect_right(self.rows, area.bottom)


@dataclass
class Sheet:
    name: str
    part: StreamedPart
    columns: dict[int, Column] = field(default_factory=lambda: defaultdict(Column))
    has_formulas: bool = False
    names_columns: bool = False  # a formula in a cell has a structured reference
    has_own_strings: bool = False  # as opposed to shared ones


class Cells:
    """Equal texts have one number, whether the file shares them or not. They are numbered in reading order."""

    def __init__(self, walk: Walk, sheets: list[Sheet], shared: StreamedPart | None) -> None:
        self._archive, self._runs = walk.archive, StringRuns(walk)
        self.sheets, self.shared = sheets, shared
        self._numbers: dict[Block, int] = {}
        self._shared_blocks: list[Block] = []
        for batch in shared.batches(walk.archive) if shared else ():
            self._shared_blocks += map(self._block, batch.iterchildren("{*}si"))
        self._shared_numbers: dict[str, int] = {}
        for sheet in sheets:
            self._read(sheet)
        self.blocks = list(self._numbers)
        self.texts = list(map(plain_text, self.blocks))
        self._shared_blocks, self._shared_numbers = [], {}

    def text_at(self, cell: Area) -> str | None:
        if column := self.sheets[cell.sheet].columns.get(cell.left):
            start, stop = column.within(cell)
            return self.texts[column.texts[start]] if start < stop else None
        return None

    def formulas(self, sheet: int) -> Iterator[tuple[Element, Element, Area]]:
        """Each formula, with its cell and the cell's place."""
        for batch in self._numbered(self.sheets[sheet]) if self.sheets[sheet].has_formulas else ():
            for formula in batch.iter("{*}f"):
                if formula.text and (cell := formula.getparent()) is not None:
                    yield formula, cell, area_of(cell.get("r", ""), sheet)

    def _read(self, sheet: Sheet) -> None:
        for batch in self._numbered(sheet):
            if next(batch.iter("{*}f"), None) is not None:
                sheet.has_formulas = True
                sheet.names_columns |= bool(select(batch, "s:row/s:c/s:f[contains(., '[')]"))
            for cell in select(batch, _TEXT_CELLS):
                if (number := self._number(cell, sheet)) != _NO_TEXT:
                    row, left = self._place(cell.get("r", ""), sheet)
                    if left not in sheet.columns:
                        self._archive.allowance.spend(0, 3, 0)
                    column = sheet.columns[left]
                    if len(column.rows) - (place := bisect_right(column.rows, row)) > _MAX_DISORDER:
                        raise self._archive.damaged(f"the rows of {sheet.part.name} are out of order")
                    column.rows.insert(place, row)
                    column.texts.insert(place, number)
        sheet.columns = dict(sorted(sheet.columns.items()))

    def _number(self, cell: Element, sheet: Sheet) -> int:
        kind = cell.get("t")
        value = next(cell.iterchildren("{*}is" if kind == "inlineStr" else "{*}v"), None)
        if value is None:
            return _NO_TEXT
        if kind != "s":
            sheet.has_own_strings = True
            return self._add(self._block(value, held=False), counted=False)
        index = (value.text or "").strip()
        if (number := self._shared_numbers.get(index)) is not None:
            return number
        if not index.isdecimal():
            return _NO_TEXT
        if len(index) > 9 or int(index) >= len(self._shared_blocks):
            raise self._archive.damaged(f"a cell of {sheet.part.name} refers to a string that is missing")
        if (number := self._add(self._shared_blocks[int(index)], counted=True)) != _NO_TEXT:
            self._shared_numbers[str(int(index))] = number
        return number

    def _block(self, string: Element, *, held: bool = True) -> Block:
        """A string without letters is no text. It stays as it is, since formulas may use it as a number."""
        block = self._runs.block(string)
        if not has_letters(plain_text(block)):
            return ()
        if held:
            self._hold(block)
        return block

    def _add(self, block: Block, *, counted: bool) -> int:
        if block and not counted and block not in self._numbers:
            self._hold(block)
        return self._numbers.setdefault(block, len(self._numbers)) if block else _NO_TEXT

    def _hold(self, block: Block) -> None:
        """Texts stay in memory, so they count against the limits as if their XML had been read whole."""
        self._archive.allowance.spend(len(plain_text(block)), 2, 1)

    def _place(self, address: str, sheet: Sheet) -> tuple[int, int]:
        letters = address.rstrip("0123456789")
        if not (0 < len(letters) <= 3 and letters.isascii() and 0 < len(address) - len(letters) <= 7):
            raise self._archive.damaged(f"{sheet.part.name} has a cell with the address {address[:20]!r}")
        return int(address[len(letters) :]), column_number(letters)

    def _numbered(self, sheet: Sheet) -> Iterator[Element]:
        """Batches of rows in which every cell has its address. A file may leave out those that follow in order."""
        last = 0
        for batch in sheet.part.batches(self._archive):
            rows = list(batch.iterchildren("{*}row"))
            complete = not select(batch, _UNNUMBERED)
            for row in rows[-1:] if complete else rows:
                written, column = row.get("r", "")[:8], 0
                last = int(written) if written.isdecimal() else last + 1
                for cell in () if complete else row.iterchildren("{*}c"):
                    column = self._place(cell.get("r", ""), sheet)[1] if "r" in cell.attrib else column + 1
                    cell.set("r", f"{column_letters(column)}{last}")
            yield batch


def own_strings(batch: Element) -> list[Element]:
    return select(batch, _OWN_STRINGS)


def select(batch: Element, path: str) -> list[Element]:
    """XPath passes over cells with numbers many times faster than a loop would."""
    found: list[Element] = _compiled(path, etree.QName(batch).namespace or "none")(batch)
    return found


@lru_cache(32)
def _compiled(path: str, namespace: str) -> etree.XPath:
    return etree.XPath(path, namespaces={"s": namespace})
