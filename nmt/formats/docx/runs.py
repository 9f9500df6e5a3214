"""Reads the runs of a Word paragraph as a list of inlines, and writes such a list back as runs."""

import re
from collections.abc import Iterator

from lxml import etree

from nmt.formats.archive import Element
from nmt.formats.docx.language import by_direction, mark_run
from nmt.formats.docx.names import word_name
from nmt.formats.office.inlines import (
    XML_SPACE,
    Atom,
    Group,
    Inline,
    Text,
    check_depth,
    is_pinned,
    look_of,
    qualified,
    shown_text,
    swap,
    ungrouped,
)
from nmt.formats.office.runs import Runs
from nmt.formats.office.walk import has_letters

DELETIONS = frozenset({"del", "moveFrom"})

_WRAPPERS = frozenset({"hyperlink", "sdt", "smartTag", "customXml", "ins", "moveTo", "fldSimple", "dir", "bdo"})
_PROPERTIES = frozenset({"pPr", "rPr", "smartTagPr", "customXmlPr", "fldData"})
_INVISIBLE = frozenset({"lang", "noProof", "hint", "rtl"})
_STALE = frozenset({"proofErr", "lastRenderedPageBreak", "softHyphen"})  # these apply only to the original wording
_FIELD_CODE = frozenset({"fldChar", "instrText", "delInstrText"})
_WHITESPACE = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n"}
_CHARACTER_ELEMENTS = {"\t": "tab", "\n": "br", "\u2011": "noBreakHyphen"}
_COMPUTED_CONTROLS = ("{*}dataBinding", "{*}date", "{*}checkbox", "{*}dropDownList", "{*}citation")
_PROSE_FIELD = re.compile(r"\s*(HYPERLINK|TOC|REF|STYLEREF|FORMTEXT)\b", re.IGNORECASE)


class WordRuns(Runs):
    def read(self, paragraph: Element, depth: int = 0) -> list[Inline]:
        """The content of a paragraph or wrapper. Each field that both begins and ends in it becomes one group."""
        inlines: list[Inline] = []
        begins: list[int] = []  # where the open fields start
        for child in _content(paragraph):
            for inline in self._read_child(child, depth + len(begins)):
                self.walk.count_inline()
                inlines.append(inline)
                if (code := _field_character(inline)) == "begin":
                    begins.append(len(inlines) - 1)
                    check_depth(depth + len(begins))
                elif code == "end" and begins:
                    begin = begins.pop()
                    inlines[begin:] = [_field(inlines[begin:])]
                elif is_pinned(inline) and not (isinstance(inline, Atom) and inline.in_run):
                    begins.clear()  # the next end may belong to a field that begins within this wrapper
        return inlines

    def write(self, paragraph: Element, inlines: list[Inline]) -> None:
        self._replace_content(paragraph, inlines)
        _order_ranges(paragraph)

    def _read_child(self, element: Element, depth: int) -> Iterator[Inline]:
        name = word_name(element)
        if name == "r":
            yield from _read_run(element)
        elif name in _WRAPPERS or name in DELETIONS:
            yield self._read_wrapper(element, depth + 1)
        elif name not in _PROPERTIES and name not in _STALE:
            is_formula = str(element.tag).endswith(("}oMath", "}oMathPara"))
            yield Atom(element, "".join(text.text or "" for text in element.iter("{*}t")) if is_formula else "")

    def _read_wrapper(self, element: Element, depth: int) -> Inline:
        check_depth(depth)
        name = word_name(element)
        children = self.read(element, depth)
        pinned = any(map(is_pinned, children))
        if name in DELETIONS:
            return Atom(element, pinned=pinned)
        if name == "fldSimple":
            fixed = not _is_prose(element.get(qualified("instr", element), ""), children)
        else:
            fixed = name == "sdt" and _is_computed(element)
        return Atom(element, shown_text(children), pinned=pinned) if fixed else Group(children, element, pinned=pinned)

    def _replace_content(self, parent: Element, inlines: list[Inline]) -> None:
        content = _content(parent)
        # lxml takes quadratic time to detach a large subtree. The elements to keep are therefore moved behind a divider
        # within the tree, and everything before the divider is then removed.
        divider = self._new_run(content, None)
        for inline in ungrouped(inlines):
            if isinstance(inline, Text):
                self._append_text(content, inline)
            elif isinstance(inline, Atom):
                (self._new_run(content, inline.properties) if inline.in_run else content).append(inline.element)
            elif inline.element is not None:
                content.append(inline.element)
                self._replace_content(inline.element, inline.children)
        for child in [divider, *divider.itersiblings(preceding=True)]:
            if word_name(child) not in _PROPERTIES:
                child.clear()
                content.remove(child)

    def _new_run(self, parent: Element, properties: Element | None) -> Element:
        run = etree.SubElement(parent, qualified("r", parent))
        if properties is not None:
            run.append(self.copied(properties))
        return run

    def _append_text(self, parent: Element, text: Text) -> None:
        for words, right_to_left in by_direction(text.text, self.walk.proofing):
            run = self._new_run(parent, text.properties)
            if self.walk.proofing:
                mark_run(run, self.walk.proofing, right_to_left=right_to_left)
            for piece in re.split("([\t\n\u2011])", words):
                if piece in _CHARACTER_ELEMENTS:
                    etree.SubElement(run, qualified(_CHARACTER_ELEMENTS[piece], run))
                elif piece:
                    etree.SubElement(run, qualified("t", run), {XML_SPACE: "preserve"}).text = piece


