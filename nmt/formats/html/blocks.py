"""Finds the blocks of an HTML page, and splices translations into its source so that everything else is preserved."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

from nmt.formats.document import Block, Document, Outcome, Span, plain_text
from nmt.formats.html.attributes import SPACE, SPACES, Edit, StartTag, language_edits
from nmt.formats.html.initials import with_initial, without_initial
from nmt.formats.html.nodes import BLOCKS, Kind, Node, NodeParser

SOFT_HYPHEN = "\xad"
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
DOCTYPE = re.compile(r"\s*<!doctype html[^>]*>", re.IGNORECASE)

Range = tuple[int, int]


@dataclass(frozen=True)
class _Markup:
    opening: Range
    closing: Range | None = None  # None if `opening` covers the whole source
    unpaired: bool = False


def parse_html(
    text: str, *, ignored: Iterable[str] = (), splitting: Iterable[str] = (), non_splitting: Iterable[str] = ()
) -> Document[str]:
    """Parse a page or a fragment.

    The options name further elements: `ignored` ones are not translated, `splitting` ones are read as blocks, and
    `non_splitting` ones are read as inline markup.
    """
    page = Page(text, _lower(ignored), (BLOCKS | _lower(splitting)) - _lower(non_splitting))
    return Document(list(page.blocks), page.render)


class Page:
    """The blocks of the text come first and those of attributes last, so none stands between two sentences."""

    def __init__(
        self, text: str, ignored: frozenset[str] = frozenset(), blocks: frozenset[str] = BLOCKS, *, xml: bool = False
    ) -> None:
        """With `xml`, the page is XHTML, and stays well-formed."""
        parser = NodeParser(text, ignored, blocks, xml=xml)
        runs = [
            run
            for is_boundary, nodes in groupby(parser.nodes, lambda node: node.kind is Kind.BOUNDARY)
            if not is_boundary
            for run in _runs(list(nodes))
        ]
        self.source, self._xml, self._tags = text, xml, parser.tags
        self._has_root = any(node.name == "html" for node in parser.nodes)
        self._ranges = [_source_range(run, text) for run in runs]
        self._markup: list[_Markup] = []  # a span's tag is its index here
        for run in runs:
            _collapse_spaces(run)
        divided = [without_initial(_block(run, self._markup)) for run in runs]
        self._initials, self.blocks = [initial for initial, _ in divided], [block for _, block in divided]
        self.headings = {number for number, run in enumerate(runs) if run[0].within in HEADINGS}
        self.titles = {number for number, run in enumerate(runs) if run[0].within == "title"}
        self.attributes_start = len(runs)
        numbers: dict[str, int] = {}  # of the blocks; a repeated value is translated once
        self._attributes = [
            (tag, name, numbers.setdefault(value, len(runs) + len(numbers)))
            for tag in parser.tags
            for name, value in tag.texts()
        ]
        self.blocks += [(value,) for value in numbers]
        # If the page declares another charset, write character references, which mean the same in every encoding.
        self._encoding = "utf-8" if parser.charset in ("", "utf-8", "utf8") else "ascii"

    def render(self, translations: Sequence[Block], outcome: Outcome) -> str:
        changed = {n for n, (old, new) in enumerate(zip(self.blocks, translations, strict=True)) if old != new}
        edits = [
            tag.edit(name, plain_text(translations[number]))
            for tag, name, number in self._attributes
            if number in changed
        ]
        edits += [*self._option_values(changed), *self._language_edits(outcome)]
        source = _EditedSource(self.source, [edit._replace(text=self._encoded(edit.text)) for edit in edits])
        pieces, position = [], 0
        for number, (start, end) in enumerate(self._ranges):
            if number in changed:
                # Unpaired tags keep their original order. Otherwise an end tag could come before its start tag.
                spans = (node for node in self.blocks[number] if isinstance(node, Span))
                unpaired = (span.tag for span in spans if self._markup[span.tag].unpaired)
                initial, block = self._initials[number], translations[number]
                block = with_initial(initial, block) if initial else block
                pieces += [source[position, start], *self._serialize(block, source, unpaired)]
                position = end
        return "".join([*pieces, source[position, len(self.source)]])

    def _option_values(self, changed: set[int]) -> Iterator[Edit]:
        """A form sends an option's text if the option has no value, so the original text becomes its value."""
        for tag in self._tags:
            if tag.name == "option" and "value" not in tag.attributes:
                number = bisect_left(self._ranges, (tag.end, 0))
                follows = number < len(self._ranges) and not self.source[tag.end : self._ranges[number][0]].strip()
                if follows and number in changed:
                    yield tag.edit("value", plain_text(self.blocks[number]))

    def _language_edits(self, outcome: Outcome) -> Iterator[Edit]:
        yield from language_edits(self._tags, outcome, xml=self._xml)
        if not self._has_root and outcome.target_lang and (doctype := DOCTYPE.match(self.source)):
            root = StartTag("html", 0, "<html>", {}, is_block=True)  # a whole page may leave this tag out
            attributes = "".join(edit.text for edit in language_edits([root], outcome, xml=self._xml))
            yield Edit(doctype.end() - 1, doctype.end(), f"><html{attributes}>")

    def _serialize(self, block: Block, source: "_EditedSource", unpaired: Iterator[int]) -> Iterator[str]:
        for node in block:
            if isinstance(node, str):
                yield self._encoded(escape(node, quote=False))
                continue
            tags = self._markup[next(unpaired) if self._markup[node.tag].unpaired else node.tag]
            yield source[tags.opening]
            if tags.closing is not None:
                yield from self._serialize(node.children, source, unpaired)
                yield source[tags.closing]

    def _encoded(self, text: str) -> str:
        text = text.replace("\xa0", "&#160;" if self._xml else "&nbsp;")
        return text.encode(self._encoding, "xmlcharrefreplace").decode()


class _EditedSource:
    """The source with its attributes edited, indexed by ranges of the original. No range cuts through a tag."""

    def __init__(self, text: str, edits: list[Edit]) -> None:
        self._text, self._edits = text, sorted(edits, key=lambda edit: edit[:2])
        self._starts = [edit.start for edit in self._edits]

    def __getitem__(self, part: Range) -> str:
        pieces, (position, end) = [], part
        for edit in self._edits[bisect_left(self._starts, position) : bisect_left(self._starts, end)]:
            pieces += [self._text[position : edit.start], edit.text]
            position = edit.end
        return "".join([*pieces, self._text[position:end]])


def _lower(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name.lower() for name in names)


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


def _source_range(run: list[Node], text: str) -> Range:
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


def _block(nodes: list[Node], markup: list[_Markup]) -> Block:
    block: list[str | Span] = []

    def add(tags: _Markup, children: Block, fixed: bool) -> None:
        block.append(Span(len(markup), children, fixed))
        markup.append(tags)

    after_control = False
    for node in nodes:
        if after_control and node.is_control:
            add(_Markup((0, 0)), ("\n",), fixed=True)
        if node.has_words or node.text or node.kind is Kind.BREAK:
            after_control = node.is_control
        if node.kind is Kind.INLINE:
            tags = _Markup((node.start, node.children[0].start), (node.children[-1].end, node.end))
            add(tags, _block(node.children, markup), fixed=False)
        elif node.kind is not Kind.TEXT:
            shown = "\n" if node.kind is Kind.BREAK else node.text
            whole = _Markup((node.start, node.end), unpaired=node.kind is Kind.UNPAIRED)
            add(whole, (shown,) if shown else (), fixed=bool(shown))
        elif node.text:
            block.append(node.text)
    return tuple(block)
