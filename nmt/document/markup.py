"""Taking a block's inline markup off its text, and putting it on the translation."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import regex

from nmt.document.lines import block_sentences, line_spans
from nmt.document.spans import WORD, Range
from nmt.document.wrapping import gaps_after, replace_spans
from nmt.errors import LimitError
from nmt.formats.document import Block, Span, plain_text

Stretch = tuple[int, Range]  # a sentence's number in its block, and a part of that sentence

_NOTE = regex.compile(r"\[?\d{1,3}\]?|[*†‡]+")
_BEFORE_NOTE = regex.compile(r"""(?:\p{L}\p{L}\p{Ll}|(?<!\b\d{1,3})[.,;!?]|[)"”“»«])$""")


class Symbols:
    """A fixed span travels through translation as one private-use character, which is always protected."""

    def __init__(self, text: str) -> None:
        taken = set(text)
        codes = chain(range(0xF0000, 0xFFFFE), range(0x100000, 0x10FFFE))
        self._free = (chr(code) for code in codes if chr(code) not in taken)
        self._by_text: dict[str, str] = {}
        self.texts: dict[int, str] = {}  # for str.translate

    def of(self, text: str) -> str:
        if text not in self._by_text:
            if (symbol := next(self._free, None)) is None:
                raise LimitError(f"The document has over {len(self.texts):,} different code spans. Split it up.")
            self._by_text[text], self.texts[ord(symbol)] = symbol, text
        return self._by_text[text]


@dataclass(eq=False)
class _Mark:
    """An inline span, with its range in the block's text before and after translation."""

    span: Span
    source: Range
    children: list["_Mark"]
    symbol: str = ""
    whole: bool = False  # it comes back as it is
    target: Range = (0, 0)
    left_out: bool = False  # only a correction can lack a fixed span


