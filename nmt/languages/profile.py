"""What the program knows of a language.

Each module in `profiles/` is named after a language's code and defines `PROFILE`. Every field is optional, and a check
that needs an empty field is skipped. A language without a module has only what CLDR knows, through Babel.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import NamedTuple

from babel import Locale
from babel.core import get_global
from babel.numbers import get_decimal_symbol, get_group_symbol
from babel.units import format_compound_unit, format_unit

from nmt.languages import cldr
from nmt.languages.addressing import WITHOUT_REGISTERS, Addressing
from nmt.languages.concepts import Concept
from nmt.languages.inflection import Inflection

Words = frozenset[str]
Pattern = str  # a regular expression for the `regex` module
NEVER: Pattern = "(?!)"
INCLUSIVE_SIGN = r"[*:_·/(I](?<=\S.)\S"  # every form that `Writing.inclusive_form` matches has this within it


def words(text: str) -> Words:
    return frozenset(text.split())


@dataclass(frozen=True)
class Splitting:
    """Words that settle where a sentence ends. Without `openers`, the splitter's own rules decide alone."""

    openers: Words = frozenset()  # have a capital only at the start of a sentence
    polite_forms: Words = frozenset()  # openers that also have a capital inside a sentence
    titles: Words = frozenset()  # stand before a name, and are listed with their full stop
    leading_abbreviations: Words = frozenset()  # lead into something, and so never end a sentence
    trailing_abbreviations: Pattern = NEVER  # end a sentence only before an opener
    whole_words: Words = frozenset()  # short words that could be mistaken for abbreviations
    dangling_words: Words = frozenset()  # a finished line does not end with these
    before_signature: tuple[str, ...] = ()  # begin with a small letter, but do not continue the line above
    before_ordinal: Pattern | None = None  # the word before an ordinal, if ordinals are written with a full stop


class Scale(NamedTuple):
    pattern: Pattern  # every way in which it is written
    word: str  # the way in which we write it


class Phrase(NamedTuple):
    """A way of saying a number or a time, whose value is that of the number at `{}`, if any, plus the offset."""

    pattern: Pattern  # with `{}`, it has no alternatives outside a group, and `{}` is in no group
    offset: float


@dataclass(frozen=True)
class NumberWords:
    """What CLDR lacks. The patterns match in any letter case, but for `suffixes`."""

    phrases: tuple[Phrase, ...] = ()  # surely state a number
    loose_phrases: tuple[Phrase, ...] = ()  # may stand for a number in a translation
    scales: tuple[Scale, ...] = ()  # for 10^6, 10^9 and 10^12
    negative: Pattern = NEVER  # stands for a minus sign
    labels: Pattern = NEVER  # words after which a number is a name and not an amount, as a chapter's is
    suffixes: Pattern = NEVER  # capitals that may follow a number without making it an identifier
    units: Mapping[str, Words] = field(default_factory=dict)  # further words for CLDR's units and currencies


@dataclass(frozen=True)
class TimeWords:
    """The patterns match in any letter case."""

    clock: Pattern = NEVER  # follows a time of day
    am: Pattern = NEVER  # follows a time before noon
    pm: Pattern = NEVER
    night: Pattern = NEVER  # makes twelve the hour of midnight, and a weekday also the one before or after
    until: Pattern = NEVER  # stands between the two times of a range
    midnight: Pattern = NEVER
    noon: Pattern = NEVER
    phrases: tuple[Phrase, ...] = ()  # times in words, with offsets in minutes from the hour
    form: str = "{}"  # how a time in digits is written

    @property
    def has_twelve_hours(self) -> bool:
        return self.am != NEVER


@dataclass(frozen=True)
class Spelling:
    capitalises_nouns: bool = False
    accented_capitals: str | None = None  # those of the language's own words; None allows any
    guess_capital: Callable[[str], str] | None = None  # which of them begins a word, given the rest of the word
    lost_in_capitals: tuple[tuple[str, str], ...] = ()  # small letters, and another spelling with the same capitals
    one_letter_words: Words = frozenset()  # as they are written at the start of a sentence
    short_negations: Words = frozenset()  # in capitals, in which they are as short as acronyms


@dataclass(frozen=True)
class Writing:
    """How people write the language down, where that differs from the text that models learn from."""

    # The opening and closing marks of a quotation, and then those of a quotation within it
    quotation_marks: tuple[tuple[str, str], ...] = ()
    final_apostrophe: Pattern = NEVER  # ends a word, where it could be taken for the end of a quotation
    after_closing: str | None = None  # the mark after a letter's closing formula; None keeps the source's
    capital_after_salutation: bool = True  # on the line after its comma
    letter_openers: Words = frozenset()  # often begin a letter, and like `Splitting.openers` are not nouns or names
    closed_compounds: bool = False  # two words make one without a hyphen
    after_suspended_hyphen: Words = frozenset()  # follow a compound's first half when its second half is left out
    inclusive_form: Pattern = NEVER  # a word in gender-inclusive spelling, from its first letter to its last
    plain_form: Callable[[str], str] = str  # what a model reads in place of such a word
    # Abbreviations whose full stop a model takes for the end of a sentence, each with the word that it stands for
    spelled_out: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Commands:
    """How a button or a step of a manual tells the reader to do something to a thing."""

    pattern: Pattern = NEVER  # the whole command, with the groups `verb` and `object`
    verb_first: bool = True
    articles: Words = frozenset()  # in small letters
    infinitive: Pattern = NEVER  # the end of a label that may be a verb, and so cannot serve as an object
    as_object: Callable[[str], str] = str  # a noun phrase in the case that such a verb takes
    mended: Callable[[str], Iterable[tuple[int, int, str]]] = lambda _: ()  # edits for a model's faulty imperatives


