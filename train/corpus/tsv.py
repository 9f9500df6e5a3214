"""Tab-separated pairs with blank lines between documents, as News Commentary is published."""

import re
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from nmt.errors import InputError
from train.corpus.entries import Break, Entry, Skip, pair_or_skip
from train.corpus.files import plain_name, read_lines
from train.corpus.languages import Languages


def read_tsv(path: Path, languages: Languages) -> Iterator[Entry]:
    source, target = _columns(path, languages)
    blanks = 0  # held back, since those at the end of the file separate nothing
    for line in read_lines(path):
        if not line.strip():
            blanks += 1
            continue
        yield from repeat(Break.LINE, blanks)
        blanks = 0
        # Quotation marks are part of the text, so the csv module's quoting must not apply.
        cells = [*line.rstrip().split("\t"), ""]
        yield pair_or_skip(cells[source], cells[target]) if len(cells) <= 3 else Skip("more than two columns")


def _columns(path: Path, languages: Languages) -> tuple[int, int]:
    for first, second in re.findall(r"(?<![a-z])(?=([a-z]{2,3})[-_]([a-z]{2,3})(?![a-z]))", plain_name(path)):
        source, target = languages.pick({first: 0, second: 1})
        if source is not None and target is not None:
            return source, target
    raise InputError(
        f"{path}: the name does not say which column is {languages.source} and which is {languages.target}. "
        f"Put them in it in the columns' order, as in corpus.{languages.source}-{languages.target}.tsv."
    )
