"""Moving what no attempt kept, and what was therefore put in by guesswork, to where the model finds it likeliest."""

import regex

from nmt.document.spans import Edit, Range, edited, moved
from nmt.safeguards.attempts import Result
from nmt.safeguards.masking import Mask
from nmt.safeguards.probing import Repair, likeliest
from nmt.safeguards.setting import Setting

MAX_MOVED, MAX_PLACES = 3, 12  # spans of one sentence, and the places nearest to the guess that are tried for each
_WORD_END = regex.compile(r"(?<=[^\s,;:.!?])(?=[,;:.!?]*(?: |$))|(?<=[,:])(?= |$)")


def placed(result: Result, mask: Mask, setting: Setting) -> Repair:
    for span in result.guessed[:MAX_MOVED]:
        text = result.translation
        start = text.find(f" {span}")
        if start < 0 or text.count(span) > 1:
            continue
        removal = Edit(start, start + 1 + len(span), "")
        rest = edited(text, [removal])
        kept = (found.span() for found in regex.finditer(r"\L<spans>", rest, spans=[p.text for p in mask.kept]))
        inside = {place for first, stop in kept for place in range(first + 1, stop)}
        ends = {end.start() for end in _WORD_END.finditer(rest, len(mask.head), len(rest) - len(mask.tail))} - inside
        places = sorted({start, *ends}, key=lambda place: (abs(place - start), place))[:MAX_PLACES]
        wordings = [f"{rest[:place]} {span}{rest[place:]}" for place in places]
        best = yield from likeliest(mask.text, wordings, mask, setting)
        insertion = Edit(places[best], places[best], f" {span}")
        doubts = [
            doubt.model_copy(update={"translation": tuple(_moved(r, removal, insertion) for r in doubt.translation)})
            for doubt in result.doubts
        ]
        result = result._replace(translation=wordings[best], doubts=doubts)
    return result


def _moved(span: Range, removal: Edit, insertion: Edit) -> Range:
    if removal.start < span[0] < removal.end:
        shift = insertion.start - removal.start
        return span[0] + shift, span[1] + shift
    return moved(moved([span], [removal]), [insertion])[0]
