"""Finding the sentences of a block in which tabs, wide gaps and line breaks separate things, as on an invoice."""

from collections.abc import Container

import regex

from nmt.document.sentences import sentence_spans
from nmt.document.spans import Range
from nmt.formats import notation
from nmt.languages.profile import profile
from nmt.languages.scripts import WIDE_FINAL_MARKS, is_unspaced

MIN_WRAPPED_LETTERS = 24  # of an unspaced script, in a line; headings and labels are shorter
_GAP = r"\t|(?<=\S) {3,}+(?=\S)"
_ONE_BREAK = regex.compile(r" *\r?\n *")
_OPEN_END = regex.compile(r"(?<=[\p{L}\p{N}]|\p{L}[-\u00ad\u2010])")
_RUNS_ON = regex.compile(r"\p{Ll}(?!\))")


def line_spans(text: str) -> list[Range]:
    """Each line, or each cell between tabs, without the white space around it."""
    return [line.span() for line in regex.finditer(r"\S(?:[^\n\t]*\S)?", text)]


def block_sentences(text: str, language: str, soft_breaks: Container[int] | None) -> list[Range]:
    """`soft_breaks` holds the offsets of the line breaks that a sentence may run over.

    None stands for plain text, which may be hard-wrapped, and where a sentence may run over any line break.
    """
    notes = [edge for note in regex.finditer(notation.FOOTNOTE, text) for edge in note.span() for _ in range(2)]
    text = notation.as_words(text)
    cuts = regex.finditer(_GAP if soft_breaks is None else _GAP + r"|\n", text)
    edges = sorted([0, *(edge for cut in cuts for edge in cut.span()), *notes, len(text)])  # a footnote stands apart
    parts = zip(edges[::2], edges[1::2], strict=True)
    spans = [(start + a, start + b) for start, end in parts for a, b in sentence_spans(text[start:end], language)]

    def continues(before: Range, after: Range) -> bool:
        if not (_ONE_BREAK.fullmatch(text, before[1], after[0]) and _RUNS_ON.match(text, after[0])):
            return False
        if text.startswith(profile(language).splitting.before_signature, after[0]):
            return False
        allowed = soft_breaks is None or text.index("\n", before[1]) in soft_breaks
        return allowed and bool(_OPEN_END.match(text, before[1])) and " " in text[slice(*before)]

    def is_wrapped_without_spaces(before: Range, after: Range) -> bool:
        """An unspaced script wraps between any two letters, so only the line's length shows it."""
        if not _ONE_BREAK.fullmatch(text, before[1], after[0]) or text[before[1] - 1] in WIDE_FINAL_MARKS:
            return False
        line = text[text.rfind("\n", 0, before[1]) + 1 : before[1]]
        allowed = soft_breaks is None or text.index("\n", before[1]) in soft_breaks
        return allowed and sum(map(is_unspaced, line)) >= MIN_WRAPPED_LETTERS and is_unspaced(text[after[0]])

    joined: list[Range] = []
    first = 0
    for last, span in enumerate(spans):
        following = spans[last + 1] if last + 1 < len(spans) else None
        if not following or not (continues(span, following) or is_wrapped_without_spaces(span, following)):
            ending = text[span[1] - 1]
            is_sentence = ending in WIDE_FINAL_MARKS or (text[spans[first][0]].isupper() and ending in ".!?")
            joined += [(spans[first][0], span[1])] if is_sentence else spans[first : last + 1]
            first = last + 1
    return joined
