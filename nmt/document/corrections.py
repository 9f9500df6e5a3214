"""A reviewer's final text for some segments.

It goes in after the pipeline has finished with a segment, just before markup is placed. So no other sentence reads
it, and no rule edits it.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

import regex

from nmt.document.spans import Edit, edited
from nmt.document.split import Split
from nmt.errors import InputError, LimitError
from nmt.formats.document import Content
from nmt.formats.registry import checked
from nmt.results import Doubt, Segment

LEFT_OUT = "The correction does not have “{}”, so that was left out."
# A correction may stand in many places, so its length is bounded by that of its source.
EXTRA_CHARACTERS, SOURCE_LENGTHS = 2000, 4

_BREAKS = regex.compile(r"(?<! ) *+[\n\r\t\v\f\x85\u2028\u2029]\s*+")
_UNWRITABLE = regex.compile(r"[\x00-\x1f\ufffe\uffff]")
_WITHIN_WORD = regex.compile(r"(?<=\w)(?=\w)")


def check_corrections(corrections: Mapping[int, str], split: Split[Content]) -> None:
    if corrections and (last := max(corrections)) >= (count := len(split.order)):
        numbered = f"its segments are numbered from 0 to {count - 1}" if count else "it has no segments"
        raise InputError(f"corrections: the document has no segment {last}; {numbered}.")
    for index, text in corrections.items():
        limit = EXTRA_CHARACTERS + SOURCE_LENGTHS * len(split.sentences[split.order[index]].translate(split.symbols))
        if len(checked(f"corrections.{index}", text)) > limit:
            raise LimitError(
                f"corrections.{index} has {len(text):,} characters, and this segment's limit is {limit:,}."
            )


def still_to_translate(corrections: Mapping[int, str], split: Split[Content]) -> list[str]:
    """The split's `to_translate`. A corrected sentence is translated all the same, since its neighbours depend on it.

    Only if all are corrected is there nothing left but to place markup, and the sentences without any are then blank.
    """
    if len(corrections) < len(split.order):
        return split.to_translate
    marked = {start + n for start, block in zip(split.starts, split.blocks, strict=False) for n, _ in block.stretches()}
    return [text if number in marked else "" for number, text in enumerate(split.to_translate)]


def corrected(source: str, text: str, symbols: Mapping[int, str], intermediate: str | None) -> Segment:
    """`source` has a symbol for each fixed span, such as inline code, and `text` has those spelled out."""
    if text == source.translate(symbols):
        return Segment(source=source, translation=source, origin="correction")
    text, missing = _with_symbols(text.translate(dict.fromkeys(set(map(ord, text)) & symbols.keys())), source, symbols)
    # The layout comes from the source, and a control character is kept only if it is the source's own.
    text = _UNWRITABLE.sub(lambda match: match[0] * (match[0] in source), _BREAKS.sub(" ", text.strip()))
    segment = Segment(source=source, translation=text, intermediate=intermediate, origin="correction")
    return segment.with_doubts(Doubt(kind="protected", message=LEFT_OUT.format(own)) for own in missing if text)


def _with_symbols(text: str, source: str, symbols: Mapping[int, str]) -> tuple[str, list[str]]:
    """The text with the source's symbols in place of their texts, and the symbols that found no place.

    Where the text has a span's words more often than the source has the span, the likeliest places get it.
    """
    shares: defaultdict[str, list[float]] = defaultdict(list)  # by symbol, how far into the source each one stands
    length, place = len(source.translate(symbols)), 0
    for character in source if symbols else "":
        if ord(character) in symbols:
            shares[character].append(place / length)
        place += len(symbols.get(ord(character), character))
    if not shares:
        return text, []
    by_text = {symbols[ord(symbol)]: symbol for symbol in shares}
    found: dict[str, list[Edit]] = {symbol: [] for symbol in shares}
    for match in regex.finditer(r"\L<texts>", text, texts=list(by_text)):
        found[by_text[match[0]]].append(Edit(*match.span(), by_text[match[0]]))

    def misfit(edit: Edit) -> tuple[int, float]:
        cut_words = sum(bool(_WITHIN_WORD.match(text, edge)) for edge in edit[:2])
        return cut_words, _distance(shares[edit.text], edit.start / len(text))

    chosen = (sorted(edits, key=misfit)[: len(shares[symbol])] for symbol, edits in found.items())
    missing = [symbol for symbol, edits in found.items() if len(edits) < len(shares[symbol])]
    return edited(text, sorted(chain.from_iterable(chosen))), missing


def _distance(places: Sequence[float], place: float) -> float:
    after = bisect_left(places, place)
    return min(abs(place - other) for other in places[max(0, after - 1) : after + 1])
