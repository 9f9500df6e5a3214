"""Amounts, with their units and currencies, and the numbers of sections."""

from collections.abc import Hashable, Iterator
from decimal import Decimal
from functools import cache

import regex

from nmt.languages import cldr
from nmt.languages.pair import LanguagePair
from nmt.languages.profile import Language
from nmt.languages.scripts import UNSPACED
from nmt.safeguards.facts import numerals
from nmt.safeguards.facts.fact import Fact, Reading, Value, any_of
from nmt.safeguards.facts.numerals import Numeral, number_values
from nmt.safeguards.facts.times import DAY, time_values

MAX_LABEL = 24  # characters before a number in which its label or its currency is looked for
YEARS = range(1900, 2100)
_SYMBOL = regex.compile(r"(?<=\d[\s-]?)[\p{Latin}°%][\p{Latin}²³/]*+|\p{Sc}|\b\p{Lu}{3}\b")
_VERSION = regex.compile(r"\d+\.\d\d?")


def read_amounts(text: str, reading: Reading) -> Iterator[Fact]:
    languages = reading.languages
    for numeral in numerals.numerals(text, languages.source):
        if not numeral.digits and numeral.value in (0, 1):  # the word for one is often an article or a pronoun
            continue
        start, end = numeral.span
        unit = _unit_of(numeral, text, languages.source)
        label = None if unit else _label(languages).match(text, max(0, start - MAX_LABEL), start)
        if not numeral.digits and not _is_clear_in_words(numeral, text, languages.source, unit is not None):
            continue
        if not numeral.digits and not _knows_fraction(numeral, languages.target):
            continue
        fact = _number(numeral, text[start:end], languages, is_label=label is not None, has_unit=unit is not None)
        yield fact
        if unit and cldr.unit_name(max(unit[0]), numeral.value, languages.target.code):  # or it could not be found
            yield _with_unit(fact, numeral, text, *unit, languages)
        elif label and "§" in label[0] and numeral.digits:
            needs = (any_of(section_numbers, numerals.digit_groups(numeral.digits)),)
            yield Fact("amount", "section", (label.start(), end), needs, text[label.start() : end])


def unit_values(text: str, language: Language) -> Iterator[Hashable]:
    """A `Finder`: the units and currencies that the text may name, and the symbols that follow its numbers."""
    yield from _SYMBOL.findall(text)
    for name in _loose_units(language).finditer(text):
        yield from _loose_names(language).get(name[0].lower(), ())


def attached_units(text: str, language: Language) -> Iterator[Hashable]:
    """A `Finder`: each number together with its unit."""
    for numeral in numerals.numerals(text, language):
        if unit := _unit_of(numeral, text, language):
            yield from ((numeral.value, name) for name in unit[0])


def section_numbers(text: str, language: Language) -> Iterator[Hashable]:
    """A `Finder`: the numbers that follow a section sign or a label. Without a list of labels, any word may be one."""
    label = language.numbers.labels if language.numbers.scales else r"\p{L}\.?"
    return map(numerals.digit_groups, regex.findall(rf"(?i)(?:§|{label})\w{{0,2}}\s?({numerals.DIGITS})", text))


def _is_clear_in_words(numeral: Numeral, text: str, language: Language, has_unit: bool) -> bool:
    """A scale word on its own is only a rough figure."""
    start, end = numeral.span
    words = text[start:end]
    if words[0].isupper() and not has_unit and (text[:start].strip() or text[end : end + 1] in "'’"):
        return False  # it is a name
    is_scale = _scale_word(language).fullmatch(words)
    is_plural = numeral.value == 10 and numerals.small_number(words, language) is None
    return not is_scale and (has_unit or numeral.value not in (2, 100, 1000)) and not is_plural


def _knows_fraction(numeral: Numeral, language: Language) -> bool:
    """A fraction in words can be looked for only if the language's profile has a phrase for it."""
    fraction = float((numeral.value or 0) % 1)
    return fraction in (0, *(phrase.offset for phrase in (*language.numbers.phrases, *language.numbers.loose_phrases)))


def _number(numeral: Numeral, written: str, languages: LanguagePair, *, is_label: bool, has_unit: bool) -> Fact:
    groups, value = numerals.digit_groups(numeral.digits), numeral.value
    # Without a unit, a number with one or two digits after a full stop may as well be a version or a section.
    may_be_name = is_label or (not has_unit and numeral.scale == 1 and _VERSION.fullmatch(numeral.digits))
    accepted: list[Hashable] = [] if value is None else [value]
    if len(groups) > 1 and (value is None or may_be_name):
        accepted.append(groups)
        accepted += [Decimal(f"{groups[0]}.{numeral.digits[-2:].lstrip('.,')}")] * (len(groups) == 2 and value is None)
    if value is not None and not has_unit and len(groups) == 1 and len(numeral.digits) in (2, 4):
        # Years and decades are written with two digits as well as with four.
        accepted += [value % 100] if value in YEARS else [1900 + value, 2000 + value]
    form = written if value is None or may_be_name else numerals.written(numeral, languages)
    needs = (any_of(number_values, *accepted or groups),)
    if may_be_name and len(groups) == 2:
        needs = (needs[0] | any_of(time_values, (60 * groups[0] + groups[1]) % DAY),)
    signature = "".join(filter(str.isdecimal, numeral.digits))
    return Fact("amount", "number", numeral.span, needs, form, replaceable=bool(signature), signature=signature)


