"""Reads the mixed content of an OpenDocument paragraph as a list of inlines, and writes such a list back."""

import re
from collections.abc import Hashable, Iterator

from lxml import etree

from nmt.formats.archive import Element
from nmt.formats.odt.names import OFFICE, TEXT
from nmt.formats.odt.styles import span_looks
from nmt.formats.office.inlines import (
    Atom,
    Group,
    Inline,
    Text,
    check_depth,
    local_name,
    swap,
    ungrouped,
)
from nmt.formats.office.runs import Runs
from nmt.formats.office.walk import Walk, has_letters

MAX_SPACES = 100  # a longer row of spaces is moved as a whole, like a tab
MAX_RANGE_DEPTH = 8  # the ends of a range that is nested more deeply only mark positions

Spans = tuple[Element, ...]  # the text:span elements around some text, outermost first

_WRAPPERS = frozenset({f"{TEXT}a", f"{TEXT}meta"})
_REFERENCES = frozenset({f"{TEXT}bookmark-ref", f"{TEXT}reference-ref"})
_SHOWN = {f"{TEXT}tab": "\t", f"{TEXT}s": "\t", f"{TEXT}line-break": "\n", f"{TEXT}note": "", f"{TEXT}number": ""}
_CHARACTER_ELEMENTS = {"\t": f"{TEXT}tab", "\n": f"{TEXT}line-break"}
_RANGE_NAMES = (f"{TEXT}change-id", f"{TEXT}id", f"{TEXT}name", f"{OFFICE}name")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_SPECIAL = re.compile(r"([\t\n]|^ +|(?<=[ \t\n]) +)")  # what would be collapsed or dropped if written as it is


class OpenDocumentRuns(Runs):
    def __init__(self, walk: Walk, root: Element) -> None:
        super().__init__(walk)
        self._looks = span_looks(root)
        self._after_space = True  # white space is dropped at the start of a paragraph, and after other white space

    def read(self, paragraph: Element) -> list[Inline]:
        self._after_space = True
        return _grouped(list(self._read_content(paragraph, (), 0, MAX_RANGE_DEPTH)))

    def write(self, paragraph: Element, inlines: list[Inline]) -> None:
        self._after_space = True
        self._replace_content(paragraph, inlines)
        ends: dict[tuple[str, str], Element] = {}
        for element, key in [(element, key) for element in paragraph.iter() if (key := _range(element))]:
            if local_name(element).endswith("-end"):
                ends[key] = element
            elif key in ends:  # overlapping ranges are no groups, so translation may have reversed one
                swap(ends.pop(key), element)

    def _read_content(self, parent: Element, spans: Spans, look: Hashable, depth: int) -> Iterator[Inline]:
        check_depth(depth)
        yield from self._read_text(parent.text, spans, look)
        for child in parent:
            self.walk.count_inline()
            if child.tag == f"{TEXT}span":
                name = child.get(f"{TEXT}style-name")
                own = (self._looks.get(name, name), child.get(f"{TEXT}class-names"))
                inner = hash((look, own)) if any(own) else look
                yield from self._read_content(child, (*spans, child), inner, depth + 1)
            elif child.tag in _WRAPPERS or _is_prose_reference(child):
                yield Group(list(self._read_content(child, (), look, depth + 1)), child, properties=spans)
            elif child.tag == f"{TEXT}s" and (count := _count(child)) <= MAX_SPACES:
                self._after_space = False
                yield Text(" " * count, spans, look)
            elif child.tag != f"{TEXT}soft-page-break":  # it applies only to the original wording
                self._after_space &= _range(child) is not None
                yield Atom(child, _shown(child), properties=spans)
            yield from self._read_text(child.tail, spans, look)

    def _read_text(self, written: str | None, spans: Spans, look: Hashable) -> Iterator[Text]:
        text = _WHITE_SPACE.sub(" ", written or "")
        if text := text.removeprefix(" " * self._after_space):
            self._after_space = text.endswith(" ")
            yield Text(text, spans, look)

    def _replace_content(self, parent: Element, inlines: list[Inline]) -> None:
        # As in a Word paragraph, what is kept moves behind a divider, and everything before that is removed.
        divider, parent.text = etree.SubElement(parent, f"{TEXT}span"), None
        open_spans: list[tuple[Element, Element]] = []  # the source's and the new one
        for inline in ungrouped(inlines):
            spans: Spans = inline.properties or ()
            while open_spans and [source for source, _ in open_spans] != list(spans[: len(open_spans)]):
                open_spans.pop()
            for source in spans[len(open_spans) :]:
                self.walk.archive.allowance.spend(sum(map(len, source.values())), 1, len(source.attrib))
                outer = open_spans[-1][1] if open_spans else parent
                open_spans.append((source, etree.SubElement(outer, source.tag, dict(source.attrib))))
            container = open_spans[-1][1] if open_spans else parent
            if isinstance(inline, Text):
                self._append_text(container, inline.text)
            elif inline.element is not None:
                inline.element.tail = None
                container.append(inline.element)
                if isinstance(inline, Group):
                    self._replace_content(inline.element, inline.children)
                else:
                    self._after_space &= _range(inline.element) is not None
        parent.text = divider.tail
        del parent[: parent.index(divider) + 1]

    def _append_text(self, parent: Element, text: str) -> None:
        # A space that follows one in another span is collapsed too.
        pieces = _SPECIAL.split(text if self._after_space else f"x{text}")
        pieces[0] = pieces[0] if self._after_space else pieces[0][1:]
        for number, piece in enumerate(pieces):
            if number % 2:
                count = {f"{TEXT}c": str(len(piece))} if len(piece) > 1 else {}
                etree.SubElement(parent, _CHARACTER_ELEMENTS.get(piece, f"{TEXT}s"), count)
                self.walk.archive.allowance.spend(0, 1, 1)
            elif (last := next(reversed(parent), None)) is not None:
                last.tail = (last.tail or "") + piece
            else:
                parent.text = (parent.text or "") + piece
        self._after_space = text[-1] in " \t\n" if text else self._after_space


