"""Reads a message as text, codes, and ICU's `plural`, `selectordinal` and `select` choices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import regex

from nmt.errors import LimitError
from nmt.formats.messages.codes import Code, Dialect, Piece, as_code, find_codes

MAX_DEPTH = 20  # of choices within choices
MAX_PARTS = 5000  # texts, codes and choices in one message

CHOICE = regex.compile(
    r"\{\s{0,100}+(?P<argument_name>[\w.]{1,200}+)\s*+,\s*+(?P<kind>plural|selectordinal|select)\s*+,"
    r"(?:\s*+offset:\s*+(?P<offset>\d{1,4}+))?"
)
_BETWEEN_BRANCHES = regex.compile(r"\s*+(?:(?P<key>[^\s{}]{1,200}+)\s*+\{|\})")


@dataclass(frozen=True)
class Choice:
    name: str
    kind: str
    offset: int = 0
    branches: dict[str, list["Part"]] = field(default_factory=dict)

    @property
    def head(self) -> str:
        """Choices with the same head always take the same branch."""
        return f"{self.name}, {self.kind}," + f" offset:{self.offset}" * bool(self.offset)

    def is_count(self, part: "Part") -> bool:
        """Whether the part shows the number that decides this choice."""
        names = (self.head,) if self.offset else (self.head, self.name)
        return isinstance(part, Code) and part.role in ("word", "number") and part.name in names


Part = Piece | Choice


class MalformedChoice(Exception):
    pass


def read_message(pieces: Sequence[Piece], dialect: Dialect, *, choices: bool = True) -> list[Part]:
    """`pieces` are the message's text, with any codes of the file format's own."""
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    reader = _Reader(_with_choices(find_codes(text, dialect)) if choices else find_codes(text, dialect))
    for piece in pieces:
        reader.read(piece)
    return reader.finish()


def walk(parts: Sequence[Part]) -> Iterator[Part]:
    """The parts, and those in the branches of each choice."""
    for part in parts:
        yield part
        for branch in part.branches.values() if isinstance(part, Choice) else ():
            yield from walk(branch)


def write_number(code: Code, innermost: Choice | None) -> Code:
    """`#` stands for the number of the innermost choice alone, so elsewhere it is spelled out."""
    if innermost and innermost.head == code.name:
        return code
    return Code(f"{{{code.name} other {{#}}}}" if "offset:" in code.name else f"{{{code.name.split(',')[0]}, number}}")


@cache
def _with_choices(codes: regex.Pattern[str]) -> regex.Pattern[str]:
    """A `$` or `%` before a choice is text, and must not begin a placeholder."""
    return regex.compile(
        rf"(?P<choice>{CHOICE.pattern})|(?P<sign>#|[$%](?=\{{[\w\s.]++,\s*+(?:plural|select)))|{codes.pattern}"
    )


class _Reader:
    def __init__(self, pattern: regex.Pattern[str]) -> None:
        self._pattern = pattern
        self._open: list[Choice] = []
        self._size = 0
        self._lists: list[list[Part]] = [[]]  # the message, and the open branch of each open choice

    def read(self, piece: Piece) -> None:
        if isinstance(piece, Code):
            self._add(piece)
            return
        position = 0
        while position < len(piece):
            is_between = len(self._lists) == len(self._open)
            position = (self._read_key if is_between else self._read_text)(piece, position)

    def finish(self) -> list[Part]:
        if self._open:
            raise MalformedChoice
        return self._lists[0]

    def _read_key(self, text: str, position: int) -> int:
        match, branches = _BETWEEN_BRANCHES.match(text, position), self._open[-1].branches
        if not match or not (match["key"] or branches) or match["key"] in branches:
            raise MalformedChoice
        if match["key"]:
            self._lists.append(branches.setdefault(match["key"], []))
        else:
            self._open.pop()
        return match.end()

    def _read_text(self, text: str, position: int) -> int:
        match = self._pattern.search(text, position)
        self._add(text[position : match.start() if match else None])
        if not match:
            return len(text)
        groups = match.groupdict()
        if groups.get("choice"):
            self._begin(Choice(match["argument_name"], match["kind"], int(match["offset"] or 0)))
        elif groups.get("sign"):
            counted = [choice for choice in self._open if choice.kind != "select" and match[0] == "#"]
            self._add(Code("#", "number", counted[-1].head) if counted else match[0])
        elif self._open and match[0] == "}":
            self._lists.pop()
        elif self._open and match[0] == "{":
            raise MalformedChoice
        else:
            self._add(as_code(match))
        return match.end()

    def _begin(self, choice: Choice) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise LimitError(f"A message nests ICU choices over {MAX_DEPTH} deep. Split the message up.")
        self._add(choice)
        self._open.append(choice)

    def _add(self, part: Part) -> None:
        if len(self._lists) == len(self._open):
            raise MalformedChoice
        self._size += 1
        if self._size > MAX_PARTS:
            raise LimitError(f"A message has over {MAX_PARTS // 2:,} placeholders, tags and lines. Split it up.")
        if part:
            self._lists[-1].append(part)
