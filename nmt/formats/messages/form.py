"""One wording of a message, without choices: how it becomes a block, and how the translation becomes a message."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

import regex

from nmt.errors import LimitError
from nmt.formats.document import MAX_NESTING, Block, Span
from nmt.formats.html.nodes import CODE
from nmt.formats.messages.codes import ANY_PERCENT, Code, Dialect, Piece, joined, numbered
from nmt.languages import cldr

LOST_COUNT = "The translation had no place for the number {}, which was added in brackets."
REORDERED = "The translation changed the order of placeholders that have no names, so they may be in the wrong places."
LEFT = "The translation changed the order of codes that must keep it, so this message was left as it is."

Samples = Mapping[int, Sequence[str]]  # by the index of a piece that shows a count, numbers that may stand for it
Warn = Callable[[str], None]
_ANY_COUNT = ("25", "26", "27", "28", "29")  # a model would write a smaller number as a word
_SHOWN = {"break": "\n", "gap": "\t", "mark": ""}


class Form:
    def __init__(self, pieces: Sequence[Piece], samples: Samples, dialect: Dialect) -> None:
        self._pieces, self._dialect = list(pieces), dialect
        text = "".join(piece for piece in pieces if isinstance(piece, str))
        codes = [piece for piece in pieces if isinstance(piece, Code)]
        self._spelling = _spelling(text, codes, dialect)
        self._ordered = [index for index, piece in enumerate(pieces) if isinstance(piece, Code) and piece.is_ordered]
        positions = count()
        self._numbered = {index: numbered(self._code(index).source, positions) for index in self._ordered}
        self._samples: dict[int, str] = {}
        written = set(re.findall(r"\d+", text))
        for index, numbers in (dict(samples) | {i: _ANY_COUNT for i in _counts(pieces) if i not in samples}).items():
            if sample := next((n for n in numbers if written.isdisjoint(n.split("."))), None):
                self._samples[index] = sample
                written.update(sample.split("."))
        self._partners = _partners(pieces)
        inner = [index for index, piece in enumerate(pieces) if not _is_spacing(piece)]
        self._range = range(inner[0], inner[-1] + 1) if inner else range(0)
        self.block: Block = self._block(self._range, 0) if any(map(str.isalpha, text)) else ()

    def write(self, translation: Block, language: str, warn: Warn) -> list[Piece]:
        """`language` is the translation's."""
        if translation == self.block:
            return self._pieces
        items = self._without_stray_breaks(joined(self._flattened(translation)))
        for index in self._samples:
            items = self._with_count(items, index, language, warn)
        ordered = [item for item in items if isinstance(item, int) and item in self._numbered]
        pieces = self._pieces
        if ordered != sorted(ordered):
            codes = list(map(self._code, ordered))
            if self._dialect.can_number and not any(code.is_markup or "*" in code.source for code in codes):
                pieces = [Code(self._numbered[i]) if i in self._numbered else piece for i, piece in enumerate(pieces)]
            elif all(code.role == "word" for code in codes):
                in_order = iter(sorted(ordered))
                items = [next(in_order) if item in self._numbered else item for item in items]
                warn(REORDERED)
            else:
                warn(LEFT)
                return pieces
        inner = [pieces[item] if isinstance(item, int) else item.translate(self._spelling) for item in items]
        return [*pieces[: self._range.start], *inner, *pieces[self._range.stop :]]

    def _code(self, index: int) -> Code:
        code = self._pieces[index]
        assert isinstance(code, Code)
        return code

    def _block(self, indices: range, depth: int) -> Block:
        """A span's tag is the range of pieces that it stands for."""
        if depth > MAX_NESTING:
            raise LimitError(f"A message nests tags over {MAX_NESTING} deep. Simplify its markup.")
        nodes: list[str | Span] = []
        index = indices.start
        while index < indices.stop:
            own = range(index, self._partners.get(index, index) + 1)
            nodes.append(self._node(own, depth))
            index = own.stop
        return tuple(joined(nodes))

    def _node(self, own: range, depth: int) -> str | Span:
        piece = self._pieces[own.start]
        if isinstance(piece, str):
            return piece
        if own.start in self._samples:
            return self._samples[own.start]
        if piece.role == "escape" and self._spelling.get(ord(piece.shown)) == piece.source:
            return piece.shown
        if len(own) > 2 and piece.name.lower() not in CODE:
            return Span(own, self._block(own[1:-1], depth + 1))
        for index in own:
            self._samples.pop(index, None)
        is_stray = len(own) == 1 and (piece.role == "closes" or (piece.role == "opens" and piece.is_markup))
        shown = "" if is_stray else _SHOWN.get(piece.role, "".join(map(self._shown, own)))
        return Span(own, (shown,) if shown else (), fixed=True)

    def _shown(self, index: int) -> str:
        """Two `%s` are shown with numbers, since placeholders with the same text could not be told apart."""
        piece = self._pieces[index]
        if isinstance(piece, str):
            return piece
        if piece.is_markup or len(self._ordered) < 2:
            return piece.shown if piece.is_markup else piece.source
        return self._numbered.get(index, piece.source)

    def _flattened(self, block: Block) -> Iterator[str | int]:
        """The translation's text, and the indices of the pieces that go between."""
        for node in block:
            if isinstance(node, str):
                yield node
            elif node.fixed:
                yield from node.tag
            else:
                yield from (node.tag[0], *self._flattened(node.children), node.tag[-1])

    def _without_stray_breaks(self, items: list[str | int]) -> list[str | int]:
        """A line break replaces the spaces beside it. It cannot move to an end, where gettext would refuse it."""
        breaks = {i for i, item in enumerate(items) if isinstance(item, int) and _is_spacing(self._pieces[item])}
        breaks = {i for i in breaks if isinstance(self._pieces[int(items[i])], Code)}
        for place, item in enumerate(items):
            if isinstance(item, str):
                items[place] = item.lstrip(" " * (place - 1 in breaks)).rstrip(" " * (place + 1 in breaks))
        inner = [place for place, item in enumerate(items) if item != "" and place not in breaks]
        return items[inner[0] : inner[-1] + 1] if inner else []

    def _with_count(self, items: list[str | int], index: int, language: str, warn: Warn) -> list[str | int]:
        """Puts the placeholder where the translation has its sample, in digits or else as a word."""
        sample, spelled = float(self._samples[index]), cldr.spelled_numbers(language) if language else {}
        readers: list[tuple[str, Callable[[str], float | None]]] = [
            (r"\d+(?:[.,٫]\d+)?", lambda digits: float(re.sub(r"\D", ".", digits))),
            (r"[\p{L}\p{M}]+", lambda word: spelled.get(word.lower())),
        ]
        for pattern, value in readers:
            found = [
                (place, item[: match.start()], item[match.end() :])
                for place, item in enumerate(items)
                if isinstance(item, str)
                for match in regex.finditer(pattern, item)
                if value(match[0]) == sample
            ]
            if len(found) == 1 or (found and pattern == readers[0][0]):
                place, before, after = found[0]
                return [*items[:place], before, index, after, *items[place + 1 :]]
        warn(LOST_COUNT.format(self._shown(index)))
        return [*items, " (", index, ")"]


