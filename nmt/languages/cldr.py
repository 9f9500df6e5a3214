"""Tables for any language from the Unicode CLDR, through Babel and unicode-rbnf. They are empty for an unknown one."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache
from itertools import product
from os.path import commonprefix
from typing import Literal

from babel import Locale, UnknownLocaleError
from babel.numbers import format_compact_decimal, get_currency_name
from babel.units import format_unit
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

CalendarField = Literal["months", "days"]
Names = dict[str, frozenset[str]]  # a name, and the units or currencies that it may stand for

PARSED_LANGUAGES = {"da", "de", "en", "es", "fr", "it", "nl", "pt"}  # text2num reads any number in their words
_COUNTS = (1, 2, 5)  # these bring out a language's plural forms
_WIDTHS: tuple[Literal["long", "short"], ...] = ("long", "short")

DURATIONS = frozenset(f"duration-{unit}" for unit in ("second", "minute", "hour", "day", "week", "month", "year"))
_MEASURES = {
    "length": "millimeter centimeter meter kilometer mile",
    "area": "square-meter hectare",
    "volume": "milliliter liter cubic-meter cubic-centimeter tablespoon teaspoon",
    "mass": "microgram milligram gram kilogram tonne pound",
    "speed": "kilometer-per-hour",
    "temperature": "celsius fahrenheit",
    "angle": "degree",
    "torque": "newton-meter",
    "pressure": "bar",
    "power": "watt kilowatt megawatt",
    "energy": "kilowatt-hour",
    "electric": "volt ampere",
    "frequency": "hertz megahertz gigahertz",
    "digital": "megabyte gigabyte terabyte",
    "concentr": "percent",
}
UNITS = [*sorted(DURATIONS), *(f"{kind}-{unit}" for kind, units in _MEASURES.items() for unit in units.split())]
# A temperature's scale is often left out, or added.
INTERCHANGEABLE = {
    "angle-degree": ("temperature-celsius", "temperature-fahrenheit"),
    "temperature-celsius": ("angle-degree",),
}
CURRENCIES = frozenset("AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF INR JPY NOK NZD PLN SEK USD".split())  # noqa: SIM905
_SIGNS = {"€": "EUR", "$": "USD AUD CAD HKD NZD", "US$": "USD", "R$": "BRL", "£": "GBP", "¥": "JPY CNY", "₹": "INR"}
CURRENCY_SIGNS: Names = {
    sign: frozenset(codes.split()) for sign, codes in (_SIGNS | {c: c for c in CURRENCIES}).items()
}
# People call a currency by the word that its name shares with another's, without the country.
_NAMESAKES = {"USD": "CAD", "GBP": "EGP", "CHF": "DJF", "SEK": "NOK", "JPY": "JPY", "BRL": "BRL"}


@cache
def locale(code: str) -> Locale | None:
    try:
        return Locale.parse(code, sep="-")
    except (UnknownLocaleError, ValueError):
        return None


@cache
def scale_words(code: str) -> dict[str, int]:
    """In small letters, each word or abbreviation for a thousand or more, with its value."""
    found: dict[str, int] = {}
    for power, count, width in product(range(3, 13), _COUNTS, _WIDTHS) if locale(code) else ():
        written = format_compact_decimal(count * 10**power, format_type=width, locale=locale(code))
        if match := re.fullmatch(rf"{count}\s?([^\d\s.]+(?:\s[^\d\s.]+)?)\.?", written):
            found.setdefault(match[1].lower(), 10**power)
    return found


@cache
def spelled_numbers(code: str) -> dict[str, int]:
    """In small letters, every cardinal and ordinal form of the numbers up to 100, and of the round ones up to 1,000."""
    supported = [
        name
        for name in (code.replace("-", "_"), code.partition("-")[0])
        if name in RbnfEngine.get_supported_languages()
    ]
    engine = RbnfEngine.for_language(supported[0]) if supported else None
    found: dict[str, int] = {}
    for number, purpose in product(
        [*range(101), *range(200, 1001, 100)], (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL)
    ):
        with suppress(RbnfError, ValueError):  # some languages have no ordinals
            for word in engine.format_number(number, purpose).text_by_ruleset.values() if engine else ():
                found.setdefault(word.lower(), number)
    return found


@cache
def unit_words(code: str) -> Names:
    """In small letters, the words for units and currencies."""
    found = [(_unit(unit, count, "long", code).lower(), unit) for unit, count in product(UNITS, _COUNTS)]
    for currency, count in product(sorted(CURRENCIES), _COUNTS) if locale(code) else ():
        found += [
            (name, currency) for name in {_currency(currency, count, code, short=s).lower() for s in (False, True)}
        ]
    return _grouped(found)


@cache
def unit_symbols(code: str) -> Names:
    return _grouped(
        [
            (_unit(unit, count, "short", code).replace("⋅", "").rstrip("."), unit)
            for unit, count in product(UNITS, _COUNTS)
        ]
    )


def unit_name(unit: str, count: Decimal | None, code: str) -> str:
    if unit in CURRENCIES:
        return _currency(unit, count or 2, code, short=True) if locale(code) else unit
    return _unit(unit, int(count) if count and 0 < count < 1000 and count % 1 == 0 else 5, "long", code)


@cache
def calendar_names(field: CalendarField, code: str) -> tuple[dict[str, int], dict[str, int]]:
    """The whole names and the abbreviations, without full stops, each with its number."""
    contexts = list(getattr(locale(code), field).values()) if locale(code) else []
    whole, short = (
        {name.removesuffix("."): number for context in contexts for number, name in context[width].items()}
        for width in ("wide", "abbreviated")
    )
    return whole, {name: number for name, number in short.items() if name not in whole}


def calendar_name(field: CalendarField, number: int, code: str) -> str:
    return str(getattr(locale(code), field)["stand-alone"]["wide"][number]) if locale(code) else ""


@cache
def country_names(code: str) -> dict[str, str]:
    found = locale(code)
    regions = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
    return {
        key: name for key, name in (found.territories.items() if found else ()) if key.isalpha() and key not in regions
    }


@cache
def countries(code: str) -> dict[str, str]:
    return {name: key for key, name in country_names(code).items()}


@lru_cache(maxsize=2000)
def _unit(unit: str, count: int, width: Literal["long", "short"], code: str) -> str:
    """Empty if the language writes no name after the number, or none of its own."""
    written = format_unit(count, unit, width, locale=locale(code)) if locale(code) else ""
    name = written.removeprefix(str(count)).strip()
    return name if written.startswith(str(count)) and name != unit else ""


def _currency(currency: str, count: Decimal | int, code: str, *, short: bool) -> str:
    name = get_currency_name(currency, count, locale(code))
    if not short or currency not in _NAMESAKES:
        return name
    words, others = (
        re.split(r"[\s-]", text) for text in (name, get_currency_name(_NAMESAKES[currency], count, locale(code)))
    )
    shared = [word for word in words if word in others]
    ending = commonprefix([words[-1][::-1], others[-1][::-1]])[::-1]  # noqa: RUF071  # for names without spaces
    return min(shared, key=len) if shared else ending if len(words) == 1 and len(ending) > 1 else name


def _grouped(pairs: list[tuple[str, str]]) -> Names:
    names: Names = {}
    for name, unit in pairs:
        if name:
            names[name] = names.get(name, frozenset()) | {unit}
    return names
