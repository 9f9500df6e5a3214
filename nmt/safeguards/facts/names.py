"""Names of people, companies and places, postal addresses, acronyms and countries."""

import re
import unicodedata
from collections.abc import Hashable, Iterator
from functools import cache
from importlib import import_module
from itertools import combinations

import regex

from nmt.document.spans import Range
from nmt.languages import cldr
from nmt.languages.pair import LanguagePair
from nmt.languages.profile import Language
from nmt.languages.scripts import SPACED_LETTER
from nmt.prefilter import Prefiltered, one_of
from nmt.safeguards import casing
from nmt.safeguards.facts.fact import Fact, Reading, Value, any_of

MIN_TRANSCRIBED = 6  # letters; a name this long still counts if only its transcription differs
MAX_COMPANY_WORDS = 5
MAX_ADDRESS = 100  # characters of a street and its town

_NAME = r"\p{Lu}(?:['’]\p{Lu})?\p{Ll}++(?:-?\p{Lu}\p{Ll}++)*+(?![\w-])"
_SAINT = r"(?:San|Sant[ao]|São|Sankt|Saint|St\.?)"  # makes a given name part of a place's name
_NAME_WORD = regex.compile(r"[\p{Latin}\p{M}\d]+")
_LEGAL_FORM = (
    r"(?:g?GmbH(?: & Co\.? KGa?A?)?|AG|KG|OHG|GbR|e\. ?V\.|Ltda?\b\.?|Inc\b\.?|LL[CP]|plc|S\.(?:A|L|p\.A|r\.l)\.|SARL"
    r"|[BN]\.V\.)"
)
_CAPITALISED = r"\p{Lu}[\w'’-]*+"
# Within a sentence, the words before a company's name may have capitals too, so only its last word or two are taken.
_COMPANY = Prefiltered(
    rf"^(?:{_CAPITALISED},? (?:[&+] )?){{1,{MAX_COMPANY_WORDS}}}{_LEGAL_FORM}$"
    rf"|(?<![\w'’-])(?:{_CAPITALISED} [&+] )?{_CAPITALISED},? {_LEGAL_FORM}(?!\w)",
    sign=f" {_LEGAL_FORM}",
)
_MARK = regex.compile(r"\p{M}")
_SOUND_ALIKE = [
    (re.compile("t?sch|[cs]h|zh|kh"), "x"),
    (re.compile("w|ff$"), "v"),
    (re.compile("c"), "k"),
    (re.compile("z"), "s"),
    (re.compile("[aeiouyjh]"), ""),
    (re.compile(r"(.)(?=\1)"), ""),
]


def read_names(text: str, reading: Reading) -> Iterator[Fact]:
    yield from _countries(text, reading.languages)
    source = reading.languages.source
    if not all(language.has_latin_script for language in reading.languages) or casing.is_capitals(text, source):
        return  # a name is spelled anew in another script
    for match in [*_address(reading.languages).finditer(text), *_COMPANY.finditer(text)]:
        yield _name(text, match.span(), "address", exact=True)
    for match in _person(reading.languages).finditer(text, overlapped=True):
        words = match["name"].split()
        is_given = all(part in given_names(reading.languages) for part in words[0].split("-"))
        is_given |= _has_foreign_letter(words[0].rpartition("-")[2], source) and len(words) > 1
        if (match["title"] or (is_given and len(words) > 1)) and not regex.fullmatch(
            source.not_a_surname, words[-is_given]
        ):
            start = match.start("name")
            yield _name(text, (start, match.end() if is_given else start + len(words[0])), "person")
    for name in reading.names:
        yield from (_name(text, match.span(), "dropped") for match in regex.finditer(rf"\b{name}\b", text))
    yield from _acronyms(text, reading)
    if reading.vocabulary and (lexicon := reading.vocabulary.lexicon):
        # A model that relies on a lexicon tends to drop or to translate the places that the lexicon lacks.
        for match in regex.finditer(source.place_name, text):
            if not lexicon.knows(match[0]):
                is_rare = reading.vocabulary.rarity(match[0])[0] > 1  # a single subword is probably a common word
                yield Fact("name", "place", match.span(), (_spellings(match[0]),), match[0] * is_rare)


def is_street(line: str, next_line: str, languages: LanguagePair) -> bool:
    """Some streets have a name that only the town after them tells from other words."""
    if not (any(map(str.isdigit, next_line[:4])) and len(line) + len(next_line) < MAX_ADDRESS):
        return False
    return (0, len(line)) in (match.span() for match in _address(languages).finditer(f"{line}, {next_line}"))


def name_words(text: str, _: Language) -> Iterator[Hashable]:
    """A `Finder`: each word in small letters, also without a possessive or plural ending, and how it sounds."""
    words = _NAME_WORD.findall(unicodedata.normalize("NFC", text))
    capitalised = [word for word in words if word[0].isupper()]
    for word in (*capitalised, *words):  # names mostly keep their capital, and the search ends at the first find
        yield from (word.casefold(), word.casefold().removesuffix("s"))
    yield from ((_sound(word),) for word in capitalised)
    for run in regex.findall(r"\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+){2,5}", text):  # an acronym may be spelled out
        initials = "".join(filter(str.isupper, run)).casefold()
        yield from (initials[start:end] for start, end in combinations(range(len(initials) + 1), 2) if end - start > 2)
    yield from (letters.replace(".", "").lower() for letters in regex.findall(r"(?:\p{Lu}\.){2,}", text))


