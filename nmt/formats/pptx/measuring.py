"""Estimates how much room the paragraphs of a text body take. Lengths are in points.

No font is loaded. Letters have roughly their widths in Arial, times a factor for common fonts that differ from it.
"""

import math
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex

from nmt.formats.archive import Element
from nmt.formats.office.inlines import local_name
from nmt.formats.pptx.styles import Styles, found, number, setting

EMU_PER_POINT, WHOLE = 12_700, 100_000  # WHOLE is 100% in the file's unit

_DEFAULT_SIZE = 1800  # in hundredths of a point, like all font sizes in the file
_LINE_HEIGHT, _BOLD_WIDTH = 1.2, 1.07
_WIDTHS = {**dict.fromkeys("iljI.,:;'!| ", 0.26), **dict.fromkeys("ftr()-/", 0.31), **dict.fromkeys("mwMW%@", 0.83)}
_FONT_FACTORS = {
    **dict.fromkeys(("calibri", "calibri light", "carlito", "times new roman", "garamond", "gill sans mt"), 0.91),
    **dict.fromkeys(("verdana", "century gothic", "montserrat", "dejavu sans"), 1.13),
    **dict.fromkeys(("courier new", "consolas", "arial black"), 1.22),
    "arial narrow": 0.82,
}
_IDEOGRAPHIC = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"  # a line may break after any of these
_PIECE = regex.compile(rf"([^\s{_IDEOGRAPHIC}-]*[{_IDEOGRAPHIC}-]?)(\s*)")


@dataclass
class _Line:
    """The text up to a line break or the end of a paragraph, before it is wrapped."""

    words: list[tuple[float, float]]  # the width of each word, and of the space after it
    indent: float
    height: float = 0
    gap: float = 0  # to the paragraphs around it


class MeasuredText:
    def __init__(self, body: Element, styles: Styles) -> None:
        self.lines: list[_Line] = []
        self.sizes: dict[Element, float] = {}  # of each run, and of the end of each paragraph
        for paragraph in body.iterchildren("{*}p"):
            self._add(paragraph, styles)

    def extent(self, width: float, scale: float, stretch: float) -> tuple[float, float]:
        """The width and height when wrapped at `width`. `stretch` widens the font, and `scale` is on its size."""
        widest = height = 0.0
        for line in self.lines:
            room, used, count = max(1.0, width - line.indent), 0.0, 1
            for word, space in line.words:
                word *= scale * stretch
                if used and used + word > room:
                    used, count = 0.0, count + 1
                widest = max(widest, line.indent + used + word)
                count += max(0, math.ceil(word / room) - 1)  # a word that is too long is cut
                used += word + space * scale * stretch
            height += (count * line.height + line.gap) * scale
        return widest, height

    def _add(self, paragraph: Element, styles: Styles) -> None:
        properties = styles.paragraph_properties(paragraph)
        defaults, indent = found(properties, "{*}defRPr"), number(setting(properties, "marL")) / EMU_PER_POINT
        lines, joins = [_Line([], indent)], False
        for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br"):
            inherited = found([run], "{*}rPr") + defaults
            size = self.sizes[run] = _size(inherited)
            lines[-1].height = max(lines[-1].height, size)
            if local_name(run) == "br":
                lines, joins = [*lines, _Line([], indent, size)], False
            text = run.findtext("{*}t") or ""
            text = text.upper() if setting(inherited, "cap") == "all" else text
            size *= _BOLD_WIDTH if setting(inherited, "b") in ("1", "true") else 1
            size *= _FONT_FACTORS.get(styles.font(inherited).casefold(), 1)
            for word, space in filter(any, _PIECE.findall(text)):
                begun = lines[-1].words.pop()[0] if joins else 0  # a word may go on in the next run
                lines[-1].words.append((begun + size * _width(word), size * _width(space)))
                joins = not space and word[-1].isalnum() and _width(word[-1]) < 1
        size = self.sizes[paragraph] = _size(found([paragraph], "{*}endParaRPr") + defaults)
        for line in lines:
            line.height = _spacing(properties, "lnSpc", (line.height or size) * _LINE_HEIGHT, default=1)
        lines[0].gap = sum(_spacing(properties, name, lines[0].height, default=0) for name in ("spcBef", "spcAft"))
        self.lines += lines


def _size(properties: list[Element]) -> float:
    return max(1.0, number(setting(properties, "sz"), _DEFAULT_SIZE) / 100)


def _spacing(properties: list[Element], name: str, line: float, default: float) -> float:
    """A distance that the file gives either in hundredths of a point or as a share of a line."""
    for value in found(properties, f"{{*}}{name}/*")[:1]:
        return number(value.get("val")) * (line / WHOLE if local_name(value) == "spcPct" else 1 / 100)
    return default * line


def _width(text: str) -> float:
    return sum(map(_letter_width, text))


@lru_cache(4096)
def _letter_width(letter: str) -> float:
    """As a share of the font's size."""
    if unicodedata.east_asian_width(letter) in "WF" or letter == "\t":
        return 1
    return 0 if unicodedata.combining(letter) else _WIDTHS.get(letter, 0.68 if letter.isupper() else 0.54)
