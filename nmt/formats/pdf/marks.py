"""The drawings that belong to the text: bullets, check boxes, underlines and black bars."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from nmt.formats.pdf.drawings import Drawing
from nmt.formats.pdf.geometry import Box, around, clusters, union
from nmt.formats.pdf.lines import Style, Word
from nmt.formats.pdf.reader import Sheet

MARK_SIZE = 15  # bullets and check boxes are smaller than this


def take_marks(sheet: Sheet) -> list[Drawing]:
    """Turn drawn bullets and check boxes into words, and underlines into style. Returns the other drawings."""
    words = sheet.words
    by_baseline = sorted(words, key=lambda word: word.baseline)
    baselines = [word.baseline for word in by_baseline]

    def level_with(top: float, bottom: float) -> list[Word]:
        return by_baseline[bisect_left(baselines, top) : bisect_right(baselines, bottom)]

    others = []
    for cluster in clusters(_compacted(sheet.drawings), 1.5):
        box = around(cluster)
        if box.height < 3 and all(kind == "rule" for kind, _ in cluster):
            near = level_with(box.top - 5, box.bottom + 8)
            if _mark_line(box, [word for word in near if box.left < (word.left + word.right) / 2 < box.right]):
                continue
        elif 2 < box.height < MARK_SIZE and abs(box.width - box.height) < 0.2 * box.height:
            row = level_with(box.y, box.bottom + 4)
            if beside := [word for word in row if box.touches(word.box, 2 * word.size)]:
                word = min(beside, key=lambda word: abs(word.left - box.right))
                if not any(box.holds(other.box) for other in row):
                    sign = _sign(cluster, box, word.size, sheet)
                    words.append(Word(sign, Style(), box.left, box.right, word.baseline, word.size, word.order - 1))
                continue
        others += cluster
    return others


def _compacted(drawings: list[Drawing]) -> list[Drawing]:
    """A plot or a map may have very many shapes. Neighbours are drawn one after another, and become one."""
    kept: list[Drawing] = []
    for drawing in drawings:
        is_crowded = len(drawings) > 2000 and kept and "rule" not in (drawing.kind, kept[-1].kind)
        if is_crowded and drawing.kind != "fill" and drawing.box.touches(kept[-1].box, 20):
            kept[-1] = Drawing("shape", union([kept[-1].box, drawing.box]))
        else:
            kept.append(drawing)
    return kept


def _mark_line(rule: Box, words: list[Word]) -> bool:
    """Underline or strike out the words, if the rule is as long as they are."""
    words = [word for word in words if -0.3 < (word.baseline - rule.y) / word.size < 0.5]
    if not words or rule.width > around(words).width + words[0].size:
        return False
    for word in words:
        through = word.baseline - rule.y > 0.12 * word.size
        word.style = replace(word.style, strike=True) if through else replace(word.style, underline=True)
    return True


def _sign(cluster: list[Drawing], box: Box, size: float, sheet: Sheet) -> str:
    if box.height < 0.55 * size:
        return "•"
    darkest, lightest = sheet.shades(box.grown(-0.25 * box.width, -0.25 * box.height))
    is_framed = len(cluster) > 3 or any(one.kind != "image" and one.box.area > 0.8 * box.area for one in cluster)
    if darkest > 190:
        return "☐"
    return "☒" if is_framed and lightest - darkest > 40 else "■"


def black_out(sheet: Sheet) -> bool:
    """Replace the words under a black bar, which must not come to light in the translation. Says if there were any."""
    shades = ((word, *sheet.shades(word.box.grown(-0.1 * word.size, -0.1 * word.size))) for word in sheet.words)
    hidden = [word for word, darkest, lightest in shades if lightest < 48 and lightest - darkest < 8]
    for word in hidden:
        word.text, word.style = "███", Style(font=word.style.font)
    return bool(hidden)
