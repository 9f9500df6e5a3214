"""The count of doubtful segments that ends a command, and the file that lists them for a reviewer."""

import csv
import io
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from nmt.atomic_write import write_text
from nmt.errors import InputError
from nmt.results import CheckedPair, Segment

logger = logging.getLogger(__name__)

HEADINGS = ("file", "segment", "source", "translation", "kinds", "warnings")
DELIMITERS = {".csv": ",", ".tsv": "\t"}
FORMULA_MARKS = tuple("=+-@＝＋－＠")


class Review:
    def __init__(self, path: Path | None) -> None:
        """Without a `path`, the segments are only counted."""
        if path and (path.suffix.lower() not in DELIMITERS or path.is_dir()):
            raise InputError(f"--review {path}: name a file that ends in .csv or .tsv.")
        self._path, self._total = path, 0
        self._rows: list[Sequence[str]] = []

    def refuse_overwriting(self, others: Iterable[Path]) -> None:
        """`others` are the command's inputs and outputs."""
        for other in others if self._path else ():
            assert self._path
            exist = other.exists() and self._path.exists()
            if other.samefile(self._path) if exist else other.resolve() == self._path.resolve():
                raise InputError(f"--review {self._path} is also an input or an output. Name another file.")

    def add(self, name: str, segments: Sequence[Segment | CheckedPair]) -> None:
        self._total += sum(bool(segment.source.strip() or segment.doubts) for segment in segments)
        for number, segment in enumerate(segments, 1):
            if segment.doubts:
                kinds = " ".join(dict.fromkeys(doubt.kind for doubt in segment.doubts))
                texts = segment.source, segment.translation, kinds, "\n".join(segment.warnings)
                self._rows.append((name, str(number), *texts))

    def finish(self) -> None:
        if self._path:
            table = io.StringIO()
            # Every cell is quoted, since some spreadsheets also cut at a semicolon, and a formula could follow that.
            writer = csv.writer(table, delimiter=DELIMITERS[self._path.suffix.lower()], quoting=csv.QUOTE_ALL)
            writer.writerows([HEADINGS, *(map(_as_text, row) for row in self._rows)])
            write_text(self._path, "\ufeff" + table.getvalue())  # the mark tells Excel that this is UTF-8
        where = f" They are in {self._path}." if self._path and self._rows else ""
        logger.info("Doubtful segments: %d of %d.%s", len(self._rows), self._total, where)


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return "'" + cell if cell.lstrip().startswith(FORMULA_MARKS) else cell
