"""What each format's reader yields, in the file's order."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

MARKER = "<d>"


class Break(Enum):
    """The next pair starts a document. Repeated breaks count as one."""

    LINE = auto()  # takes a line of the file, which a system's output may mirror
    IMPLIED = auto()


@dataclass(frozen=True)
class Skip:
    """Stands in the place of a pair that cannot be used."""

    reason: str


Entry: TypeAlias = tuple[str, str] | Skip | Break


def pair_or_skip(source: str | None, target: str | None) -> Entry:
    """None is a side that the file does not have."""
    if source is None or target is None:
        return Skip("missing language")
    source, target = _one_line(source), _one_line(target)
    if source and target:
        return source, target
    return Skip("empty target" if source else "empty source" if target else "both sides empty")


def _one_line(text: str) -> str:
    if "\n" in text or "\r" in text:
        return " ".join(filter(None, map(str.strip, text.replace("\r", "\n").split("\n"))))
    return text.strip()