def _counts(pieces: Sequence[Piece]) -> Iterator[int]:
    """The indices of placeholders that count the words after them. Without a number, `%d items` reads as a compound."""
    visible = [(i, p) for i, p in enumerate(pieces) if isinstance(p, str) or p.role not in ("opens", "closes")]
    for (_, before), (index, piece), (_, after) in zip([(0, ""), *visible], visible, visible[1:], strict=False):
        is_apart = isinstance(before, str) and before[-1:] in " (" and isinstance(after, str)
        if is_apart and isinstance(piece, Code) and piece.is_numeric and re.match(r" [^\W\d_]", str(after)):
            yield index


def _is_spacing(piece: Piece) -> bool:
    return not (piece if isinstance(piece, str) else piece.source).strip()


def _partners(pieces: Sequence[Piece]) -> dict[int, int]:
    """By the index of each opening code, that of the code that closes it. Pairs never overlap."""
    partners, stack = {}, list[tuple[str, int]]()
    for index, piece in enumerate(pieces):
        if isinstance(piece, Code) and piece.role == "opens":
            stack.append((piece.name, index))
        elif isinstance(piece, Code) and piece.role == "closes" and any(name == piece.name for name, _ in stack):
            while stack[-1][0] != piece.name:
                stack.pop()
            partners[stack.pop()[1]] = index
    return partners


def _spelling(text: str, codes: Sequence[Code], dialect: Dialect) -> dict[int, str]:
    """How the translation writes the characters that the source escapes, or that would break its placeholders."""
    spelling = {code.shown: code.source for code in codes if code.role == "escape"}
    sources = [code.source for code in codes if code.role != "escape" and not code.is_markup]
    if dialect.directive == ANY_PERCENT or any(re.match(r"%(?![{\d]|\w+%)|%\d+\$", source) for source in sources):
        spelling.setdefault("%", "%%")
    spelling = {character: written for character, written in spelling.items() if character not in text}
    if any(re.match(r"#|\{(?![{%])", source) for source in sources):  # to ICU and Java, `'` begins a literal
        spelling.setdefault("'", "’")
    return str.maketrans(spelling)
