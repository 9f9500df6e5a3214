"""Writing a document's quotations with the target language's marks. A quotation may run over many sentences."""

from collections import deque
from typing import NamedTuple

import regex

from nmt.document.spans import Edit
from nmt.languages.pair import LanguagePair
from nmt.pipeline.segments import with_edits
from nmt.results import Segment
from nmt.safeguards.quotation_marks import STRAIGHT, Mark, find_marks

LONGEST_QUOTATION = 50  # sentences; a mark that has found no partner by then is forgotten
TRUSTED_SINGLE = 3  # sentences; after these, a single mark may well have been closed by what passed for an apostrophe
DEEPEST = 4  # quotations within each other
_LITERAL = regex.compile(r"""(['"])[^\s'"]++\1(?!\w)""")  # one word in straight marks, as in a program's message


class _Open(NamedTuple):
    sentence: int
    single: bool
    closing: str | None  # the mark that will close it; None leaves the source's own


class Quotations:
    """It is given each segment of one document in turn, whose translations have the marks of their sources.

    Straight marks stay straight, since a program may have to read them. The marks before the first sentence that was
    translated stay as they are, so that a text which needs no translation comes back as it was.
    """

    def __init__(self, languages: LanguagePair) -> None:
        self._languages, self._pairs = languages, languages.target.writing.quotation_marks
        self._open: deque[_Open] = deque(maxlen=DEEPEST)
        self._sentences, self._translating = 0, False

    def styled(self, segment: Segment) -> Segment:
        self._sentences += 1
        self._translating |= segment.translation != segment.source
        while self._open and self._sentences - self._open[0].sentence > LONGEST_QUOTATION:
            self._open.popleft()
        text, inside = segment.translation, any(quotation.single for quotation in self._open)
        marks = find_marks(text, self._languages, inside=inside) if self._pairs else []
        signs = [self._opening(mark, text) if mark.opens else self._closing(mark) for mark in marks]
        if segment.origin == "memory":
            return segment
        return with_edits(segment, [Edit(m.start, m.end, sign) for m, sign in zip(marks, signs, strict=True) if sign])

    def _opening(self, mark: Mark, text: str) -> str | None:
        if mark.start == 0:  # a long speech is opened again in each paragraph, and closed only in the last
            self._closing(mark)
        since = 0 if mark.single else self._sentences - TRUSTED_SINGLE
        inner = any(quotation.single != mark.single and quotation.sentence >= since for quotation in self._open)
        opening, closing = self._pair(mark, inner=inner) if not _LITERAL.match(text, mark.start) else (None, None)
        self._open.append(_Open(self._sentences, mark.single, closing))
        return opening

    def _closing(self, mark: Mark) -> str | None:
        while any(quotation.single == mark.single for quotation in self._open):
            if (innermost := self._open.pop()).single == mark.single:
                return innermost.closing
        return self._pair(mark, inner=bool(self._open))[1]

    def _pair(self, mark: Mark, *, inner: bool) -> tuple[str | None, str | None]:
        if not self._translating:
            return None, None
        return (STRAIGHT[inner], STRAIGHT[inner]) if mark.sign in STRAIGHT else self._pairs[inner]
