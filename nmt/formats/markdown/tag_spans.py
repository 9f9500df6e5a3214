"""The placeholders of hidden tags as spans of a block, so that they move with the words like other markup."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from nmt.formats.document import MAX_NESTING, Block, Span
from nmt.formats.markdown.tags import PLACEHOLDER, Tags

_MAX_SHOWN = 200  # characters of a tag in a segment


@dataclass(frozen=True)
class _Placeholders:
    opening: str
    closing: str = ""


@dataclass(frozen=True)
class _WithAttributes:
    tag: Any
    attributes: str


def with_spans(block: Block, tags: Tags) -> Block:
    nodes: list[str | Span] = []
    opened: list[tuple[str, int]] = []  # the name of each open tag, and its place among the nodes
    for node in block:
        if isinstance(node, Span):
            children = _shown(node.children, tags) if node.fixed else with_spans(node.children, tags)
            nodes.append(replace(node, children=children))
            continue
        position = 0
        for match in PLACEHOLDER.finditer(node):
            nodes += filter(None, [node[position : match.start()]])
            tag, position, last = tags.of(match), match.end(), nodes[-1] if nodes else ""
            if tag.role == "attached" and isinstance(last, Span):
                nodes[-1] = replace(last, tag=_WithAttributes(last.tag, match[0]))
            elif tag.role == "closes" and opened and opened[-1][0] == tag.name:
                first, *inner = nodes[(place := opened.pop()[1]) :]
                assert isinstance(first, Span)
                nodes[place:] = [Span(_Placeholders(_source(first.tag), match[0]), tuple(inner))]
            else:
                opened += [(tag.name, len(nodes))] * (tag.role == "opens" and len(opened) < MAX_NESTING)
                is_word = tag.role in ("word", "text", "anchor") or (tag.role == "attached" and position < len(node))
                shown = " ".join(tag.source.split())[:_MAX_SHOWN] if is_word else "\t"
                nodes.append(Span(_Placeholders(match[0]), (shown,), fixed=True))
        nodes += filter(None, [node[position:]])
    return tuple(nodes)


def without_spans(block: Block) -> Block:
    return tuple(_nodes(block))


def _nodes(block: Block) -> Iterator[str | Span]:
    for node in block:
        if isinstance(node, str):
            yield node
        elif isinstance(node.tag, _WithAttributes):
            yield from (*_nodes((replace(node, tag=node.tag.tag),)), node.tag.attributes)
        elif isinstance(node.tag, _Placeholders):
            yield from filter(None, (node.tag.opening, *_nodes(() if node.fixed else node.children), node.tag.closing))
        else:
            yield node if node.fixed else replace(node, children=without_spans(node.children))


def _source(tag: _Placeholders | _WithAttributes) -> str:
    return tag.opening if isinstance(tag, _Placeholders) else _source(tag.tag) + tag.attributes


def _shown(block: Block, tags: Tags) -> Block:
    return tuple(tags.restored(node) if isinstance(node, str) else node for node in block)
