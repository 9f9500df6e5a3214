"""The sentences that the word lists are made from."""

import gzip
from pathlib import Path

CREDIT = """\
# Made by `python -m train.word_lists.{}` from sentences by the contributors to Tatoeba (CC BY 2.0), Apache OpenOffice
# (Apache-2.0), and Django, Wagtail, Sphinx and Horizon (BSD, Apache-2.0).
"""


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """A gzipped file whose lines have German, a tab and English."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [(german, english) for german, english, *_ in (line.rstrip("\n").split("\t") for line in lines)]
