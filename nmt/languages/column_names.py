"""What people write above the columns of a bilingual table: a language's code or name, or the column's role."""

import re
from functools import cache

from babel import Locale

from nmt.languages import cldr
from nmt.languages.pairs import single_language
from nmt.languages.profile import all_profiles, words

MAX_CHARACTERS = 60
SOURCE, TARGET = "source", "target"
_ROLES = {
    SOURCE: words("source src original quelle quelltext quellsprache ausgangstext ausgangssprache ausgangsbegriff"),
    TARGET: words(
        "target tgt trg translation translated übersetzung ziel zieltext zielsprache zielbegriff traduction cible "
        "traducción destino tradução traduzione vertaling"
    ),
}
# Alone, one of these heads the source.
_TERM = words("term terms word text sentence segment begriff benennung terminus wort satz terme término termo termine")


def column_name(cell: str) -> str | None:
    """A language's code such as `de` or `en-gb`, or else a role. None if the cell has any other word."""
    cell = cell.lower()
    found = re.findall(r"[^\W\d_]+(?:[-_][a-z]{2}(?:[a-z]{2})?\b)?", cell[:MAX_CHARACTERS])
    if not found or len(cell) > MAX_CHARACTERS or re.search(r"[.,!?\d]", cell):
        return None
    found = [part for word in found for part in ([word] if _language(word) else re.split("[-_]", word))]
    roles = [role for word in found for role, own in _ROLES.items() if word in own]
    rest = [word for word in found if word not in _TERM.union(*_ROLES.values())]
    if not rest:
        return roles[0] if roles else SOURCE
    if not (language := _language(rest[0])):
        return None
    if len(rest) > 1 and "(" not in cell:  # a region, or the same language once more, stands in brackets
        return None
    bracketed = "-".join([language, *rest[1:]]) if rest[1:] in (["us"], ["gb"], ["br"], ["pt"], ["ch"]) else language
    return next((word for word in map(_language, rest[1:]) if word and word.startswith(f"{language}-")), bracketed)


def _language(word: str) -> str | None:
    first, *subtags = re.split("[-_]", word)
    code = single_language(first) if len(first) <= 3 else None
    if code and cldr.locale(code.partition("-")[0]):
        return "-".join([code.partition("-")[0], *subtags])
    return _codes_by_name().get(word)


@cache
def _codes_by_name() -> dict[str, str]:
    """The names of all languages, in each language that has a profile."""
    locales = (Locale.parse(language.code) for language in all_profiles())
    return {name.lower(): code for locale in locales for code, name in locale.languages.items() if len(code) == 2}
