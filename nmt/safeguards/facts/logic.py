"""Bounds, negations and plain opposites. Both languages' profiles must have words for a concept."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator
from functools import cache

import regex

from nmt.languages.concepts import BOUNDS, INTERCHANGEABLE, OPPOSITES, STANDALONE
from nmt.languages.profile import Language
from nmt.safeguards.facts import numerals
from nmt.safeguards.facts.fact import Fact, Reading, Value, any_of

MAX_GAP = 6  # characters between a bound and its number, which leaves room for a currency


def read_logic(text: str, reading: Reading) -> Iterator[Fact]:
    source, target = reading.languages
    for match in _clear(source, named=False).finditer(text):  # groups would slow the search
        name = next(_clear(source, named=True).finditer(text, match.start())).lastgroup or ""
        if name not in target.concepts:
            continue
        form = target.concepts[name].word
        form = form[:1].upper() + form[1:] if match.start() == 0 and match[0][0].isupper() else form
        needs = (_expressed(name),)
        if name in BOUNDS:
            numbers = numerals.numerals(text, source)
            after = bisect_left(numbers, match.end(), key=lambda numeral: numeral.span[0])
            if after < len(numbers) and numbers[after].span[0] < match.end() + MAX_GAP:
                yield Fact("logic", "bound", match.span(), needs, form, standalone=False, replaceable=True)
        elif name in OPPOSITES:
            sort, rivals = min(name, OPPOSITES[name]), _expressed(OPPOSITES[name])
            yield Fact("logic", sort, match.span(), needs, form, False, name in INTERCHANGEABLE, rivals=rivals)
        else:
            yield Fact("logic", name, match.span(), needs, form, standalone=name in STANDALONE)


@cache
def _expressed(name: str) -> frozenset[Value]:
    """Each concept has a `Finder` of its own, so that a text is searched only for those that are asked about."""

    def find(text: str, language: Language) -> list[Hashable]:
        return [name] if name in language.concepts and _loose(language, name).search(text) else []

    return any_of(find, name)


@cache
def _clear(language: Language, *, named: bool) -> regex.Pattern[str]:
    """The profile's order decides, so that a negation inside a bound counts as part of the bound."""
    groups = "|".join(f"(?P<{name}>{c.clear})" if named else c.clear for name, c in language.concepts.items())
    return regex.compile(rf"(?i)\m(?:{groups or '(?!)'})(?![\w-])")


@cache
def _loose(language: Language, name: str) -> regex.Pattern[str]:
    concept = language.concepts[name]
    return regex.compile(rf"(?i)\b(?:{concept.clear})\b|{concept.loose}")
