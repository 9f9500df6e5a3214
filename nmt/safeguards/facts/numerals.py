"""Reading and writing numbers: in digits, in words, and with a word for their scale."""

import re
import unicodedata
from collections.abc import Hashable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from itertools import compress, count, islice, repeat
from typing import NamedTuple

import regex
from babel.numbers import format_decimal
from text_to_num import Token, find_numbers

from nmt.document.spans import Range
from nmt.languages import cldr
from nmt.languages.pair import LanguagePair
from nmt.languages.profile import NEVER, Language, Phrase
from nmt.languages.scripts import SPACED_LETTER, UNSPACED, is_attaching, is_unspaced
from nmt.prefilter import Prefiltered

DIGITS = r"\d{1,3}(?:[ \u00a0\u202f]\d{3})++(?!\d)(?:[.,]\d++)?|\d++(?:[.,'’]\d++)*+"
MAX_DIGITS = 30  # a longer run of digits is a code, whose value does not matter
REACH = 3  # tokens beside a number's word that may belong to the number without being one themselves

_DIGITS = Prefiltered(
    rf"(?P<sign>(?<![^\s(])(?<!\d )[-−])?(?P<digits>{DIGITS})|(?P<vulgar>[¼-¾⅐-⅞])", sign=r"[\d¼-¾⅐-⅞]"
)
_GROUP, _NO_DIGIT = regex.compile(r"\d+"), regex.compile(r"\D")
_TOKEN = regex.compile(r"\p{L}++(?:-\p{L}++)*+|\S")
_ROMAN = regex.compile(r"\b(?=[XVI])(X{0,3})(I[XV]|V?I{0,3})\b")
_ROMAN_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]


class Numeral(NamedTuple):
    span: Range  # with its sign and its scale word
    value: Decimal | None  # None if the language's marks make no number of it, as with a version
    digits: str = ""  # as written; empty for a number in words
    scale: int = 1


@lru_cache(maxsize=64)
def numerals(text: str, language: Language) -> list[Numeral]:
    """The numbers that the text clearly states, in order."""
    phrases = list(_phrases(text, language, language.numbers.phrases))
    rest = blanked(text, [numeral.span for numeral in phrases])
    found = [*phrases, *_in_digits(rest, language), *(n for n, ordinal in _in_words(rest, language) if not ordinal)]
    scaled: list[Numeral] = []
    for numeral in sorted(found, key=lambda numeral: numeral.span):
        if not scaled or numeral.span[0] >= scaled[-1].span[1]:  # or else it is the scale word of the one before
            scaled.append(_with_scale(numeral, text, language))
    return _summed(scaled, text)


def number_values(text: str, language: Language) -> Iterator[Hashable]:
    """A `Finder`: values, and the groups of digits of anything that has several."""
    yield from (numeral.value for numeral in numerals(text, language) if numeral.value is not None)  # mostly enough
    is_negative = regex.search(rf"(?i)[-−–] ?\D?\d|{language.numbers.negative}", text) is not None
    spelled = list(_in_words(text, language))
    rest = blanked(text, [numeral.span for numeral, _ in spelled if (numeral.value or 0) > 12])
    clear = [*numerals(text, language), *(numeral for numeral, ordinal in spelled if ordinal)]
    for numeral in [*clear, *_phrases(text, language, language.numbers.loose_phrases)]:
        if numeral.value is not None:
            yield from (numeral.value, -numeral.value) if is_negative else (numeral.value,)
        if len(parts := digit_groups(numeral.digits)) > 1 and numeral.scale == 1:
            yield parts
            yield from map(Decimal, parts) if numeral.value is None else ()
    yield from (round(Decimal(a) / int(b), 2) for a, b in regex.findall(r"(?<![\d/])([1-3])/([2-4])(?![\d/])", text))
    spellings = cldr.spelled_numbers(language.code)
    yield from (spellings[word.lower()] for word in _spellings(language).findall(rest) if word.lower() in spellings)
    yield from (
        10 * len(tens) + _ROMAN_UNITS.index(units) for tens, units in _ROMAN.findall(text) if len(tens + units) > 1
    )


