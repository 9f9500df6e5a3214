"""All the messages of one file: their blocks, the limits on them, and their translations."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from nmt.errors import LimitError
from nmt.formats.document import Block, Document, Outcome, Span
from nmt.formats.messages.codes import Code, Dialect, Piece
from nmt.formats.messages.form import Form, Samples
from nmt.formats.messages.icu import CHOICE, Choice, MalformedChoice, Part, read_message
from nmt.formats.messages.message import Chosen, Message
from nmt.formats.messages.plurals import case_for, with_count_named
from nmt.formats.repeats import without_repeats

MALFORMED = "This ICU message is malformed, so its choices were not translated."
# In a file, once its choices are spelled out as messages of their own
LIMITS = {
    "messages": 100_000,
    "plural forms and choices": 20_000,
    "placeholders and tags": 100_000,
    "characters": 10_000_000,
}
UNKNOWN_DIALECT = Dialect()


class Written(NamedTuple):
    pieces: Sequence[Piece]
    warnings: list[str]

    @property
    def text(self) -> str:
        return "".join(piece if isinstance(piece, str) else piece.source for piece in self.pieces)


@dataclass(frozen=True)
class _Entry:
    message: Message
    source: Sequence[Piece] | None  # it is written again if the translation changes nothing
    is_malformed: bool


class Catalogue:
    """A format adds each message and gets its number. When it renders, it asks for the translations by number."""

    def __init__(self, target: str) -> None:
        self._target = target
        self._entries: list[_Entry] = []
        self._blocks: list[Block] = []
        self._numbers: dict[Form, int] = {}  # of the forms' blocks
        self._used: Counter[str] = Counter()

    def add(self, source: Sequence[Piece], dialect: Dialect = UNKNOWN_DIALECT) -> int:
        parts, is_malformed = self._read(source, dialect)
        return self._add(parts, dialect, {}, source, is_malformed)

    def add_plural(
        self, sources: Mapping[str, str], groups: Sequence[Sequence[int]], dialect: Dialect = UNKNOWN_DIALECT
    ) -> list[int]:
        """Adds a message for each group of numbers. `sources` has the source's wordings by CLDR's categories."""
        read = {key: self._read([source], dialect) for key, source in sources.items()}
        choice = with_count_named(Choice("#", "plural", 0, {key: parts for key, (parts, _) in read.items()}))
        is_malformed = any(is_malformed for _, is_malformed in read.values())
        cases = (case_for("", numbers, choice) for numbers in groups)
        return [self._add([choice], dialect, {choice.head: (choice, case)}, None, is_malformed) for case in cases]

    def add_prose(self, text: str) -> int:
        """Adds text that is no message, and returns the number of its block."""
        self._blocks.append((text,))
        return len(self._blocks) - 1

    def document(self, render: Callable[["Translated"], str], *, unrelated: bool = True) -> Document[str]:
        def render_blocks(blocks: Sequence[Block], outcome: Outcome) -> str:
            return render(Translated(blocks, outcome, partial(self._write, blocks, outcome)))

        return without_repeats(Document(self._blocks, render_blocks, wrapped=True, unrelated=unrelated, warns=True))

    def _read(self, source: Sequence[Piece], dialect: Dialect) -> tuple[list[Part], bool]:
        """The parts, and whether a choice is malformed. All from such a choice to the last brace is then one code."""
        try:
            return read_message(source, dialect), False
        except MalformedChoice:
            if len(source) > 1 or not isinstance(text := source[0], str):
                return [Code(piece) if isinstance(piece, str) else piece for piece in source], True
            start = next(CHOICE.finditer(text)).start()
            end = text.rfind("}", start) + 1 or len(text)
            return read_message([text[:start], Code(text[start:end]), text[end:]], dialect, choices=False), True

    def _add(
        self, parts: list[Part], dialect: Dialect, chosen: Chosen, source: Sequence[Piece] | None, is_malformed: bool
    ) -> int:
        message = Message(parts, self._target, partial(self._new_form, dialect, is_malformed), chosen)
        self._entries.append(_Entry(message, source if message.has_same_cases else None, is_malformed))
        return len(self._entries) - 1

    def _new_form(self, dialect: Dialect, is_malformed: bool, pieces: Sequence[Piece], samples: Samples | None) -> Form:
        is_case = samples is not None
        texts = [piece if isinstance(piece, str) else piece.source for piece in pieces]
        codes = sum(isinstance(piece, Code) for piece in pieces)
        for (name, limit), size in zip(LIMITS.items(), (1, is_case, codes, sum(map(len, texts))), strict=True):
            self._used[name] += size
            if self._used[name] > limit:
                raise LimitError(f"The file has over {limit:,} {name}. Split it up.")
        form = Form(pieces, samples or {}, dialect)
        if is_malformed and not form.block:  # a warning needs a segment
            form.block = (Span(range(len(pieces)), ("".join(texts),), fixed=True),)
        if form.block:
            self._numbers[form] = len(self._blocks)
            self._blocks.append(form.block)
        return form

    def _write(self, blocks: Sequence[Block], outcome: Outcome, number: int) -> Written:
        entry, warnings = self._entries[number], list[str]()
        numbers = {form: self._numbers[form] for form in entry.message.forms if form.block}

        def warn(block: int, message: str) -> None:
            warnings.append(message)
            outcome.warn(block, message)

        def translated(form: Form) -> list[Piece]:
            if form not in numbers:
                return form.write((), "", warnings.append)
            warnings.extend(outcome.warnings.get(numbers[form], ()))
            return form.write(blocks[numbers[form]], self._target, partial(warn, numbers[form]))

        pieces: Sequence[Piece] = list(entry.message.write(translated))
        if entry.is_malformed:
            warn(min(numbers.values()), MALFORMED)
        if entry.source is not None and all(blocks[block] == form.block for form, block in numbers.items()):
            pieces = entry.source
        return Written(pieces, list(dict.fromkeys(warnings)))


class Translated(NamedTuple):
    blocks: Sequence[Block]
    outcome: Outcome
    message: Callable[[int], Written]
