"""Finding the entries of a translation memory that may hold a sentence, in a time that does not grow with their number.

Building the index uses only the quickest operations on strings. Whatever needs the sentence splitter or the safeguards
is left to the lookup, which does it for a few entries.
"""

import re
import unicodedata
from collections.abc import Iterable
from itertools import repeat
from threading import Lock

from nmt.bilingual.memories import Choice, Memory

MAX_CANDIDATES = 4  # for one wording; a memory may have thousands of entries that differ only in a number
_PLAIN_MARKS = str.maketrans("‘’‚“”„", "'''\"\"\"")
_CURLY = re.compile("[‘’‚“”„]")
_AROUND_WORDS = ".,;:!?…'\"()[]«»‹›¿¡"
_BREAK = re.compile(r"""[.!?…]["')»«]*+ |[。！？\n\t]""")
# Without one of these, an entry is a single sentence of plain words, and only its very text can match it.
_VARIABLE = re.compile(r"""[^a-zA-Z\u00c0-\u024f ,;'"(](?:.|(?<![.!?:]))""", re.DOTALL)

Entry = tuple[str, str]  # a source and its translation


def normalised(text: str) -> str:
    """White space, the shape of quotation marks and the way in which accents are stored make no difference."""
    text = " ".join(text.split())
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.translate(_PLAIN_MARKS) if _CURLY.search(text) else text)


class Index:
    """Of two entries with the same source, the later one wins."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._exact: dict[str, str] = {}
        self._by_wording: dict[int, tuple[Entry, ...]] = {}
        for entry in entries:
            source = entry[0]
            key = normalised(source)
            self._exact[source if key == source else key] = entry[1]  # the same string is not stored twice
            if _VARIABLE.search(source):
                for piece in _BREAK.split(source if "\n" in source or "\t" in source else key):
                    if words := wording(piece if key == source else normalised(piece)):
                        earlier = self._by_wording.get(hash(words), ())
                        self._by_wording[hash(words)] = (entry, *earlier[: MAX_CANDIDATES - 1])

    def exact(self, sentence: str) -> str | None:
        return self._exact.get(normalised(sentence))

    def candidates(self, sentence: str) -> tuple[Entry, ...]:
        """Entries that have the sentence's plain words, perhaps as a part of a paragraph. The latest comes first."""
        words = max(map(wording, _BREAK.split(normalised(sentence))), key=len)
        return self._by_wording.get(hash(words), ()) if words else ()


def wording(piece: str) -> str:
    """The plain words, which a change of numbers and protected spans leaves as they are."""
    return " ".join(filter(str.isalpha, map(str.strip, piece.split(), repeat(_AROUND_WORDS))))


class Indexes:
    """The memories of a server or a command, with an index for each direction that is used. It is thread-safe."""

    def __init__(self, memories: Iterable[Memory]) -> None:
        self.memories, self._lock = list(memories), Lock()
        self._built: dict[tuple[Memory, Choice], Index] = {}

    def of_pair(self, source: str, target: str) -> list[Index]:
        """One for each memory that has both languages, in the order of the memories."""
        keys = [(memory, choice) for memory in self.memories if (choice := memory.choice(source, target))]
        for memory, choice in keys:
            if (memory, choice) not in self._built:
                with self._lock:
                    if (memory, choice) not in self._built:
                        self._built[memory, choice] = Index(memory.chosen(choice))
        return [self._built[key] for key in keys]

    def prepare(self) -> None:
        """Builds both directions of each bilingual memory, so that no request waits for them."""
        for languages in (memory.languages for memory in self.memories):
            if len(languages) == 2:
                self.of_pair(*languages)
                self.of_pair(*reversed(languages))
