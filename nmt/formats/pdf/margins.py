"""Takes the running headers and footers off the pages, so that they interrupt no sentence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from nmt.formats.pdf.elements import Item, Picture, lines_of
from nmt.formats.pdf.geometry import Box, around, bands
from nmt.formats.pdf.lines import Line, Word
from nmt.formats.pdf.paragraphs import ends_sentence, starts_small

MARGIN, EDGE = 0.17, 0.1  # shares of the page's height: where what repeats is a header, and where a stray line is
_NUMBER = re.compile(r"\d+")
_PAGE = "\0"  # stands for the page number in a row's key
_ROMAN = re.compile(r"[ivx]{1,5}")


@dataclass
class Page:
    number: int
    box: Box
    items: list[Item]
    rules: list[Box]
    above: list[Item] = field(default_factory=list)  # what only this page has in its top margin
    below: list[Item] = field(default_factory=list)
    extras: list[Line] = field(default_factory=list)  # text that has no place in the layout


@dataclass
class _Row:
    page: Page
    items: list[Item]
    is_set_off: bool  # from the next row towards the middle of the page

    def __post_init__(self) -> None:
        self.box, self.lines = around(self.items), lines_of(self.items)
        images = (item.image for item in self.items if isinstance(item, Picture))
        self.text, self.images = " ".join(line.text for line in self.lines), tuple(images)
        self.key = self.text  # the same for rows that differ only in their page number

    @property
    def identity(self) -> tuple[str, tuple[bytes, ...]]:
        return self.key, self.images


def take_running(pages: list[Page], body_size: float, *, at_top: bool) -> tuple[list[Item], Page]:
    """The header or footer that most pages have, and the page that it comes from.

    Any other text in that margin becomes an aside of the first page that has it.
    """
    margins = [list(_rows(page, body_size, at_top)) for page in pages]
    rows = [row for margin in margins for row in margin]
    if sum(len(row.lines) for row in rows) == sum(len(lines_of(page.items)) for page in pages):
        return [], pages[0]
    _mask_page_numbers(rows, body_size)
    # The heading of a long table repeats as well, but on the table's first page it is not in the margin.
    in_text = {_Row(page, band, False).text for page in pages for band in bands(page.items) if _is_inner(band, page)}
    counts = Counter((row.identity, _level(row)) for row in rows if len(row.items) < 3 or row.text not in in_text)
    repeated = Counter(_level(row) for row in rows if counts[row.identity, _level(row)] > 1)
    levels = {level for level, count in Counter(map(_level, rows)).items() if 2 * repeated[level] >= count}
    taken = []
    for margin in margins:
        length = 0
        for count, row in enumerate(margin, 1):
            if _level(row) not in levels and not (count == 1 and _is_stray(row, body_size)):
                break
            length = count if row.is_set_off else length
        taken.append(margin[:length])
    keys = Counter(tuple(row.identity for row in margin) for margin in taken if margin)
    share = 0.4 if len(keys) < 4 else 0.75  # left and right pages may differ, but a chapter's title is not for all
    usual = next((key for key, count in keys.most_common(1) if count > max(1, share * keys.total())), ())
    example = next((margin for margin in taken if usual == tuple(row.identity for row in margin)), [])
    seen = set(usual)
    for row in (row for margin in taken for row in margin):
        row.page.items = [item for item in row.page.items if item not in row.items]
        if row.identity not in seen and not (len(pages) > 1 and row.key == _PAGE):
            (row.page.above if at_top else row.page.below).extend(row.items)
        seen.add(row.identity)
    for row in example:
        _add_fields(row, len(pages))
    return [item for row in example for item in row.items], example[0].page if example else pages[0]


def _rows(page: Page, body_size: float, at_top: bool) -> Iterator[_Row]:
    """The rows in the margin, from the edge inwards."""
    rows = bands(page.items)[:: 1 if at_top else -1]
    for row, inner in zip(rows, [*rows[1:], None], strict=False):
        box, lines = around(row), lines_of(row)
        if (box.bottom if at_top else page.box.height - box.top) > MARGIN * page.box.height:
            return
        space = max(around(inner).top - box.bottom, box.top - around(inner).bottom) if inner else page.box.height
        is_like_text = bool(lines) and abs(lines[0].size - body_size) < 0.3
        yield _Row(page, row, space > (1.2 if is_like_text else 0.6) * body_size)


def _is_inner(row: list[Item], page: Page) -> bool:
    return len(row) > 2 and MARGIN < around(row).bottom / page.box.height < 1 - MARGIN


def _level(row: _Row) -> int:
    """The distance from the nearer edge, which is the same on pages of different sizes."""
    return round(min(row.box.y, row.page.box.height - row.box.y) / 3)


def _mask_page_numbers(rows: list[_Row], body_size: float) -> None:
    """A page number grows with the pages. Other numbers, such as a sum that is carried over, stay in the key."""
    alike = defaultdict(list)
    for row in rows:
        is_heading = len(row.lines) == 1 and (row.lines[0].is_bold or row.lines[0].size > 1.1 * body_size)
        is_heading &= any(map(str.isalpha, row.text))
        is_heading |= any(line.size > 1.3 * body_size for line in row.lines)
        if not is_heading:
            is_number = row.text == str(row.page.number) or _ROMAN.fullmatch(row.text)
            row.key = _PAGE if is_number else row.text
            for place, number in enumerate(_NUMBER.finditer(row.text)):
                if len(number[0]) < (5 if number[0] == row.text else 4):
                    alike[_level(row), place, int(number[0]) - row.page.number].append((row, number))
    for (_, _, offset), found in sorted(alike.items(), key=lambda pair: len(pair[1])):
        for row, number in found if len(found) > (1 if abs(offset) < 3 else 3) else ():
            row.key = f"{row.text[: number.start()]}{_PAGE}{row.text[number.end() :]}"


def _is_stray(row: _Row, body_size: float) -> bool:
    """Whether a row that does not repeat is still no part of the text, like the header of a single page."""
    if (
        _level(row) * 3 > (MARGIN if row.text.isdigit() or row.key == _PAGE else EDGE) * row.page.box.height
        or not row.lines
    ):
        return False
    line = row.lines[0]
    is_small = line.size < 0.95 * body_size and not ends_sentence(row.lines[-1])
    is_placed = line.size < 1.05 * body_size and (len(row.lines) > 1 or line.box.left > 0.35 * row.page.box.width)
    return row.key == _PAGE or ((is_small or is_placed) and not any(map(starts_small, row.lines[1:] or row.lines)))


def _add_fields(row: _Row, page_count: int) -> None:
    """Let the word processor count the pages, since the translation may have more."""
    if row.key == row.text:
        return
    place = 0 if row.key == _PAGE else len(_NUMBER.findall(row.key[: row.key.index(_PAGE)]))
    for line in row.lines:
        words: list[Word] = []
        for word in line.words:
            for part in filter(None, re.split(r"(\d+)", word.text)):
                style = word.style
                if part.isdecimal() or row.key == _PAGE:
                    is_count = place == -1 and part == str(page_count)
                    style = replace(style, field="PAGE" if place == 0 else "NUMPAGES" if is_count else "")
                    place -= 1
                words.append(replace(word, text=part, style=style, spaced=word.spaced))
                word.spaced = False
        line.words = words
