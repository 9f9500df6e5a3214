"""Works out which cells' text a formula's value depends on, without computing that value.

A formula is taken to read the text of every cell that it refers to, unless it is known not to.
"""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from nmt.formats.xlsx.areas import (
    ANYWHERE,
    LAST_COLUMN,
    LAST_ROW,
    NOWHERE,
    Area,
    Reach,
    area_of,
    bounds,
    column_letters,
)
from nmt.formats.xlsx.cells import Cells
from nmt.formats.xlsx.formulas import MAX_DEPTH, MAX_LENGTH, Term, UnreadableError, parse_formula, table_parts
from nmt.formats.xlsx.functions import CRITERIA, IGNORED, RETURNED, SHOWS_FORMULA
from nmt.formats.xlsx.kept import KeptTexts
from nmt.formats.xlsx.tables import Table

MAX_AREAS = 500_000  # that one formula and all defined names refer to

_UNKNOWN = "\0"  # stands for a computed part of a text
_CRITERION = re.compile(r"(<>|[<>]=?|=?)(.*)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?[0-9.]+%?")
_COMPUTED_ROW = re.compile(rf"(\$?[A-Za-z]{{1,3}})\$?(?:[0-9]+|{_UNKNOWN})")


class Place(NamedTuple):
    """Where a formula stands."""

    sheet: int
    description: str  # for the warning; short, because one is stored for each text that stays
    reach: Reach = NOWHERE
    cell: Area | None = None
    is_list: bool = False  # it gives the choices of a drop-down list


