"""Cutting lines into rows of cells, as spreadsheets save them, as corpora are published, and as people type them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import mode
from typing import NamedTuple

from nmt.errors import InputError

SAMPLE = 200  # lines, from which the separator and the quoting are judged
MAX_CELL_LINES = 100
TYPED = "="
_QUOTED = re.compile(r'"((?:[^"\t]|"")*+)"')
_OPEN = re.compile(r'"(?:[^"]|"")*+')


class Row(NamedTuple):
    line: int  # the number of its first line
    cells: list[str]  # without white space around them, and without empty ones at the end


def read_rows(lines: Iterable[str], name: str, separators: str = "\t;,") -> Iterator[Row]:
    """The separator is the one that splits most lines, or the first of those. A tab and `=` count twice."""
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE))
    unquoted = _QUOTED.sub("cell", "\n".join(sample)).split("\n")
    counts = {mark: sum(mark in line.strip(f"{mark} ") for line in unquoted) for mark in separators}
    separator = max(separators, key=lambda mark: counts[mark] * (2 if mark in ("\t", TYPED) else 1))
    lines = chain(sample, lines)
    if separator not in ("\t", TYPED):
        rows = _csv_rows(lines, separator, name)
    elif TYPED in separators:
        rows = _tsv_rows(map(_with_tab, lines), list(map(_with_tab, sample)))
    else:
        rows = _tsv_rows(lines, sample)
    for line, cells in rows:
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        yield Row(line, cells)


def _with_tab(line: str) -> str:
    """Typed lines may be mixed with pasted ones, and a term may hold a `=` that has no spaces around it."""
    return line if "\t" in line.strip() else line.strip().replace(f" {TYPED} " if f" {TYPED} " in line else TYPED, "\t")


def _csv_rows(lines: Iterator[str], separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        remedy = "A cell that begins with a quotation mark must end with one, and marks inside it are doubled"
        raise InputError(f"{name}, line {start}: this is not CSV ({error}). {remedy}.") from error


def _tsv_rows(lines: Iterator[str], sample: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Published corpora do not quote their cells, so the `csv` module would strip marks that belong to the text."""
    widths = [line.count("\t") + 1 for line in sample if "\t" in line] or [2]
    width = max(widths[0], mode(widths))  # the first may be a header's
    quotes_cells = _quotes_like_a_spreadsheet([cell for _, row in _joined(iter(sample), width) for cell in row])
    for number, cells in _joined(lines, width):
        yield number, [_unquoted(cell, quotes_cells) if cell.startswith('"') else cell for cell in cells]


def _joined(lines: Iterator[str], width: int) -> Iterator[tuple[int, list[str]]]:
    """A quoted cell may span lines. In a corpus, a quotation that spans lines would make too wide a row of them."""
    ahead: deque[str] = deque()
    number = 1
    while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
        cells, taken = line.split("\t"), 0
        if _OPEN.fullmatch(cells[-1]):
            ahead.extend(islice(lines, MAX_CELL_LINES - len(ahead)))
            longer = cells
            for count, following in enumerate(ahead, 1):
                longer = [*longer[:-1], *f"{longer[-1]}\n{following}".split("\t")]
                if len(longer) > width or not _OPEN.fullmatch(longer[-1]):
                    if len(longer) <= width and all(_QUOTED.fullmatch(cell) for cell in longer if "\n" in cell):
                        cells, taken = longer, count
                    break
        yield number, cells
        for _ in range(taken):
            ahead.popleft()
        number += 1 + taken


def _quotes_like_a_spreadsheet(cells: Sequence[str]) -> bool:
    """A spreadsheet quotes every text, or just those that hold a quotation mark, a break or its list separator."""
    texts = [(cell, match and match[1]) for cell in cells if cell.strip() for match in [_QUOTED.fullmatch(cell)]]
    if all(inner is not None or not any(map(str.isalpha, cell)) for cell, inner in texts):
        return True
    return any(
        all((inner is not None) == any(mark in (inner or cell) for mark in marks) for cell, inner in texts)
        for marks in ('"\n,', '"\n;')
    )


def _unquoted(cell: str, quotes_cells: bool) -> str:
    match = _QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match and (quotes_cells or '"' in match[1] or "\n" in cell) else cell
