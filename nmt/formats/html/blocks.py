"""Finds the blocks of an HTML page, and splices translations into its source so that everything else is preserved."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

from nmt.formats.document import Block, Document, Outcome, Span
from nmt.formats.html.nodes import BLOCKS, NEVER_TRANSLATED, Kind, Node, NodeParser

SPACE = " \t\n\r\f"  # the white space that browsers collapse; no-break spaces are not part of it
SPACES = re.compile(f"[{SPACE}]+")
SOFT_HYPHEN = "\xad"


@dataclass(frozen=True)
class _Markup:
    opening: str
    closing: str | None = None  # None if `opening` holds the whole source
    unpaired: bool = False


def parse_html(
    text: str, *, ignored: Iterable[str] = (), splitting: Iterable[str] = (), non_splitting: Iterable[str] = ()
) -> Document[str]:
    """Parse a page or a fragment.

    The options name further elements: `ignored` ones are not translated, `splitting` ones are read as blocks, and
    `non_splitting` ones are read as inline markup.
    """
    parser = NodeParser(text, NEVER_TRANSLATED | _lower(ignored), (BLOCKS | _lower(splitting)) - _lower(non_splitting))
    runs = [
        run
        for is_boundary, nodes in groupby(parser.nodes, lambda node: node.kind is Kind.BOUNDARY)
        if not is_boundary
        for run in _runs(list(nodes))
    ]
    ranges = [_source_range(run, text) for run in runs]
    markup: list[_Markup] = []  # a span's tag is its index here
    for run in runs:
        _collapse_spaces(run)
    blocks = [_block(run, text, markup) for run in runs]
    # If the page declares another charset, write character references, which mean the same in every encoding.
    encoding = "utf-8" if parser.charset in ("", "utf-8", "utf8") else "ascii"

    def render(translations: Sequence[Block], outcome: Outcome) -> str:
        pieces, position = [], 0
        for (start, end), block, translation in zip(ranges, blocks, translations, strict=True):
            if translation != block:
                # Unpaired tags keep their original order. Otherwise an end tag could come before its start tag.
                unpaired = (node.tag for node in block if isinstance(node, Span) and markup[node.tag].unpaired)
                pieces += [text[position:start], *_serialize(translation, markup, unpaired, encoding)]
                position = end
        return "".join([*pieces, text[position:]])

    return Document(list(blocks), render)


def _lower(names: Iterable[str]) -> set[str]:
    return {name.lower() for name in names}


def _runs(nodes: list[Node]) -> Iterator[list[Node]]:
    """The runs of nodes to translate. Markup around a whole run is left out of it, so translation cannot move it."""
    with_words = [index for index, node in enumerate(nodes) if node.has_words]
    if len(with_words) == 1 or all(nodes[index].is_control for index in with_words):
        for index in with_words:
            if nodes[index].kind is Kind.TEXT:
                yield [nodes[index]]
            else:
                yield from _runs(nodes[index].children)
    elif any(leaf.kind is Kind.TEXT and leaf.text.strip() for leaf in _leaves(nodes)):
        yield nodes[with_words[0] : with_words[-1] + 1]


def _leaves(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.kind is Kind.INLINE:
            yield from _leaves(node.children)
        else:
            yield node


def _source_range(run: list[Node], text: str) -> tuple[int, int]:
    start, end = run[0].start, run[-1].end
    source = text[start:end]
    return end - len(source.lstrip(SPACE)), start + len(source.rstrip(SPACE))


def _collapse_spaces(run: list[Node]) -> None:
    """Leave one space between words, even across tags, and none at either end of a line."""
    last: Node | None = None  # the last node on this line that takes up space
    for node in [*_leaves(run), Node(Kind.BREAK, 0)]:
        node.text = SPACES.sub(" ", node.text.replace(SOFT_HYPHEN, ""))
        if node.kind is Kind.BREAK:
            if last and last.kind is Kind.TEXT:
                last.text = last.text.rstrip(" ")
            last = None
        elif node.kind is Kind.TEXT and (last is None or last.text.endswith(" ")):
            node.text = node.text.lstrip(" ")
        if node.text or node.kind is Kind.OBJECT:
            last = node


def _block(nodes: list[Node], text: str, markup: list[_Markup]) -> Block:
    block: list[str | Span] = []

    def add(tags: _Markup, children: Block, fixed: bool) -> None:
        block.append(Span(len(markup), children, fixed))
        markup.append(tags)

    after_control = False
    for node in nodes:
        if after_control and node.is_control:
            add(_Markup(""), ("\n",), fixed=True)
        if node.has_words or node.text or node.kind is Kind.BREAK:
            after_control = node.is_control
        if node.kind is Kind.INLINE:
            tags = _Markup(text[node.start : node.children[0].start], text[node.children[-1].end : node.end])
            add(tags, _block(node.children, text, markup), fixed=False)
        elif node.kind is not Kind.TEXT:
            shown = "\n" if node.kind is Kind.BREAK else node.text
            whole = _Markup(text[node.start : node.end], unpaired=node.kind is Kind.UNPAIRED)
            add(whole, (shown,) if shown else (), fixed=bool(shown))
        elif node.text:
            block.append(node.text)
    return tuple(block)


def _serialize(block: Block, markup: list[_Markup], unpaired: Iterator[int], encoding: str) -> Iterator[str]:
    for node in block:
        if isinstance(node, str):
            yield escape(node, quote=False).replace("\xa0", "&nbsp;").encode(encoding, "xmlcharrefreplace").decode()
            continue
        tags = markup[next(unpaired) if markup[node.tag].unpaired else node.tag]
        yield tags.opening
        if tags.closing is not None:
            yield from _serialize(node.children, markup, unpaired, encoding)
            yield tags.closing
