"""Patterns for what few sentences have, such as an address or a formula. A quick search rules the others out."""

import re
from collections.abc import Callable, Iterable, Iterator

import regex


class Prefiltered:
    """A pattern that is tried only on a text in which `sign` is found. Every text with a match must have the sign.

    The sign is a pattern for the module `re`, which passes over a text many times faster than `regex` does, provided
    that the sign begins with one class of characters, or each of its alternatives with a plain character.
    """

    def __init__(self, pattern: str | regex.Pattern[str], sign: str) -> None:
        self.pattern, self.has_sign = regex.compile(pattern), re.compile(sign).search

    def search(self, text: str) -> regex.Match[str] | None:
        return self.pattern.search(text) if self.has_sign(text) else None

    def finditer(self, text: str) -> Iterator[regex.Match[str]]:
        return self.pattern.finditer(text) if self.has_sign(text) else iter(())

    def sub(self, replacement: str | Callable[[regex.Match[str]], str], text: str) -> str:
        return self.pattern.sub(replacement, text) if self.has_sign(text) else text


def one_of(literals: Iterable[str]) -> str:
    """The sign of a pattern that needs one of these texts."""
    return "|".join(map(re.escape, literals))
