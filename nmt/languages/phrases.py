"""Labels, commands and the formulas of letters, which have one usual translation that models often miss.

The tables in `profiles/` have a column for each language, and the first row that fits wins.
In a cell, `|` separates forms. All of them are recognised, and the first is written. A cell that begins with `*` is
only written, because it has other meanings too. `~` separates a formal form from an informal one.

A formula may end in a name: `{surname}` is any, `{name}` begins with a known given name, and `{female}` and `{male}`
are such a name alone. `{}` is where the name is written.
"""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import NamedTuple

import regex

from nmt.languages.pair import LanguagePair

_PARTICLE = r"(?:van|von|de[lnr]?|d[aiou]s?|l[ae]|zu[mr]?|te[nr]|al|el|bin) "
_NAME_WORD = r"(?:\p{Lu}\p{M}*+\.|\p{Lu}[\p{L}\p{M}'’-]*[\p{Ll}\p{M}])"
_NAME = rf"(?-i:(?P<name>(?:(?:{_PARTICLE})*+{_NAME_WORD}(?: (?=[\p{{L}}]))?){{1,4}}))"
_SLOT = regex.compile(r"\{(\w*)\}")
_NO_LETTER = regex.compile(r"\W")
_END = r"(?= ?(?:[,;:!]|\.?$))"


class Formula(NamedTuple):
    kind: str  # salutation, closing or other
    end: int  # in the text that it begins
    translation: str


class Command(NamedTuple):
    start: int  # of its object
    end: int
    verb: str  # translated


class _Form(NamedTuple):
    kind: str
    pattern: regex.Pattern[str]
    slot: str
    written: list[str]  # formal, and informal if that differs


class Phrases:
    def __init__(self, languages: LanguagePair) -> None:
        self._languages = languages
        self._labels, self._verbs = _by_form("labels.tsv", languages), _by_form("commands.tsv", languages)
        self._command = regex.compile(languages.source.commands.pattern)
        self._formulas: dict[str, list[_Form]] = {}  # by the first word
        for kind, forms, written in _rows("formulas.tsv", languages):
            for form in forms:
                slot = _SLOT.search(form)
                parsed = _Form(kind, _pattern(form), slot[1] if slot else "", written)
                self._formulas.setdefault(_first_word(form), []).append(parsed)

    def label(self, text: str) -> str | None:
        """The text must begin with a capital. If it is in capitals and no acronym, its translation is too."""
        found = self._labels.get(" ".join(text.casefold().split())) if text[:1].isupper() else None
        return found and (found.upper() if text.isupper() and len(text) > 3 else found)

    def command(self, text: str) -> Command | None:
        """A verb with nothing but its object, as in `Delete user`."""
        match = self._command.fullmatch(text) if text[:1].isupper() else None
        if not match or not (verb := self._verbs.get(match["verb"].casefold())):
            return None
        is_noun = match["object"].split()[-1].title() not in self._languages.source.splitting.openers
        return Command(*match.span("object"), verb) if is_noun else None

    def formula(self, text: str, is_informal: Callable[[], bool]) -> Formula | None:
        """The one that the text begins with, if a punctuation mark or the text's end follows it."""
        for form in self._formulas.get(_first_word(text), ()):
            if (match := form.pattern.match(text)) and self._is_name(name := match["name"] if form.slot else "", form):
                written = form.written[-1 if len(form.written) > 1 and is_informal() else 0]
                return Formula(form.kind, match.end(), name.join(_SLOT.split(written)[::2]))
        return None

    def _is_name(self, name: str, form: _Form) -> bool:
        if not form.slot:
            return True
        if form.slot == "surname":
            return not regex.match(rf"(?:{self._languages.source.not_a_surname})\b", name)
        female, male = _given_names(self._languages)
        if form.slot == "name":
            return any(regex.split("[ -]", name)[0] in names for names in (female, male))
        return (name in female, name in male) == (form.slot == "female", form.slot == "male")


@cache
def phrases(languages: LanguagePair) -> Phrases:
    return Phrases(languages)


def _rows(name: str, languages: LanguagePair) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each row that has both languages: its kind, the source's forms, and what is written for them."""
    text = (files("nmt.languages.profiles") / name).read_text(encoding="utf-8")
    header, *rows = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    for row in (dict(zip(header, cells, strict=False)) for cells in rows):
        source, target = (row.get(language.code, "") for language in languages)
        if source and target and not source.startswith("*"):
            yield row.get("kind", ""), regex.split(r"\|| ~ ", source), target.lstrip("*").split("|")[0].split(" ~ ")


def _by_form(name: str, languages: LanguagePair) -> dict[str, str]:
    return {form.casefold(): written[0] for _, forms, written in [*_rows(name, languages)][::-1] for form in forms}


def _pattern(form: str) -> regex.Pattern[str]:
    """Any word may be an abbreviation with or without its full stop, and a letter may be spelled as in capitals."""
    words = (_NAME if _SLOT.fullmatch(word) else regex.escape(word.rstrip(".")) for word in form.split())
    return regex.compile(r"\.?\s+".join(words) + _END, regex.IGNORECASE | regex.FULLCASE)


def _first_word(text: str) -> str:
    return _NO_LETTER.split(text[:30], maxsplit=1)[0].casefold()


@cache
def _given_names(languages: LanguagePair) -> tuple[frozenset[str], frozenset[str]]:
    """Faker's female and male names of both languages."""
    locales = [locale for language in languages for locale in language.name_locales]
    providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in locales]
    female = frozenset().union(*(provider.first_names_female for provider in providers))
    return female, frozenset().union(*(provider.first_names_male for provider in providers))
