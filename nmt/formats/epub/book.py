"""Finds the blocks of a book, and writes the book again with their translations."""

from collections.abc import Sequence
from html import unescape

from nmt.errors import LimitError
from nmt.formats.archive import Archive, serialized
from nmt.formats.document import Block, Document, Outcome, plain_text
from nmt.formats.epub.labels import Label, Labels
from nmt.formats.epub.package import Package
from nmt.formats.html import Page
from nmt.formats.html.nodes import MAX_TAGS
from nmt.formats.office.walk import xml_text
from nmt.formats.xml import PROLOG

MAX_XHTML = 20_000_000
FIXED_LAYOUT = "The book has a fixed layout, in which a longer translation may not fit. Check its pages."


def parse_epub(content: bytes) -> Document[bytes]:
    book = _Book(content)
    return Document(list(book.blocks), book.render)


class _Book:
    """The blocks of the chapters come first, in the order of the spine. Those of labels and attributes follow."""

    def __init__(self, content: bytes) -> None:
        self._content, archive = content, Archive(content, ".epub")
        package = Package(archive)
        archive.check()
        texts = {name: package.text(name) for name in package.chapters}
        if sum(map(len, texts.values())) > MAX_XHTML:
            raise LimitError(f"The book has more than the limit of {MAX_XHTML:,} characters of XHTML. Split it up.")
        if sum(text.count("<") for text in texts.values()) > 2 * MAX_TAGS:
            raise LimitError(f"The book has more than the limit of {2 * MAX_TAGS:,} tags. Split it up.")
        # The HTML parser would take the end of a DOCTYPE's declarations for text.
        self._prologs = {name: match[0] if (match := PROLOG.match(text)) else "" for name, text in texts.items()}
        self._pages = {name: Page(text[len(self._prologs[name]) :], xml=True) for name, text in texts.items()}
        self._descriptions = [Page(element.text or "") for element in package.descriptions()]  # often escaped HTML
        self.blocks: list[Block] = []
        self._labels = Labels(self.blocks)
        # For each block of each page: the number of its block in the book, or the label that it is.
        self._sources: dict[Page, list[int | Label]] = {}
        self._add([page for name, page in self._pages.items() if name not in package.navigation])
        self._add([page for name, page in self._pages.items() if name in package.navigation], are_labels=True)
        self._add(self._descriptions)
        places = package.labels()
        self._places = [self._labels.label(one.get(name, "") if name else one.text or "") for one, name in places]

    def _add(self, pages: list[Page], *, are_labels: bool = False) -> None:
        """A heading is translated once. Whatever repeats it, such as a link or the page's title, is a label."""
        headings: dict[str, tuple[Page, int]] = {}  # the first with each text
        for page in pages:
            for number in sorted(page.headings):
                headings.setdefault(" ".join(plain_text(page.blocks[number]).split()), (page, number))
        own: dict[tuple[Page, int], int] = {}
        for page in pages:
            for number, block in enumerate(page.blocks[: page.attributes_start]):
                text = block[0] if len(block) == 1 and isinstance(block[0], str) else ""
                repeats = number in page.titles or headings.get(text, (page, number)) != (page, number)
                if not (text and (are_labels or repeats)):
                    own[page, number] = len(self.blocks)
                    self.blocks.append(block)
        for page, number in sorted(own, key=lambda place: place[1] not in place[0].headings):
            self._labels.offer(own[page, number])
        for page in pages:
            self._sources[page] = [
                own[page, number] if (page, number) in own else self._labels.label(plain_text(block))
                for number, block in enumerate(page.blocks)
            ]

    def render(self, translations: Sequence[Block], outcome: Outcome) -> bytes:
        def rendered(page: Page) -> str:
            blocks = [
                translations[source]
                if isinstance(source, int)
                else (self._labels.translated(source, translations, plain_text(block)),)
                for source, block in zip(self._sources[page], page.blocks, strict=True)
            ]
            return page.render(blocks, outcome)

        archive = Archive(self._content, ".epub")
        package = Package(archive)  # read again, since its trees are changed
        before = {name: serialized(root) for name, root in package.trees.items()}
        for (element, name), label in zip(package.labels(), self._places, strict=True):
            if name:
                element.set(name, self._labels.translated(label, translations, element.get(name, "")))
            else:
                element.text = self._labels.translated(label, translations, element.text or "")
        for element, page in zip(package.descriptions(), self._descriptions, strict=True):
            element.text = xml_text(rendered(page) if "<" in page.source else unescape(rendered(page)))
        package.set_language(outcome)
        if package.has_fixed_layout and self.blocks:
            outcome.warn(0, FIXED_LAYOUT)
        parts = {name: xml for name, root in package.trees.items() if (xml := serialized(root)) != before[name]}
        for name, page in self._pages.items():
            if (text := rendered(page)) != page.source:
                parts[name] = xml_text(self._prologs[name] + text).encode()
        return archive.rewritten(parts)
