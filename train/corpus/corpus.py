"""A corpus as a stream of pairs, numbered by document."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from nmt.bilingual.languages import Languages
from nmt.errors import InputError
from train.corpus import hypotheses
from train.corpus.entries import Break, Entry, Skip
from train.corpus.locate import locate, read_entries


class Pair(NamedTuple):
    document: int  # runs from 0, without gaps
    source: str
    target: str


class Corpus:
    """A parallel corpus on disk.

    `location` is a prefix, one file with both sides, or two files as a tuple or as `SOURCE,TARGET`. The constructor
    only finds the files. Each iteration reads them again, and raises an error when it reaches a faulty line.
    """

    def __init__(self, location: str | tuple[str, str], source_lang: str, target_lang: str) -> None:
        self._languages = Languages(source_lang, target_lang)
        if self._languages.source == self._languages.target:
            raise InputError(f"The source and the target language are both {source_lang}. Name two languages.")
        self.files: tuple[Path, ...] = locate(location, self._languages)
        self.skipped: Counter[str] = Counter()  # the pairs that the latest iteration skipped, counted by reason

    def __iter__(self) -> Iterator[Pair]:
        document, starts_document = -1, True
        for entry in self._entries():
            if isinstance(entry, Break):
                starts_document = True
            elif not isinstance(entry, Skip):
                if starts_document:
                    document, starts_document = document + 1, False
                yield Pair(document, *entry)

    def documents(self) -> list[list[Pair]]:
        return [list(pairs) for _, pairs in groupby(self, key=lambda pair: pair.document)]

    def with_untranslated(self) -> list[tuple[str, str]]:
        """Each source with its target, which is empty where the corpus has none. Those do not count as skipped."""
        pairs = []
        for entry in list(self._entries()):
            if isinstance(entry, tuple):
                pairs.append(entry)
            elif isinstance(entry, Skip) and entry.source:
                pairs.append((entry.source, ""))
                self.skipped[entry.reason] -= 1
        self.skipped = +self.skipped
        return pairs

    def align(self, hypothesis_file: Path) -> list[str]:
        """Read a system's output, and return its translation of each pair that the corpus yields.

        The file may also have lines for the skipped pairs, and for the corpus's document boundaries.
        """
        return hypotheses.align(hypothesis_file, self._entries())

    def _entries(self) -> Iterator[Entry]:
        skipped = self.skipped = Counter[str]()
        empty = True
        for entry in read_entries(self.files, self._languages):
            if isinstance(entry, Skip):
                skipped[entry.reason] += 1
            elif not isinstance(entry, Break):
                empty = False
            yield entry
        if empty:
            raise InputError(self._why_empty())

    def _why_empty(self) -> str:
        languages = self._languages
        message = f"No {languages.source}-{languages.target} pairs in {' and '.join(map(str, self.files[:2]))}"
        if self.skipped["missing language"]:
            return f"{message}, which has {', '.join(sorted(languages.seen_codes))}. Check the language codes."
        if self.skipped:
            reasons = ", ".join(f"{reason}: {count}" for reason, count in self.skipped.items())
            message += f" (skipped for {reasons})"
        return f"{message}. Check that this is the right corpus and that its name tells its format."