class Dependencies:
    def __init__(self, cells: Cells, tables: list[Table], names: Mapping[tuple[int | None, str], str]) -> None:
        """`names` holds the defined names' formulas, by their sheet (or None) and their case-folded name."""
        self.kept = KeptTexts(cells)
        self.fixed_columns: str | None = None  # what relies on the names of table columns in a way that is hidden
        self._cells, self._names = cells, names
        self._tables = {table.name.casefold(): table for table in tables}
        self._sheets = {sheet.name.casefold(): number for number, sheet in enumerate(cells.sheets)}
        self._everything = [Area(number) for number in range(len(cells.sheets))]
        self._resolved: dict[tuple[int, str], list[Area]] = {}
        self._depth = self._areas = 0  # of the present formula
        self._resolved_areas = 0
        self._keeps_everything = False

    def read(self, formula: str, place: Place) -> None:
        if self._keeps_everything:
            return
        try:
            self._depth = self._areas = 0
            self._keep(self._refer(parse_formula(formula), place), place)
        except UnreadableError:
            self._keep(self._everything, place)
            self._keeps_everything = True

    def _keep(self, areas: list[Area], place: Place) -> None:
        self.kept.keep(areas, place.description)

    def _refer(self, terms: list[Term], place: Place) -> list[Area]:
        """The cells that an expression may stand for. If it computes a value, what that reads is kept instead."""
        if (depth := self._depth) > MAX_DEPTH:
            raise UnreadableError
        self._depth += 1
        areas: list[Area] = []
        for term in terms:
            areas += self._counted(self._operand(term, place)) if term.kind != "sign" else ()
        self._depth = depth
        signs = [term.value for term in terms if term.kind == "sign" and term.value != "@"]
        areas = bounds(areas) if ":" in signs else areas
        if set(signs) <= {":"}:
            return list(dict.fromkeys(areas))
        literals = [term for term in terms if term.kind in ("text", "number")]
        is_comparison = len(terms) == 3 and len(literals) == 1 and signs[0] in ("=", "<>", "<", ">", "<=", ">=")
        if is_comparison and literals[0].kind == "text" and signs[0] in ("=", "<>"):
            self.kept.compare(areas, literals[0].value, place.description, wildcards=False)
        elif not (is_comparison and literals[0].kind == "number"):  # any text is greater than any number
            self._keep(areas, place)
        return []

    def _counted(self, areas: list[Area]) -> list[Area]:
        self.kept.count_steps(len(areas))
        self._areas += len(areas)
        if self._areas + self._resolved_areas > MAX_AREAS:
            raise UnreadableError
        return areas

    def _operand(self, term: Term, place: Place) -> list[Area]:
        if term.kind == "call":
            return self._call(term.value, term.arguments, place)
        if "[" in term.sheets:  # another workbook
            return []
        sheets = self._sheets_of(term.sheets) if term.sheets else [place.sheet]
        if term.kind == "address":
            return [area_of(term.value, sheet, place.reach) for sheet in sheets]
        if term.kind == "table":
            name, items, columns = table_parts(term.value)
            named = [self._tables[name]] if name in self._tables else []
            tables = named if name else [table for table in self._tables.values() if table.holds(place.cell)]
            return [table.area_of(items, columns) for table in tables]
        return self._named(term.value.casefold(), [*sheets, place.sheet][0], place) if term.kind == "name" else []

    def _sheets_of(self, written: str) -> list[int]:
        """A sheet's name, or two with a colon for all the sheets from one to the other."""
        ends = [self._sheets[name] for name in written.casefold().split(":") if name in self._sheets]
        return list(range(min(ends), max(ends) + 1)) if ends else []

    def _named(self, name: str, sheet: int, place: Place) -> list[Area]:
        if name in self._tables:
            return [self._tables[name].area_of(set(), [])]
        if not (formula := self._names.get((sheet, name)) or self._names.get((None, name))):
            return []
        if (sheet, name) not in self._resolved:
            self._resolved[sheet, name] = []  # in case it refers to itself
            self._resolved[sheet, name] = self._refer(parse_formula(formula), Place(sheet, place.description, ANYWHERE))
            self._resolved_areas += 1 + len(self._resolved[sheet, name])
        return self._resolved[sheet, name]

    def _call(self, name: str, arguments: tuple[list[Term], ...], place: Place) -> list[Area]:
        numbers, returned = range(len(arguments)), self._named(name.casefold(), place.sheet, place)
        for number, areas in enumerate([self._refer(argument, place) for argument in arguments]):
            if name == "OFFSET" and number == 0:
                returned = [_offset(area, arguments[1:]) for area in areas] or self._everything
            elif name in ("VLOOKUP", "HLOOKUP") and number == 1 and _is_fixed(name, arguments, place):
                self._keep([part for area in areas for part in _looked_up(area, name, arguments[2])], place)
            elif number in numbers[CRITERIA.get(name, slice(0))] and number + 1 in numbers:
                self._match(areas, arguments[number + 1], place)
            elif number in numbers[RETURNED.get(name, slice(0))]:
                returned = [*returned, *areas]
            elif number not in numbers[IGNORED.get(name, slice(0))]:
                self._keep(areas, place)
        if name == SHOWS_FORMULA:
            self.fixed_columns = place.description
        return self._indirect(arguments, place) if name == "INDIRECT" else returned

    def _match(self, areas: list[Area], criterion: list[Term], place: Place) -> None:
        """For the range and the criterion of a function such as COUNTIF."""
        is_literal = len(criterion) == 1 and criterion[0].kind in ("text", "number")
        if not (match := is_literal and _CRITERION.fullmatch(criterion[0].value)):
            self._keep(areas, place)
        elif match[1] in ("", "=", "<>"):
            if match[2] not in ("*", "?*"):  # these match any text
                self.kept.compare(areas, match[2], place.description, wildcards=True)
        elif not _NUMBER.fullmatch(match[2]):
            self._keep(areas, place)

    def _indirect(self, arguments: tuple[list[Term], ...], place: Place) -> list[Area]:
        """The cells that INDIRECT's text may name, from those parts of it that are known."""
        text = self._spelled(arguments[0], place) if len(arguments) == 1 else _UNKNOWN
        if "[" in text:
            self.fixed_columns = place.description
        if _UNKNOWN not in text:
            return self._refer(parse_formula(text), place._replace(reach=NOWHERE))
        sheet, _, address = text.rpartition("!")
        if sheet or _COMPUTED_ROW.fullmatch(address.partition(":")[0]):
            if _UNKNOWN in address:
                address = ":".join(_COMPUTED_ROW.sub(r"\1", part) for part in (address.split(":") * 2)[:2])
            sheets = self._sheets_of(sheet.strip("'").replace("''", "'")) if sheet else [place.sheet]
            return [area_of(address, number) for number in (self._sheets.values() if _UNKNOWN in sheet else sheets)]
        self.fixed_columns = place.description
        if not place.is_list:
            return self._everything
        # The choices of a list that depends on another one are looked up by name.
        names = [*self._tables, *(name for _, name in self._names if not name.startswith("_xlnm."))]
        return [area for name in names for area in self._counted(self._named(name, place.sheet, place))]

    def _spelled(self, terms: list[Term], place: Place) -> str:
        """The value of a concatenation, with `_UNKNOWN` for all but literals and single cells that hold text."""
        pieces = []
        for is_sign, operand in groupby(terms, lambda term: term[:2] == ("sign", "&")):
            match list(operand):
                case [Term("text" | "number", value)]:
                    pieces.append(value)
                case [Term("address", address, "")] if not place.is_list:
                    cell = area_of(address, place.sheet, place.reach)
                    pieces.append((cell[1:3] == cell[3:] and self._cells.text_at(cell)) or _UNKNOWN)
                case [Term("call", "CONCATENATE" | "CONCAT", _, arguments)]:
                    pieces += [self._spelled(argument, place) for argument in arguments]
                case [Term("call", "ADDRESS", _, (_, column, *style))] if len(style) < 2:  # on the same sheet
                    letters = column_letters(_literal(column) or 0)
                    pieces.append(letters + _UNKNOWN if letters else f"1:{LAST_ROW}")
                case _:
                    pieces.append(_UNKNOWN * (not is_sign))
        if sum(map(len, pieces)) > MAX_LENGTH:
            raise UnreadableError
        return re.sub(f"{_UNKNOWN}+", _UNKNOWN, "".join(pieces))


