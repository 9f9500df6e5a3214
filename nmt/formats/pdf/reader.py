"""Opens a PDF with PDFium, reads its pages, and renders parts of them."""

import ctypes
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import cast

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from nmt.errors import InputError, LimitError
from nmt.formats.pdf.drawings import Drawing, read_drawings
from nmt.formats.pdf.geometry import Box, union
from nmt.formats.pdf.glyphs import Glyphs, read_links, turned
from nmt.formats.pdf.lines import Line, Word, find_lines, is_right_to_left

MAX_PAGES, MAX_CHARACTERS = 1000, 5_000_000
DOTS_PER_POINT, MAX_DOTS = 200 / 72, 2200  # the resolution of pictures, and the length of their longer side
_NO_COMMENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_FREETEXT)


@dataclass
class Sheet:
    """What a page shows, turned so that most of its text is upright."""

    box: Box
    words: list[Word]
    rotated: list[Line]  # the text that runs in other directions
    drawings: list[Drawing]
    comments: list[str]
    mirrored: bool  # its text runs from right to left, so it has been flipped
    is_recognised: bool  # its text is the invisible layer that OCR puts on a scan
    shown: Image.Image  # in grey; empty if the page has nothing but text

    def shades(self, part: Box) -> tuple[int, int]:
        """The darkest and the lightest grey in a part of the page, from 0 to 255."""
        left, top, right, bottom = (round(edge * self.shown.width / self.box.width) for edge in part.clipped(self.box))
        if right - left < 2 or bottom - top < 2:
            return 255, 255
        return cast(tuple[int, int], self.shown.crop((left, top, right, bottom)).getextrema())


