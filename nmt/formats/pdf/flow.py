"""Joins what columns and pages have cut apart, and finds the headings and footnotes of the whole text."""

import re
from dataclasses import replace

from nmt.formats.pdf.elements import Cell, Element, Paragraph, Table, lines_of
from nmt.formats.pdf.lines import BULLETS, Line, Word
from nmt.formats.pdf.paragraphs import ends_sentence, has_first_indent, is_full, is_hyphenated, marker_of, starts_small

REACH = 40  # how many elements may stand between the two halves of a paragraph
_CAPTION = re.compile(r"[^\W\d]+\.? ?\d+([.-]\d+)?[:.] ")
_NOTE_MARK = re.compile(r"\d{1,3}|[*∗†‡]{1,3}")


def mark_headings(body: list[Element], body_size: float) -> None:
    """A heading is short, and larger than the text or all in bold. Its level follows from its size."""
    headings = []
    for element, following in zip(body, [*body[1:], None], strict=False):
        if not isinstance(element, Paragraph) or element.aside or element.is_code or len(element.lines) > 3:
            continue
        text, is_bold = " ".join(line.text for line in element.lines), all(line.is_bold for line in element.lines)
        is_title = len(text) < 100 and not text.endswith((".", ",", ":", ";")) and following is not None
        is_set_off = element.space_before > 0.7 * body_size or not element.space_before
        stands_out = element.size > 1.15 * body_size or (
            is_bold and is_title and is_set_off and element.size > 0.95 * body_size
        )
        is_item = element.marker and element.marker in BULLETS
        if stands_out and len(text) < 200 and sum(map(str.isalpha, text)) > 1 and not is_item:
            headings.append(element)

    def rank(heading: Paragraph) -> tuple[int, int]:
        return -round(heading.size), heading.marker.rstrip(".").count(".")

    ranks = sorted(set(map(rank, headings)))
    for heading in headings:
        heading.heading = min(ranks.index(rank(heading)) + 1, 6)


def join_paragraphs(body: list[Element], body_size: float) -> list[Element]:
    """Whatever stood between the two halves of a paragraph or table comes after it."""
    joined, taken = [], set[Element]()
    for index, element in enumerate(body):
        if element in taken:
            continue
        joined.append(element)
        last = element
        while not element.aside and (step := _continuation(last, body[index + 1 : index + REACH], taken, body_size)):
            index += step
            taken.add(last := body[index])
            if isinstance(element, Paragraph) and isinstance(last, Paragraph):
                element.lines = [*element.lines, *last.lines]
            elif isinstance(element, Table) and isinstance(last, Table):
                _append_rows(element, last)
    return joined


def _continuation(element: Element, following: list[Element], taken: set[Element], body_size: float) -> int:
    """How many places further on the element continues, or 0."""
    passed_text = False
    for step, other in enumerate(following, 1):
        if other.aside or other in taken:
            continue
        has_moved = (other.page, other.column) != (element.page, element.column)
        if isinstance(element, Table):
            if isinstance(other, Paragraph) and other.size < 0.95 * body_size and not has_moved:
                continue
            is_alike = isinstance(other, Table) and len(other.widths) == len(element.widths)
            return step if is_alike and other.page > element.page and abs(other.box.left - element.box.left) < 30 else 0
        if not isinstance(element, Paragraph) or element.heading or element.is_code:
            return 0
        if not isinstance(other, Paragraph):
            if _CAPTION.match(element.lines[0].text):
                return 0
            continue
        if abs(other.size - element.size) < 0.04 * element.size and not _CAPTION.match(other.lines[0].text):
            is_cut = has_moved or step > 1
            return step if is_cut and _is_rest(element, other, surely=passed_text or not has_moved) else 0
        if element.size >= 0.95 * body_size and (other.heading or other.is_code):
            return 0
        passed_text |= other.size > element.size  # only a footnote continues below the next page's text
    return 0


