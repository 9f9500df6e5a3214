"""Dates, months and weekdays."""

from collections.abc import Hashable, Iterator
from functools import cache

import regex

from nmt.languages import cldr
from nmt.languages.profile import Language
from nmt.languages.scripts import SPACED_LETTER
from nmt.prefilter import Prefiltered, one_of
from nmt.safeguards.facts.fact import Fact, Reading, any_of
from nmt.safeguards.facts.names import name_words
from nmt.safeguards.facts.numerals import number_values

NEAR = 6  # characters within which a number shows that a word is a month or a weekday

_DOTTED = Prefiltered(
    r"(?<![\d.])(0?[1-9]|[12]\d|3[01])\.(0?[1-9]|1[0-2])\.(?:(\d{4}|\d\d)(?![.,]?\d)|(?!\d)(?=\W*\w))",
    sign=r"\.\d",
)


def read_dates(text: str, reading: Reading) -> Iterator[Fact]:
    source, target = reading.languages
    for match in _DOTTED.finditer(text):
        day, month, year = int(match[1]), int(match[2]), match[3]
        if year or source.decimal_mark != ".":
            needs = [
                any_of(number_values, day, (day, month)),
                any_of(months, month) | any_of(number_values, month, (day, month)),
            ]
            needs += [any_of(number_values, int(year) % 100, int(year), 2000 + int(year))] if year else []
            yield Fact("date", "date", match.span(), tuple(needs), match[0])

    for match, month, is_whole in _names(text, source, "months"):
        has_number = _has_number_near(text, match)
        if has_number or (is_whole and _is_unambiguous(match[0], source)):
            needs = [any_of(months, month) | any_of(number_values, month) if has_number else any_of(months, month)]
            yield Fact(
                "date",
                "month",
                match.span(),
                tuple(needs),
                cldr.calendar_name("months", month, target.code),
                replaceable=is_whole,
            )

    days = list(_names(text, source, "days"))
    is_list = len({day for _, day, _ in days}) > 1
    for match, day, is_whole in days:
        if (
            (is_whole and _is_unambiguous(match[0], source))
            or is_list
            or regex.match(r"\.?,?\s\d", text, pos=match.end())
        ):
            around = text[max(0, match.start() - 3 * NEAR) : match.end() + 2 * NEAR]
            shifts = (-1, 0, 1) if regex.search(f"(?i){source.times.night}", around) else (0,)
            named = any_of(weekdays, *((day + shift) % 7 for shift in shifts))
            if is_whole and regex.search(r"\w \p{Lu}\w+ $", text[max(0, match.start() - 3 * NEAR) : match.start()]):
                named |= any_of(name_words, match[0].casefold())  # it may be part of a name
            form = cldr.calendar_name("days", day, target.code)
            yield Fact("date", "weekday", match.span(), (named,), form, replaceable=is_whole)


def months(text: str, language: Language) -> Iterator[Hashable]:
    """A `Finder`: the numbers of the months that the text may name."""
    return _loosely(text, language, "months")


def weekdays(text: str, language: Language) -> Iterator[Hashable]:
    """A `Finder`: the days that the text may name, from 0 for the first of the working week."""
    return _loosely(text, language, "days")


def _is_unambiguous(name: str, language: Language) -> bool:
    """Many such names are also ordinary words, so on its own a name counts only if the profile lists those that are."""
    return bool(language.ambiguous_names) and name not in language.ambiguous_names


def _has_number_near(text: str, match: regex.Match[str]) -> bool:
    return any(map(str.isdecimal, text[max(0, match.start() - NEAR) : match.end() + NEAR // 2]))


def _names(text: str, language: Language, field: cldr.CalendarField) -> Iterator[tuple[regex.Match[str], int, bool]]:
    """Each name, its number, and whether it is the whole name. An abbreviation counts only if it has a capital."""
    whole, short = cldr.calendar_names(field, language.code)
    for match in _strict(language, field).finditer(text):
        if match[0] in whole or match[0].lower() in whole:
            yield match, whole.get(match[0], whole.get(match[0].lower(), 0)), True
        else:
            yield match, short[match[0]], False


@cache
def _strict(language: Language, field: cldr.CalendarField) -> Prefiltered:
    whole, short = cldr.calendar_names(field, language.code)
    names = [*whole, *(name.capitalize() for name in whole if name.islower())]
    names += [name for name in short if name[0].isupper() or name[0].isdecimal()]
    pattern = rf"(?V1)(?<!{SPACED_LETTER}|\d)\L<names>(?!{SPACED_LETTER}|-\p{{L}})"
    return Prefiltered(regex.compile(pattern, names=names or ["\0\1"]), sign=one_of(names))


def _loosely(text: str, language: Language, field: cldr.CalendarField) -> Iterator[Hashable]:
    pattern, numbers = _loose(language, field)
    return (numbers.get(name.lower()) for name in pattern.findall(text))


@cache
def _loose(language: Language, field: cldr.CalendarField) -> tuple[regex.Pattern[str], dict[str, int]]:
    """A whole name may be inflected or part of a compound. An abbreviation must be a word of its own."""
    whole, short = cldr.calendar_names(field, language.code)
    stems = {name.lower().partition("-")[0][: max(4, len(name) - 2)]: number for name, number in whole.items()}
    words = {name.lower()[:4]: number for name, number in whole.items()} | {
        n.lower(): number for n, number in short.items()
    }
    pattern = regex.compile(
        r"(?i)\L<stems>|(?<!\p{Latin})\L<words>(?!\p{Latin})", stems=stems or ["\0\1"], words=words or ["\0\1"]
    )
    return pattern, words | stems
