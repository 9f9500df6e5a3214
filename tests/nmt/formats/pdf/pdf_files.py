"""Writes small PDFs, and reads the Word files that come back. Positions are in points from the top left corner."""

import io
import re
import zlib
from functools import cache
from pathlib import Path

import docx
import matplotlib

from nmt.formats.document import Outcome
from nmt.formats.pdf.blocks import as_document
from nmt.formats.pdf.conversion import convert

WIDTH, HEIGHT = 595, 842
FONTS = {"R": "Helvetica", "B": "Helvetica-Bold", "I": "Helvetica-Oblique", "M": "Courier"}


@cache
def _widths(font):
    metrics = Path(matplotlib.get_data_path(), "fonts", "pdfcorefonts", f"{FONTS[font]}.afm").read_text()
    return {chr(int(code)): int(width) for code, width in re.findall(r"^C (\d+) ; WX (\d+)", metrics, re.MULTILINE)}


def width_of(words, size=10, font="R"):
    return sum(_widths(font).get(character, 556) for character in words) * size / 1000


def text(x, y, words, size=10, font="R", turn="1 0 0 1"):
    return f"BT /{font} {size} Tf {turn} {x:.2f} {HEIGHT - y:.2f} Tm <{words.encode('cp1252').hex()}> Tj ET\n"


def flush_right(x, y, words, **style):
    return text(x - width_of(words, **style), y, words, **style)


def lines(x, y, rows, pitch=12, **style):
    return "".join(text(x, y + pitch * number, row, **style) for number, row in enumerate(rows))


def wrapped(words, width):
    rows = [""]
    for word in words.split():
        if rows[-1] and width_of(f"{rows[-1]} {word}") > width:
            rows.append("")
        rows[-1] = f"{rows[-1]} {word}".strip()
    return rows


def rule(x, y, to_x, to_y):
    return f"{x} {HEIGHT - y} m {to_x} {HEIGHT - to_y} l S\n"


def grid(xs, ys):
    return "".join([*(rule(x, ys[0], x, ys[-1]) for x in xs), *(rule(xs[0], y, xs[-1], y) for y in ys)])


def image(x, y, width, height):
    """A red rectangle."""
    return f"q {width} 0 0 {height} {x} {HEIGHT - y - height} cm /Image Do Q\n"


def pdf(*pages, page_keys="", catalog_keys="", trailer_keys="", extra=()):
    """A page is its content, or the bytes of that content once compressed. `extra` objects are numbered from 4."""
    fonts = "".join(
        f"/{key} <</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>" for key, name in FONTS.items()
    )
    fonts += (
        "/Unmapped <</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType2/BaseFont/X/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>"
    )
    first = 4 + len(extra)
    kids = " ".join(f"{first + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog_keys}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        stream(b"\xff\0\0", "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceRGB/BitsPerComponent 8"),
        *extra,
    ]
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {WIDTH} {HEIGHT}]/Contents {len(objects) + 2} 0 R{page_keys}"
            f"/Resources<</Font<<{fonts}>>/XObject<</Image 3 0 R>>>>>>",
            stream(zlib.compress(page.encode()) if isinstance(page, str) else page, "/Filter/FlateDecode"),
        ]
    file, offsets = bytearray(b"%PDF-1.7\n"), ""
    for number, body in enumerate(objects, 1):
        offsets += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body.encode() if isinstance(body, str) else body)
    count = len(objects) + 1
    table = f"xref\n0 {count}\n0000000000 65535 f \n{offsets}trailer<</Size {count}/Root 1 0 R{trailer_keys}>>"
    return bytes(file + f"{table}\nstartxref\n{len(file)}\n%%EOF\n".encode())


def stream(content, keys=""):
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (keys.encode(), len(content), content)


def parsed(file):
    """As `parse_pdf`, but in this process, which is quicker."""
    return as_document(convert(file))


def copied(file, outcome=None):
    """The Word file that a copying model gives, as python-docx reads it."""
    document = parsed(file)
    return docx.Document(io.BytesIO(document.render(document.blocks, outcome or Outcome())))


def outline(part):
    """The text of each paragraph that has any, and the rows of each table."""
    found = []
    for item in part.iter_inner_content():
        if hasattr(item, "rows"):
            found.append([[cell.text for cell in row.cells] for row in item.rows])
        elif item.text:
            found.append(item.text)
    return found


def warnings(file):
    copied(file, outcome := Outcome())
    return [message for _, message in outcome.added]
