"""A table of texts and their translations, and which of its columns holds which language."""

import re
from collections.abc import Iterable, Iterator, Set
from itertools import chain, islice
from pathlib import PurePath

from nmt.bilingual.languages import Languages
from nmt.bilingual.rows import SAMPLE, Row, read_rows
from nmt.errors import InputError
from nmt.languages.codes import without_script
from nmt.languages.column_names import SOURCE, TARGET, column_name
from nmt.languages.identifier import log_likelihoods

MAX_TITLE_ROWS = 10
CLEAR_MARGIN = 5.0  # in nats, by which the text must favour one reading of the columns
_CODES_IN_NAME = re.compile(r"(?<![a-z])(?=([a-z]{2,3})[-_]([a-z]{2,3})(?![a-z]))")

Columns = tuple[int, int]  # of the source and of the target


class Table:
    """It reads its lines once. A header may have a title above it, and columns of its own beside the languages."""

    def __init__(
        self,
        lines: Iterable[str],
        name: str,
        separators: str = "\t;,",
        expected: Set[str] = frozenset(),
        *,
        wide_titles: bool = True,
    ) -> None:
        """Short words look like codes. So if some languages are `expected`, a header of codes must name one.

        Without `wide_titles`, a row of several cells is never a title, so no header can follow it.
        """
        self.name, self._rest = name, read_rows(lines, name, separators)
        self._first = list(islice(self._rest, SAMPLE))
        self.header: dict[str, int] = {}  # the column of each language's code, or of `SOURCE` and `TARGET`
        self.width, has_pairs = 0, False
        for row in islice((row for row in self._first if row.cells), MAX_TITLE_ROWS + 1):
            header = _header(row)
            is_expected = not expected or {SOURCE, *expected} & set(map(without_script, header))
            below = (cell_at(other, i) for i in header.values() for other in self._first if other.line > row.line)
            if (
                is_expected
                and not (has_pairs and SOURCE in header)
                and any(cell and not column_name(cell) for cell in below)
            ):
                self.header, self.width = header, len(row.cells)
                del self._first[: self._first.index(row) + 1]
                break
            # Words for the roles may also be a term and its translation, so they head only the first pair.
            has_pairs |= sum(map(bool, row.cells)) > 1 and not any(cell.endswith(":") for cell in row.cells)
            if len(row.cells) > 1 and not wide_titles:
                break
        starts = [next(i for i, cell in enumerate(row.cells) if cell) for row in self._first if row.cells]
        self._margin = min(starts, default=0)  # empty columns at the left
        self.width = self.width or self._margin + 2

    @property
    def rows(self) -> Iterator[Row]:
        """Those below the header, with the empty ones."""
        return chain(self._first, self._rest)

    @property
    def languages(self) -> dict[str, int]:
        """The columns whose language the header names."""
        return {code: column for code, column in self.header.items() if code not in (SOURCE, TARGET)}

    @property
    def two_columns(self) -> Columns:
        """For a table whose header names no languages."""
        return (self.header[SOURCE], self.header[TARGET]) if self.header else (self._margin, self._margin + 1)

    def columns(self, languages: Languages) -> Columns:
        """By the header, or else by the file's name, or else by the languages of the texts."""
        if any(row.cells for row in self._first) and not any(len(row.cells) > 1 for row in self._first):
            raise InputError(f"{self.name} is not a file that holds both sides: it has only one column.")
        by_name = _CODES_IN_NAME.findall(PurePath(self.name).name.lower())
        candidates = (
            [self.languages] if self.languages else [dict(zip(c, self.two_columns, strict=True)) for c in by_name]
        )
        for by_code in candidates:
            source, target = languages.pick(by_code)
            if source is not None and target is not None:
                return source, target
        wanted = f"{languages.source} and {languages.target}"
        if self.languages:
            raise InputError(f"{self.name}: the header names {', '.join(self.languages)}, and not {wanted}.")
        (first, second), codes = self._likelihoods(), (languages.source, languages.target)
        source_code, target_code = map(without_script, codes)
        margin = _preference(first, source_code, target_code) + _preference(second, target_code, source_code)
        if abs(margin) < CLEAR_MARGIN and not self.header:
            raise InputError(
                f"{self.name}: nothing says which column is {languages.source} and which is {languages.target}. Add "
                f"a first row of language codes, or use a name like corpus.{languages.source}-{languages.target}.tsv."
            )
        return (self.two_columns[1], self.two_columns[0]) if margin <= -CLEAR_MARGIN else self.two_columns

    def identified_languages(self) -> dict[str, int]:
        """Like `languages`, for any table. It is empty if neither the file's name nor the texts make them clear."""
        if self.languages:
            return self.languages
        for codes in _CODES_IN_NAME.findall(PurePath(self.name).name.lower()):
            if all(column_name(code) == code and len(code) == 2 for code in codes) and self._fits(codes):
                return dict(zip(codes, self.two_columns, strict=True))
        found = {}
        for column, scores in zip(self.two_columns, self._likelihoods(), strict=True):
            ranking = sorted(scores, key=scores.__getitem__, reverse=True)
            if ranking and _preference(scores, *ranking[:2]) >= 1:
                found[ranking[0]] = column
        return found if len(found) == 2 else {}

    def _fits(self, codes: tuple[str, str]) -> bool:
        """A name such as `my-tm` only looks like two languages."""
        return all(
            not scores or max(scores.values()) - scores.get(code, -1e9) < CLEAR_MARGIN
            for code, scores in zip(codes, self._likelihoods(), strict=True)
        )

    def _likelihoods(self) -> list[dict[str, float]]:
        """For each of the two columns, by language."""
        texts = (" ".join(cell_at(row, column) for row in self._first)[:20_000] for column in self.two_columns)
        return [{without_script(code): score for code, score in log_likelihoods(text).items()} for text in texts]


def cell_at(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _preference(scores: dict[str, float], language: str, other: str) -> float:
    return scores[language] - scores[other] if language in scores and other in scores else 0.0


def _header(row: Row) -> dict[str, int]:
    names: dict[str, int] = {}
    for column, cell in enumerate(row.cells):
        if name := column_name(cell):
            names.setdefault(name, column)
    languages = {name: column for name, column in names.items() if name not in (SOURCE, TARGET)}
    if len(languages) > 2 or (SOURCE in names and TARGET in names):  # `ID` and `No.` then head a row's number
        languages = {name: column for name, column in languages.items() if name not in ("id", "no", "nr") or column}
    if len(languages) >= 2:
        return languages
    return {role: names[role] for role in (SOURCE, TARGET)} if SOURCE in names and TARGET in names else {}
