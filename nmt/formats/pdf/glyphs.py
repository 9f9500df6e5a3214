"""Reads the glyphs of a page with PDFium, and gathers them into words."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from nmt.formats.pdf.lines import UNREADABLE, Font, Style, Word

# A font's flags are often wrong, so its name decides. The short forms are those of TeX's fonts.
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi(?!um)|[-,]bd|^(cm|sf)(ss)?b")
_ITALIC = re.compile(r"(?i)ital|obli|slant|[-,]\w*it$|^(cm|sf)(bx)?(ti|sl)")
_MONO = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|code(?!\d)|monl|typewriter|^(cm|sf|tx)\w?tt", re.IGNORECASE
)
_MATH = re.compile(r"(?i)math|^(cm(mi|b?sy|ex)|ms[ab]m|r?[tp]x(mi|sy|ex))")
_SERIF = re.compile(
    r"times|roman|serif|georgia|garamond|cambria|palat|minion|antiqua|nimbusrom|^(cm|sf)[rbt]", re.IGNORECASE
)
_SYMBOLS = re.compile(r"(?i)symbol|dings|dingbats|awesome|icon")
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_HYPHENS = "\x02\xad\ufffe\u2010\u2011"  # the first is PDFium's sign for a hyphen at the end of a line
_WINGDINGS = {"\uf06f": "☐", "\uf0a8": "☐", "\uf071": "☐", "\uf0fd": "☒", "\uf0fe": "☒", "\uf078": "☒", "\uf0fc": "✓"}
_ACCENTS = {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"} | {
    sign: unicodedata.normalize("NFKD", sign)[1] for sign in "´˜¯˘˙¨˚˝¸˛"
}

Link = tuple[tuple[float, float, float, float], str]


class _Pen(NamedTuple):
    """What the glyphs of one text object share."""

    style: Style
    size: float
    angle: int  # in degrees, anticlockwise
    is_symbol: bool
    invisible: bool


class Glyphs:
    """The words of a page by the angle of their baseline, each in coordinates that are turned by that angle."""

    def __init__(self, page: pdfium.PdfPage, links: list[Link]) -> None:
        self.words: defaultdict[int, list[Word]] = defaultdict(list)
        self.invisible = 0  # the number of glyphs that are not shown, like the recognised text of a scan
        self._text = page.get_textpage()
        self._visible = page.get_bbox()
        self._links = links
        self._styles: dict[Style, Style] = {}

    def __len__(self) -> int:
        return int(self._text.count_chars())

    def read(self) -> None:
        text, pens, spaced, order = self._text.raw, dict[bytes, _Pen](), False, 0
        x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        left, bottom, right, top = self._visible
        last, places = (left, top), defaultdict(list)  # by word, its glyphs and where they begin
        for index in range(len(self)):
            code = raw.FPDFText_GetUnicode(text, index)
            character = chr(code) if code <= 0x10FFFF else UNREADABLE
            unmapped = raw.FPDFText_HasUnicodeMapError(text, index) == 1
            if character.isspace() and (character == " " or not unmapped):
                spaced |= character not in "\r\n"  # PDFium also puts a line break around a superscript
                continue
            raw.FPDFText_GetCharOrigin(text, index, x, y)
            # Text outside the page is not shown, and is left out unless it ends a line that begins inside.
            is_adjacent = y.value == last[1] and 0 <= x.value - last[0] < 15
            if not (is_adjacent or (left - 2 <= x.value <= right and bottom - 2 <= y.value <= top)):
                continue
            last = x.value, y.value
            drawn = raw.FPDFText_GetTextObject(text, index)
            if (pen := pens.get(key := bytes(drawn))) is None:
                pen = pens[key] = self._pen(drawn, index)
            if pen.size < 1 or not (character := _character(character, pen, unmapped)):
                continue
            self.invisible += pen.invisible
            raw.FPDFText_GetLooseCharBox(text, index, box)
            start, baseline = turned(x.value, y.value, pen.angle)
            end = box.right
            if pen.angle:
                end = 2 * turned((box.left + box.right) / 2, (box.top + box.bottom) / 2, pen.angle)[0] - start
            style = self._linked(pen.style, box) if self._links else pen.style
            glyph = Word(character, style, start, max(start, end), baseline, pen.size, order, spaced)
            words, spaced = self.words[pen.angle], False
            if not (words and _extend(words[-1], glyph)):
                words.append(glyph)
                order += 1
            places[words[-1].order].append((start, character))
        for words in self.words.values():
            for word in words:
                if not word.text.isascii():
                    word.text = _composed(_from_the_right(places[word.order]) or word.text)

    def _pen(self, drawn: Any, index: int) -> _Pen:
        text, matrix, flags = self._text.raw, raw.FS_MATRIX(), ctypes.c_int()
        buffer, colour = ctypes.create_string_buffer(256), [ctypes.c_uint() for _ in range(4)]
        raw.FPDFText_GetMatrix(text, index, matrix)
        raw.FPDFText_GetFontInfo(text, index, buffer, len(buffer), flags)
        raw.FPDFText_GetFillColor(text, index, *colour)
        name, mode = buffer.value.decode(errors="replace").split("+")[-1], raw.FPDFTextObj_GetTextRenderMode(drawn)
        stretch = math.hypot(matrix.a, matrix.b) or 1
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / stretch
        slanted = abs(matrix.a * matrix.c + matrix.b * matrix.d) / stretch > 0.15 * height
        nameless = re.fullmatch(r"\w?\d*", name) and raw.FPDFText_GetFontWeight(text, index) >= 600
        red, green, blue = (channel.value for channel in colour[:3])
        is_grey, is_light = max(red, green, blue) - min(red, green, blue) < 48, red + 2 * green + blue > 720
        style = Style(
            bold=bool(_BOLD.search(name) or flags.value & _BOLD_FLAG or nameless)
            or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
            italic=bool(_ITALIC.search(name) or flags.value & _ITALIC_FLAG or slanted),
            font=_family(name),
            colour="" if is_grey or is_light else f"{red:02X}{green:02X}{blue:02X}",
        )
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)))
        if abs(angle - (square := 90 * round(angle / 90))) <= 4:  # the text of a scan is a little askew
            angle = square
        size = height * abs(raw.FPDFText_GetFontSize(text, index))
        invisible = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        return _Pen(self._styles.setdefault(style, style), size, angle % 360, bool(_SYMBOLS.search(name)), invisible)

    def _linked(self, style: Style, box: Any) -> Style:
        x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        for (left, bottom, right, top), address in self._links:
            if bottom <= y <= top and left <= x <= right:
                linked = replace(style, link=address)
                return self._styles.setdefault(linked, linked)
        return style


def turned(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point in the PDF's coordinates, as a reader of text at this angle sees it: to the right, and down."""
    if not angle:
        return x, -y
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, x * sin - y * cos


