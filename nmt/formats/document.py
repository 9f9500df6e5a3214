"""What every format's parser returns: the text to translate, and a way to put translations in its place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

MAX_NESTING = 100  # of spans; a parser refuses a document that goes deeper

Content = TypeVar("Content", str, bytes)


@dataclass(frozen=True)
class Span:
    """Inline markup. Translation keeps each span once, under the same parent, though siblings may swap.

    One with no text, such as an image, marks a place. One that had text may come back empty.
    """

    tag: Any  # the format's own record of it
    children: "Block" = ()
    fixed: bool = False  # it stands in the sentence, but comes back just as it is, like code


# A paragraph, heading, cell or the like, as a reader sees it: unescaped, and with soft line breaks as spaces.
# A "\n" or "\t" in it ends a sentence and keeps its place.
Block = tuple[str | Span, ...]


@dataclass(frozen=True)
class Document(Generic[Content]):
    blocks: list[Block]  # in reading order, since context runs from each to the next
    render: Callable[[Sequence[Block]], Content]  # a block that equals the original keeps its exact source
    wrapped: bool = False  # a "\n" in a block may also be a hard wrap in the middle of a sentence
    presplit: bool = False  # each line of a block is to be taken as one sentence


def plain_text(block: Block) -> str:
    return "".join(node if isinstance(node, str) else plain_text(node.children) for node in block)
