"""Translates DrawingML, in which slides and sheets hold their shapes, tables, charts and SmartArt."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from lxml import etree

from nmt.formats.archive import Element
from nmt.formats.office.inlines import Atom, Group, Inline, Text, local_name, look_of, qualified, ungrouped
from nmt.formats.office.package import Package
from nmt.formats.office.runs import Runs
from nmt.formats.office.walk import Walk

_INVISIBLE = frozenset(
    {
        "lang",
        "altLang",
        "noProof",
        "dirty",
        "err",
        "smtClean",
        "smtId",
        "bmk",
        "kumimoji",
        "baseline=0",
        "strike=noStrike",
    }
)
_PROPERTIES = frozenset({"pPr", "endParaRPr"})


class DrawingRuns(Runs):
    def read(self, paragraph: Element) -> list[Inline]:
        inlines: list[Inline] = []
        for link, members in groupby(self._read_children(paragraph), _link):
            # As a group, a link is never the prevailing formatting, and so never spreads to other words.
            runs = list(members)
            inlines += runs if link is None else [Group(runs)]
        return inlines

    def write(self, paragraph: Element, inlines: list[Inline]) -> None:
        old_runs = list(paragraph.iterchildren("{*}r"))
        for inline in ungrouped(inlines):
            if isinstance(inline, Atom):
                paragraph.append(inline.element)
            elif isinstance(inline, Text):
                self._append_text(paragraph, inline)
        paragraph.extend(paragraph.findall("{*}endParaRPr"))
        for run in old_runs:
            run.clear()
            paragraph.remove(run)

    def _read_children(self, paragraph: Element) -> Iterator[Inline]:
        for child in paragraph:
            if (name := local_name(child)) in _PROPERTIES:
                continue
            self.walk.count_inline()
            text = re.sub("[\r\n]", " ", "".join(part.text or "" for part in child.iter("{*}t")))
            if name != "r":  # a break, a field or an equation
                yield Atom(child, "\n" if name == "br" else text)
            elif text:
                properties = child.find("{*}rPr")
                yield Text(text, properties, look_of(properties, _INVISIBLE))

    def _append_text(self, paragraph: Element, text: Text) -> None:
        for piece in filter(None, re.split("(\n)", text.text)):
            run = etree.SubElement(paragraph, qualified("br" if piece == "\n" else "r", paragraph))
            if text.properties is None:
                etree.SubElement(run, qualified("rPr", run))
            else:
                run.append(self.copied(text.properties))
                run[0].attrib.pop("err", None)  # a misspelling in the source
            if piece != "\n":
                etree.SubElement(run, qualified("t", run)).text = piece


class Drawings:
    def __init__(self, walk: Walk, package: Package, cell_texts: Mapping[str, str] | None = None) -> None:
        """`cell_texts` holds the translations of a workbook's cells, of which its charts keep copies."""
        self._walk, self._package, self._runs = walk, package, DrawingRuns(walk)
        self._cell_texts = cell_texts or {}
        self._visited: set[str] = set()

    def translate(self, part: str, shapes: Iterable[Element], *, once: bool = False) -> dict[Element, int]:
        """Translate these elements of `part`, and the charts and SmartArt that they show.

        Returns the paragraphs that changed, each with the number of its block. `once` is for text that has a copy.
        """
        changed = {}
        for shape in shapes:
            for element in list(shape.iter("{*}cNvPr", "{*}p", "{*}chart", "{*}relIds")):
                name = local_name(element)
                if name == "cNvPr":
                    self._walk.translate_attributes(element, "title", "descr")
                elif name == "p":
                    if self._translate_paragraph(element, once=once):
                        changed[element] = self._walk.number
                elif element.attrib:
                    self._translate_part(self._package.target(part, element, "dm" if name == "relIds" else "id"))
        return changed

    def is_new(self, part: str) -> bool:
        """True once for each part, since many others may refer to it."""
        new = part not in self._visited
        self._visited.add(part)
        return new

    def _translate_part(self, part: str) -> None:
        if part in self._walk.archive and self.is_new(part):
            with self._walk.editing(part) as root:
                for paragraph in list(root.iter("{*}p")):
                    self._translate_paragraph(paragraph, once=True)
                for cache in root.iter("{*}strCache", "{*}multiLvlStrCache"):
                    for label in cache.iter("{*}v"):
                        label.text = self._cell_texts.get(label.text or "", label.text)

    def _translate_paragraph(self, paragraph: Element, *, once: bool) -> bool:
        once = once or next(paragraph.iterancestors("{*}AlternateContent"), None) is not None
        translated = self._runs.translate(paragraph, self._walk.translate_once if once else self._walk.translate)
        if proofing := self._walk.proofing:
            for properties in paragraph.iter("{*}rPr", "{*}endParaRPr"):
                if proofing.replaces(properties.get("lang"), translated=translated):
                    properties.set("lang", proofing.tag)
        return translated


def _link(inline: Inline) -> int | None:
    if not isinstance(inline, Text) or inline.properties is None:
        return None
    link = inline.properties.find("{*}hlinkClick")
    return None if link is None else look_of(link, ())