class FlatBlock:
    """A block as plain sentences, and what is needed to put its markup on their translations."""

    def __init__(self, block: Block, symbols: Symbols, language: str, *, wrapped: bool, presplit: bool = False) -> None:
        self._block, self._symbols, self._all = block, symbols, list[_Mark]()
        self._texts: list[str] = []
        self._length = 0
        self._marks = self._flatten(block)
        self._text = "".join(self._texts)
        # To the splitter, a fixed span is a word that may begin a sentence.
        visible = self._text.translate({ord(mark.symbol): "X" for mark in self._all if mark.symbol})
        breaks = {mark.source[0] for mark in self._all if mark.whole and self._text[slice(*mark.source)] == "\n"}
        self._spans = (
            line_spans(visible) if presplit else block_sentences(visible, language, None if wrapped else breaks)
        )
        self._starts = [start for start, _ in self._spans]
        self.sentences = [self._text[start:end] for start, end in self._spans]

    @property
    def has_markup(self) -> bool:
        return bool(self._all)

    def line_starts(self) -> list[int]:
        """The numbers of the sentences that begin the block, a line or a column."""
        gaps = (self._text[end:start] for (_, end), (start, _) in pairwise(self._spans))
        return [0, *(number for number, gap in enumerate(gaps, 1) if gap.strip(" "))] if self._spans else []

    def stretches(self) -> list[Stretch]:
        """The parts of sentences for which `rebuilt` needs the matching place in the translation."""
        return list(dict.fromkeys(s for mark in self._all if not mark.symbol for s in self._edges(mark) if s))

    def rebuilt(self, translations: list[str], places: Mapping[Stretch, Range]) -> tuple[Block, set[int]]:
        """The translated block, and the sentences in which some markup found no words."""
        text = replace_spans(self._text, self._spans, translations)
        if text == self._text:
            return self._block, set()
        if not self._all:
            return (text,), set()
        text, self._targets = self._text[: self._starts[0]], list[Range]()
        for translation, gap in zip(translations, gaps_after(self._text, self._spans, translations), strict=True):
            self._targets.append((len(text), len(text) + len(translation)))
            text += translation.replace("\n", " ") + gap
        symbols: dict[str, list[int]] = {mark.symbol: [] for mark in self._all if mark.symbol}
        for place in reversed(range(len(text))):
            symbols.get(text[place], []).append(place)
        for mark in self._all:  # children come before their parents
            self._set_target(mark, places, symbols)
        block = self._nest(self._marks, text, 0, len(text), dict.fromkeys(map(ord, symbols)))
        emptied = [m for m in self._all if m.target[0] == m.target[1] and self._text[slice(*m.source)].strip()]
        emptied = [mark for mark in emptied if not mark.left_out]
        return block, {max(0, bisect_right(self._starts, mark.source[0]) - 1) for mark in emptied}

    def _flatten(self, block: Block) -> list[_Mark]:
        marks = []
        for node in block:
            if isinstance(node, str):
                self._write(node)
                continue
            start, text, children, symbol = self._length, plain_text(node.children), [], ""
            # A footnote's number is not part of the word before it, and must not hide a sentence's end.
            note = bool(_NOTE.fullmatch(text) and self._texts and _BEFORE_NOTE.search(self._texts[-1][-8:]))
            if node.fixed and not note:
                symbol = self._symbols.of(text) if text.strip("\n\t") else ""  # breaks stay between sentences
                self._write(symbol or text)
            elif not note:
                children = self._flatten(node.children)
            marks.append(_Mark(node, (start, self._length), children, symbol, whole=node.fixed or note))
            self._all.append(marks[-1])
        return marks

    def _write(self, text: str) -> None:
        self._texts += [text] if text else []
        self._length += len(text)

    def _sentence_around(self, place: int) -> int | None:
        number = bisect_left(self._starts, place) - 1
        return number if number >= 0 and place < self._spans[number][1] else None

    def _trimmed(self, mark: _Mark) -> Range:
        """The mark's range, without white space at an edge that lies inside a sentence."""
        start, end = mark.source
        while start < end and self._text[start].isspace() and self._sentence_around(start) is not None:
            start += 1
        while start < end and self._text[end - 1].isspace() and self._sentence_around(end) is not None:
            end -= 1
        return start, end

    def _edges(self, mark: _Mark) -> Iterator[Stretch | None]:
        """For the mark's start and for its end: the stretch that places it, or None between sentences."""
        start, end = self._trimmed(mark)
        for edge in (start, end):
            if (number := self._sentence_around(edge)) is None:
                yield None
                continue
            offset, sentence = self._starts[number], self.sentences[number]
            stretch = max(0, start - offset), min(len(sentence), end - offset)
            if start == end:
                stretch = _neighbour(sentence, edge - offset)
            yield number, stretch

    def _set_target(self, mark: _Mark, places: Mapping[Stretch, Range], symbols: dict[str, list[int]]) -> None:
        if mark.symbol:
            following, free = bisect_right(self._starts, mark.source[0]), symbols[mark.symbol]
            mark.left_out = not free or (following < len(self._targets) and free[-1] >= self._targets[following][0])
            mark.target = (0, 0) if mark.left_out else (free[-1], free.pop() + 1)
            return
        edges = []
        for side, (edge, stretch) in enumerate(zip(self._trimmed(mark), self._edges(mark), strict=True)):
            if stretch and stretch in places:
                number, (_, stop) = stretch
                point = mark.source[0] == mark.source[1] or self._text[slice(*mark.source)].isspace()
                side = int(edge - self._starts[number] >= stop) if point else side
                edges.append(self._targets[number][0] + places[stretch][side])
            else:
                edges.append(self._between_sentences(edge, opens=side == 0 and mark.source[0] < mark.source[1]))
        for child in mark.children:
            edges += child.target if child.target[0] < child.target[1] else ()
        mark.target = min(edges), max(edges)

    def _between_sentences(self, place: int, *, opens: bool) -> int:
        """`opens` says that the place is the start of a mark with some text in it."""
        number = bisect_left(self._starts, place) - 1
        begins_next = self._starts[number + 1 : number + 2] == [place]
        if begins_next and (opens or number < 0 or place > self._spans[number][1]):
            return self._targets[number + 1][0]
        return place if number < 0 else self._targets[number][1] + max(0, place - self._spans[number][1])

    def _nest(self, marks: list[_Mark], text: str, low: int, high: int, unwritten: dict[int, None]) -> Block:
        """Siblings must not overlap. Shorter marks are placed first, and each gets the longest part still free."""
        taken: list[Range] = []
        marks = [mark for mark in marks if not mark.left_out]
        for mark in sorted(marks, key=lambda mark: mark.target[1] - mark.target[0] or len(text) + 1):
            mark.target = _free_part(mark.target, taken, low, high, text)
            insort(taken, mark.target)
        nodes: list[str | Span] = []
        for mark in sorted(marks, key=lambda mark: mark.target):
            start, end = mark.target
            inside = self._nest(mark.children, text, start, end, unwritten)
            # A place that stood between two spaces, like a picture in a line of text, keeps both.
            spaced = self._text[mark.source[0] - 1 : mark.source[1] + 1] == "  " and text[start - 1 : start].strip()
            nodes += [
                text[low:start].translate(unwritten) + " " * bool(spaced),
                mark.span if mark.whole else replace(mark.span, children=inside),
            ]
            low = end
        return tuple(node for node in [*nodes, text[low:high].translate(unwritten)] if node != "")


def _neighbour(sentence: str, place: int) -> Range:
    """The word that an empty mark belongs to: the one that it touches, or else the one before it."""
    words = [word.span() for word in WORD.finditer(sentence)] or [(0, len(sentence))]
    opens_next = sentence[place - 1].isspace() and not sentence[place].isspace()
    earlier = [word for word in words if word[0] < place]
    return words[min(len(earlier), len(words) - 1)] if opens_next or not earlier else earlier[-1]


def _free_part(wanted: Range, taken: list[Range], low: int, high: int, text: str) -> Range:
    start, end = (min(high, max(low, edge)) for edge in wanted)
    near = taken[max(0, bisect_left(taken, (start, start)) - 1) : bisect_left(taken, (end, high + 1))]
    parts = []
    for other_start, other_end in [*near, (end, end)]:
        if start < (stop := min(other_start, end)):
            parts.append((start, stop))
        start = max(start, other_end)
    start, end = max(parts, key=lambda part: part[1] - part[0], default=(start, start))
    if (start, end) != wanted:  # what was cut off leaves no space hanging at the edge
        inner = text[start:end]
        start = min(end, start + len(inner) - len(inner.lstrip(" ")))
        end = start + len(inner.strip(" "))
    return start, end
