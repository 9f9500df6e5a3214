"""Markup that is written into the text itself: terminal colour codes, and LaTeX commands around words.

A model would take a code for a word. So the codes come off before a sentence is translated, and each goes back to the
words that it applies to.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from nmt.document.spans import WORD, Edit, Range, edited
from nmt.formats import notation
from nmt.formats.messages.icu import CHOICE
from nmt.pipeline.segments import with_edits
from nmt.prefilter import Prefiltered
from nmt.results import Doubt, Segment

LEFT_CHOICE = "The wording in this ICU message was not translated. Send the message as plain text, or in a JSON file."

# Code and formulas are matched only so that nothing is found within them.
_CODE = regex.compile(
    rf"(?:`[^`]{{1,500}}+`|{notation.FORMULA})(*SKIP)(*FAIL)|(?P<terminal>{notation.TERMINAL_CODE})"
    rf"|(?P<command>{notation.TEXT_COMMAND})|\\[{{}}](*SKIP)(*FAIL)|[{{}}]"
)
_CHOICE = Prefiltered(rf"`[^`]{{1,500}}+`(*SKIP)(*FAIL)|{CHOICE.pattern}", sign=r"\{")
_RESET = regex.compile(r".*(?:\[(?:0*|[34]9|2[2-9])m|\(B|\[K|;;\W+)")


class _Code(NamedTuple):
    place: int  # in the sentence without its codes
    text: str
    opens: bool  # it applies to the words after it


def without_codes(sentence: str) -> str:
    found = _find(sentence)
    return edited(sentence, (Edit(start, end, "") for start, end, _ in found)) if found else sentence


def with_codes(
    sentences: Sequence[str],
    segments: Sequence[Segment],
    find_stretches: Callable[[Sequence[tuple[Segment, Range]]], list[Range]],
) -> list[Segment]:
    """The segments are those of the sentences without their codes."""
    if not any(map(_find, sentences)):
        return list(map(_warned_of_choices, segments))
    codes = [_codes(sentence) for sentence in sentences]
    stretches = [_stretches(own, segment.source) for own, segment in zip(codes, segments, strict=True)]
    asked = [
        (s, stretch) for s, own in zip(segments, stretches, strict=True) for stretch in dict.fromkeys(own) if stretch
    ]
    found = iter(find_stretches(asked) if asked else ())
    coded = []
    for segment, own, own_stretches in zip(segments, codes, stretches, strict=True):
        targets = {stretch: next(found) for stretch in dict.fromkeys(own_stretches) if stretch}
        places = [_place(code, stretch, targets, segment) for code, stretch in zip(own, own_stretches, strict=True)]
        in_source = [Edit(code.place, code.place, code.text) for code in own]
        coded.append(_warned_of_choices(with_edits(segment, _in_order(own, places), in_source)))
    return coded


def _warned_of_choices(segment: Segment) -> Segment:
    """A format that does not read ICU's choices leaves them in the sentence, where they are protected as a whole."""
    if not (choice := _CHOICE.search(segment.source)):
        return segment
    return segment.with_doubts(
        [*segment.doubts, Doubt(kind="untranslated", message=LEFT_CHOICE, source=(choice.span(),))]
    )


def _find(sentence: str) -> list[tuple[int, int, bool]]:
    """Each code's start and end, and whether it opens. A command's argument may go on in a later sentence."""
    if "\\" not in sentence and "\x1b" not in sentence:
        return []
    found, is_command = [], list[bool]()  # for each brace that is open
    for match in _CODE.finditer(sentence):
        if match["terminal"]:
            found.append((*match.span(), not _RESET.fullmatch(match[0])))
        elif match[0] != "}":
            is_command.append(bool(match["command"]))
            found += [(*match.span(), True)] * is_command[-1]
        elif is_command and is_command.pop():
            found.append((*match.span(), False))
    return found


def _codes(sentence: str) -> list[_Code]:
    found = _find(sentence)
    removed = accumulate((end - start for start, end, _ in found), initial=0)
    return [
        _Code(start - n, sentence[start:end], opens) for (start, end, opens), n in zip(found, removed, strict=False)
    ]


def _stretches(codes: Sequence[_Code], source: str) -> list[Range | None]:
    """For each code, the text up to the next code or back to the last one. None if it stays at the sentence's edge."""
    edges = [*dict.fromkeys([0, *(code.place for code in codes), len(source)])]
    after, before = dict(pairwise([*edges, len(source)])), {end: start for start, end in pairwise([0, *edges])}
    opened, closed = ({code.place for code in codes if code.opens == opens} for opens in (True, False))
    stretches: list[Range | None] = []
    for place, _, opens in codes:
        sides = [(place, after[place]), (before[place], place)][:: 1 if opens else -1]
        start, end = next((side for side in sides if source[slice(*side)].strip()), (place, place))
        text = source[start:end]
        trimmed = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        is_pair = start in opened and end in closed and place == (start if opens else end) and text != source
        stretches.append(trimmed if text and (is_pair or 0 < place < len(source)) else None)
    return stretches


def _place(code: _Code, stretch: Range | None, targets: dict[Range, Range], segment: Segment) -> int:
    source, translation = segment.source, segment.translation
    if source == translation:
        return code.place
    if not stretch:
        return 0 if code.place == 0 else len(translation)
    start, end = targets[stretch]
    if code.place <= stretch[0]:
        is_first = (
            code.place > 0 and not WORD.search(source, 0, code.place) and translation.startswith(source[: code.place])
        )
        return code.place if is_first else start - (code.place < stretch[0] and translation[start - 1 : start] == " ")
    return end + (code.place > stretch[1] and translation[end : end + 1] == " ")


def _in_order(codes: Sequence[_Code], places: Sequence[int]) -> list[Edit]:
    """Marked stretches may change places with each other. Otherwise the codes keep their order."""
    groups = sorted(_groups(codes, places), key=lambda group: group[0].start)
    edits = [edit for group in groups for edit in group]
    is_closed = not codes or (codes[0].opens and not codes[-1].opens)
    if is_closed and all(one.start <= other.start for one, other in pairwise(edits)):
        return edits
    return [Edit(place, place, code.text) for code, place in zip(codes, accumulate(places, max), strict=True)]


def _groups(codes: Sequence[_Code], places: Sequence[int]) -> Iterator[list[Edit]]:
    """Each group runs from a code that opens to the last one that closes after it."""
    starts = [i for i, code in enumerate(codes) if i == 0 or (code.opens and not codes[i - 1].opens)]
    for start, stop in pairwise([*starts, len(codes)]):
        yield [Edit(places[i], places[i], codes[i].text) for i in range(start, stop)]
