"""Words, and the lines that they form. A line ends at a wide gap, so it stays within one column or cell."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median
from typing import Literal

from nmt.formats.pdf.geometry import Box, bands

ASCENT, DESCENT = 0.7, 0.1  # in em; less than letters need, so that closely set lines do not overlap
WIDE_GAP = 0.8  # in em; wider than a space, and narrower than the gutter between columns
UNREADABLE = "\ufffd"  # stands for a glyph whose font does not say which character it is
BULLETS = "•◦▪▫■□●○◆◇♦❖➢➤►▶‣⁃∙·✓✔→–—−*-"
MARKER = re.compile(
    rf"[☐☒{BULLETS}]|\[\d{{1,3}}\]|\d{{1,3}}(\.\d{{1,2}})*[.)]?|[A-Z](\.\d{{1,2}})+\.?"
    r"|\(?(\d{1,3}|[^\W\d_]|([a-z])\4|[ivx]{2,5}|[IVX]{2,5})[.)]"
)
_LEADER = re.compile(r"[.…·]+")

Font = Literal["serif", "sans", "mono", "math"]


@dataclass(frozen=True, slots=True)
class Style:
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    script: Literal["", "superscript", "subscript"] = ""
    font: Font = "serif"
    colour: str = ""  # six hexadecimal digits; empty for black, and for what would not show on white
    link: str = ""
    field: Literal["", "PAGE", "NUMPAGES"] = ""  # the word processor computes the text
    note: int = 0  # the text is the mark of the footnote with this number


@dataclass(slots=True)
class Word:
    """A word, or the part of one that is in one style."""

    text: str
    style: Style
    left: float
    right: float
    baseline: float
    size: float
    order: int  # in which the page draws its words
    spaced: bool = False  # a space comes before it

    @property
    def box(self) -> Box:
        return Box(self.left, self.baseline - ASCENT * self.size, self.right, self.baseline + DESCENT * self.size)


class Line:
    __slots__ = ("baseline", "box", "order", "size", "text", "words")

    def __init__(self, words: list[Word]) -> None:
        self.words, self.size = words, usual_size(words)
        self.baseline = median(word.baseline for word in words if round(word.size, 1) == self.size)
        left, right = min(word.left for word in words), max(word.right for word in words)
        self.box = Box(left, self.baseline - ASCENT * self.size, right, self.baseline + DESCENT * self.size)
        self.text = "".join(" " * word.spaced + word.text for word in words).lstrip()
        self.order = min(word.order for word in words)

    @property
    def is_bold(self) -> bool:
        return all(word.style.bold for word in self.words if any(map(str.isalpha, word.text)))

    @property
    def is_number(self) -> bool:
        """Whether it is an amount, a date or the like, perhaps with a unit."""
        return any(map(str.isdigit, self.text)) and sum(map(str.isalpha, self.text)) <= 3


def usual_size(words: Iterable[Word]) -> float:
    """The font size of most of the letters."""
    sizes = Counter[float]()
    for word in words:
        sizes[round(word.size, 1)] += len(word.text)
    return max(sizes, key=lambda size: (sizes[size], size), default=10)


def joined(lines: Sequence[Line]) -> Line:
    """One line of several that stand side by side."""
    for before, line in pairwise(lines):
        line.words[0].spaced = line.box.left - before.box.right > 0.15 * line.size
    return Line([word for line in lines for word in line.words]) if len(lines) > 1 else lines[0]


def find_lines(words: list[Word], walls: Sequence[Box] = (), *, mirrored: bool = False) -> list[Line]:
    """No line crosses one of the `walls`. A `mirrored` page is written from right to left, and has been flipped."""
    lines: list[Line] = []
    for band in bands(Line(chain) for chain in _drawn_together(words)):
        for row in _on_one_baseline(band):
            y = row[0].baseline - 0.3 * row[0].size
            lines += _cut(row, [wall.x for wall in walls if wall.top <= y <= wall.bottom])
    return [_finished(line, mirrored) for line in lines]


def _drawn_together(words: list[Word]) -> Iterator[list[Word]]:
    """Runs of words that are drawn one after another along a line. This keeps a superscript with its line."""
    chain: list[Word] = []
    for word in words:
        if chain:
            last = chain[-1]
            if len(chain) == len(last.text) == 1 and last.size > 1.8 * word.size and _is_drop_cap(last, word):
                last.size, last.baseline, last.right, word.spaced = word.size, word.baseline, word.left, False
            size = max(last.size, word.size)
            follows = -0.8 * size < word.left - last.right < WIDE_GAP * size
            if not follows or abs(word.baseline - last.baseline) > 0.7 * size:
                yield chain
                chain = []
        chain.append(word)
    if chain:
        yield chain


def _is_drop_cap(letter: Word, word: Word) -> bool:
    return letter.text.isupper() and word.text[0].isalpha() and letter.box.touches(word.box, word.size)


def _on_one_baseline(lines: list[Line]) -> Iterator[list[Word]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not rows or line.baseline - rows[-1][0].baseline > 0.25 * min(line.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(line)
    return ([word for line in sorted(row, key=lambda line: line.box.left) for word in line.words] for row in rows)


def _cut(row: list[Word], walls: list[float]) -> Iterator[Line]:
    row = _without_leaders(row)
    spaces = [0.0, *(word.left - before.right for before, word in pairwise(row))]
    narrowest, start = min((space for space in spaces if space > 0.15 * row[0].size), default=0), 0
    for index, word in enumerate(row[1:], 1):
        before, gap = row[index - 1], spaces[index]
        size = max(word.size, before.size)
        in_order = abs(word.order - before.order) == 1
        word.spaced = gap > 0.15 * size or (word.spaced and in_order)
        if gap > (WIDE_GAP if in_order else 0.55) * size:
            # A justified line has wide spaces too, but they are all alike.
            alike = sum(abs(other - gap) < 0.1 * size for other in spaces[max(1, index - 2) : index + 3])
            apart = not (in_order and gap < 2.5 * size and alike > 2 and any(map(str.islower, before.text + word.text)))
        elif gap > 0.5 * size:
            apart = gap > 2 * narrowest and before.text[-1] not in ".,;!?·|" and any(map(str.isdigit, word.text))
        else:
            apart = gap < -0.8 * size and not in_order
        if apart or (word.spaced and any(before.right - 1 <= x <= word.left + 1 for x in walls)):
            yield Line(row[start:index])
            start = index
    yield Line(row[start:])


def _without_leaders(row: list[Word]) -> list[Word]:
    """Dots that lead to a page number leave a gap."""
    kept: list[Word] = []
    row = [part for word in row for part in _parts(word)]
    for dotted, group in groupby(row, lambda word: bool(_LEADER.fullmatch(word.text))):
        words = list(group)
        if not (dotted and kept and words[-1] is not row[-1] and sum(len(word.text) for word in words) > 4):
            kept += words
    return kept


def _parts(word: Word) -> Iterator[Word]:
    """The word, divided where it has a row of dots. A dot is about half as wide as a letter."""
    parts = [part for part in re.split(r"(\.{5,})", word.text) if part] if "....." in word.text else []
    if len(parts) < 2:
        yield word
        return
    widths = [len(part) * (0.5 if part[0] == "." else 1) for part in parts]
    scale, left = (word.right - word.left) / sum(widths), word.left
    for part, width in zip(parts, widths, strict=True):
        yield replace(word, text=part, left=left, right=left + width * scale, spaced=word.spaced and left == word.left)
        left += width * scale


def _finished(line: Line, mirrored: bool) -> Line:
    """The line with its superscripts and subscripts marked, and its words in the order of reading."""
    for word in line.words:
        rise = (line.baseline - word.baseline) / line.size
        if word.size < 0.9 * line.size and not -0.08 < rise < 0.2:
            word.style = replace(word.style, script="superscript" if rise > 0 else "subscript")
    against = {"L"} if mirrored else {"R", "AL"}
    if line.text.isascii() and not mirrored:
        return line
    words: list[Word] = []
    for backwards, group in groupby(line.words, lambda word: _direction(word.text) in against):
        run = list(group)
        if backwards:
            spaces = [run[0].spaced, *(word.spaced for word in run[:0:-1])]
            run = [replace(word, spaced=spaced) for word, spaced in zip(run[::-1], spaces, strict=True)]
        words += run
    return Line(words)


def _direction(text: str) -> str:
    return next((kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), "")


def is_right_to_left(words: Sequence[Word]) -> bool:
    directions = Counter(_direction(word.text) for word in words)
    return directions["R"] + directions["AL"] > directions["L"]
