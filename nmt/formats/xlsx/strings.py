"""Reads and writes the strings of a workbook: shared, inline or in a comment, and plain or in runs."""

import re
from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from nmt.formats.archive import Element
from nmt.formats.document import Block, plain_text
from nmt.formats.office.inlines import (
    XML_SPACE,
    Atom,
    Inline,
    Text,
    local_name,
    look_of,
    qualified,
    shown_text,
    ungrouped,
)
from nmt.formats.office.runs import Runs, Translate
from nmt.formats.office.walk import xml_text

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_INNER_BREAK = re.compile(r"((?<=\S)\n(?=\S)|(?<=\S )\n(?=\S))")  # a sentence may run on over it
_INVISIBLE = frozenset({"charset", "family", "scheme"})


class StringRuns(Runs):
    def translate(self, element: Element, translate: Translate) -> bool:
        """Most strings are one plain line, and a sheet may have millions of them, so they take a shortcut."""
        only = element[0] if len(element) == 1 else element
        if len(only) or local_name(only) not in ("t", "v") or ("\n" in (only.text or "") and only is not element):
            return super().translate(element, translate)
        block = (unescaped(only.text or ""),)
        if not block[0].strip() or (translation := translate(block)) == block:
            return False
        _set_text(only, plain_text(translation))
        return True

    def block(self, element: Element) -> Block:
        blocks: list[Block] = [()]

        def note(block: Block) -> Block:
            blocks.append(block)
            return block

        self.translate(element, note)
        return blocks[-1]

    def read(self, paragraph: Element) -> list[Inline]:
        return list(self._read_runs(paragraph))

    def write(self, paragraph: Element, inlines: list[Inline]) -> None:
        # The phonetic guides go too, since they belong to the source's characters.
        for child in list(paragraph.iterchildren("{*}t", "{*}r", "{*}rPh")):
            child.clear()
            paragraph.remove(child)
        others = list(paragraph)
        runs = [(key, shown_text(list(run))) for key, run in groupby(ungrouped(inlines), lambda one: one.properties)]
        for properties, text in runs:
            is_plain = properties is None and len(runs) == 1
            run = paragraph if is_plain else etree.SubElement(paragraph, qualified("r", paragraph))
            if properties is not None:
                run.append(self.copied(properties))
            _set_text(etree.SubElement(run, qualified("t", run)), text)
        paragraph.extend(others)

    def _read_runs(self, paragraph: Element) -> Iterator[Inline]:
        for run in paragraph.iterchildren("{*}t", "{*}r"):
            properties = run.find("{*}rPr")
            look = look_of(properties, _INVISIBLE)
            text = unescaped("".join(part.text or "" for part in run.iter("{*}t")))
            for number, piece in enumerate(_INNER_BREAK.split(text)):
                if number % 2:
                    self.walk.count_inline()
                    yield Atom(run, "\n", properties=properties)
                elif piece:
                    yield Text(piece, properties, look)
            self.walk.count_inline()


def unescaped(text: str) -> str:
    """A workbook writes a character that XML cannot hold as _x000D_."""
    if "_x" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return text.replace("\r", "")


def escaped(text: str) -> str:
    return re.sub(f"(?={_ESCAPE.pattern})_", "_x005F_", xml_text(text))


def _set_text(element: Element, text: str) -> None:
    element.text = escaped(text)
    if local_name(element) == "t" and (text != text.strip() or "\n" in text):
        element.set(XML_SPACE, "preserve")
