"""A sheet's tables. Excel requires each header cell to equal its column's name, and the names to be unique."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from nmt.formats.archive import Element
from nmt.formats.xlsx.areas import Area, area_of
from nmt.formats.xlsx.strings import escaped, unescaped

MAX_NAME_LENGTH = 255


@dataclass
class Table:
    part: str
    name: str
    area: Area
    columns: list[str]
    has_header: bool
    has_totals: bool
    is_query: bool  # its columns are named by a database or another source

    @staticmethod
    def read(part: str, root: Element, sheet: int) -> "Table":
        return Table(
            part,
            root.get("displayName") or root.get("name", ""),
            area_of(root.get("ref", ""), sheet),
            [unescaped(column.get("name", "")) for column in root.iter("{*}tableColumn")],
            has_header=root.get("headerRowCount") != "0",
            has_totals=root.get("totalsRowCount", "0") != "0",
            is_query=root.get("tableType", "worksheet") != "worksheet",
        )

    def __post_init__(self) -> None:
        self._places = {name.casefold(): place for place, name in enumerate(self.columns, self.area.left)}

    def headers(self) -> Iterator[tuple[str, Area]]:
        """Each column's name, with its header cell."""
        for place, name in enumerate(self.columns if self.has_header else (), self.area.left):
            yield name, Area(self.area.sheet, self.area.top, place, self.area.top, place)

    def holds(self, cell: Area | None) -> bool:
        """A cell that is not known may be anywhere."""
        sheet, top, left, bottom, right = self.area
        return cell is None or (cell.sheet == sheet and top <= cell.top <= bottom and left <= cell.left <= right)

    def area_of(self, items: set[str], columns: list[str]) -> Area:
        """The cells of a structured reference. `#This Row` may be any row of data."""
        sheet, top, left, bottom, right = self.area
        data = top + self.has_header, bottom - self.has_totals
        named = {"#all": (top, bottom), "#headers": (top, top), "#totals": (bottom, bottom)}
        rows = [named.get(item.strip(), data) for item in items] or [data]
        known = columns and all(name in self._places for name in columns)
        places = [self._places[name] for name in columns] if known else [left, right]
        return Area(sheet, min(row for row, _ in rows), min(places), max(row for _, row in rows), max(places))


def spellings(tables: Iterable[Table]) -> dict[str, list[str]]:
    """The names of all columns, by their case-folded form. Formulas ignore case, so these are renamed together."""
    found = defaultdict(list)
    for table in tables:
        for name in table.columns:
            found[name.casefold()].append(name)
    return found


def new_names(tables: list[Table], translations: dict[str, str], allows: Callable[[str, str], bool]) -> dict[str, str]:
    """The new name of each column that gets one, by its case-folded old name. It is the same in every table.

    `allows` says whether one text may become another.
    """
    taken_sets: dict[str, list[set[str]]] = defaultdict(list)  # for each name, the names in each table that has it
    for table in tables:
        taken = {name.casefold() for name in table.columns}
        for key in taken:
            taken_sets[key].append(taken)
    names = {}
    for key, old in spellings(tables).items():
        if (translation := translations.get(old[0], old[0]).strip()).casefold() == key.strip():
            continue
        for name in (translation, f"{translation} ({old[0].strip()})"):
            is_free = not any(name.casefold() in taken for taken in taken_sets[key])
            if is_free and len(name) <= MAX_NAME_LENGTH and all(allows(text, name) for text in old):
                names[key] = name
                for taken in taken_sets[key]:
                    taken.add(name.casefold())
                break
    return names


def rename_columns(root: Element, names: dict[str, str], texts: dict[str, str]) -> None:
    """`texts` holds what the cells say now, since a table keeps a copy of the labels in its row of totals."""
    for column in root.iter("{*}tableColumn"):
        if name := names.get(unescaped(column.get("name", "")).casefold()):
            column.set("name", escaped(name).replace("\n", "_x000a_"))
        if label := texts.get(unescaped(column.get("totalsRowLabel", ""))):
            column.set("totalsRowLabel", escaped(label).replace("\n", "_x000a_"))
