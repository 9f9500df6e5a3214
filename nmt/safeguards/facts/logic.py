"""Bounds, negations and plain opposites. Both languages' profiles must have words for a concept."""

from collections.abc import Hashable, Iterator
from functools import cache

import regex

from nmt.languages.concepts import BOUNDS, OPPOSITES, SURCHARGES
from nmt.languages.profile import Language
from nmt.safeguards.facts import numerals
from nmt.safeguards.facts.fact import Fact, Reading, any_of

MAX_GAP = 6  # characters between a bound and its number, which leaves room for a currency


def read_logic(text: str, reading: Reading) -> Iterator[Fact]:
    source, target = reading.languages
    starts = {numeral.span[0] for numeral in numerals.numerals(text, source)}
    for match in _clear(source).finditer(text):
        name = match.lastgroup or ""
        if name not in target.concepts:
            continue
        form = target.concepts[name].word
        form = form[:1].upper() + form[1:] if match.start() == 0 and match[0][0].isupper() else form
        needs = (any_of(concepts, name),)
        if name in BOUNDS:
            if not starts.isdisjoint(range(match.end(), match.end() + MAX_GAP)):
                yield Fact("logic", "bound", match.span(), needs, form, standalone=False, replaceable=True)
        elif name in OPPOSITES:
            rivals = any_of(concepts, OPPOSITES[name])
            yield Fact("logic", min(name, OPPOSITES[name]), match.span(), needs, form, standalone=False, rivals=rivals)
        else:
            yield Fact("logic", name, match.span(), needs, form, standalone=name in SURCHARGES)


def concepts(text: str, language: Language) -> Iterator[Hashable]:
    """A `Finder`: the names of the concepts that the text may express."""
    return (name for name, pattern in _loose(language).items() if pattern.search(text))


@cache
def _clear(language: Language) -> regex.Pattern[str]:
    """The profile's order decides, so that a negation inside a bound counts as part of the bound."""
    groups = "|".join(f"(?P<{name}>{concept.clear})" for name, concept in language.concepts.items())
    return regex.compile(rf"(?i)\b(?:{groups or '(?!)'})(?![\w-])")


@cache
def _loose(language: Language) -> dict[str, regex.Pattern[str]]:
    return {name: regex.compile(rf"(?i)\b(?:{c.clear})\b|{c.loose}") for name, c in language.concepts.items()}
