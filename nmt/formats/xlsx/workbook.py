"""Walks through a workbook: the cells of each sheet, and then their comments, drawings and page headers.

Only strings are rewritten, and they stay strings, so a translation that begins with `=` is no formula.
"""

from functools import partial

from nmt.formats.archive import Element
from nmt.formats.document import Block, Document, Span, plain_text
from nmt.formats.office.drawings import Drawings
from nmt.formats.office.package import Package
from nmt.formats.office.walk import Walk, walked, xml_text
from nmt.formats.xlsx.cells import Cells, Sheet, own_strings
from nmt.formats.xlsx.comments import translate_comments
from nmt.formats.xlsx.formulas import with_columns_renamed
from nmt.formats.xlsx.labels import TOO_LONG, translate_labels
from nmt.formats.xlsx.readers import FORMULAS, Readers
from nmt.formats.xlsx.streaming import StreamedPart
from nmt.formats.xlsx.strings import StringRuns, unescaped
from nmt.formats.xlsx.tables import new_names, rename_columns, spellings

KEPT = "This was not translated, because {} depends on it."
MORE_KEPT = "{:,} more texts were not translated, because formulas or rules depend on them."
EMPTY = "This was left as it is, because formulas can tell an empty cell from one with text."
WOULD_MATCH = "This was not translated, because its translation would change the result of {}."
MAX_REPORTS = 1000  # of texts that are kept
MAX_CELL_LENGTH, MAX_SHEET_NAME = 32_767, 255


def parse_xlsx(content: bytes) -> Document[bytes]:
    analysed: list[_Workbook] = []

    def visit(walk: Walk) -> None:
        if not analysed:  # a large sheet takes long to read, so the first walk's findings serve the others
            analysed.append(_Workbook(walk))
        _Visit(analysed[0], walk).run()

    return walked(content, ".xlsx", visit)


class _Workbook:
    def __init__(self, walk: Walk) -> None:
        self.package = package = Package(walk.archive)
        self.main, root = package.main("workbook", "Excel workbook")
        entries = list(root.iterfind("{*}sheets/{*}sheet"))
        names = {
            package.target(self.main, entry): unescaped(entry.get("name", ""))[:MAX_SHEET_NAME] for entry in entries
        }
        if len(names) < len(entries):
            raise walk.archive.damaged("two of its sheets are the same part")
        sheets = [Sheet(name, StreamedPart(part, "sheetData")) for part, name in names.items()]
        shared = [StreamedPart(part, "sst") for part in package.related(self.main, "sharedStrings")]
        self.cells = Cells(walk, sheets, shared[0] if shared else None)
        readers = Readers(walk.archive, package, self.cells, self.main, root)
        self.tables, self.kept = readers.tables, readers.kept


class _Visit:
    def __init__(self, workbook: _Workbook, walk: Walk) -> None:
        self._workbook, self._walk, self._runs = workbook, walk, StringRuns(walk)
        self._translations: dict[Block, Block] = {}  # of the cells that change
        self._names: dict[str, str] = {}  # the new names of table columns

    def run(self) -> None:
        self._translate_cells()
        self._translate_headers()
        texts = self._texts()
        drawings = Drawings(self._walk, self._workbook.package, texts)
        for sheet in self._workbook.cells.sheets:
            self._translate_attachments(sheet, drawings)
            translate_labels(rest := sheet.part.rest(), self._walk)
            if self._walk.rendering:
                self._write_sheet(sheet, rest)
        if self._translations:
            self._write_shared_parts(texts)

    def _translate_cells(self) -> None:
        """A text that must stay becomes a fixed span, so that it has a segment to carry its warning."""
        walk, cells, kept = self._walk, self._workbook.cells, self._workbook.kept
        reported, left = 0, 0
        for block, text in zip(cells.blocks, cells.texts, strict=True):
            if reader := kept.reader(text):
                if (left := left + 1) <= MAX_REPORTS:
                    walk.translate_once((Span(None, (" ".join(text.split()),), fixed=True),))
                    walk.outcome.warn(reported := walk.number, KEPT.format(reader))
                continue
            translation = walk.translate_once(block)
            written = xml_text(plain_text(translation))
            if reader := kept.reader(text, written):
                walk.outcome.warn(walk.number, WOULD_MATCH.format(reader))
            elif len(written) > max(MAX_CELL_LENGTH, len(text)):
                walk.outcome.warn(walk.number, TOO_LONG.format(MAX_CELL_LENGTH))
            elif not written.strip():
                walk.outcome.warn(walk.number, EMPTY)
            elif translation != block:
                self._translations[block] = translation
        if left > MAX_REPORTS:
            walk.outcome.warn(reported, MORE_KEPT.format(left - MAX_REPORTS))

    def _translate_headers(self) -> None:
        """Choose the columns' new names, and make each text that is a column's name say exactly that."""
        tables, cells, kept = self._workbook.tables, self._workbook.cells, self._workbook.kept
        self._names = new_names(tables, self._texts(), lambda text, name: not kept.reader(text, name))
        old_names = {name for names in spellings(tables).values() for name in names}
        for block, text in zip(cells.blocks, cells.texts, strict=True):
            if text in old_names:
                if (name := self._names.get(text.casefold())) is None:
                    self._translations.pop(block, None)
                elif plain_text(self._translations.get(block, block)) != name:
                    self._translations[block] = (name,)

    def _texts(self) -> dict[str, str]:
        return {plain_text(block): xml_text(plain_text(new)) for block, new in self._translations.items()}

    def _translate_attachments(self, sheet: Sheet, drawings: Drawings) -> None:
        walk, related = self._walk, self._workbook.package.related
        for part in filter(drawings.is_new, related(sheet.part.name, "comments", "threadedComment")):
            with walk.editing(part) as root:
                translate_comments(root, walk)
        for drawing in filter(drawings.is_new, related(sheet.part.name, "drawing")):
            for part in [drawing, *filter(drawings.is_new, related(drawing, "diagramDrawing"))]:
                with walk.editing(part) as root:
                    drawings.translate(part, [root], once=True)

    def _write_sheet(self, sheet: Sheet, rest: Element) -> None:
        self._rename(rest, *FORMULAS)
        edits_rows = (sheet.has_own_strings and self._translations) or (sheet.names_columns and self._names)
        if edits_rows or sheet.part.differs(rest):
            edit = partial(self._edit_rows, sheet)
            self._walk.parts[sheet.part.name] = sheet.part.rewritten(self._walk.archive, rest, edit)

    def _edit_rows(self, sheet: Sheet, batch: Element) -> None:
        self._write_strings(own_strings(batch))
        if sheet.names_columns:
            self._rename(batch, "{*}f")

    def _write_shared_parts(self, texts: dict[str, str]) -> None:
        walk, workbook = self._walk, self._workbook
        if shared := workbook.cells.shared:
            walk.parts[shared.name] = shared.rewritten(
                walk.archive, shared.rest(), lambda batch: self._write_strings(batch.findall("{*}si"))
            )
        for table in workbook.tables:
            with walk.editing(table.part) as root:
                rename_columns(root, self._names, texts)
                self._rename(root, "{*}calculatedColumnFormula", "{*}totalsRowFormula")
        with walk.editing(workbook.main) as root:
            self._rename(root, "{*}definedName")

    def _write_strings(self, strings: list[Element]) -> None:
        for string in strings:
            self._runs.translate(string, lambda block: self._translations.get(block, block))

    def _rename(self, root: Element, *formulas: str) -> None:
        for formula in root.iter(*formulas) if self._names else ():
            formula.text = formula.text and with_columns_renamed(formula.text, self._names)
