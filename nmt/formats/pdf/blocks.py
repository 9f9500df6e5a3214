"""The paragraphs of a converted PDF as blocks, and translated blocks as runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from nmt.formats.document import Block, Document, Outcome, Span
from nmt.formats.pdf.elements import Content, Paragraph, Run
from nmt.formats.pdf.lines import UNREADABLE, Style
from nmt.formats.pdf.process import converted
from nmt.formats.pdf.writer import write_docx
from nmt.formats.repeats import without_repeats

UNMAPPED = f"A font on page {{}} of the PDF has no Unicode map for some characters. They are shown as {UNREADABLE}."


def parse_pdf(file: bytes) -> Document[bytes]:
    """The result is a Word file."""
    return as_document(converted(file))


def as_document(content: Content) -> Document[bytes]:
    paragraphs = [element for element in content.walk() if isinstance(element, Paragraph)]
    unmapped = {one.page: one for one in paragraphs[::-1] if any(UNREADABLE in run.text for run in one.runs)}
    # What stands aside comes last, so that it is not taken for the context of the text.
    paragraphs = sorted((one for one in paragraphs if not one.is_code), key=lambda one: one.aside)
    styles = [_usual_style(paragraph.runs) for paragraph in paragraphs]
    blocks = [_block(paragraph.runs, style) for paragraph, style in zip(paragraphs, styles, strict=True)]

    def render(translations: Sequence[Block], outcome: Outcome) -> bytes:
        for page, message in [*content.warnings, *((page, UNMAPPED.format(page)) for page in sorted(unmapped)[:10])]:
            places = (n for n, one in enumerate(paragraphs) if one.page >= page)
            if paragraphs:
                outcome.warn(next(places, len(paragraphs) - 1), message)
        runs = {
            paragraph: list(_runs(translation, style))
            for paragraph, style, translation in zip(paragraphs, styles, translations, strict=True)
        }
        return write_docx(content, runs, outcome)

    return without_repeats(Document(blocks, render))


def _usual_style(runs: list[Run]) -> Style:
    lengths = Counter[Style]()
    for run in runs:
        lengths[run.style] += 0 if run.fixed else len(run.text)
    style = max(lengths, key=lengths.__getitem__, default=Style())
    # A link that covers most of a paragraph still belongs to its own words.
    return replace(style, link="", note=0, field="") if len(runs) > 1 else style


def _block(runs: list[Run], usual: Style) -> Block:
    nodes: list[str | Span] = []
    for (fixed, note), group in groupby(runs, lambda run: (run.fixed, run.style.note)):
        own = tuple(group)
        if note:
            nodes.append(Span(own))
        elif fixed:
            nodes.append(Span(own, ("".join(run.text for run in own),), fixed=True))
        else:
            for style, parts in groupby(own, lambda run: usual if _is_like(run, usual) else run.style):
                text = "".join(run.text for run in parts)
                nodes.append(text if style == usual else Span(style, (text,)))
    return tuple(nodes)


def _is_like(run: Run, usual: Style) -> bool:
    """A sign from a substitute font is no markup, and neither is a space."""
    return run.text.isspace() or (run.style.font != "mono" and replace(run.style, font=usual.font) == usual)


def _runs(block: Block, style: Style) -> Iterator[Run]:
    for node in block:
        if isinstance(node, str):
            yield Run(node, style)
        elif isinstance(node.tag, Style):
            yield from _runs(node.children, node.tag)
        else:
            yield from node.tag
