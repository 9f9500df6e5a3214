"""XML documents and fragments. Only text is rewritten, so all markup is preserved exactly."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import groupby, pairwise
from xml.parsers import expat

from nmt.errors import InputError, LimitError
from nmt.formats.document import MAX_NESTING, Block, Document, Outcome, Span

CDATA, CDATA_END = "<![CDATA[", "]]>"
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}
# The text is wrapped in a root element, since a fragment has none. The DOCTYPE names a DTD that is never read, which
# makes expat accept entities that are declared elsewhere.
HEAD, TAIL = '<!DOCTYPE docnmt.root SYSTEM ""><docnmt.root>', "</docnmt.root>"
_QUOTED, _COMMENT = r""""[^"]*"|'[^']*'""", r"<!--.*?(?:-->|\Z)"
# The document's own prolog is hidden from expat, so that it has no entity to expand or fetch.
PROLOG = re.compile(
    rf"""\ufeff?(?:\s*<\?xml\s[^>]*\?>)?
    (?:(?:\s|{_COMMENT}|<\?[^>]*\?>)*+
       <!DOCTYPE(?:{_QUOTED}|[^[>"'])*+(?:\[(?:{_COMMENT}|{_QUOTED}|[^]"'])*+]\s*)?>)?""",
    re.DOTALL | re.VERBOSE,
)
ENCLOSED_WORDS = re.compile(r"\w(?:.*[\w.!?])?")
NAME = re.compile(r"<([^\s/>]+)")


@dataclass(frozen=True)
class Outline:
    """How the elements of a document affect its sentences. Each list holds element names."""

    ignored: Collection[str] = ()  # their content is not translated
    splitting: Collection[str] = ()  # no sentence runs across their tags
    non_splitting: Collection[str] = ()  # they are inline markup
    detect: bool = True  # whether to guess which of the unlisted elements split sentences


@dataclass(eq=False, slots=True)
class _Node:
    """Text, an element, a CDATA section, or something with no content, such as a comment."""

    opening: str  # the start tag as written; for a node without children, its whole source
    closing: str = ""
    name: str = ""
    text: str | None = None  # the unescaped text of a text node; None for other nodes
    children: list["_Node"] = field(default_factory=list)
    fixed: bool = False
    has_words: bool = False
    splits: bool = False

    @property
    def source(self) -> str:
        return self.opening + "".join(child.source for child in self.children) + self.closing


def parse_xml(text: str, outline: Outline | None = None) -> Document[str]:
    pieces = list(_pieces(_Reader(text, outline or Outline()).nodes))
    numbers = iter(range(len(text)))
    blocks = [_block(piece, numbers) for piece in pieces if isinstance(piece, list)]

    def render(translations: Sequence[Block], outcome: Outcome) -> str:
        pairs = zip(blocks, translations, strict=True)

        def render_run(run: list[_Node]) -> str:
            block, translation = next(pairs)
            return "".join(node.source for node in run) if translation == block else _serialize(translation)

        return "".join(piece if isinstance(piece, str) else render_run(piece) for piece in pieces)

    return Document(list(blocks), render)


