"""Reads pairs from TSV or CSV. Blank lines stand between documents, as in News Commentary."""

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from nmt.bilingual.files import plain_name, read_lines
from nmt.bilingual.languages import Languages
from nmt.bilingual.table import Table, cell_at
from train.corpus.entries import Break, Entry, Skip, pair_or_skip


def read_table(path: Path, languages: Languages) -> Iterator[Entry]:
    table = Table(read_lines(path), str(path), "\t" if plain_name(path).endswith(".txt") else "\t;,")
    source, target = table.columns(languages)
    blanks = 0  # yielded only when more text follows, since trailing blank lines are not boundaries
    for row in table.rows:
        if not row.cells:
            blanks += 1
            continue
        yield from repeat(Break.LINE, blanks)
        blanks = 0
        if len(row.cells) > table.width:
            yield Skip(f"more than {table.width} columns")
        else:
            yield pair_or_skip(cell_at(row, source), cell_at(row, target))
