"""Gathers the lines of a column into paragraphs and list items."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nmt.formats.pdf.elements import Paragraph
from nmt.formats.pdf.geometry import Box, around
from nmt.formats.pdf.lines import BULLETS, MARKER, Line
from nmt.languages.scripts import is_unspaced

LONG_LINE = 40  # characters; a line of an address or a label is shorter
_SENTENCE_END = re.compile(r"[.!?:。！？؟।][\"'“”‘’»«)\]]*$")
_ADDRESS = re.compile(r"\S+@|www\.|https?:")


def ends_sentence(line: Line) -> bool:
    text = "".join(word.text for word in line.words[-4:] if word.style.script != "superscript")
    return bool(_SENTENCE_END.search(text))


def starts_small(line: Line) -> bool:
    is_item = line.words[1:] and MARKER.fullmatch(line.words[0].text)
    return line.text.lstrip('("“„‘«')[:1].islower() and not is_item and not _ADDRESS.match(line.text)


def is_hyphenated(line: Line) -> bool:
    return line.text.endswith("-") and line.text[-2:-1].isalnum()


def runs_on(line: Line, following: Line) -> bool:
    """Whether the words show that a sentence continues from one line to the next."""
    last = line.text.rsplit(None, 1)[-1]
    is_open = last.endswith(",") or (last.isalpha() and last.islower() and " " in line.text)
    is_open |= len(line.text) > 12 and is_unspaced(line.text[-1]) and is_unspaced(following.text[0])
    return is_hyphenated(line) or (not ends_sentence(line) and (starts_small(following) or is_open))


def is_full(line: Line, following: Line, right: float) -> bool:
    """Whether the following line's first word would not have fitted in before the edge."""
    end = next((before.right for before, word in pairwise(following.words) if word.spaced), following.box.right)
    width = line.size if is_unspaced(following.text[0]) else end - following.box.left
    return line.box.right + width + 0.6 * line.size > right


def has_first_indent(first: Line, other: Line) -> bool:
    return 0.7 * first.size < first.box.left - other.box.left < 4 * first.size


def marker_of(line: Line) -> tuple[str, bool]:
    """The line's first word if it may be a list's marker, and whether its shape or the gap after it make it one."""
    if len(line.words) < 2:
        return "", False
    first, second = line.words[:2]
    if first.style.script == "superscript" and len(first.text) <= 3:
        return first.text, True
    set_off = second.left - first.right > 0.45 * line.size
    spaces = [word.left - before.right for before, word in pairwise(line.words[1:6]) if word.spaced]
    set_off &= not spaces or second.left - first.right > 1.4 * min(spaces)
    if not (second.spaced and (MARKER.fullmatch(first.text) or (first.text == "o" and set_off))):
        return "", False
    return first.text, set_off or first.text in BULLETS.rstrip("→–—−*-") + "☐☒"


