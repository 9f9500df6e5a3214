"""Putting translations in place of their sentences, with the same line breaks and indentation."""

import re
from bisect import bisect_left

from nmt.document.spans import Range
from nmt.formats.notation import as_words
from nmt.languages.scripts import ends_in_wide_mark

# White space apart from no-break spaces, at which a line must not end.
_GAP = re.compile(r"[^\S\u00a0\u2007\u202f]+")


def replace_spans(text: str, spans: list[Range], translations: list[str]) -> str:
    """The text with each span replaced by its translation, and all else as it was."""
    pieces = [text[: spans[0][0]] if spans else text]
    for (start, end), translation, gap in zip(spans, translations, gaps_after(text, spans, translations), strict=True):
        pieces += [_wrap_like(text[start:end], translation), gap]
    return "".join(pieces)


def gaps_after(text: str, spans: list[Range], translations: list[str]) -> list[str]:
    """What follows each translation. A wide mark includes its space, so a space may have to come or go."""
    gaps: list[str] = []
    for (start, end), following, translation in zip(spans, [*spans[1:], None], translations, strict=False):
        gap = text[end : following[0] if following else None]
        was_wide, is_wide = ends_in_wide_mark(text[start:end]), ends_in_wide_mark(translation)
        changes = following and gap in ("", " ") and was_wide != is_wide
        gap = ("" if is_wide else " ") if changes else gap
        if not translation and gap == " " and following:  # a sentence that a correction removes takes one space along
            gap = ""
        elif not translation and (gap or not following):
            last = next((n for n in reversed(range(len(gaps))) if translations[n] or gaps[n]), None)
            if last is not None and gaps[last] == " ":
                gaps[last] = ""
        gaps.append(gap)
    return gaps


def _wrap_like(source: str, translation: str) -> str:
    """The translation with the source's line breaks and indentation, at the gaps that match them best."""
    if translation in (source, " ".join(source.split())):
        return source

    # Positions count a gap as one character, so that neither indentation nor CRLF moves a break.
    breaks, surplus = [], 0
    for gap in re.finditer(r"\s+", as_words(source)):
        if gap[0].splitlines() != [gap[0]]:
            breaks.append((gap.start() - surplus, gap[0]))
        surplus += len(gap[0]) - 1
    scale = len(translation) / max(1, len(source) - surplus)

    gaps = [gap for gap in _GAP.finditer(as_words(translation)) if gap.start() > 0 and gap.end() < len(translation)]
    del breaks[len(gaps) :]
    pieces, position, free = [], 0, 0
    for number, (offset, line_break) in enumerate(breaks):
        target = offset * scale
        last = len(gaps) - len(breaks) + number  # each later break needs a gap too
        index = bisect_left(gaps, target, free, last, key=re.Match.start)
        if index > free and target - gaps[index - 1].start() < gaps[index].start() - target:
            index -= 1
        pieces += [translation[position : gaps[index].start()], line_break]
        position, free = gaps[index].end(), index + 1
    return "".join([*pieces, translation[position:]])