def _is_rest(paragraph: Paragraph, other: Paragraph, *, surely: bool) -> bool:
    line, following = paragraph.lines[-1], other.lines[0]
    if other.heading or other.marker or other.is_code:
        return False
    edge = paragraph.box.right if len(paragraph.lines) > 2 else paragraph.column.right
    full = is_full(line, following, edge - 0.05 * paragraph.box.width) and len(line.words) > 1
    if is_hyphenated(line) or (starts_small(following) and (full or not ends_sentence(line))):
        return full or len(line.words) > 3 or is_hyphenated(line)
    if full and not surely and has_first_indent(paragraph.lines[0], line) and not other.first_indent:
        return other.indent < other.size / 2
    is_abbreviation = line.text.endswith(".") and len(line.words[-1].text) <= 4 and following.text[0].isdigit()
    return full and not surely and (is_abbreviation or not ends_sentence(line)) and not marker_of(following)[1]


def _append_rows(table: Table, rest: Table) -> None:
    """A repeated heading is dropped, and a row that the page has cut is joined."""

    def texts(row: list[Cell]) -> list[list[str]]:
        return [[line.text for line in lines_of(cell.content)] for cell in row]

    rows = rest.rows[1:] if texts(rest.rows[0]) == texts(table.rows[0]) else rest.rows
    if rows and [cell.columns for cell in rows[0]] == [cell.columns for cell in table.rows[-1]]:
        pairs = [(a, b) for a, b in zip(table.rows[-1], rows[0], strict=True) if b.content]
        is_partial = len(pairs) < len(rows[0]) and not rows[0][0].content
        cut = [(a, b) for a, b in pairs if a.content and _is_cut(a.content[-1], b.content[0], surely=not is_partial)]
        if cut and (is_partial or len(cut) == len(pairs)) and not any(a.continues for a, _ in pairs):
            for upper, lower in pairs:
                if (upper, lower) in cut:
                    vars(upper.content[-1])["lines"] += lines_of([lower.content.pop(0)])
                upper.content += lower.content
            rows = rows[1:]
    shift = len(table.rows) - (len(rest.rows) - len(rows))
    table.rules |= {number + shift for number in rest.rules if number + shift >= len(table.rows)}
    table.rows += rows


def _is_cut(upper: Element, lower: Element, *, surely: bool) -> bool:
    return isinstance(upper, Paragraph) and isinstance(lower, Paragraph) and _is_rest(upper, lower, surely=surely)


def take_footnotes(body: list[Element], body_size: float) -> tuple[list[Element], list[Paragraph]]:
    """The body without its footnotes, and those. A note is in small print, and its mark is raised in the text above."""
    kept, notes = [], list[Paragraph]()
    marks: dict[str, tuple[Word, int]] = {}  # each with the page on which its paragraph begins
    for element in body:
        if isinstance(element, Paragraph) and element.size < body_size + 0.1 and not element.heading:
            first = element.lines[0].words
            mark = element.marker or (first[0].text if len(first) > 1 else "")
            is_small = element.size < 0.95 * body_size or element.lines[0].words[0].style.script
            word, page = marks.get(mark := mark.rstrip(".)"), (None, 0))
            if is_small and word and element.page - page < 2:
                del marks[mark]
                if not element.marker:
                    element.lines[0] = Line(first[1:])
                notes.append(element)
                element.marker, element.indent, element.first_indent, element.space_before = "", 0, 0, 0
                element.alignment, word.style = "left", replace(word.style, note=len(notes))
                continue
        kept.append(element)
        for line in lines_of([element]):
            for before, word in zip(line.words, line.words[1:], strict=False):
                is_power = before.style.font == "math" or (before.text.isalpha() and len(before.text) < 3)
                if word.style.script == "superscript" and _NOTE_MARK.fullmatch(word.text) and not is_power:
                    marks[word.text] = word, element.page
    return kept, notes