def _with_unit(
    number: Fact, numeral: Numeral, text: str, units: frozenset[str], match: regex.Match[str], languages: LanguagePair
) -> Fact:
    """A duration or an age is often implied, so it counts as lost only if its number has another unit."""
    (start, end), name, target = numeral.span, match["name"], languages.target
    needs = any_of(
        unit_values, name, *units, *(other for unit in units for other in cldr.INTERCHANGEABLE.get(unit, ()))
    )
    if match.start() < start:
        span, form = (match.start(), end), text[match.start() : start] + number.form
    else:
        stays = not name.isalpha() or name in cldr.CURRENCIES or cldr.unit_symbols(target.code).get(name) == units
        translated = "" if stays else cldr.unit_name(max(units), numeral.value, target.code)
        # An abbreviation's full stop goes with it, unless that also ends a sentence.
        has_stop = (
            bool(translated)
            and not match["word"]
            and regex.match(r"\.(?= ?[\p{Ll},(]|$(?<=^\S+ \S+))", text, pos=match.end())
        )
        span, form = (start, match.end() + bool(has_stop)), number.form + (f" {translated}" if translated else match[0])
    rivals = None
    if units <= cldr.DURATIONS:
        rivals = frozenset(Value(attached_units, (numeral.value, other)) for other in cldr.DURATIONS - units)
    return Fact("amount", "unit", span, (needs,), form, signature=number.signature, rivals=rivals)


def _unit_of(numeral: Numeral, text: str, language: Language) -> tuple[frozenset[str], regex.Match[str]] | None:
    """The units that the name beside the number may stand for, and where that name is."""
    start, end = numeral.span
    match = _CURRENCY_BEFORE.match(text, max(0, start - MAX_LABEL), start) or _unit_after(language).match(text, end)
    if match is None:
        return None
    return _symbols(language).get(match["name"]) or _words(language)[match["word"].lower()], match


_CURRENCY_BEFORE = regex.compile(r"(?r)(?<!\d\s?|\p{L})(?P<name>\L<signs>)\s?\n?$", signs=list(cldr.CURRENCY_SIGNS))


@cache
def _label(languages: LanguagePair) -> regex.Pattern[str]:
    """Matches the end of a text that makes the next number a name, as that of a section or a room is."""
    return regex.compile(rf"(?ri)(?:\b{languages.either(lambda language: language.numbers.labels)}|§+)\s?\n?$")


@cache
def _scale_word(language: Language) -> regex.Pattern[str]:
    return regex.compile("(?i)" + "|".join(scale.pattern for scale in language.numbers.scales))


@cache
def _symbols(language: Language) -> dict[str, frozenset[str]]:
    return cldr.unit_symbols(language.code) | cldr.CURRENCY_SIGNS


@cache
def _words(language: Language) -> dict[str, frozenset[str]]:
    own = {word.lower(): frozenset([unit]) for unit, words in language.numbers.units.items() for word in words}
    return own | cldr.unit_words(language.code)


@cache
def _unit_after(language: Language) -> regex.Pattern[str]:
    """A symbol must match exactly. A word may have any letter case and an ending."""
    return regex.compile(
        rf"[\s-]?(?P<name>(?i:(?P<word>\L<words>)\p{{Ll}}?)|\L<symbols>)(?![\p{{L}}\p{{N}}/'’--[{UNSPACED}]])",
        regex.V1,
        words=list(_words(language)) or ["\0\1"],
        symbols=[*cldr.unit_symbols(language.code), *cldr.CURRENCY_SIGNS],
    )


@cache
def _loose_names(language: Language) -> dict[str, set[str]]:
    """The stem of each word for a unit, and each symbol, in small letters."""
    names: dict[str, set[str]] = {}
    for word, units in _words(language).items():
        names.setdefault(word[: max(4, len(word) - 2)], set()).update(units)
    for symbol, units in _symbols(language).items():
        names.setdefault(symbol.lower(), set()).update(units)
    return names


@cache
def _loose_units(language: Language) -> regex.Pattern[str]:
    """A stem may be part of a compound, but a short symbol counts only after a number."""
    names = _loose_names(language)
    short = [name for name in names if len(name) < 4 and name.isalpha() and name.isascii()]
    stems = [name for name in names if name not in short]
    return regex.compile(r"(?i)\L<stems>|(?<!\p{Latin})\L<short>(?!\p{Latin})", stems=stems, short=short)