class Reader:
    def __init__(self, content: bytes) -> None:
        try:
            self._pdf = pdfium.PdfDocument(content)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError("The PDF is encrypted. Save it without a password.") from error
            raise InputError("The file is damaged or no PDF. Export it again from the program that made it.") from error
        self.page_count, self.attachments = len(self._pdf), self._pdf.count_attachments()
        if self.page_count > MAX_PAGES:
            raise LimitError(f"The PDF has {self.page_count:,} pages, and the limit is {MAX_PAGES:,}. Split it up.")
        if self._pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            raise InputError("The PDF is an XFA form, whose pages only Adobe's programs show. Print it to a new PDF.")
        self._pdf.init_forms()
        is_encrypted = raw.FPDF_GetSecurityHandlerRevision(self._pdf) >= 0  # with an empty password
        self.is_damaged = not is_encrypted and _has_broken_stream(content)
        self.has_fields = False
        self._characters: dict[int, int] = {}  # by page
        self._frames: dict[int, tuple[int, bool]] = {}  # by page: the angle of its text, and whether it is mirrored

    def count(self, number: int) -> None:
        """Count a page towards the limit, in a twentieth of the time that reading takes. Pages are numbered from 1."""
        with closing(self._page(number)) as page:
            self._count(number, page.get_textpage().count_chars())

    def read(self, number: int) -> Sheet:
        page = self._page(number)
        annotations, links = list(_annotations(page)), list(read_links(page))
        if any(kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP) for kind, _ in annotations):
            self.has_fields |= any(kind == raw.FPDF_ANNOT_WIDGET for kind, _ in annotations)
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)  # fields and stamps become part of the page
            page.close()
            page = self._page(number)
        glyphs = Glyphs(page, links)
        self._count(number, len(glyphs))  # now with its fields
        glyphs.read()
        letters = {angle: sum(len(word.text) for word in words) for angle, words in glyphs.words.items()}
        angle = max((page.get_rotation(), 0, 90, 180, 270), key=lambda angle: letters.get(angle, 0))
        words = glyphs.words.pop(angle, [])
        mirrored = is_right_to_left(words)
        self._frames[number] = angle, mirrored
        left, bottom, right, top = page.get_bbox()
        frame = union(Box(*turned(x, y, angle) * 2) for x, y in ((left, bottom), (right, top)))

        def placed(x: float, y: float) -> tuple[float, float]:
            return frame.right - x if mirrored else x - frame.left, y - frame.top

        for word in words:
            word.left, word.right = sorted(placed(x, 0)[0] for x in (word.left, word.right))
            word.baseline -= frame.top
        rotated = []
        for other, others in glyphs.words.items():
            for line in find_lines(others):
                corners = (turned(*turned(x, y, other), angle) for x in line.box[::2] for y in line.box[1::2])
                line.box = union(Box(*placed(*corner) * 2) for corner in corners)
                rotated.append(line)
        box = Box(0, 0, frame.width, frame.height)
        drawn = read_drawings(page, lambda x, y: placed(*turned(x, y, angle)))
        drawings = [Drawing(kind, clip) for kind, at in drawn if min((clip := at.clipped(box)).width, clip.height) >= 0]
        comments = [text for kind, text in annotations if text.strip() and kind not in _NO_COMMENT]
        is_recognised = 2 * glyphs.invisible > sum(letters.values())
        scale = min(1, MAX_DOTS / max(box.width, box.height))
        shown = self._image(page, number, box, scale).convert("L") if words and drawings else Image.new("L", (0, 0))
        shown = shown.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else shown
        page.close()
        return Sheet(box, words, rotated, drawings, comments, mirrored, is_recognised, shown)

    def _image(self, page: pdfium.PdfPage, number: int, box: Box, scale: float) -> Image.Image:
        angle, mirrored = self._frames[number]
        page.set_rotation(angle)
        width, height = page.get_size()
        size = max(1, round(box.width * scale)), max(1, round(box.height * scale))
        bitmap = pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
        place = (-(width - box.right if mirrored else box.left), -box.top, width, height)
        raw.FPDF_RenderPageBitmap(bitmap, page, *(round(length * scale) for length in place), 0, 0)
        image: Image.Image = bitmap.to_pil()
        return image

    def render(self, number: int, parts: list[tuple[Box, bool]]) -> Iterator[bytes]:
        """An image file for each part of a page that has been read. The flag hides the page's text."""
        page = self._page(number)
        texts = list(page.get_objects([raw.FPDF_PAGEOBJ_TEXT])) if any(hidden for _, hidden in parts) else []
        for box, hidden in parts:
            for text in texts:
                raw.FPDFPageObj_SetIsActive(text, not hidden)
            scale = min(DOTS_PER_POINT, MAX_DOTS / max(box.width, box.height))
            image, file = self._image(page, number, box, scale), io.BytesIO()
            image.save(file, "PNG" if image.getcolors(4096) else "JPEG", quality=85)  # a photograph has more colours
            yield file.getvalue()
        page.close()

    def _count(self, number: int, characters: int) -> None:
        self._characters[number] = characters
        if sum(self._characters.values()) > MAX_CHARACTERS:
            raise LimitError(f"The PDF has more than the limit of {MAX_CHARACTERS:,} characters. Split it up.")

    def _page(self, number: int) -> pdfium.PdfPage:
        try:
            return self._pdf[number - 1]
        except pdfium.PdfiumError as error:
            raise InputError(f"The PDF is damaged: page {number} cannot be read. Export it again.") from error


def _has_broken_stream(content: bytes) -> bool:
    """PDFium shows what it can of a page whose compressed data is damaged, and reports nothing."""
    for stream in re.finditer(rb">>\s*stream\r?\n(?=\x78[\x01\x5e\x9c\xda])", content):
        unpacker, end = zlib.decompressobj(), content.find(b"endstream", stream.end())
        try:
            for start in range(stream.end(), end, 4096):  # at most 4 MB at a time
                unpacker.decompress(content[start : min(start + 4096, end)])
        except zlib.error:
            return True
        if not unpacker.eof:
            return True
    return False


def _annotations(page: pdfium.PdfPage) -> Iterator[tuple[int, str]]:
    """The kind and the text of each."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        length = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
        buffer = (ctypes.c_ushort * (length // 2))()
        raw.FPDFAnnot_GetStringValue(annotation, b"Contents", buffer, length)
        yield raw.FPDFAnnot_GetSubtype(annotation), bytes(buffer)[:-2].decode("utf-16-le", "replace")
        raw.FPDFPage_CloseAnnot(annotation)