@dataclass(frozen=True)
class ContextWords:
    """In small letters, the words that show where the sentence before can change a translation."""

    # When the language is the source:
    gender_cues: Words = frozenset()  # give a person the gender that models do not assume
    open_pronouns: Words = frozenset()  # take their gender, in other languages, from what they stand for
    thing_pronoun: Pattern = NEVER  # one of those, where it stands for a single thing and is not a dummy subject
    # When the language is the target:
    guessed_pronouns: Words = frozenset()  # a model must often choose one that the source leaves open
    optional_words: Words = frozenset()  # articles, and subjects that may be left out without any loss
    pronoun_genders: tuple[Words, ...] = ()  # each set has one pronoun in its genders


@dataclass(frozen=True, eq=False)
class Language:
    code: str = ""  # set from the name of the profile's module
    relative_length: float | None = None  # of its texts in characters, on one scale for all profiles
    splitting: Splitting = Splitting()
    numbers: NumberWords = field(default_factory=NumberWords)
    times: TimeWords = TimeWords()
    concepts: Mapping[str, Concept] = field(default_factory=dict)  # by the names in `concepts`; the first match wins
    inflection: Inflection = field(default_factory=Inflection)
    spelling: Spelling = Spelling()
    writing: Writing = Writing()
    commands: Commands = Commands()
    context: ContextWords = ContextWords()
    addressing: Addressing = field(default_factory=Addressing)
    # By tag, such as `xx-YY`: what finds the words that the variant spells another way, and their new spelling
    variants: Mapping[str, Callable[[str], Iterable[tuple[int, int, str]]]] = field(default_factory=dict)
    conjunctions: Words = frozenset()  # begin a clause, so a long sentence may be cut before them
    name_titles: Pattern = NEVER  # show that the next word is a person's name
    not_a_surname: Pattern = NEVER  # an office or a kind of place, which may follow a title or a given name
    name_locales: tuple[str, ...] = ()  # Faker's lists of given names
    ambiguous_names: Words = frozenset()  # names of people, months or countries that are also ordinary words
    acronyms: Mapping[str, str] = field(default_factory=dict)  # each with its international form, or "" for a word
    address: Pattern = NEVER  # a street with its number, or a town with its postcode; it needs a digit
    place_name: Pattern = NEVER  # a word that is probably a place's name, unless a lexicon knows it
    # Common words that show a missing space in prose, where the text would otherwise look like code.
    after_sentence_end: Words = frozenset()  # capitalised, directly after a sentence's final mark
    after_full_stop: Words = frozenset()  # where a file's extension would stand
    after_double_dash: Words = frozenset()  # where a command-line option would stand

    @property
    def _locale(self) -> Locale | None:
        return cldr.locale(self.code)

    @cached_property
    def has_latin_script(self) -> bool:
        language, _, script = self.code.partition("-")
        return "Latn" in (script or get_global("likely_subtags").get(language, "Latn"))

    @cached_property
    def decimal_mark(self) -> str:
        """Empty if CLDR does not know the language."""
        return get_decimal_symbol(self._locale) if self._locale else ""

    @cached_property
    def group_mark(self) -> str:
        return get_group_symbol(self._locale) if self._locale else ""

    @cached_property
    def months(self) -> Words:
        return Words(self._locale.months["format"]["wide"].values() if self._locale else ())

    @cached_property
    def month_abbreviations(self) -> Words:
        """Without their full stops."""
        names = self._locale.months["format"]["abbreviated"].values() if self._locale else ()
        return Words(name.removesuffix(".") for name in names) - self.months

    @cached_property
    def time_units(self) -> Words:
        """The words that follow the slash in a price per month, year, week, day or hour."""
        units = ("month", "year", "week", "day", "hour") if self._locale else ()
        return Words(format_unit(1, f"duration-{unit}", locale=self._locale).strip("1 \xa0") for unit in units)

    @cached_property
    def slash_words(self) -> tuple[str, ...]:
        """The words for `or`, `and` and `per`, which a slash can stand for. Empty unless each is a word of its own."""
        if not self._locale:
            return ()
        forms = [self._locale.list_patterns.get(style, {}).get("2", "") for style in ("or", "standard")]
        ratio = format_compound_unit(1, "duration-second", 1, "duration-second", locale=self._locale) or ""
        found = [re.fullmatch(r"\{0\} (\w+) \{1\}", form) for form in forms] + [re.search(r" (\w+) \w+$", ratio)]
        return tuple(word[1] for word in found if word) if all(found) else ()


def all_profiles() -> list[Language]:
    """For text whose language is not known yet."""
    return [profile(module.name) for module in iter_modules(import_module("nmt.languages.profiles").__path__)]


@cache
def profile(code: str) -> Language:
    """`code` is written like `xx` or `xx-Script`. A script without a module of its own uses its language's."""
    for name in (code.lower().replace("-", "_"), code.partition("-")[0]):
        if name.isidentifier() and find_spec(module := f"nmt.languages.profiles.{name}"):
            found: Language = import_module(module).PROFILE
            return replace(found, code=code)
    return Language(code, addressing=Addressing(has_registers=code not in WITHOUT_REGISTERS))
