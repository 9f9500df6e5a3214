"""Sorts a page's drawings into pictures, and rules that belong to its layout."""

import re

from nmt.formats.pdf.drawings import Drawing
from nmt.formats.pdf.elements import Picture
from nmt.formats.pdf.geometry import Box, around, bands, clusters, union
from nmt.formats.pdf.lines import Line

CHART_HEIGHT = 60  # a smaller drawing, such as a logo, has no labels around it
BACKGROUND = 0.7  # the share of the page from which a drawing under the text is its background
_TYPED_RULE = re.compile(r"[-=─═]{10,}")
_VALUES = re.compile(r"[\W\dIVX]+")


def find_pictures(drawings: list[Drawing], lines: list[Line], page: Box) -> tuple[list[Picture], list[Box]]:
    """The pictures, and the rules outside them. Lines that are part of a picture are moved from `lines` into it."""
    typed = [line for line in lines if _TYPED_RULE.fullmatch(line.text)]
    lines[:] = [line for line in lines if line not in typed]
    pictures, rules = [], [line.box._replace(top=line.box.y, bottom=line.box.y) for line in typed]
    foreground = [one for one in drawings if one.box.area < BACKGROUND * page.area or not _under_text(one, lines)]
    for cluster in clusters(foreground, 6):
        box = around(cluster)
        inside = [line for line in lines if box.holds(line.box)]
        if _is_drawing(cluster, box, inside):
            pictures.append(Picture(box))
            continue
        rules += [one.box for one in cluster if one.kind == "rule"]
        # What is left is a table or a box with text, which may have pictures in it.
        shapes = [one for one in cluster if one.kind == "shape"]
        shown = [one for one in shapes if sum(one.box.holds(line.box) for line in inside) < 2]  # like a signature
        shown += [one for one in cluster if one.kind == "image"]
        pictures += [Picture(around(group), hides_text=True) for group in clusters(shown, 1)]
    for picture in pictures:
        if not picture.hides_text and max(picture.box.height, picture.box.width / 4) > CHART_HEIGHT:
            _take_labels(picture, lines, [one for one in foreground if one.kind == "image"])
    merged = []
    for group in clusters(pictures, 0):
        merged.append(Picture(around(group), hides_text=all(picture.hides_text for picture in group)))
        if not merged[-1].hides_text:
            merged[-1].labels = [line for line in lines if merged[-1].box.holds(line.box)]
            lines[:] = [line for line in lines if not merged[-1].box.holds(line.box)]
    return [picture for picture in merged if picture.labels or min(picture.box.width, picture.box.height) > 6], rules


def _under_text(drawing: Drawing, lines: list[Line]) -> bool:
    return any(drawing.box.holds(line.box) for line in lines)


def _is_drawing(cluster: list[Drawing], box: Box, inside: list[Line]) -> bool:
    """Whether the cluster is a picture with at most a few labels, and not the frame or the shading of some text."""
    shapes = [
        one for one in cluster if one.kind in ("shape", "outline", "image") and not _under_text(one, inside[:200])
    ]
    if not inside:
        uprights = sum(not one.is_horizontal for one in cluster)
        return bool(shapes) or (box.height > CHART_HEIGHT and uprights > 4)
    if sum(one.kind == "fill" for one in cluster) > 9 and all(_VALUES.fullmatch(line.text) for line in inside):
        return True  # a heat map
    if sum(line.box.area for line in inside) > 0.15 * box.area or any(len(line.words) > 9 for line in inside):
        return False
    if all(one.kind == "image" for one in cluster):
        return False  # a caption or a heading on a photograph
    drawn = sum(one.box.area for one in cluster if one.kind == "shape")
    drawn += sum(one.box.area for one in shapes if one.kind == "outline")
    bars = {round(one.box.height) for one in cluster if one.kind == "fill" and not _under_text(one, inside[:200])}
    first_row = bands(inside)[0]
    has_heading_row = len(first_row) > 2 and first_row[0].box.top < box.top + 2 * first_row[0].size
    return not has_heading_row and (drawn > 0.1 * box.area or len(shapes) > 8 or len(bars) > 3)


def _take_labels(picture: Picture, lines: list[Line], images: list[Drawing]) -> None:
    """Widen a chart to the numbers along its axes, and to the titles beside those."""
    if any(picture.box.holds(image.box) and image.box.area > 0.5 * picture.box.area for image in images):
        return
    box = picture.box
    ticks = [line for line in lines if line.is_number and box.touches(line.box, line.size)]
    if len(ticks) < 3:
        return
    font = ticks[0].words[0].style.font
    # A chart from another program has a font of its own, which tells its labels from the text further away.
    fonts = {line.words[0].style.font for line in lines if line.text.endswith(".") and len(line.words) > 4}
    has_own_font = bool(fonts) and font not in fonts
    candidates = [line for line in lines if line.words[0].style.font == font and not line.text.endswith((".", ":"))]
    for _ in range(5 if has_own_font else 2):
        near = [
            line.box.grown(1, 0.2 * line.size)
            for line in candidates
            if box.touches(line.box, (2.5 if has_own_font else 1.2) * line.size)
            and (has_own_font or _is_label(line, ticks[0], picture.box))
        ]
        box = union([box, *near])
    picture.box = box


def _is_label(line: Line, tick: Line, chart: Box) -> bool:
    is_centred = abs(line.box.x - chart.x) < 5 or abs(line.box.y - chart.y) < 5
    return len(line.words) < 10 and (line.size < 1.05 * tick.size or len(line.words) < 2 or is_centred)