def _content(parent: Element) -> Element:
    return next(parent.iterchildren("{*}sdtContent"), parent)


def _read_run(run: Element) -> Iterator[Inline]:
    properties = next(run.iterchildren("{*}rPr"), None)
    look = look_of(properties, _INVISIBLE)
    for element in run:
        name = word_name(element)
        if name == "t":
            if text := re.sub("[\r\n]", " ", "".join(element.itertext())):
                yield Text(text, properties, look)
        elif name == "noBreakHyphen":
            yield Text("\u2011", properties, look)
        elif name != "rPr" and name not in _STALE:
            yield Atom(element, _WHITESPACE.get(name, ""), True, properties, pinned=name in _FIELD_CODE)


def _is_computed(control: Element) -> bool:
    """Whether Word fills in the content control itself, or the control has no content."""
    settings = (control.find(f"{{*}}sdtPr/{name}") for name in _COMPUTED_CONTROLS)
    return _content(control) is control or any(setting is not None for setting in settings)


def _field_character(inline: Inline) -> str | None:
    if isinstance(inline, Atom) and word_name(inline.element) == "fldChar":
        return inline.element.get(qualified("fldCharType", inline.element))
    return None


def _field(inlines: list[Inline]) -> Group:
    """Make one group of the inlines from a field's `begin` to its `end`. Its result follows `separate`, if any."""
    split = next((i + 1 for i, inline in enumerate(inlines) if _field_character(inline) == "separate"), -1)
    opening, result = inlines[:split], inlines[split:-1]
    instruction = "".join(inline.element.text or "" for inline in opening if isinstance(inline, Atom))
    return Group(result, opening=opening, closing=inlines[-1:], fixed=not _is_prose(instruction, result))


def _is_prose(instruction: str, result: list[Inline]) -> bool:
    return bool(_PROSE_FIELD.match(instruction)) and has_letters(shown_text(result))


def _order_ranges(paragraph: Element) -> None:
    """Swap the start and end of each bookmark, comment range or similar range that translation has reversed."""
    first: dict[tuple[str, str | None], Element] = {}
    for element in [element for element in paragraph.iter() if word_name(element).endswith(("Start", "End"))]:
        name = word_name(element)
        key = (name.removesuffix("Start").removesuffix("End"), element.get(qualified("id", element)))
        other = first.setdefault(key, element)
        if name.endswith("Start") and word_name(other).endswith("End"):
            swap(element, other)
