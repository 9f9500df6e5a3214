"""The one pass from a PDF to its content: pages -> lines and pictures -> tables -> reading order -> paragraphs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from nmt.errors import InputError, LimitError
from nmt.formats.pdf.elements import Content, Element, Item, Paragraph, Picture, lines_of, walk
from nmt.formats.pdf.figures import BACKGROUND, find_pictures
from nmt.formats.pdf.flow import join_paragraphs, mark_headings, take_footnotes
from nmt.formats.pdf.geometry import Box, around
from nmt.formats.pdf.grids import with_grids
from nmt.formats.pdf.layout import Layout, side_by_side
from nmt.formats.pdf.lines import UNREADABLE, Line, Style, Word, find_lines, usual_size
from nmt.formats.pdf.margins import EDGE, Page, take_running
from nmt.formats.pdf.marks import black_out, take_marks
from nmt.formats.pdf.reader import Reader, Sheet
from nmt.formats.pdf.runs import Hyphens, runs_of

MAX_PICTURE_BYTES = 200 * 10**6
MAX_UNREADABLE = 0.3  # the share of the characters

NO_TEXT = "There is no text on {}. A scan or a drawing there is kept as a picture, and is not translated."
RECOGNISED = "The text of {} was recognised in a scan, and may have been misread. The scan itself is left out."
BACKGROUND_LOST = "The background picture of {} is left out, with any words that are part of it."
ROTATED = "Rotated text on {} was taken out of its place, and follows the page's other text."
BLACKED_OUT = "Text on {} is blacked out. It is left out of the translation, but the PDF still holds it."
COMMENTS = "The comments on {} follow the page's text."
DAMAGED = "Part of the PDF is damaged, so some text or pictures may be missing. Compare it with the translation."
FIELDS = "The PDF's form fields became plain text. Check that each value stands with its label."
ATTACHMENTS = "The files that are attached to the PDF are left out."


def convert(content: bytes, start_step: Callable[[], object] = lambda: None) -> Content:
    """`start_step` is called whenever the work on a page begins."""
    return _Conversion(Reader(content), start_step).run()


class _Conversion:
    def __init__(self, reader: Reader, start_step: Callable[[], object]) -> None:
        self._reader, self._start_step = reader, start_step
        self._noted: defaultdict[str, set[int]] = defaultdict(set)  # for each warning, its pages
        self._seen: set[str] = set()  # rotated text, of which a watermark is on every page
        self._has_images, self._picture_bytes = False, 0

    def run(self) -> Content:
        numbers = range(1, self._reader.page_count + 1)
        for number in numbers:
            self._start_step()
            self._reader.count(number)
        pages = list(map(self._page, numbers))
        self._start_step()
        words = [word for page in pages for line in lines_of(page.items) for word in line.words]
        self._check_text(words)
        size, font = usual_size(words), Counter(word.style.font for word in words).most_common(1)[0][0]
        running = [take_running(pages, size, at_top=at_top) for at_top in (True, False)]
        paper = Counter(Box(*map(round, page.box)) for page in pages).most_common(1)[0][0]
        area = _text_area(pages, paper)
        body: list[Element] = []
        for before, page in pairwise([None, *pages]):
            assert page
            elements = self._elements(page, area)
            if before and elements:
                elements[0].new_page = _ends_a_part(before)
            body += elements
        header, footer = (side_by_side(self._arranged(own, page, _bounds(own, page, area))) for own, page in running)
        self._start_step()
        mark_headings(body, size)
        for element in body[1:]:  # the top of a page does not show the space before its first element
            is_heading = isinstance(element, Paragraph) and element.heading
            element.space_before = element.space_before or size * (2.5 if is_heading else 1)
        body, notes = take_footnotes(join_paragraphs(body, size), size)
        content = Content(body, notes, header, footer, paper, area, size, font, list(self._warnings()))
        paragraphs = [element for element in content.walk() if isinstance(element, Paragraph)]
        self._start_step()
        hyphens = Hyphens(paragraphs)
        for paragraph in paragraphs:
            self._start_step()
            paragraph.runs, paragraph.lines = runs_of(paragraph, hyphens, typewritten=font == "mono"), []
        return content

    def _page(self, number: int) -> Page:
        self._start_step()
        sheet = self._reader.read(number)
        is_blacked_out, drawings = black_out(sheet), take_marks(sheet)
        walls = [one.box for one in drawings if one.kind == "rule" and not one.is_horizontal]
        panels = [one.box for one in drawings if one.kind == "fill" and one.box.height > 40]
        walls += [panel._replace(left=x, right=x) for panel in panels for x in (panel.left, panel.right)]
        lines = [*find_lines(sheet.words, walls, mirrored=sheet.mirrored), *sheet.rotated]
        if self._lacks_text(sheet, lines, number):
            lines, rules = [], list[Box]()
            pictures = [Picture(around(drawings))] if drawings and around(drawings).area else []
        else:
            pictures, rules = find_pictures(drawings, lines, sheet.box)
        self._render(number, pictures)
        items = with_grids([*lines, *pictures], rules, sheet.box, Layout(rules).in_cell)
        rotated = [line for line in sheet.rotated if line in items]
        page = Page(number, sheet.box, [item for item in items if item not in rotated], rules)
        together = "\n".join(line.text for line in rotated)
        rotated = [] if together in self._seen else rotated
        self._seen.add(together)
        comments = [Line([Word(" ".join(text.split()), Style(italic=True), 0, 0, 0, 9, 0)]) for text in sheet.comments]
        page.extras = [*sorted(rotated, key=lambda line: line.order), *comments]
        for message, found in ((ROTATED, rotated), (COMMENTS, comments), (BLACKED_OUT, is_blacked_out)):
            self._noted[message] |= {number} if found else set()
        return page

    def _lacks_text(self, sheet: Sheet, lines: list[Line], number: int) -> bool:
        images = [one.box for one in sheet.drawings if one.kind == "image"]
        self._has_images |= bool(images)
        # A scanner or a fax may stamp a line on the edge of its picture.
        is_covered = sum(image.area for image in images) >= BACKGROUND * sheet.box.area
        is_stamp = len(lines) < 4 and not any(EDGE < line.box.y / sheet.box.height < 1 - EDGE for line in lines)
        if not lines or (is_covered and is_stamp):
            self._noted[NO_TEXT].add(number)
            return True
        if any(image.area >= BACKGROUND * sheet.box.area for image in images):
            self._noted[RECOGNISED if sheet.is_recognised else BACKGROUND_LOST].add(number)
        return False

    def _check_text(self, words: list[Word]) -> None:
        remedy = "Run it through OCR (text recognition) first, or translate the file that it was made from."
        if not words and self._reader.is_damaged:
            raise InputError("The PDF is damaged: its text cannot be read. Export it again.")
        if not words:
            cause = "is a scan: its pages are pictures, without text" if self._has_images else "has no text"
            raise InputError(f"The PDF {cause}. {remedy}")
        if sum(word.text.count(UNREADABLE) for word in words) > MAX_UNREADABLE * sum(len(word.text) for word in words):
            raise InputError(f"The PDF's fonts have no Unicode map, so its text cannot be read. {remedy}")

    def _elements(self, page: Page, area: Box) -> list[Element]:
        self._start_step()
        if not lines_of(page.items):
            self._noted[NO_TEXT].add(page.number)
        bounds = _bounds(page.items, page, area)
        before, text, after = (self._arranged(own, page, bounds) for own in (page.above, page.items, page.below))
        for line in page.extras:
            after.append(Paragraph(line.box, [line], min(line.size, 12), page=page.number, space_before=6))
        for element in [*before, *after]:
            element.aside = True
        return [*before, *text, *after]

    def _arranged(self, items: list[Item], page: Page, bounds: Box) -> list[Element]:
        elements = Layout(page.rules).arrange(items, bounds)
        for element in walk(elements):
            element.page = page.number
        pictures = [element for element in walk(elements) if isinstance(element, Picture)]
        self._render(page.number, [picture for picture in pictures if not picture.image])
        for picture in pictures:
            picture.labels = []
        return elements

    def _render(self, number: int, pictures: list[Picture]) -> None:
        parts = [(picture.box, picture.hides_text) for picture in pictures]
        for picture, image in zip(pictures, self._reader.render(number, parts) if parts else (), strict=True):
            picture.image = image
            self._picture_bytes += len(image)
        if self._picture_bytes > MAX_PICTURE_BYTES:
            raise LimitError(f"The PDF's pictures are over the limit of {MAX_PICTURE_BYTES // 10**6} MB. Split it up.")

    def _warnings(self) -> Iterator[tuple[int, str]]:
        for message, pages in self._noted.items():
            if pages:
                named = ", ".join(map(str, sorted(pages)[:10])) + f" and {len(pages) - 10} more" * (len(pages) > 10)
                yield min(pages), message.format(f"page{'s' * (len(pages) > 1)} {named}")
        reader = self._reader
        found = {DAMAGED: reader.is_damaged, FIELDS: reader.has_fields, ATTACHMENTS: reader.attachments > 0}
        yield from ((1, message) for message, holds in found.items() if holds)


def _ends_a_part(page: Page) -> bool:
    """Whether the page is a slide, or its text stops early, as at the end of a chapter."""
    return not page.items or page.box.width > page.box.height or around(page.items).bottom < 0.6 * page.box.height


def _text_area(pages: list[Page], paper: Box) -> Box:
    """The margins that most pages keep. A page with short lines does not show the right one."""
    boxes = [around(page.items) for page in pages if page.items and abs(page.box.width - paper.width) < 2] or [paper]
    left = sorted(box.left for box in boxes)[len(boxes) // 4]
    right = max(sorted(box.right for box in boxes)[-1 - len(boxes) // 4], paper.width - 1.6 * left)
    return Box(left, min(box.top for box in boxes), right, max(box.bottom for box in boxes))


def _bounds(items: list[Item], page: Page, area: Box) -> Box:
    """The edges of a page's text."""
    box = around(items) if items else area
    reaching = sum(box.right - item.box.right < 0.05 * box.width for item in items)
    left = min(box.left, area.left)
    return page.box._replace(left=left, right=box.right if reaching > 2 else max(box.right, page.box.width - left))
