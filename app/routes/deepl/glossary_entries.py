"""Reading and writing a glossary's entries as TSV or CSV."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from typing import Literal

from docnmt import InputError, LimitError
from nmt.formats.encoding import BOM
from nmt.results import MAX_TERMS

EntriesFormat = Literal["tsv", "csv"]

MAX_CHARACTERS, MAX_TERM_CHARACTERS = 10 * 2**20, 200  # a term's limit is the same as in `Options.glossary`
FORBIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
SHAPES = {"tsv": "one tab between them", "csv": "a comma between them, and optionally their two languages"}


def read_entries(text: str, format: EntriesFormat, pair: tuple[str, str]) -> dict[str, str]:
    """Parse entries for `pair`. A CSV row that names another language pair is skipped."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"entries has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    entries: dict[str, str] = {}
    for line, row in _rows(text.removeprefix(BOM), format):
        if format == "csv" and len(row) == 4 and all(re.fullmatch("[a-zA-Z]{2,3}(-.+)?", code) for code in row[2:]):
            if tuple(code.lower().partition("-")[0] for code in row[2:]) != pair:
                continue
            del row[2:]
        if len(row) != 2 or not row[0]:
            raise _line_error(line, f"it should have a source term, a target term and {SHAPES[format]}")
        if found := FORBIDDEN.search("".join(row)):
            raise _line_error(line, f"a term may not hold the character U+{ord(found[0]):04X}")
        if max(map(len, row)) > MAX_TERM_CHARACTERS:
            raise _line_error(line, f"a term is over the limit of {MAX_TERM_CHARACTERS} characters")
        if row[0] in entries:
            raise _line_error(line, f"the source term {row[0]!r} is there twice")
        if len(entries) == MAX_TERMS:
            raise _line_error(line, f"the glossary is over the limit of {MAX_TERMS:,} entries")
        entries[row[0]] = row[1]
    if not entries:
        raise InputError(f"entries: there are none for {pair[0].upper()} into {pair[1].upper()}.")
    return entries


def as_tsv(entries: Mapping[str, str]) -> str:
    return "\n".join(f"{source}\t{target}" for source, target in entries.items())


def _rows(text: str, format: EntriesFormat) -> Iterator[tuple[int, list[str]]]:
    """The non-empty rows, each with its first line's number. Empty cells that spreadsheets append are dropped."""
    lines, line = io.StringIO(text, newline=""), 1
    if format == "tsv":
        reader = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    else:
        reader = csv.reader(lines, skipinitialspace=True)
    try:
        for cells in reader:
            row = [cell.strip() for cell in cells]
            while row and not row[-1]:
                row.pop()
            if row:
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise _line_error(line, str(error)) from error


def _line_error(line: int, reason: str) -> InputError:
    return InputError(f"entries, line {line}: {reason}.")