def _literal(argument: list[Term]) -> int | None:
    written = "".join(term.value if term.kind in ("number", "sign") else "?" for term in argument)
    return int(written) if re.fullmatch("-?[0-9]{1,7}", written) else None


def _is_fixed(function: str, arguments: tuple[list[Term], ...], place: Place) -> bool:
    """Whether a lookup's table is one plain reference, whose keys are in the same column or row for every cell."""
    if len(arguments) < 3 or len(arguments[1]) != 1:
        return False
    table, (up, left, down, right) = arguments[1][0], place.reach
    moves = (left or right) if function == "VLOOKUP" else (up or down)
    is_absolute = table.value.count("$") == len(re.findall("[A-Za-z]+|[0-9]+", table.value))
    return table.kind == "table" or (table.kind == "address" and (is_absolute or not moves))


def _looked_up(table: Area, function: str, index: list[Term]) -> list[Area]:
    """VLOOKUP reads only the first column of its table and the one that it returns, and HLOOKUP two rows."""
    if (number := _literal(index)) is None:
        return [table]
    if function == "VLOOKUP":
        return [table._replace(left=table.left + step, right=table.left + step) for step in (0, number - 1)]
    return [table._replace(top=table.top + step, bottom=table.top + step) for step in (0, number - 1)]


def _offset(start: Area, arguments: tuple[list[Term], ...]) -> Area:
    """The cells that OFFSET may return."""
    down, right, height, width = [*arguments, [], [], [], []][:4]

    def span(first: int, last: int, shift: list[Term], size: list[Term], end: int) -> tuple[int, int]:
        step, length = _literal(shift) if shift else 0, _literal(size) if size else 1
        if step is None or (length is not None and length < 0):
            return 1, end
        return first + step, end if length is None else last + step + length - 1

    top, bottom = span(start.top, start.bottom, down, height, LAST_ROW)
    left, last = span(start.left, start.right, right, width, LAST_COLUMN)
    return Area(start.sheet, top, left, bottom, last)
