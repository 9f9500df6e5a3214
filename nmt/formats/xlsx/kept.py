"""Records which texts must stay as they are, and why.

A text stays wherever it occurs, so that equal texts remain equal. Texts that are only compared with a fixed value or
pattern may be translated if they do not match it, as long as their translations do not match it either.
"""

import fnmatch
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from nmt.errors import LimitError
from nmt.formats.xlsx.areas import Area
from nmt.formats.xlsx.cells import Cells

# Past these three, a compared text stays whether it matches or not.
MAX_PATTERNS, MAX_VALUES, MAX_VALUE_LENGTH = 200, 100_000, 255
MAX_STEPS = 50_000_000  # each is one column or sheet that one reference covers

_WILDCARD = re.compile(r"~([*?~])|(\[)")


class KeptTexts:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._columns = [list(sheet.columns) for sheet in cells.sheets]
        self._readers: dict[str, str] = {}  # by text, what reads it
        self._compared: set[str] = set()
        self._values: dict[str, str] = {}  # what compares with each value
        self._patterns: dict[re.Pattern[str], str] = {}
        self._visited: dict[tuple[bool, int, int], bytearray] = {}  # so that each cell is looked at only twice
        self._steps = 0

    def keep(self, areas: Iterable[Area], reader: str) -> None:
        for text in self._new_texts(areas, compared=False):
            self.keep_text(text, reader)

    def keep_text(self, text: str, reader: str) -> None:
        self._readers.setdefault(text, reader)

    def compare(self, areas: Iterable[Area], value: str, reader: str, *, wildcards: bool) -> None:
        if len(self._patterns) >= MAX_PATTERNS or len(self._values) >= MAX_VALUES or len(value) > MAX_VALUE_LENGTH:
            return self.keep(areas, reader)
        self._values.setdefault(_folded(value), reader)
        if wildcards and re.search("[*?~]", value):
            pattern = _WILDCARD.sub(lambda match: f"[{match[1] or match[2]}]", value)
            self._patterns.setdefault(re.compile(fnmatch.translate(pattern), re.IGNORECASE), reader)
        return self._compared.update(self._new_texts(areas, compared=True))

    def reader(self, text: str, written: str | None = None) -> str | None:
        """What forbids changing `text`, or forbids changing it to `written`."""
        if text in self._readers or text not in self._compared:
            return self._readers.get(text)
        written = text if written is None else written
        matching = (reader for pattern, reader in self._patterns.items() if pattern.match(written))
        return self._values.get(_folded(written)) or next(matching, None)

    def count_steps(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise LimitError(f"The workbook's formulas refer to over {MAX_STEPS:,} columns of cells. Split it up.")

    def _new_texts(self, areas: Iterable[Area], *, compared: bool) -> Iterator[str]:
        for area in areas:
            numbers = self._columns[area.sheet]
            covered = numbers[bisect_left(numbers, area.left) : bisect_right(numbers, area.right)]
            self.count_steps(1 + len(covered))
            for number in covered:
                column, key = self._cells.sheets[area.sheet].columns[number], (compared, area.sheet, number)
                visited = self._visited.get(key) or self._visited.setdefault(key, bytearray(len(column.rows)))
                place, stop = column.within(area)
                while (place := visited.find(0, place, stop)) >= 0:
                    visited[place] = 1
                    yield self._cells.texts[column.texts[place]]


def _folded(text: str) -> str:
    return text.strip().casefold()
