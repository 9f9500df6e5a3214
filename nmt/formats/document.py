"""What every format's parser returns: the blocks to translate, and a function that renders their translations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

MAX_NESTING = 100  # how deep spans may nest; every parser refuses a deeper document

Content = TypeVar("Content", str, bytes)


@dataclass(frozen=True)
class Span:
    """Inline markup, such as bold text or a link.

    A translation contains each span exactly once and under the same parent, though siblings may change places. A span
    without text, such as an image, only marks a position. A span that had text may come back empty.
    """

    tag: Any  # whatever the format needs to write the markup again
    children: "Block" = ()
    fixed: bool = False  # it is part of the sentence but is not translated, like inline code


# A paragraph, heading, table cell or similar unit, as a reader sees it: escapes are resolved, and soft line breaks are
# spaces. A "\n" or "\t" in a block ends a sentence and is kept in the translation.
Block = tuple[str | Span, ...]


@dataclass(frozen=True)
class Outcome:
    """What a format is told about the translation when it renders it, and its way to add a warning."""

    source_lang: str = ""  # a BCP 47 tag, which may have a script or a region; empty if it is not known
    target_lang: str = ""
    right_to_left: bool = False  # of the target
    warnings: Mapping[int, Sequence[str]] = field(default_factory=dict)  # by block number, for the blocks that have any
    added: list[tuple[int, str]] = field(default_factory=list)  # by `warn`, with the whole document's block numbers
    _numbers: Sequence[int] | None = None

    def warn(self, block: int, message: str) -> None:
        """Add a `markup` doubt to the first segment of the block with this number."""
        self.added.append((self._in_whole(block), message))

    def of_blocks(self, numbers: Sequence[int]) -> "Outcome":
        """The outcome for a document inside this one, such as a chapter, whose blocks have these numbers here."""
        warnings = {own: self.warnings[number] for own, number in enumerate(numbers) if number in self.warnings}
        return replace(self, warnings=warnings, _numbers=list(map(self._in_whole, numbers)))

    def _in_whole(self, block: int) -> int:
        return block if self._numbers is None else self._numbers[block]


@dataclass(frozen=True)
class Document(Generic[Content]):
    blocks: list[Block]  # in reading order, because each block is context for the next
    render: Callable[[Sequence[Block], Outcome], Content]  # an unchanged block keeps its source exactly
    wrapped: bool = False  # a "\n" in a block may also be a hard wrap in the middle of a sentence
    presplit: bool = False  # each line of a block is one sentence and is not split further
    unrelated: bool = False  # no block is context for another, as with the messages of a program
    warns: bool = False  # `render` may add warnings, so a stream must hold its segments back until the end
    # If a block stands in several places, the number of the block at each place. `render` then takes a translation
    # for each block, or else one for each place.
    places: Sequence[int] = ()


def by_place(translations: Sequence[Block], outcome: Outcome, places: Sequence[int]) -> tuple[Sequence[Block], Outcome]:
    """The arguments of `render`, with a translation for each of the document's places."""
    if len(translations) == len(places):
        return translations, outcome
    return [translations[number] for number in places], outcome.of_blocks(places)


def plain_text(block: Block) -> str:
    return "".join(node if isinstance(node, str) else plain_text(node.children) for node in block)
