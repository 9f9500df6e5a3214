"""Translating a block once, however often a document repeats it, as slides and spreadsheets do with their labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from nmt.formats.document import Block, Content, Document, Outcome, Span, by_place


def without_repeats(document: Document[Content]) -> Document[Content]:
    """A document with only the first of the blocks that have the same text and spans. The spans' tags may differ.

    The original's `render` is still given all of its blocks, each with its own tags.
    """
    distinct: dict[Block, int] = {}
    numbers = [distinct.setdefault(_numbered(block, count()), len(distinct)) for block in document.blocks]

    def render(translations: Sequence[Block], outcome: Outcome) -> Content:
        translations, outcome = by_place(translations, outcome, numbers)
        blocks = [_tagged(own, list(_spans(block))) for own, block in zip(translations, document.blocks, strict=True)]
        return document.render(blocks, outcome)

    return replace(document, blocks=list(distinct), render=render, places=numbers)


def _spans(block: Block) -> Iterator[Span]:
    for node in block:
        if isinstance(node, Span):
            yield node
            yield from _spans(node.children)


def _numbered(block: Block, numbers: Iterator[int]) -> Block:
    """The block with each span's place among `_spans` as its tag."""
    return tuple(
        node if isinstance(node, str) else Span(next(numbers), _numbered(node.children, numbers), node.fixed)
        for node in block
    )


def _tagged(block: Block, spans: Sequence[Span]) -> Block:
    return tuple(
        node if isinstance(node, str) else replace(spans[node.tag], children=_tagged(node.children, spans))
        for node in block
    )
