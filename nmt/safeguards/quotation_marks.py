"""Finding the quotation marks of a sentence, and telling which open, which close, and which are apostrophes."""

import re
from functools import cache
from typing import NamedTuple

import regex

from nmt.document.spans import Edit, edited
from nmt.languages.pair import LanguagePair
from nmt.safeguards.pieces import across_seams
from nmt.safeguards.protected import find_hidden

STRAIGHT, SINGLE = "\"'", "'‘’‚‹›『』"
_ALWAYS_OPEN, _ALWAYS_CLOSE = "„‚「『", "」』"
_MARK = regex.compile(r"""["'„“”‚‘’«»‹›「」『』]""")
# Any mark but an apostrophe between two plain letters
_MAY_QUOTE = re.compile(rf"{_MARK.pattern}(?<![A-Za-z]['’](?=[A-Za-z]))")
# Some languages put a space on the inner side of these.
_SPACED_MARK = regex.compile(r"(?<!\S)[«‹]\s(?=\S)|(?<=\S)\s[»›](?![\p{L}\p{N}])|" + _MARK.pattern)
_AFTER_GAP = regex.compile(rf"(?<=(?:^|[\s(\[/–—]){_MARK.pattern}{{0,2}})")
_BEFORE_GAP = regex.compile(rf"{_MARK.pattern}{{0,2}}(?:$|[\s)\]/–—,;:!?-]|\.(?!\.))")
_DECADE = regex.compile(r"\d\d(?!\d| \p{L})")
_BEGINS_SPEECH = regex.compile(r"(?<=^\W{0,3}|[:,] ).\p{Lu}")


class Mark(NamedTuple):
    start: int
    end: int  # the range includes a space on the mark's inner side
    sign: str
    opens: bool

    @property
    def single(self) -> bool:
        return self.sign in SINGLE


def find_marks(text: str, languages: LanguagePair, *, apostrophes: bool = False, inside: bool = False) -> list[Mark]:
    """Those in code do not count. With `apostrophes`, one at a word's edge counts even if it has no partner.

    `inside` says that an earlier sentence has opened a single mark.
    """
    if not (first := _MAY_QUOTE.search(text)):
        return []
    hidden = across_seams(lambda part: find_hidden(part, languages), languages.source)(text)
    text = edited(text, (Edit(start, end, "X" * (end - start)) for start, end, _ in hidden))
    marks: list[Mark] = []
    is_open = {True: inside, False: False}  # for single marks, and for double ones
    in_speech = inside
    for match in _SPACED_MARK.finditer(text, max(0, first.start() - 1)):
        (start, end), sign = match.span(), match[0].strip()
        single, before, after = sign in SINGLE, text[start - 1 : start], text[end : end + 1]
        at_start, at_end = bool(_AFTER_GAP.match(text, start)), bool(_BEFORE_GAP.match(text, end))
        if sign in _ALWAYS_OPEN + _ALWAYS_CLOSE or len(match[0]) > 1:
            opens = sign in _ALWAYS_OPEN + "«‹"
        elif single and not (at_start or at_end):
            continue
        else:
            opens = at_start if at_start != at_end else not is_open[single] and bool(after) and before not in ".!?"
        if opens and single and (sign == "’" or _DECADE.match(text, end)):
            continue
        is_apostrophe, is_inch = single and not opens and before.isalnum(), not opens and before.isdigit()
        if (is_apostrophe or (is_inch and sign in STRAIGHT + "”")) and not (is_open[single] or apostrophes):
            continue
        if is_apostrophe and in_speech and _final_apostrophe(languages).match(text, start) and not apostrophes:
            continue
        in_speech = bool(opens and _BEGINS_SPEECH.match(text, start)) if single else in_speech
        is_open[single] = opens
        marks.append(Mark(start, end, sign, opens))
    # A straight mark that stays open is in place of a word's first letter, unless someone begins to speak.
    last = next((mark for mark in reversed(marks) if mark.single), None)
    if last and last.opens and last.sign in STRAIGHT and not (in_speech or apostrophes):
        marks.remove(last)
    return marks


@cache
def _final_apostrophe(languages: LanguagePair) -> regex.Pattern[str]:
    return regex.compile(languages.either(lambda language: language.writing.final_apostrophe))
