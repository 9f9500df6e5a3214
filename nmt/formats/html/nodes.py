"""Parses HTML into a flat list of nodes that record their offsets in the source. Only inline elements have children."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from html import unescape
from html.parser import HTMLParser

from nmt.errors import LimitError
from nmt.formats.document import MAX_NESTING
from nmt.formats.html.attributes import StartTag

MAX_TAGS = 500_000  # the longest articles of an encyclopedia have about a tenth as many


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


ENDS_PARAGRAPH = _names(
    "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p plaintext pre search section summary table ul xmp"
)
BLOCKS = ENDS_PARAGRAPH | _names(
    "audio body canvas caption col colgroup datalist frame frameset head html legend noscript object optgroup option "
    "select tbody td tfoot th thead title tr video"
)
VOID = _names("area base br col embed frame hr img input link meta param source track wbr")
RAW_TEXT = _names("iframe noembed noframes script style textarea title xmp")
CODE = _names("code kbd samp tt var")
CONTROLS = _names("a button label")  # CSS separates these, so the source often has no space between them
PAGE_NUMBERS = _names("doc-pagebreak doc-pagelist pagebreak page-list")  # as `role` or `epub:type`
FOREIGN = _names("math svg")
INVISIBLE = _names("base link meta noembed noframes rp rt script style template wbr")
WORDLESS = _names("iframe svg textarea")
NEVER_TRANSLATED = CODE | FOREIGN | INVISIBLE | WORDLESS | _names("listing plaintext pre xmp")

# HTML's implied end tags. Each row holds start tags, the open elements that they close, and the elements at which the
# search for an open element stops.
IMPLIED_ENDS = [
    (ENDS_PARAGRAPH, _names("p"), _names("button object table template")),
    (_names("li"), _names("li"), _names("menu ol table ul")),
    (_names("dd dt"), _names("dd dt"), _names("dl table")),
    (_names("td th tr tbody tfoot thead"), _names("caption colgroup td th"), _names("table")),
    (_names("tr tbody tfoot thead"), _names("tr"), _names("table")),
    (_names("tbody tfoot thead"), _names("tbody tfoot thead"), _names("table")),
    (_names("optgroup option"), _names("option"), _names("datalist select")),
    (_names("optgroup"), _names("optgroup"), _names("select")),
    (ENDS_PARAGRAPH | {"body"}, _names("head"), _names("noscript template")),
]

# Some versions of `html.parser` raise on `<![` and skip `</>`. Browsers read both as comments.
ODD_COMMENT = re.compile(r"<!\[(?!CDATA\[)|</(?=>)")
CHARSET = re.compile(r"""charset\s*=["'\s]*([\w-]+)""", re.IGNORECASE)


class Kind(Enum):
    TEXT = auto()
    INLINE = auto()  # an element with both its tags, and only inline content between them
    FIXED = auto()  # text, or an inline element, that is not to be translated
    BREAK = auto()
    OBJECT = auto()  # takes up space but has no words, like an image
    INVISIBLE = auto()  # takes up no space, like a comment
    UNPAIRED = auto()  # a tag of an inline element that is unclosed or misnested
    BOUNDARY = auto()  # a tag that no sentence runs across


@dataclass(slots=True)
class Node:
    kind: Kind
    start: int
    end: int = 0
    name: str = ""
    within: str = ""  # the name of the innermost block element around it
    text: str = ""  # only for TEXT and FIXED
    children: list["Node"] = field(default_factory=list)  # only for INLINE
    height: int = 0  # how deep inline elements nest in it
    has_words: bool = False
    is_control: bool = False  # it has words, and all of them are in CONTROLS


@dataclass(frozen=True, slots=True)
class _Element:
    name: str
    index: int  # the index of its start tag in the list of nodes
    block_depth: int  # the depth of the innermost open block element, which may be this one
    translated: bool
    never_translated: bool  # unlike translate="no", this cannot be undone by translate="yes" inside
    is_page_number: bool = False


