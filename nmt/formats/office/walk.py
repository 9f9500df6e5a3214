"""Parses and renders an office file with one function, which walks through the file and asks for each translation.

The first walk collects the blocks, and gets each one back as it is. Rendering repeats the walk on a fresh copy of the
file and hands out the translations. So no XML tree is held while the model works.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from nmt.errors import LimitError
from nmt.formats.archive import Archive, Element, serialized
from nmt.formats.document import Block, Document, Outcome, by_place, plain_text
from nmt.formats.office.proofing import Proofing

MAX_INLINES = 500_000  # runs, tabs, pictures and the like; each becomes several Python objects
MAX_CHARACTERS = 5_000_000  # as for a text file
MAX_LABEL_CHARACTERS = 80

_SENTENCE_END = re.compile(r"[.!?。！？؟।]\W*$")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Walk:
    def __init__(self, archive: Archive, translations: Sequence[Block] | None, outcome: Outcome) -> None:
        self.archive, self.outcome, self.proofing = archive, outcome, Proofing.of(outcome)
        self.rendering = translations is not None
        self.blocks: list[Block] = []
        self.places: list[int] = []  # for each of the `translations`, the number of its block
        self.number = 0  # of the place that was asked for last
        self.parts: dict[str, bytes | Iterable[bytes]] = {}  # the rewritten ones
        self._translations = translations
        self._shared: dict[Block, int] = {}  # the numbers of blocks
        self._single: dict[Block, int] = {}  # the numbers of places
        self._characters = self._inlines = 0

    def translate(self, block: Block) -> Block:
        """A repeated label is translated once. A repeated sentence is translated in each of its contexts."""
        text = plain_text(block)
        is_label = len(text) <= MAX_LABEL_CHARACTERS and not _SENTENCE_END.search(text)
        self.places.append(self._add_once(block) if is_label else self._add(block))
        return self._translation(block, len(self.places) - 1)

    def translate_once(self, block: Block) -> Block:
        """For text whose copies must agree, such as a text box that is stored twice."""
        if block not in self._single:
            self._single[block] = len(self.places)
            self.places.append(self._add_once(block))
        return self._translation(block, self._single[block])

    def translate_text(self, text: str) -> str:
        """For plain text outside a paragraph, such as alt text."""
        return xml_text(plain_text(self.translate_once((text,)))) if has_letters(text) else text

    def translate_attributes(self, element: Element, *names: str) -> None:
        for name in names:
            if text := element.get(name):
                element.set(name, self.translate_text(text))

    @contextmanager
    def editing(self, name: str, root: Element | None = None) -> Iterator[Element]:
        """The root of a part, if the caller has not read it yet. The part is rewritten only if its tree changes."""
        root = self.archive.xml(name) if root is None else root
        before = hash(serialized(root)) if self.rendering else None
        yield root
        if self.rendering and hash(after := serialized(root)) != before:
            self.parts[name] = after

    def count_inline(self) -> None:
        self._inlines += 1
        if self._inlines > MAX_INLINES:
            raise LimitError(f"The file has more than the limit of {MAX_INLINES:,} runs of text. Split it up.")

    def _add(self, block: Block) -> int:
        self._characters += len(plain_text(block))
        if self._characters > MAX_CHARACTERS:
            raise LimitError(f"The file's text is over the limit of {MAX_CHARACTERS:,} characters. Split it up.")
        self.blocks.append(block)
        return len(self.blocks) - 1

    def _add_once(self, block: Block) -> int:
        if block not in self._shared:
            self._shared[block] = self._add(block)
        return self._shared[block]

    def _translation(self, block: Block, place: int) -> Block:
        self.number = place
        return block if self._translations is None else self._translations[place]


def walked(content: bytes, suffix: str, visit: Callable[[Walk], None]) -> Document[bytes]:
    """The document whose blocks are those that `visit` asks for. It must ask for the same ones on every walk."""

    def render(blocks: Sequence[Block], outcome: Outcome) -> bytes:
        walk = Walk(Archive(content, suffix), *by_place(blocks, outcome, places))
        visit(walk)
        return walk.archive.rewritten(walk.parts)

    first = Walk(Archive(content, suffix), None, Outcome())
    first.archive.check()
    visit(first)
    places = first.places
    return Document(first.blocks, render, places=places)


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def xml_text(text: str) -> str:
    """The text without the characters that XML cannot hold."""
    return _NOT_XML.sub("", text)
