"""Gives the entries of a table of contents, and other labels, the translation of the heading that they repeat."""

import re
from collections.abc import Sequence

from nmt.formats.document import Block, plain_text
from nmt.formats.office.walk import xml_text

MAX_LENGTH = 300
_SEPARATOR = re.compile(r"([.:]\s+|\s+[-–—|]\s+|\s*—\s*|(?<=\d)\s+)")

Label = list[str | int]  # text that stays as it is, and the numbers of the blocks whose translations go between


class Labels:
    def __init__(self, blocks: list[Block]) -> None:
        """`blocks` are those of the whole book. A label that repeats nothing is added to them."""
        self._blocks = blocks
        self._numbers: dict[str, int] = {}

    def offer(self, number: int) -> None:
        """Let labels use this block's translation, unless an earlier offer has the same words."""
        if len(text := plain_text(self._blocks[number])) <= MAX_LENGTH and _key(text):
            self._numbers.setdefault(_key(text), number)

    def find(self, text: str) -> int | None:
        return self._numbers.get(_key(text)) if len(text) <= MAX_LENGTH else None

    def label(self, text: str) -> Label:
        """An entry may also put a number before the heading, or join two headings, as in `Chapter 1: The Storm`."""
        text = " ".join(text.split())
        if not _key(text):
            return [text]
        if self.find(text) is None and len(text) <= MAX_LENGTH:
            for separator in _SEPARATOR.finditer(text):
                if (heading := self.find(text[separator.end() :])) is not None:
                    before = text[: separator.start()]
                    is_number = re.fullmatch(r"[\W\d]*|[IVXLC]+", before)
                    return [before if is_number else self._number(before), separator[0], heading]
        return [self._number(text)]

    def translated(self, label: Label, translations: Sequence[Block], text: str) -> str:
        """`text` is the label's own, and stays if the blocks did."""
        if all(translations[part] == self._blocks[part] for part in label if isinstance(part, int)):
            return text
        parts = (part if isinstance(part, str) else plain_text(translations[part]) for part in label)
        translation = " ".join(xml_text("".join(parts)).split())
        return translation.upper() if text.isupper() else translation

    def _number(self, text: str) -> int:
        if (number := self.find(text)) is None:
            self._blocks.append((text,))
            self.offer(number := len(self._blocks) - 1)
        return number


def _key(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")
