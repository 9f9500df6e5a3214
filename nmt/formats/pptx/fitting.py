"""Shrinks translated text until it fits its box, or takes no more room than its source did."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from nmt.formats.archive import Element
from nmt.formats.office.inlines import local_name, qualified
from nmt.formats.pptx.measuring import EMU_PER_POINT, WHOLE, MeasuredText
from nmt.formats.pptx.styles import Styles, found, number, setting

SCALES = (1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65)
MIN_POINTS = 8
MAX_SLIDE_CHARACTERS = 100_000  # far more than a slide can show; measuring more would only cost memory

_STRETCHES = (1, 0.95, 1.06)  # the text should fit in a narrower or wider font too, because widths are estimated
_INSETS = {"lIns": 91_440, "rIns": 91_440, "tIns": 45_720, "bIns": 45_720}  # the defaults, in EMU
_MARGINS = {"marL": 91_440, "marR": 91_440, "marT": 45_720, "marB": 45_720}  # the same for a table's cells
_AUTOFITS = ("noAutofit", "normAutofit", "spAutoFit")
_SLIDE_MARGIN = 0.08  # the share of a slide's height that a growing table leaves for the footer
_TOLERANCE = 1.02


@dataclass
class _Cell:
    body: Element
    width: float  # for the text
    padding: float = 0  # above and below it, together
    wraps: bool = True
    share: float = 1  # of its height that counts: text may run in several columns, and a cell may span rows


class Box:
    """A shape's text or a table, as rows of cells. It is measured when it is made, before it is translated."""

    def __init__(
        self, rows: list[tuple[float, list[_Cell]]], height: float, styles: Styles, autofit: Element | None = None
    ) -> None:
        """Each row comes with its least height. `autofit` is the a:normAutofit by which the text shrinks, if any."""
        self._rows, self._styles, self._autofit = rows, styles, autofit
        self._cells = [cell for _, cells in rows for cell in cells]
        self._font_scale = 1.0 if autofit is None else number(autofit.get("fontScale"), WHOLE) / WHOLE
        self.paragraphs = [paragraph for cell in self._cells for paragraph in cell.body.iterchildren("{*}p")]
        texts, limits = self._measure(), [*(cell.width for cell in self._cells), height]
        self._room = {
            stretch: [max(pair) * _TOLERANCE for pair in zip(limits, self._needs(texts, 1, stretch), strict=True)]
            for stretch in _STRETCHES
        }

    def fit(self) -> bool:
        """Shrink the text if need be. Returns whether it fits."""
        texts = self._measure()
        sizes = (size for text in texts.values() for run, size in text.sizes.items() if local_name(run) == "r")
        largest = self._font_scale * max(sizes, default=0)
        scales = [scale for scale in SCALES if scale == 1 or scale * largest >= MIN_POINTS]

        def fits(scale: float, stretches: tuple[float, ...]) -> bool:
            pairs = (zip(self._needs(texts, scale, one), self._room[one], strict=True) for one in stretches)
            return all(need <= room for needs in pairs for need, room in needs)

        scale = next((scale for scale in scales if fits(scale, _STRETCHES)), scales[-1])
        for body, text in texts.items() if scale < 1 else ():
            self._shrink(body, text, scale)
        return fits(scale, _STRETCHES[:1])

    def _measure(self) -> dict[Element, MeasuredText]:
        return {cell.body: MeasuredText(cell.body, self._styles) for cell in self._cells}

    def _needs(self, texts: dict[Element, MeasuredText], scale: float, stretch: float) -> list[float]:
        """The width that each cell needs, and lastly the height of the whole."""
        widths, total = [], 0.0
        for row_height, cells in self._rows:
            for cell in cells:
                wrap_at = cell.width if cell.wraps else math.inf
                width, height = texts[cell.body].extent(wrap_at, scale * self._font_scale, stretch)
                widths.append(width)
                row_height = max(row_height, height * cell.share + cell.padding)
            total += row_height
        return [*widths, total]

    def _shrink(self, body: Element, text: MeasuredText, scale: float) -> None:
        if self._autofit is not None and (properties := body.find("{*}bodyPr")) is not None:
            if (own := properties.find("{*}normAutofit")) is None:
                own = properties.makeelement(self._autofit.tag, dict(self._autofit.attrib))
                properties.insert(len(properties.findall("{*}prstTxWarp")), own)
            share, strict = self._font_scale * scale, "purl.oclc.org" in str(own.tag)
            own.set("fontScale", f"{share:.1%}" if strict else str(round(share * WHOLE)))
            return
        for element, size in text.sizes.items():
            name = "endParaRPr" if local_name(element) == "p" else "rPr"
            if (run := element.find(f"{{*}}{name}")) is None:
                run = etree.SubElement(element, qualified(name, element))
                if name == "rPr":
                    element.insert(0, run)
            run.set("sz", str(max(2, math.floor(size * scale * 2)) * 50))  # in half points