def _grouped(inlines: list[Inline]) -> list[Inline]:
    """Make a group of each range that starts and ends here, so that a comment or an insertion stays on its words."""
    keys = [_range(inline.element) if isinstance(inline, Atom) else None for inline in inlines]
    last = {key: number for number, key in enumerate(keys) if key}
    grouped: list[Inline] = []
    starts: list[tuple[tuple[str, str], int]] = []  # the open ranges, each with its place in `grouped`
    for number, (inline, key) in enumerate(zip(inlines, keys, strict=True)):
        grouped.append(inline)
        if key and starts and starts[-1][0] == key:
            start = starts.pop()[1]
            grouped[start:] = [Group(grouped[start + 1 : -1], None, [grouped[start]], [inline])]
        elif key and last[key] > number and len(starts) < MAX_RANGE_DEPTH:
            starts.append((key, len(grouped) - 1))
    return grouped


def _range(element: Element) -> tuple[str, str] | None:
    """The kind and name of the range that the element starts or ends."""
    name = local_name(element)
    if not name.endswith(("-start", "-end", "annotation")):
        return None
    return name.removesuffix("-start").removesuffix("-end"), next(filter(None, map(element.get, _RANGE_NAMES)), "")


def _is_prose_reference(element: Element) -> bool:
    """Whether it is a cross-reference that shows its target's words, and not a page or chapter number."""
    shows_text = element.tag in _REFERENCES and element.get(f"{TEXT}reference-format", "text") == "text"
    return shows_text and has_letters(element.text or "")


def _shown(element: Element) -> str:
    """A field shows its content. A frame, a note and a comment show nothing in the line."""
    if (tag := str(element.tag)) in _SHOWN or not tag.startswith(TEXT):
        return _SHOWN.get(tag, "")
    return _WHITE_SPACE.sub(" ", "".join(element.itertext()))


def _count(spaces: Element) -> int:
    count = spaces.get(f"{TEXT}c", "1")
    return int(count[:9]) if count.isdecimal() else 1