def digit_groups(digits: str) -> tuple[int, ...]:
    return tuple(int(group[:MAX_DIGITS]) for group in _GROUP.findall(digits))


def small_number(word: str, language: Language) -> int | None:
    """The value of one word or of a few digits."""
    return int(word) if word.isdecimal() and len(word) <= 3 else cldr.spelled_numbers(language.code).get(word.lower())


def written(numeral: Numeral, languages: LanguagePair) -> str:
    """The number as the target language writes it."""
    target, value = languages.target, numeral.value
    if value is None or not target.decimal_mark:
        return numeral.digits
    if not numeral.digits and 0 < value < 1:
        return str(Fraction(value).limit_denominator(4))
    scale_words = dict(zip((10**6, 10**9, 10**12), target.numbers.scales, strict=False))
    if numeral.digits and numeral.scale == 1:
        return "-" * (value < 0) + _localised(numeral.digits, languages)
    if numeral.digits and numeral.scale in scale_words:
        return "-" * (value < 0) + f"{_localised(numeral.digits, languages)} {scale_words[numeral.scale].word}"
    return format_decimal(
        value, locale=cldr.locale(target.code), decimal_quantization=False, group_separator=value > 9999
    )


def blanked(text: str, spans: list[Range]) -> str:
    """The text with these spans replaced by as many characters that belong to no word."""
    if not spans:
        return text
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "\0" * (end - start)
    return "".join(characters)


def _in_digits(text: str, language: Language) -> Iterator[Numeral]:
    for match in _DIGITS.finditer(text):
        if match["vulgar"]:
            yield Numeral(match.span(), Decimal(f"{unicodedata.numeric(match['vulgar']):.2f}"), match["vulgar"])
        else:
            value = _value(match["digits"], language)
            yield Numeral(match.span(), -value if value and match["sign"] else value, match["digits"])


def _value(digits: str, language: Language) -> Decimal | None:
    match = _decimal(language.decimal_mark or ".").fullmatch(digits)
    return (
        Decimal(_NO_DIGIT.sub("", match[1]) + "." + (match[2] or "")) if match and len(digits) <= MAX_DIGITS else None
    )


@cache
def _decimal(mark: str) -> regex.Pattern[str]:
    group = r"[\s'’" + ".,".replace(mark, "") + "]"
    return regex.compile(rf"(\d+|[^\D0]\d{{0,2}}(?:{group}\d\d)*(?:{group}\d{{3}})+)(?:[{mark}](\d+))?")


def _localised(digits: str, languages: LanguagePair) -> str:
    source, target = languages
    if {source.decimal_mark, target.decimal_mark} != {".", ","}:
        return digits
    return digits.translate(
        {ord(source.decimal_mark): target.decimal_mark, ord(target.decimal_mark): target.group_mark}
    )


class _Word(Token):  # type: ignore[misc]  # text2num has no type annotations
    def __init__(self, token: str) -> None:
        self._text = token if token.isalpha() or "-" in token[1:] else "."

    def text(self) -> str:
        return self._text


@lru_cache(maxsize=10_000)
def _is_number_word(token: str, code: str) -> bool:
    return bool(find_numbers([_Word(token)], code, 0))


@lru_cache(maxsize=64)
def _in_words(text: str, language: Language) -> list[tuple[Numeral, bool]]:
    """Each with whether it is an ordinal."""
    if language.code not in cldr.PARSED_LANGUAGES:
        return []
    places = [*compress(count(), map(_is_number_word, _TOKEN.findall(text), repeat(language.code)))]
    if not places:
        return []
    tokens = list(islice(_TOKEN.finditer(text), max(0, places[0] - REACH), places[-1] + REACH + 1))
    return [
        (Numeral((tokens[n.start].start(), tokens[n.end - 1].end()), Decimal(f"{n.value:.15g}")), n.is_ordinal)
        for n in find_numbers([_Word(token[0]) for token in tokens], language.code, 0)
    ]