def boxes(root: Element, styles: Styles, slide_height: float) -> Iterator[Box]:
    """The boxes of a slide or of SmartArt's drawing, apart from those whose size is unknown."""
    if sum(len(text.text or "") for text in root.iter("{*}t")) > MAX_SLIDE_CHARACTERS:
        return
    for body in root.iterfind(".//{*}sp/{*}txBody"):
        shapes = styles.shapes(body)
        for extent in (found(shapes, "{*}txXfrm/{*}ext") or found(shapes, "{*}spPr/{*}xfrm/{*}ext"))[:1]:
            if body.find("{*}p/{*}r") is not None:
                yield _shape_box(body, shapes, extent, styles)
    for frame in root.iter("{*}graphicFrame"):
        for table in found([frame], "{*}graphic/{*}graphicData/{*}tbl"):
            yield Box(list(_table_rows(table)), _room_for_table(frame, slide_height) / EMU_PER_POINT, styles)


def _shape_box(body: Element, shapes: list[Element], extent: Element, styles: Styles) -> Box:
    properties = found(shapes, "{*}txBody/{*}bodyPr")
    left, right, top, bottom = (number(setting(properties, name), default) for name, default in _INSETS.items())
    width, height = (number(extent.get(axis)) * _group_scale(body, axis) for axis in ("cx", "cy"))
    width, height = (width - left - right) / EMU_PER_POINT, (height - top - bottom) / EMU_PER_POINT
    if setting(properties, "vert") not in (None, "horz"):
        width, height = height, width
    columns = max(1, number(setting(properties, "numCol")))
    cell = _Cell(body, width / columns, wraps=setting(properties, "wrap") != "none", share=1 / columns)
    autofit = next((child for one in properties for child in one if local_name(child) in _AUTOFITS), None)
    shrinks = autofit is not None and local_name(autofit) == "normAutofit"
    return Box([(0, [cell])], height, styles, autofit if shrinks else None)


def _group_scale(body: Element, axis: str) -> float:
    """A group scales its shapes, but not their text."""
    scale = 1.0
    for transform in found(body.iterancestors("{*}grpSp"), "{*}grpSpPr/{*}xfrm"):
        outer, inner = (number(setting(found([transform], name), axis)) for name in ("{*}ext", "{*}chExt"))
        scale = min(scale * outer / inner, 1e9) if outer > 0 and inner > 0 else scale
    return scale


def _table_rows(table: Element) -> Iterator[tuple[float, list[_Cell]]]:
    widths = [number(column.get("w")) for column in table.iterfind("{*}tblGrid/{*}gridCol")]
    for row in table.iterchildren("{*}tr"):
        cells = []
        for column, cell in enumerate(row.iterchildren("{*}tc")):
            margins = found([cell], "{*}tcPr")
            left, right, top, bottom = (number(setting(margins, name), default) for name, default in _MARGINS.items())
            width = sum(widths[column : column + int(number(cell.get("gridSpan"), 1))]) - left - right
            share = 1 / max(1, number(cell.get("rowSpan")))
            for body in found([cell], "{*}txBody"):
                cells.append(_Cell(body, width / EMU_PER_POINT, (top + bottom) / EMU_PER_POINT, share=share))
        yield number(row.get("h")) / EMU_PER_POINT, cells


def _room_for_table(frame: Element, slide_height: float) -> float:
    """A table's rows grow with their text. It may grow down to the next shape, or to the slide's margin."""
    left, top, right, bottom = _edges(frame)
    others = map(_edges, (*frame.itersiblings(), *frame.itersiblings(preceding=True)))
    below = [edges[1] for edges in others if edges[1] > top and edges[0] < right and edges[2] > left]
    return max(bottom, min([slide_height * (1 - _SLIDE_MARGIN), *below])) - top


def _edges(shape: Element) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    parts = [part for path in ("{*}xfrm", "*/{*}xfrm") for transform in found([shape], path) for part in transform]
    x, y, width, height = (number(setting(parts, name)) for name in ("x", "y", "cx", "cy"))
    return x, y, x + width, y + height
