"""Finds everything in a workbook that reads cells: formulas, rules, filters, pivot tables and table headers."""

import re

from nmt.formats.archive import Archive, Element
from nmt.formats.office.inlines import local_name
from nmt.formats.office.package import Package
from nmt.formats.xlsx.areas import NOWHERE, Area, Reach, area_of, areas_of, bounds, column_letters
from nmt.formats.xlsx.cells import Cells
from nmt.formats.xlsx.dependencies import Dependencies, Place
from nmt.formats.xlsx.kept import KeptTexts
from nmt.formats.xlsx.strings import unescaped
from nmt.formats.xlsx.tables import Table, spellings

FORMULAS = ("{*}f", "{*}formula", "{*}formula1", "{*}formula2")  # those in a sheet

_TEXT_RULES = ("list", "textLength", "duplicateValues", "uniqueValues", "cellIs")  # they test their own cells
_NUMBER = re.compile(r"[-+]?[0-9.]+")


class Readers:
    def __init__(self, archive: Archive, package: Package, cells: Cells, main: str, workbook: Element) -> None:
        self._archive, self._package, self._cells = archive, package, cells
        parts = {
            part: number
            for number, sheet in enumerate(cells.sheets)
            for part in package.related(sheet.part.name, "table")
        }
        roots = {part: archive.xml(part) for part in parts}
        self.tables = [Table.read(part, roots[part], sheet) for part, sheet in parts.items()]
        self._dependencies = Dependencies(cells, self.tables, _defined_names(workbook))
        self.kept: KeptTexts = self._dependencies.kept
        for number, sheet in enumerate(cells.sheets if cells.texts else ()):
            self._read_formulas(number)
            self._read_rules(rest := sheet.part.rest(), number)
            self._read_filters(rest, number)
            for part in package.related(sheet.part.name, "pivotTable"):
                self._read_pivot_table(part, number)
        for part, number in parts.items():
            self._read_filters(roots[part], number)
        for part in package.related(main, "pivotCacheDefinition"):
            self._read_pivot_source(part)
        if package.related(main, "connections"):
            self._dependencies.fixed_columns = "a data connection"
        self._keep_headers()

    def _read_formulas(self, sheet: int) -> None:
        name = self._cells.sheets[sheet].name
        for formula, element, cell in self._cells.formulas(sheet):
            filled = area_of(ref, sheet) if (ref := formula.get("ref")) else cell
            reach = Reach.over(filled, cell) if formula.get("t") == "shared" else NOWHERE
            place = Place(sheet, f"the formula in {name}!{column_letters(cell.left)}{cell.top}", reach, cell)
            self._dependencies.read(formula.text or "", place)
            if formula.get("t") == "array" or element.get("t") in ("s", "inlineStr"):  # results that look like text
                self.kept.keep([filled], place.description)

    def _read_rules(self, root: Element, sheet: int) -> None:
        """Conditional formats and data validations, also in the form that Excel has used since 2010."""
        for group in root.iter("{*}conditionalFormatting", "{*}dataValidation"):
            addresses = group.get("sqref") or group.findtext("{*}sqref") or ""
            if not (areas := areas_of(addresses, sheet)):
                continue
            is_validation = local_name(group) == "dataValidation"
            kind = "data validation" if is_validation else "conditional format"
            description = f"the {kind} of {self._cells.sheets[sheet].name}!{addresses.split()[0][:30]}"
            # Programs differ in whether the formula is written for the first range or for the corner of them all.
            around = bounds(areas)[0]
            reach = Reach(*map(max, Reach.over(around, areas[0]), Reach.over(around, around)))
            for rule in [group] if is_validation else group.iterchildren("{*}cfRule"):
                formulas = [element.text for element in rule.iter(*FORMULAS) if (element.text or "").strip()]
                for formula in formulas:
                    place = Place(sheet, description, reach, is_list=rule.get("type") == "list")
                    self._dependencies.read(formula or "", place)
                with_numbers = rule.get("type") == "cellIs" and all(_NUMBER.fullmatch(one or "") for one in formulas)
                if rule.get("type") in _TEXT_RULES and not with_numbers:
                    self.kept.keep(areas, description)

    def _read_filters(self, root: Element, sheet: int) -> None:
        for autofilter in root.iter("{*}autoFilter"):
            area = area_of(autofilter.get("ref", ""), sheet)
            for column in autofilter.iterchildren("{*}filterColumn"):
                offset = column.get("colId", "")[:6]
                if offset.isdecimal() and next(column.iter("{*}filter", "{*}customFilter"), None) is not None:
                    left = area.left + int(offset)
                    cells = Area(sheet, area.top + 1, left, area.bottom, left)
                    self.kept.keep([cells], f"a filter on {self._cells.sheets[sheet].name}")

    def _read_pivot_table(self, part: str, sheet: int) -> None:
        """Its cells are written again from its source when it is refreshed."""
        for location in self._archive.xml(part).iterchildren("{*}location"):
            self.kept.keep([area_of(location.get("ref", ""), sheet)], "a pivot table")

    def _read_pivot_source(self, part: str) -> None:
        tables = {table.name.casefold() for table in self.tables}
        for source in self._archive.xml(part).iter("{*}worksheetSource", "{*}rangeSet"):
            name, sheet = source.get("name", ""), unescaped(source.get("sheet", "")).replace("'", "''")
            reference = f"{name}[#All]" if name.casefold() in tables else name or source.get("ref", "")
            if self._cells.sheets:
                self._dependencies.read(f"'{sheet}'!{reference}" if sheet else reference, Place(0, "a pivot table"))

    def _keep_headers(self) -> None:
        """A header is translated only if its column, and each other column of that name, can be renamed."""
        for table in self.tables:
            reader = f"the query of the table {table.name[:40]}" if table.is_query else self._dependencies.fixed_columns
            for name, cell in table.headers():
                if reader or self._cells.text_at(cell) != name:
                    self.kept.keep([cell], reader or f"the table {table.name[:40]}")
                    self.kept.keep_text(name, reader or f"the table {table.name[:40]}")
        for names in spellings(self.tables).values():
            if reader := next(filter(None, map(self.kept.reader, names)), None):
                for name in names:
                    self.kept.keep_text(name, reader)


def _defined_names(workbook: Element) -> dict[tuple[int | None, str], str]:
    names: dict[tuple[int | None, str], str] = {}
    for name in workbook.iter("{*}definedName"):
        sheet = name.get("localSheetId", "")[:6]
        names[int(sheet) if sheet.isdecimal() else None, name.get("name", "").casefold()] = name.text or ""
    return names
