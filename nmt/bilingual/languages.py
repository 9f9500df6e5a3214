"""Matches the language codes in a file with the requested source and target languages."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class Languages:
    """A source and a target language. It records the codes that it sees, so that an error message can list them."""

    def __init__(self, source: str, target: str) -> None:
        self.source = normalise(source)
        self.target = normalise(target)
        self.seen_codes: set[str] = set()

    def pick(self, by_code: Mapping[str, T]) -> tuple[T | None, T | None]:
        """The values for the source and the target language, with None for a language that is missing."""
        self.seen_codes.update(by_code)
        values = {normalise(code): value for code, value in by_code.items()}
        return _find(values, self.source, self.target), _find(values, self.target, self.source)


def normalise(code: str) -> str:
    return code.strip().lower().replace("_", "-")


def _find(values: Mapping[str, T], wanted: str, other_side: str) -> T | None:
    """`en` also matches `en-gb`, and the reverse, but `en-us` does not match `en-gb`."""
    if wanted in values:
        return values[wanted]
    for code, value in values.items():
        if code != other_side and (code.startswith(wanted + "-") or wanted.startswith(code + "-")):
            return value
    return None
