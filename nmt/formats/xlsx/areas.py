"""Rectangles of cells, and their A1 notation."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

LAST_ROW, LAST_COLUMN = 2**20, 2**14

_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]{1,7}"
ADDRESS = rf"{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW}"
_ADDRESS, _CORNER = re.compile(ADDRESS), re.compile(r"(\$?[A-Za-z]+)?(\$?[0-9]+)?")


class Area(NamedTuple):
    sheet: int
    top: int = 1
    left: int = 1
    bottom: int = LAST_ROW
    right: int = LAST_COLUMN


class Reach(NamedTuple):
    """How far relative references move, when one formula serves many cells: up, left, down and right."""

    up: int = 0
    left: int = 0
    down: int = 0
    right: int = 0

    @staticmethod
    def over(cells: Area, origin: Area) -> "Reach":
        """For a formula that is written for the first cell of `origin`, and serves all of `cells`."""
        return Reach(
            origin.top - cells.top, origin.left - cells.left, cells.bottom - origin.top, cells.right - origin.left
        )


NOWHERE, ANYWHERE = Reach(), Reach(LAST_ROW, LAST_COLUMN, LAST_ROW, LAST_COLUMN)


def area_of(address: str, sheet: int, reach: Reach = NOWHERE) -> Area:
    """The cells that an address such as $A2:B7, C:C or 3:5 may mean. A malformed one may mean any."""
    if not _ADDRESS.fullmatch(address):
        return Area(sheet)
    rows, columns = list[int](), list[int]()
    for corner in filter(None, map(_CORNER.match, address.split(":"))):
        column, row = corner.groups("")
        columns += _moved(column, column_number(column), reach.left, reach.right) if column else (1, LAST_COLUMN)
        rows += _moved(row, int(row.lstrip("$")), reach.up, reach.down) if row else (1, LAST_ROW)
    return Area(sheet, min(rows), min(columns), max(rows), max(columns))


def areas_of(addresses: str, sheet: int) -> list[Area]:
    """For a list that is separated by spaces."""
    return [area_of(address, sheet) for address in addresses.split()]


def bounds(areas: Iterable[Area]) -> list[Area]:
    """For each sheet, the smallest area around those on it."""
    found: dict[int, Area] = {}
    for area in areas:
        other = found.get(area.sheet, area)
        found[area.sheet] = Area(area.sheet, *map(min, area[1:3], other[1:3]), *map(max, area[3:], other[3:]))
    return list(found.values())


@lru_cache(LAST_COLUMN)
def column_number(letters: str) -> int:
    number = 0
    for letter in letters.lstrip("$").upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number > 0 else ""


def _moved(written: str, number: int, back: int, forward: int) -> tuple[int, int]:
    return (number, number) if written.startswith("$") else (number - back, number + forward)
