"""Walks through the parts of a Word file that contain paragraphs, such as the body or a footer (Word's stories)."""

from collections.abc import Iterator

from nmt.formats.archive import Allowance, Element
from nmt.formats.document import Document
from nmt.formats.docx.language import mark_paragraph, mark_styles
from nmt.formats.docx.names import word_name
from nmt.formats.docx.runs import DELETIONS, WordRuns
from nmt.formats.office.inlines import local_name
from nmt.formats.office.walk import Walk, walked

_STORY_ROOTS = ("document", "footnotes", "endnotes", "comments", "hdr", "ftr")  # in reading order


def parse_docx(content: bytes) -> Document[bytes]:
    return walked(content, ".docx", _visit)


def _visit(walk: Walk) -> None:
    # Parts are recognised by their root element, since their file names vary.
    archive, runs = walk.archive, WordRuns(walk)
    names = [name for name in archive.names if name.lower().endswith(".xml") and any(archive.chunks(name))]
    kinds = {name: word_name(next(archive.growing_tree(name, Allowance()))) for name in names}
    if "document" not in kinds.values():
        raise archive.damaged("it has no Word document in it")
    for name in (name for kind in _STORY_ROOTS for name in names if kinds[name] == kind):
        with walk.editing(name) as root:
            for paragraph, has_copy in list(_paragraphs(root, has_copy=False)):
                translated = runs.translate(paragraph, walk.translate_once if has_copy else walk.translate)
                if walk.proofing:
                    mark_paragraph(paragraph, walk.proofing, translated=translated)
            for picture in root.iter("{*}docPr"):
                walk.translate_attributes(picture, "title", "descr")
    for name in (name for name in names if kinds[name] == "styles"):
        with walk.editing(name) as root:
            if walk.proofing:
                mark_styles(root, walk.proofing)


def _paragraphs(parent: Element, *, has_copy: bool) -> Iterator[tuple[Element, bool]]:
    """Each paragraph that is not empty or deleted. A text box has a copy: it is stored for new and for old readers."""
    has_copy = has_copy or local_name(parent) == "AlternateContent"
    for child in parent:
        if len(child) and (name := word_name(child)) not in DELETIONS:
            if name == "p":
                yield child, has_copy
            yield from _paragraphs(child, has_copy=has_copy)