class NodeParser(HTMLParser):
    """Tracks open elements only as far as is needed to inherit `translate` and to pair inline tags."""

    def __init__(
        self, source: str, ignored: frozenset[str] = frozenset(), blocks: frozenset[str] = BLOCKS, *, xml: bool = False
    ) -> None:
        super().__init__()
        if source.count("<") > MAX_TAGS:
            raise LimitError(f"The HTML has more than the limit of {MAX_TAGS:,} tags. Split it up.")
        self.nodes: list[Node] = []
        self.tags: list[StartTag] = []  # those whose attributes may change
        self.charset = ""
        self._source, self._ignored, self._blocks, self._xml = source, ignored, blocks, xml
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
        self._open = [_Element("", -1, 0, translated=True, never_translated=False)]
        self._depths: defaultdict[str, list[int]] = defaultdict(list)
        self._last_unpaired = -1  # an element that starts before this node cannot be merged into one node
        self._last_boundary = -1
        # The added "<" makes the parser emit the final text. An unfinished tag or comment stays unread, as in a
        # browser. Calling `close()` would turn it into text, and would take quadratic time.
        self.feed(ODD_COMMENT.sub(lambda match: "<!".ljust(len(match[0])), source) + "<")
        self._add(Kind.BOUNDARY)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        end = self._offset() + len(self.get_starttag_text() or "")
        if tag in VOID and not (self._xml and self._source[end : end + 100].lstrip().startswith(f"</{tag}")):
            self.handle_startendtag(tag, attrs)
            return
        block = self._is_block(tag)
        if block:
            self._end_implied(tag)
        parent = self._open[-1]
        never_translated = parent.never_translated or tag in NEVER_TRANSLATED or tag in self._ignored
        attributes = dict(reversed(attrs))
        self._record(tag, attributes)
        page_number = _is_page_number(attributes)
        translated = not (never_translated or page_number) and _translated(attributes, parent.translated)
        self._add(Kind.BOUNDARY if block or translated != parent.translated else Kind.UNPAIRED, tag)
        depth, index = len(self._open), len(self.nodes) - 1
        if block or (translated and not parent.translated):
            self._last_unpaired = self._last_boundary = index + 1
        self._depths[tag].append(depth)
        block_depth = depth if block else parent.block_depth
        self._open.append(_Element(tag, index, block_depth, translated, never_translated, page_number))
        if tag in RAW_TEXT:
            self.set_cdata_mode(tag)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "meta" and (declared := CHARSET.search(self.get_starttag_text() or "")):
            self.charset = self.charset or declared[1].lower()
        if self._is_block(tag):
            self._end_implied(tag)
            self._add(Kind.BOUNDARY)
            self._last_unpaired = self._last_boundary = len(self.nodes)
        else:
            invisible = tag in INVISIBLE or tag in ("a", "span")  # XHTML writes an anchor so
            self._add(Kind.BREAK if tag == "br" else Kind.INVISIBLE if invisible else Kind.OBJECT)
        self._record(tag, dict(reversed(attrs)))

    def handle_endtag(self, tag: str) -> None:
        inner, depth, block = self._open[-1], self._nearest([tag]), self._is_block(tag)
        if tag == "br" and not self._xml:
            self._add(Kind.BREAK)
        elif inner.name == tag and inner.index >= self._last_unpaired:
            self._close(depth)
            self._merge_inline(inner)
        else:
            limit = self._nearest(["table"]) if block else inner.block_depth
            stays_open = inner.name in CODE and inner.name != tag and not block  # browsers reopen misnested code
            if depth and depth >= limit and not stays_open:
                if (start := self._open[depth].index) < self._last_boundary:
                    self.nodes[start].kind, block = Kind.BOUNDARY, True  # it contains blocks, so it is one
                self._close(depth)
            self._add(Kind.BOUNDARY if block or inner.translated != self._open[-1].translated else Kind.UNPAIRED)
            self._last_unpaired = len(self.nodes)

    def handle_data(self, data: str) -> None:
        kind = Kind.TEXT if self._open[-1].translated else Kind.FIXED
        if self._open[-1].name != "title" and re.match("<[a-zA-Z]", self._source[self._offset() : self._offset() + 2]):
            kind = Kind.INVISIBLE  # a tag too broken for the parser
        if not (kind is Kind.TEXT and self.nodes and self.nodes[-1].kind is Kind.TEXT):
            self._add(kind)

    def handle_comment(self, data: str) -> None:
        self._add(Kind.INVISIBLE)

    def handle_decl(self, decl: str) -> None:
        self._add(Kind.INVISIBLE)

    def handle_pi(self, data: str) -> None:
        self._add(Kind.INVISIBLE)

    def unknown_decl(self, data: str) -> None:
        self._add(Kind.INVISIBLE)

    def _record(self, tag: str, attributes: dict[str, str | None]) -> None:
        parent = self._open[-1]
        shown = (tag == "meta" or tag not in INVISIBLE) and not _is_page_number(attributes)
        wanted = shown and (attributes or tag in ("html", "option")) and tag not in self._ignored
        if wanted and not parent.never_translated and _translated(attributes, parent.translated):
            source = self.get_starttag_text() or ""
            self.tags.append(StartTag(tag, self._offset(), source, attributes, self._is_block(tag)))

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _add(self, kind: Kind, name: str = "") -> None:
        """Start a new node. The parser reports only start offsets, so this also sets the end of the previous node."""
        start = self._offset()
        if self.nodes:
            last = self.nodes[-1]
            last.end = start
            if last.kind in (Kind.TEXT, Kind.FIXED) and not last.name:
                last.text = unescape(self._source[last.start : start])
                last.has_words = bool(last.text.strip())
        self.nodes.append(Node(kind, start, name=name, within=self._open[self._open[-1].block_depth].name))

    def _merge_inline(self, element: _Element) -> None:
        """At an inline element's end tag, merge its tags and content into one node."""
        self._add(Kind.UNPAIRED)
        node, *children, _ = self.nodes[element.index :]
        del self.nodes[element.index + 1 :]
        node.height = 1 + max((child.height for child in children), default=0)
        if node.height > MAX_NESTING:
            raise LimitError(
                f"Line {self.getpos()[0]}: inline elements are nested over {MAX_NESTING} deep. Simplify the markup."
            )
        if node.name in INVISIBLE or element.is_page_number:
            node.kind = Kind.INVISIBLE
        elif node.name == "br":
            node.kind = Kind.BREAK
        elif node.name in WORDLESS or all(child.kind in (Kind.OBJECT, Kind.INVISIBLE) for child in children):
            node.kind = Kind.OBJECT
        elif element.translated:
            node.kind, node.children = Kind.INLINE, children
        else:
            node.kind = Kind.FIXED
            node.text = "".join(" " if child.kind is Kind.BREAK else child.text for child in children)
        if node.kind in (Kind.INLINE, Kind.FIXED) and (with_words := [child for child in children if child.has_words]):
            node.has_words = True
            node.is_control = node.name in CONTROLS or all(child.is_control for child in with_words)

    def _is_block(self, tag: str) -> bool:
        return tag in self._blocks and not (tag == "title" and self._nearest(FOREIGN))

    def _nearest(self, names: Iterable[str]) -> int:
        """The depth of the innermost open element with one of these names, or 0."""
        return max((depths[-1] for name in names if (depths := self._depths.get(name))), default=0)

    def _end_implied(self, tag: str) -> None:
        for starts, ended, limits in () if self._xml else IMPLIED_ENDS:
            if tag in starts and (depth := self._nearest(ended)) > self._nearest(limits):
                self._close(depth)

    def _close(self, depth: int) -> None:
        while len(self._open) > depth:
            self._depths[self._open.pop().name].pop()


def _translated(attributes: dict[str, str | None], inherited: bool) -> bool:
    choice = (attributes.get("translate", "inherit") or "yes").strip().lower()
    if choice == "no" or "notranslate" in (attributes.get("class") or "").lower().split():
        return False
    return choice == "yes" or inherited


def _is_page_number(attributes: dict[str, str | None]) -> bool:
    """Whether the element has page numbers of the printed book, which often stand inside a sentence."""
    kinds = f"{attributes.get('role')} {attributes.get('epub:type')}".split()
    return not PAGE_NUMBERS.isdisjoint(kinds)