class _Reader:
    def __init__(self, text: str, outline: Outline) -> None:
        self._text, self._outline = text, outline
        prolog = match[0] if (match := PROLOG.match(text)) else ""
        self.nodes = [_Node(prolog)] * bool(prolog)
        self._open = [(_Node("", children=self.nodes), 0)]  # the open elements, each with its offset
        self._offset = len(prolog) - len(HEAD)
        self._start, parser = len(prolog), expat.ParserCreate()
        parser.DefaultHandler = self._read  # with no other handler set, this receives every token as written
        wrapped = (HEAD + text[len(prolog) :] + TAIL).encode(errors="surrogatepass")
        try:
            parser.Parse(wrapped, True)
        except expat.ExpatError as error:
            offset = len(prolog) - len(HEAD) + len(wrapped[: parser.ErrorByteIndex].decode(errors="ignore"))
            reason, (inner, opened) = expat.ErrorString(error.code), self._open[-1]
            if self._offset >= len(text) and inner.opening:
                offset, reason = opened, f"<{inner.name[:40]}> is not closed" if inner.name else reason
            raise InputError(f"{self._locate(offset)}: the XML is malformed ({reason}).") from error
        _mark_splits(self.nodes, outline)

    def _read(self, token: str) -> None:
        offset, parent = self._offset, self._open[-1][0]
        self._offset += len(token)
        if not self._start <= offset < len(self._text):
            return
        if parent.opening == CDATA and token != CDATA_END:
            self._add_text(token, token)
        elif token.startswith("</") or parent.opening == CDATA:
            if not parent.opening:
                raise InputError(f"{self._locate(offset)}: the XML is malformed (mismatched tag).")
            self._close(token)
        elif token.startswith("&#"):
            self._add_text(token, chr(int(token[3:-1], 16) if token[2] == "x" else int(token[2:-1].lstrip("0"))))
        elif token in ENTITIES or token[0] not in "<&":
            self._add_text(token, ENTITIES.get(token, token))
        elif token != CDATA and token.startswith(("&", "<!", "<?")):
            parent.children.append(_Node(token, fixed=token[0] == "&"))
        elif len(self._open) > MAX_NESTING:
            raise LimitError(
                f"{self._locate(offset)}: elements are nested over {MAX_NESTING} deep. Simplify the markup."
            )
        else:
            name = match[1] if token != CDATA and (match := NAME.match(token)) else ""
            parent.children.append(_Node(token, name=name, fixed=name in self._outline.ignored))
            self._open.append((parent.children[-1], offset))
            if token.endswith("/>"):
                self._close("")

    def _add_text(self, token: str, text: str) -> None:
        self._open[-1][0].children.append(_Node(token, text=text, has_words=not text.isspace()))

    def _close(self, token: str) -> None:
        node, _ = self._open.pop()
        node.closing, node.has_words = token, any(child.has_words for child in node.children)
        _mark_splits(node.children, self._outline)
        holds_split = not node.fixed and any(child.splits for child in node.children)
        node.splits = holds_split or node.name in self._outline.splitting

    def _locate(self, offset: int) -> str:
        before = self._text[:offset]
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        return f"Line {line}, column {column}"


def _mark_splits(siblings: list[_Node], outline: Outline) -> None:
    """Mark elements as splitting if no text stands beside them, or if their words would otherwise run together."""
    if not outline.detect:
        return
    with_words = [node for node in siblings if node.has_words]
    if len(with_words) > 1 and all(node.name for node in with_words):
        found = with_words
    else:
        touching = (pair for pair in pairwise(siblings) if all(n.name and n.has_words and not n.fixed for n in pair))
        found = [node for pair in touching for node in pair]
    for node in found:
        node.splits |= node.name not in outline.non_splitting


def _pieces(nodes: list[_Node]) -> Iterator[str | list[_Node]]:
    """Divide the document into source that is kept (strings) and runs of nodes to translate (lists)."""
    for splits, group in groupby(nodes, lambda node: node.splits):
        run = list(group)
        visible = [node for node in run if node.has_words or node.fixed]
        translated = [node for node in visible if not node.fixed]
        if translated and not splits and (len(visible) > 1 or visible[0].text is not None):
            yield run
            continue
        for node in run:
            if node.children and node.has_words and not node.fixed and node.opening != CDATA:
                yield from (node.opening, *_pieces(node.children), node.closing)
            else:
                yield [node] if node.opening == CDATA and node.has_words else node.source


def _block(nodes: list[_Node], numbers: Iterator[int]) -> Block:
    block: list[str | Span] = []
    for is_text, group in groupby(nodes, lambda node: node.text is not None):
        if is_text:
            block.append("".join(node.text or "" for node in group))
            continue
        for node in group:
            # Number the placeholders: fixed spans with the same text could not be reordered by the translation.
            children = (f"{{{next(numbers)}}}",) if node.fixed else _block(node.children, numbers)
            block.append(Span(node, children, node.fixed))
            _pair_placeholders(block)
    return tuple(block)


def _pair_placeholders(block: list[str | Span]) -> None:
    """Turn two empty placeholders that directly enclose some words into one span around those words.

    Such placeholders stand for a start tag and an end tag. If the model read them as words, they would garble the
    sentence.
    """
    match block[-3:]:
        case [Span(tag=first), str(words), Span(tag=last)] if ENCLOSED_WORDS.fullmatch(words):
            if all(node.fixed and node.name and not node.children for node in (first, last)):
                block[-3:] = [Span(_Node(first.source, last.source, children=[_Node(words)]), (words,))]


def _serialize(block: Block) -> str:
    return "".join(escape(node, quote=False) if isinstance(node, str) else _serialize_span(node) for node in block)


def _serialize_span(span: Span) -> str:
    node: _Node = span.tag
    if node.fixed or not node.children:
        return node.source
    if node.opening == CDATA:
        inside = "".join(map(str, span.children)).replace(CDATA_END, f"]]{CDATA_END}{CDATA}>")
    else:
        inside = _serialize(span.children)
    return node.opening + inside + node.closing
