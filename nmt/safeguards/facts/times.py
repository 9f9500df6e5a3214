"""Times of day, in digits or in words, on a clock of twelve or of twenty-four hours."""

from collections.abc import Hashable, Iterator
from functools import cache

import regex

from nmt.document.spans import Range
from nmt.languages.profile import Language
from nmt.prefilter import Prefiltered
from nmt.safeguards.facts import numerals
from nmt.safeguards.facts.fact import Fact, Reading, any_of
from nmt.safeguards.facts.numerals import number_values

NOON, DAY = 12 * 60, 24 * 60  # in minutes


def read_times(text: str, reading: Reading) -> Iterator[Fact]:
    source, target = reading.languages
    for span, readings, is_clock in _times(text, source):
        hour, minute = divmod(readings[0] if readings else DAY, 60)
        needs = any_of(time_values, *readings)
        if not is_clock:  # it may also be a score or a duration
            needs |= any_of(digit_pairs, (hour, minute))
        elif minute == 0 and len(readings) == 2:
            needs |= any_of(number_values, hour)
        form = target.times.form.format(f"{hour}:{minute:02}") if is_clock else text[slice(*span)]
        yield Fact("date", "time", span, (needs,), form if readings else "", replaceable=True)


def time_values(text: str, language: Language) -> Iterator[Hashable]:
    """A `Finder`: minutes since midnight. A language without clock words gets every reading of its numbers."""
    times = _times(text, language)
    for _, readings, _ in times:
        yield from readings
    yield from (0 for _ in regex.finditer(f"(?i){language.times.midnight}", text))
    yield from (NOON for _ in regex.finditer(f"(?i){language.times.noon}", text))
    clear = numerals.blanked(text, [span for span, _, is_clock in times if is_clock])
    for hour, minute in regex.findall(r"(?<!\d)(\d\d?)(?:\D{1,3}(\d\d))?(?!\d)", clear):
        minutes = {0, int(minute or 0)} | ({30} if not language.times.phrases else set())
        yield from ((int(hour) * 60 + past + half) % DAY for past in minutes for half in (0, NOON))


def digit_pairs(text: str, _: Language) -> Iterator[Hashable]:
    """A `Finder`: two numbers that a mark joins."""
    return ((int(a), int(b)) for a, b in regex.findall(r"(?<!\d)(\d\d?)\s?[-–:.,/]\s?(?=(\d\d?)(?!\d))", text))


def _times(text: str, language: Language) -> list[tuple[Range, list[int], bool]]:
    """Each time's span, its readings in minutes with the literal one first, and whether it is surely a time."""
    found = []
    for span, hour, offset in numerals.find_phrases(text, language, language.times.phrases):
        if 1 <= hour <= 12:
            minutes = (hour * 60 + int(offset) - 60) % NOON + 60
            found.append((span, [minutes, (minutes + NOON) % DAY], True))
    for match in _pattern(language).finditer(numerals.blanked(text, [span for span, _, _ in found])):
        hour, minute = int(match["hour"]), int(match["minute"] or 0)
        literal = (hour * 60 + minute) % DAY
        if match["am"] or match["pm"]:
            readings = [literal % NOON + NOON * bool(match["pm"])] if 1 <= hour <= 12 else []
        elif match["night"] and hour == 12:
            readings = [minute]
        else:
            is_open = 1 <= hour < 12 or (hour == 12 and language.times.has_twelve_hours)
            readings = [literal, (literal + NOON) % DAY] if is_open else [literal]
        found.append((match.span(), readings, not match["bare"]))
    return found


@cache
def _pattern(language: Language) -> Prefiltered:
    words = language.times
    time = r"(?P<hour>[01]?\d|2[0-4])(?:[.:](?P<minute>[0-5]\d))?"
    mark = rf"\s?(?:(?P<am>{words.am})|(?P<pm>{words.pm})|(?:{words.clock})(?P<night>\s(?:{words.night}))?)(?!\w)"
    begins_range = (
        rf"(?=\s?(?:[-–]|{words.until})\s?\d\d?(?:[.:]\d\d)?\s?(?:{words.am}|{words.pm}|{words.clock})(?!\w))"
    )
    bare = r"(?P<hour>[01]?\d|2[0-4])(?P<bare>:)(?P<minute>[0-5]\d)(?![:.,]?\d)"
    return Prefiltered(rf"(?i)(?<![\d.,:])(?:{time}(?:{mark}|{begins_range})|{bare})", sign=r"\d")