def find_paragraphs(lines: list[Line], bounds: Box) -> Iterator[Paragraph]:
    """`lines` stand one below the other, between the left and right edge of `bounds`."""
    pitches = [b.baseline - a.baseline for a, b in pairwise(lines) if len(a.text) >= LONG_LINE and runs_on(a, b)]
    usual = sorted(pitches)[len(pitches) // 3] if pitches else 0
    start = 0
    for stop, (line, following) in enumerate(pairwise([*lines, None]), 1):
        assert line
        if not (following and _is_close(line, following, usual)):
            yield from _divide(lines[start:stop], bounds)
            start = stop


def _is_close(line: Line, following: Line, usual_pitch: float) -> bool:
    """Whether the two lines are spaced and set like those of one paragraph."""
    pitch, size = following.baseline - line.baseline, max(line.size, following.size)
    if abs(line.size - following.size) > (0.25 if starts_small(following) else 0.06) * size:
        return False
    if min(line.box.right, following.box.right) < max(line.box.left, following.box.left) and not runs_on(
        line, following
    ):
        return False
    if runs_on(line, following) and (starts_small(following) or is_hyphenated(line)):
        return pitch < max(1.9 * size, min(1.15 * usual_pitch, 2.8 * size))
    limit = 1.12 * usual_pitch if size < usual_pitch < 2.8 * size else 1.65 * size
    return pitch < max(limit, 1.35 * size)


def _divide(lines: list[Line], bounds: Box) -> Iterator[Paragraph]:
    """Divide lines that are evenly spaced."""
    block, start = around(lines), 0
    markers = [marker_of(line)[0] for line in lines]
    is_prose = sum(starts_small(line) for line in lines[1:]) > max(1, len(lines) / 5)
    for stop in range(1, len(lines) + 1):
        if stop < len(lines):
            # A number at the start of a line is an item's if it is set off, or if there are more of its shape.
            shape = re.sub(r"\w+", "1", markers[stop])
            listed = shape not in ("", "1") and sum(re.sub(r"\w+", "1", other) == shape for other in markers) > 1
            is_item = marker_of(lines[stop])[1] or (listed and not _dangles(lines[stop - 1], lines[stop], block))
            if not is_item and _continues(lines[start:stop], lines[stop], block, bounds, is_prose):
                continue
        yield _paragraph(lines[start:stop], bounds)
        start = stop


def _dangles(line: Line, following: Line, block: Box) -> bool:
    return line.text[-1].islower() and is_full(line, following, block.right) and len(line.text) >= LONG_LINE


def _continues(lines: list[Line], following: Line, block: Box, bounds: Box, is_prose: bool) -> bool:
    line = lines[-1]
    if is_hyphenated(line):
        return True
    is_field = following.words[0].text.endswith(":") or _ADDRESS.match(following.text)
    if is_field and not is_prose and not runs_on(line, following) and (":" in line.text or line.text[-1].isdigit()):
        return False
    if line.is_bold != following.is_bold and line.words[-1].style.bold != following.words[0].style.bold:
        is_label = len(line.text) < LONG_LINE or (len(lines) == 1 and line.is_bold) or ends_sentence(line)
        if is_label and not starts_small(following):
            return False
    # Lines that are centred or flush right also have room on their left.
    shifted = abs(line.box.left - following.box.left) > 2
    ragged_left = shifted and min(abs(line.box.x - following.box.x), abs(line.box.right - following.box.right)) < 1.5
    room = line.box.left - bounds.left if ragged_left else 0
    fills_column = is_full(line, following, bounds.right + room) and not line.is_number
    fills_block = is_full(line, following, block.right - 0.1 * block.width)
    if ends_sentence(line):
        is_indented = following.box.left - line.box.left > 0.5 * line.size and not marker_of(line)[0]
        is_outdented = line.box.left - following.box.left > 0.5 * line.size and len(lines) > 1
        is_wide = len(line.text) >= LONG_LINE and len(lines) > 1 and is_full(line, following, block.right)
        goes_on = fills_block and len(line.text) >= LONG_LINE and starts_small(following)
        # Where paragraphs begin with an indent, a line without one begins none.
        goes_on |= fills_block and has_first_indent(lines[0], following) and len(line.words) > 3
        return goes_on or ((fills_column or is_wide) and not (is_indented or is_outdented))
    is_long = len(line.text) >= LONG_LINE and (line.box.width > 0.6 * bounds.width or len(lines) > 1)
    is_sentence = len(line.words) > 3 and starts_small(following) and len(line.text) > 0.6 * len(following.text)
    # The longest line of a list fills its block too, and may end in any word.
    is_item = len(line.text) < 32 and not starts_small(following) and not is_unspaced(line.text[-1])
    is_open = runs_on(line, following) and not is_item
    hangs = marker_of(lines[0])[1] and abs(following.box.left - lines[0].words[1].left) < 2
    is_sentence |= hangs and (fills_block or runs_on(line, following))
    return fills_column or is_sentence or (fills_block and (is_long or is_prose or is_open))


def _paragraph(lines: list[Line], bounds: Box) -> Paragraph:
    paragraph, first = Paragraph.of(lines), lines[0]
    marker, is_sure = marker_of(first)
    text_left = first.words[1].left if marker else first.box.left
    hangs = len(lines) > 1 and abs(lines[1].box.left - text_left) < 2
    paragraph.indent = lines[-1].box.left - bounds.left
    if marker and (is_sure or hangs or not re.fullmatch(r"\w+\.?", marker)):
        paragraph.marker, paragraph.lines = marker, [Line(first.words[1:]), *lines[1:]]
        paragraph.indent = text_left - bounds.left
    paragraph.first_indent = first.box.left - bounds.left - paragraph.indent
    margins = [(line.box.left - bounds.left, bounds.right - line.box.right) for line in lines]
    size, lefts = paragraph.size, [left for left, _ in margins]
    is_ragged = max(lefts) - min(lefts) > 2 or len(lines) == 1
    if is_ragged and not paragraph.marker and max(lefts) > min(3 * size, 0.15 * bounds.width):
        if all(abs(left - right) < 0.6 * size for left, right in margins):
            paragraph.alignment = "center"
        elif all(right < min(0.8 * size, left / 3 + 2) for left, right in margins) and max(lefts) > bounds.width / 4:
            paragraph.alignment = "right"
    if paragraph.alignment != "left":
        paragraph.indent = paragraph.first_indent = 0
    return paragraph
