"""Walks through the paragraphs of an OpenDocument text: the body, then notes and comments, then headers and footers."""

from collections.abc import Iterator

from nmt.formats.archive import Element
from nmt.formats.document import Document
from nmt.formats.odt.names import OFFICE, SVG, TABLE, TEXT
from nmt.formats.odt.runs import OpenDocumentRuns
from nmt.formats.odt.styles import mark_styles
from nmt.formats.office.walk import Walk, walked

_MANIFEST, _CONTENT, _STYLES = "META-INF/manifest.xml", "content.xml", "styles.xml"
_PARAGRAPHS = frozenset({f"{TEXT}p", f"{TEXT}h"})
_PLAIN_TEXTS = frozenset({f"{SVG}title", f"{SVG}desc", f"{TEXT}index-title-template"})
_ASIDES = {f"{TEXT}note": 1, f"{OFFICE}annotation": 2}  # their ranks; in place they would interrupt the context


def parse_odt(content: bytes) -> Document[bytes]:
    return walked(content, ".odt", _visit)


def _visit(walk: Walk) -> None:
    archive = walk.archive
    if _MANIFEST in archive and b"encryption-data" in archive.read(_MANIFEST):
        raise archive.encrypted()
    if _CONTENT not in archive:
        raise archive.damaged("it has no OpenDocument text in it")
    for name in (name for name in (_CONTENT, _STYLES) if name in archive):
        with walk.editing(name) as root:
            if name == _CONTENT and root.find(f"{OFFICE}body/{OFFICE}text") is None:
                raise archive.damaged("it has no OpenDocument text in it")
            used = _translate_part(root, walk)
            if walk.proofing:
                mark_styles(root, used, walk.proofing)


def _translate_part(root: Element, walk: Walk) -> set[str | None]:
    """Returns the names of the styles that translated text has."""
    runs, used = OpenDocumentRuns(walk, root), set[str | None]()
    for _, element in sorted(_texts(root, 0), key=lambda pair: pair[0]):
        if element.tag in _PLAIN_TEXTS:
            element.text = element.text and walk.translate_text(element.text)
        elif runs.translate(element, walk.translate):
            used.update(one.get(f"{TEXT}style-name") for one in (element, *element.iter(f"{TEXT}span")))
            if (parent := element.getparent()) is not None:  # a cell would show this value in place of its paragraphs
                parent.attrib.pop(f"{OFFICE}string-value", None)
    return used


def _texts(parent: Element, rank: int) -> Iterator[tuple[int, Element]]:
    """The elements to translate, each with its rank in the reading order."""
    for child in parent:
        if not (len(child) or child.text) or child.tag == f"{TEXT}tracked-changes" or _is_computed(child):
            continue
        if child.tag in _PARAGRAPHS or child.tag in _PLAIN_TEXTS:
            yield rank, child
        yield from _texts(child, max(rank, _ASIDES.get(str(child.tag), 0)))


def _is_computed(element: Element) -> bool:
    """Whether it is a cell whose paragraph only displays a number, a date or a formula's result."""
    if element.tag != f"{TABLE}table-cell":
        return False
    return f"{TABLE}formula" in element.attrib or element.get(f"{OFFICE}value-type", "string") not in ("string", "void")