def country_codes(text: str, language: Language) -> Iterator[Hashable]:
    """A `Finder`: the countries that the text names."""
    names = cldr.countries(language.code)
    return (names[match[0]] for match in _country(language).finditer(text))


def _has_foreign_letter(word: str, language: Language) -> bool:
    own = language.spelling.accented_capitals
    return own is not None and any(not (c.upper().isascii() or c.upper() in own) for c in word)


def _name(text: str, span: Range, sort: str, *, exact: bool = False) -> Fact:
    written = text[slice(*span)]
    words = _NAME_WORD.findall(unicodedata.normalize("NFC", written))
    return Fact(
        "name", sort, span, tuple(any_of(name_words, w.casefold()) if exact else _spellings(w) for w in words), written
    )


def _spellings(word: str) -> frozenset[Value]:
    may_be_transcribed = len(word) >= MIN_TRANSCRIBED and word.isascii()
    return any_of(
        name_words, word.casefold(), word.casefold().removesuffix("s"), *[(_sound(word),)] * may_be_transcribed
    )


def _sound(word: str) -> str:
    """Languages transcribe a name from another script with different letters, but its consonants stay alike."""
    sound = _MARK.sub("", unicodedata.normalize("NFD", word.casefold())).removesuffix("s")
    for pattern, replacement in _SOUND_ALIKE:
        sound = pattern.sub(replacement, sound)
    return sound


def _acronyms(text: str, reading: Reading) -> Iterator[Fact]:
    """An acronym stays or gets its usual translation. A profile may also list it as an ordinary word.

    Without both languages' lists, any other acronym may be the usual translation, so nothing is checked.
    """
    source, target = reading.languages
    for match in _acronym(source).finditer(text) if source.acronyms and target.acronyms else ():
        usual = source.acronyms.get(match[0], match[0])
        is_word = (
            reading.vocabulary and casing.Casing(reading.vocabulary, reading.languages).usual(match[0]) != match[0]
        )
        if not usual or (is_word and match[0] not in source.acronyms) or match[0] in cldr.CURRENCIES:
            continue
        translated = [own for own, meaning in target.acronyms.items() if meaning == usual]
        needs = any_of(name_words, *(word.casefold() for word in (match[0], usual, *translated)))
        yield Fact("name", "acronym", match.span(), (needs,), next(iter(translated), usual))


def _countries(text: str, languages: LanguagePair) -> Iterator[Fact]:
    """In a sentence a country may become an adjective, so it counts as lost only if another has taken its place."""
    source, target = languages
    codes, names = cldr.countries(source.code), cldr.country_names(target.code)
    for match in _country(source).finditer(text):
        code, is_alone = codes[match[0]], not regex.search(r"\w", text[: match.start()][-3:] + text[match.end() :][:3])
        if code in names and match[0] not in source.ambiguous_names:
            rivals = None if is_alone else _other_countries(code, target)
            yield Fact(
                "name", "country", match.span(), (any_of(country_codes, code),), names[code], is_alone, rivals=rivals
            )


@cache
def _acronym(language: Language) -> regex.Pattern[str]:
    return regex.compile(r"(?<![\w.])(?:\p{Lu}{3,6}|\L<listed>)(?=s?\b)", listed=list(language.acronyms))


@cache
def _other_countries(code: str, language: Language) -> frozenset[Value]:
    return any_of(country_codes, *(set(cldr.country_names(language.code)) - {code}))


@cache
def _country(language: Language) -> Prefiltered:
    names = list(cldr.countries(language.code)) or ["\0\1"]
    pattern = regex.compile(rf"(?V1)(?<!{SPACED_LETTER})\L<names>(?=s?(?!{SPACED_LETTER}))", names=names)
    return Prefiltered(pattern, sign=one_of(names))


@cache
def _address(languages: LanguagePair) -> Prefiltered:
    return Prefiltered(rf"(?<!\w){languages.either(lambda language: language.address)}(?!\w)", sign=r"\d")


@cache
def _person(languages: LanguagePair) -> regex.Pattern[str]:
    title = languages.either(lambda language: language.name_titles)
    # One word on its own is never taken for a person's name, and that is quick to rule out.
    return regex.compile(
        rf"(?=\p{{Lu}}|{title})(?<![\w-])(?=\S{{1,80}}+ \p{{Lu}})(?<!\b{_SAINT} )"
        rf"(?P<title>{title} )?(?!{title} )(?P<name>{_NAME}(?: {_NAME})?)"
    )


@cache
def given_names(languages: LanguagePair) -> frozenset[str]:
    """Faker's lists for both languages, without the names that are also words of the source language."""
    locales = [locale for language in languages for locale in language.name_locales]
    names = (import_module(f"faker.providers.person.{locale}").Provider.first_names for locale in locales)
    return frozenset().union(*names) - languages.source.ambiguous_names - languages.source.months
