"""Translates a paragraph in place. Each format says only how its runs are read and written."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable

from nmt.formats.archive import Element
from nmt.formats.document import Block
from nmt.formats.office.inlines import Inline
from nmt.formats.office.passages import Paragraph
from nmt.formats.office.walk import Walk

Translate = Callable[[Block], Block]


class Runs(ABC):
    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self._used: set[Element] = set()

    @abstractmethod
    def read(self, paragraph: Element) -> list[Inline]:
        """The paragraph's content. This must call `walk.count_inline` for each inline."""

    @abstractmethod
    def write(self, paragraph: Element, inlines: list[Inline]) -> None:
        """Replace the paragraph's content."""

    def translate(self, element: Element, translate: Translate) -> bool:
        """Returns whether the paragraph changed. If it did not, its XML is untouched."""
        if not len(element) and not element.text:
            return False
        paragraph, changed = Paragraph(self.read(element)), False
        for passage in paragraph.passages:
            if (translation := translate(passage.block)) != passage.block:
                passage.rewrite(translation)
                changed = True
        if changed:
            self.write(element, paragraph.inlines)
            self._used.clear()
        return changed

    def copied(self, properties: Element) -> Element:
        """Properties for a new run. The first copy replaces the original, and the others count against the limits."""
        if properties in self._used:
            nodes = list(properties.iter())
            values = [value for node in nodes for value in (*node.values(), node.text, node.tail) if value is not None]
            self.walk.archive.allowance.spend(sum(map(len, values)), len(nodes), len(values))
        self._used.add(properties)
        duplicate = copy.deepcopy(properties)
        duplicate.tail = None
        return duplicate