def _phrases(text: str, language: Language, phrases: tuple[Phrase, ...]) -> Iterator[Numeral]:
    for span, number, offset in find_phrases(text, language, phrases):
        yield Numeral(span, number + Decimal(str(offset)))


def find_phrases(text: str, language: Language, phrases: tuple[Phrase, ...]) -> Iterator[tuple[Range, int, float]]:
    """Each phrase's span, the number in it or else 0, and its offset. An earlier phrase hides the later ones."""
    for phrase in phrases if _any_phrase(phrases).search(text) else ():
        spans = []
        for match in _phrase_pattern(phrase).finditer(text):
            if (number := small_number(match[1], language) if match.re.groups else 0) is not None:
                spans.append(match.span())
                yield match.span(), number, phrase.offset
        text = blanked(text, spans) if spans else text


@cache
def _phrase_pattern(phrase: Phrase) -> regex.Pattern[str]:
    return regex.compile(r"(?i)\b(?:" + phrase.pattern.replace("{}", r"(\w{1,20}?)") + r")\b")


@cache
def _any_phrase(phrases: tuple[Phrase, ...]) -> regex.Pattern[str]:
    """Finds the words around each phrase's number, which is quicker than finding the phrases one by one."""
    sides = (phrase.pattern.split("{}") for phrase in phrases)
    return regex.compile("(?i)" + ("|".join(side[-1] or side[0] for side in sides) or NEVER))


def _with_scale(numeral: Numeral, text: str, language: Language) -> Numeral:
    match = _scales(language).match(text, numeral.span[1])
    if not match or numeral.value is None:
        return numeral
    scale = 1
    for group, value in _scale_values(language).items():
        scale *= value ** len(match.captures(group))
    return Numeral((numeral.span[0], match.end()), numeral.value * scale, numeral.digits, scale)


def _summed(found: list[Numeral], text: str) -> list[Numeral]:
    """Some languages write one amount as several numerals in a row, each with a smaller scale than the one before."""
    summed: list[Numeral] = []
    for numeral in found:
        last = summed[-1] if summed else None
        follows = (
            last
            and last.scale > numeral.scale
            and regex.fullmatch(" ?", text, pos=last.span[1], endpos=numeral.span[0])
        )
        if last and last.value and numeral.value and follows and (numeral.scale > 1 or last.span[1] == numeral.span[0]):
            summed[-1] = Numeral((last.span[0], numeral.span[1]), last.value + numeral.value, scale=numeral.scale)
        else:
            summed.append(numeral)
    return summed


def _scale_patterns(language: Language) -> dict[int, list[str]]:
    patterns = {10 ** (6 + 3 * n): [scale.pattern] for n, scale in enumerate(language.numbers.scales)}
    for word, value in cldr.scale_words(language.code).items():
        if (len(word) == 1 and word.isascii()) or word in cldr.unit_symbols(language.code):
            before = r"(?<=\p{Sc}\s?[\d.,]+\s?)"  # without a currency it is a unit
        else:
            before = (
                r"(?<!\s)" if is_attaching(word[0]) and not is_unspaced(word[0]) else ""
            )  # or it begins another word
        patterns.setdefault(value, []).append(before + re.escape(word))
    return dict(sorted(patterns.items(), reverse=True))


@cache
def _scale_values(language: Language) -> dict[str, int]:
    return {f"scale{value}": value for value in _scale_patterns(language)}


@cache
def _scales(language: Language) -> regex.Pattern[str]:
    groups = [f"(?P<scale{value}>{'|'.join(patterns)})" for value, patterns in _scale_patterns(language).items()]
    return regex.compile(rf"(?iV1)(?:[\s\-]?(?:{'|'.join(groups) or '(?!)'})(?!{SPACED_LETTER}|[²³])){{1,2}}")


@cache
def _spellings(language: Language) -> regex.Pattern[str]:
    """A number's word may begin a compound, and in an unspaced script it may stand anywhere."""
    words = list(cldr.spelled_numbers(language.code)) or ["\0\1"]
    return regex.compile(rf"(?i)(?:(?<!\w)|(?=[{UNSPACED}]))\L<words>", words=words)
