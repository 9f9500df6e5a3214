"""Reads what a page shows besides text, with PDFium: rules, filled areas, other shapes and images."""

import ctypes
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from nmt.formats.pdf.geometry import Box, union

THIN = 2.5  # a filled rectangle up to this thickness is a rule
SIMPLE = 24  # a path with up to this many points may be a box with rounded corners
MAX_POINTS = 4000  # a longer path is taken for a shape without being read

Point = tuple[float, float]
Transform = Callable[[float, float], Point]


class Drawing(NamedTuple):
    kind: Literal["rule", "fill", "outline", "shape", "image"]  # an outline is a simple shape, and may hold text
    box: Box

    @property
    def is_horizontal(self) -> bool:
        return self.box.width > self.box.height


def read_drawings(page: pdfium.PdfPage, to_page: Transform) -> Iterator[Drawing]:
    objects = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
    return _drawings(objects, to_page)


def _drawings(objects: Iterator[Any], to_page: Transform) -> Iterator[Drawing]:
    for drawn in objects:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(drawn)
            yield from _drawings((raw.FPDFFormObj_GetObject(drawn, n) for n in range(count)), _inner(drawn, to_page))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            yield from _path(drawn, to_page)
        elif kind != raw.FPDF_PAGEOBJ_TEXT:
            box = _bounds(drawn, to_page)
            yield Drawing("rule" if _is_thin(box) else "image" if kind == raw.FPDF_PAGEOBJ_IMAGE else "fill", box)


def _inner(drawn: Any, to_page: Transform) -> Transform:
    """The transform for the points inside an object."""
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(drawn, matrix)
    a, b, c, d, e, f = matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f
    return lambda x, y: to_page(a * x + c * y + e, b * x + d * y + f)


def _bounds(drawn: Any, to_page: Transform) -> Box:
    """The box around the part of an object that is not clipped away."""
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(drawn, *edges)
    box = _box([to_page(x.value, y.value) for x in (left, right) for y in (bottom, top)])
    clip = raw.FPDFPageObj_GetClipPath(drawn)
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        if 0 < (count := raw.FPDFClipPath_CountPathSegments(clip, path)) <= SIMPLE:
            points = [_point(raw.FPDFClipPath_GetPathSegment(clip, path, n), to_page) for n in range(count)]
            box = box.clipped(_box(points))
    return box


def _path(drawn: Any, to_page: Transform) -> Iterator[Drawing]:
    fill, stroke, count = ctypes.c_int(), ctypes.c_int(), raw.FPDFPath_CountSegments(drawn)
    raw.FPDFPath_GetDrawMode(drawn, fill, stroke)
    filled = fill.value and _shows(drawn, raw.FPDFPageObj_GetFillColor)
    stroked = stroke.value and _shows(drawn, raw.FPDFPageObj_GetStrokeColor)
    if not (filled or stroked):
        return
    if count > MAX_POINTS:
        yield Drawing("shape", _bounds(drawn, to_page))
        return
    subpaths: list[list[Point]] = []
    inner = _inner(drawn, to_page)
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(drawn, index)
        if not subpaths or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            subpaths.append([])
        subpaths[-1].append(_point(segment, inner))
    boxes = list(map(_box, subpaths))
    # A border may also be drawn as the area between two outlines.
    if len(boxes) == 2 and all(abs(one - other) <= THIN for one, other in zip(*boxes, strict=True)):
        stroked, subpaths = True, subpaths[:1]
    curved = []
    for points, box in zip(subpaths, boxes, strict=False):
        sides = [side for side in map(_box, pairwise(points)) if min(side.width, side.height) < 0.5]
        if _is_thin(box):
            yield Drawing("rule", box)
        elif len(sides) < len(points) - 1:
            curved.append(box)
            if stroked and len(points) <= SIMPLE:
                yield from (Drawing("rule", side) for side in sides if max(side.width, side.height) > 15)
        elif stroked:
            yield from (Drawing("rule", side) for side in sides)
        elif len(points) > 1:
            yield Drawing("fill", box)
    if curved:
        simple = len(curved) == 1 and len(subpaths[0]) <= SIMPLE
        yield Drawing("outline" if simple else "shape", union(curved).clipped(_bounds(drawn, to_page)))


def _shows(drawn: Any, get_colour: Any) -> bool:
    """Whether the colour can be seen on white paper."""
    channels = [ctypes.c_uint() for _ in range(4)]
    known = get_colour(drawn, *channels)
    return not known or (channels[3].value > 0 and min(channel.value for channel in channels[:3]) < 252)


def _is_thin(box: Box) -> bool:
    return min(box.width, box.height) <= THIN and max(box.width, box.height) > 2 * min(box.width, box.height)


def _point(segment: Any, to_page: Transform) -> Point:
    x, y = ctypes.c_float(), ctypes.c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return to_page(x.value, y.value)


def _box(points: Any) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
