"""Matches the language codes in a file with the two that were asked for."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class Languages:
    """A direction of translation. It remembers the codes it was offered, to name them when none fits."""

    def __init__(self, source: str, target: str) -> None:
        self.source = normalise(source)
        self.target = normalise(target)
        self.offered: set[str] = set()

    def pick(self, by_code: Mapping[str, T]) -> tuple[T | None, T | None]:
        """The source's and the target's value, or None for a language that is not there."""
        self.offered.update(by_code)
        values = {normalise(code): value for code, value in by_code.items()}
        return _find(values, self.source, self.target), _find(values, self.target, self.source)


def normalise(code: str) -> str:
    return code.strip().lower().replace("_", "-")


def _find(values: Mapping[str, T], wanted: str, other_side: str) -> T | None:
    """`en` also fits `en-gb`, and the reverse, but `en-us` does not fit `en-gb`."""
    if wanted in values:
        return values[wanted]
    for code, value in values.items():
        if code != other_side and (code.startswith(wanted + "-") or wanted.startswith(code + "-")):
            return value
    return None