def _family(name: str) -> Font:
    if _MATH.search(name) or _MONO.search(name):
        return "math" if _MATH.search(name) else "mono"
    return "serif" if _SERIF.search(name) and "sans" not in name.lower() else "sans"


def _character(character: str, pen: _Pen, unmapped: bool) -> str:
    if character.isascii() and character.isprintable() and not unmapped:
        return character
    category = unicodedata.category(character)
    if character in _HYPHENS and not unmapped:
        return "-"
    if pen.is_symbol and (unmapped or category == "Co"):
        return _WINGDINGS.get(character, "•")
    if unmapped or category in ("Cc", "Co", "Cn"):
        return UNREADABLE
    if "\ufb00" <= character <= "\ufdff" or "\ufe70" <= character <= "\ufefc":  # ligatures and joined forms
        return unicodedata.normalize("NFKC", character)
    return "" if character in "\u200b\ufeff" else character


def _extend(word: Word, glyph: Word) -> bool:
    """Add the glyph to the word, if it is the word's next letter."""
    size, shift = word.size, abs(glyph.baseline - word.baseline)
    if (
        word.text[-1] in _ACCENTS
        and glyph.text.isalpha()
        and glyph.left < word.right - 0.15 * size
        and shift < size / 2
    ):
        # TeX draws an accent, and then goes back to draw the letter under it.
        word.text = word.text[:-1] + glyph.text.replace("ı", "i") + _ACCENTS[word.text[-1]]
        word.right, word.baseline = glyph.right, glyph.baseline
        return True
    gap = max(glyph.left - word.right, word.left - glyph.right)  # a word may be written in either direction
    is_accent = glyph.text in _ACCENTS and shift < size / 2
    if glyph.spaced or gap > 0.5 * size or (shift > 0.1 * size and not is_accent):
        return False
    if glyph.style is not word.style or abs(glyph.size - size) > 0.05 * size:
        return False
    word.text += glyph.text
    word.left, word.right = min(word.left, glyph.left), max(word.right, glyph.right)
    return True


def _from_the_right(glyphs: list[tuple[float, str]]) -> str:
    """A word of a right-to-left script, whose glyphs may be drawn in either order. Empty for any other word."""
    if not any(unicodedata.bidirectional(text[0]) in ("R", "AL") for _, text in glyphs):
        return ""
    word = "".join(text for _, text in sorted(glyphs, key=lambda glyph: -glyph[0]))
    word = re.sub(r"[\dA-Za-z]+(?:[.,:/-][\dA-Za-z]+)*", lambda number: number[0][::-1], word)
    return re.sub(r"\((?=\W*$)", ")", re.sub(r"^\)", "(", word))  # a bracket's glyph is mirrored


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def read_links(page: pdfium.PdfPage) -> Iterator[Link]:
    """The links to web and mail addresses, each with its rectangle."""
    position, link, box = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    buffer = ctypes.create_string_buffer(2048)
    while raw.FPDFLink_Enumerate(page, position, link):
        length = raw.FPDFAction_GetURIPath(page.pdf, raw.FPDFLink_GetAction(link), buffer, len(buffer))
        address = buffer.value.decode(errors="replace") if 0 < length <= len(buffer) else ""
        if re.fullmatch(r"(?i)(https?|mailto|tel):[!-~]+", address) and raw.FPDFLink_GetAnnotRect(link, box):
            yield (box.left, min(box.bottom, box.top), box.right, max(box.bottom, box.top)), address
