"""Language codes as users write them, and the names of languages."""

import re
from collections.abc import Collection

from babel.core import get_global

from nmt.errors import InputError
from nmt.languages.pairs import USUAL_SCRIPTS, canonical_code

OTHER_SPELLINGS = {"zt": "zh-hant", "pb": "pt", "iw": "he", "in": "id"}  # LibreTranslate's, and ISO's withdrawn ones
SAME_LANGUAGE = {"no": "nb", "nb": "no", "tl": "fil", "fil": "tl"}  # models and clients use either code
RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}  # the scripts in everyday use


def language_code(written: str, field: str) -> str:
    """`de` for `DE-ch`, and `zh-Hant` for `zh-TW`. `field` is named in the error message.

    The region is dropped. A script is kept if it is written, or if the language needs one.
    """
    language, *subtags = _subtags(written, field)
    language, *implied = canonical_code(OTHER_SPELLINGS.get(language, language).replace("-", "_")).split("-")
    scripts = [subtag.title() for subtag in subtags if re.fullmatch("[a-z]{4}", subtag)]
    if language in USUAL_SCRIPTS:
        regional = (get_global("likely_subtags").get(f"{language}_{subtag.upper()}") for subtag in subtags)
        scripts += [locale.split("_")[1] for locale in regional if locale]
    return "-".join([language, *(scripts or implied)[:1]])


def variant_tag(written: str, code: str) -> str:
    """`en-GB` for `EN_gb`, where `code` is its language. Empty without a region that CLDR knows.

    A script that the region implies is left out, as in `zh-TW`.
    """
    from babel import Locale

    regions = [own for own in map(str.upper, _subtags(written, "target_lang")[1:]) if own in Locale("en").territories]
    tags = (f"{language}-{region}" for region in regions for language in (without_script(code), code))
    return next((tag for tag in tags if language_code(tag, "target_lang") == code), "")


def corpus_code(written: str, field: str) -> str:
    """The language alone and in lower case, as the names of a corpus's files have it."""
    return _subtags(written, field)[0]


def without_script(code: str) -> str:
    return code.partition("-")[0]


def served_code(code: str, served: Collection[str], *, any_script: bool = False) -> str | None:
    """The code in `served` that stands for the language `code`, if there is one.

    A served code without a script stands for every script. With `any_script` one script also stands for another, which
    suits a source language: a model can read both, but it writes only one.
    """
    language = without_script(code)
    other_scripts = sorted(other for other in served if any_script and without_script(other) == language)
    return next((c for c in (code, language, SAME_LANGUAGE.get(language), *other_scripts) if c in served), None)


def is_right_to_left(tag: str) -> bool:
    """Whether the tag's script, or else the usual one of its language, is written from right to left."""
    language, *subtags = tag.split("-")
    subtags += get_global("likely_subtags").get(language, "").split("_")[1:]
    return next((subtag for subtag in subtags if len(subtag) == 4), "") in RIGHT_TO_LEFT


def is_auto(written: str) -> bool:
    """Whether a request asks for its source language to be detected."""
    return written.strip().lower() == "auto"


def language_name(code: str) -> str:
    """The language's name in CLDR's `en` locale, or the code itself if CLDR has no name for it."""
    from babel import Locale

    locale, (language, _, script) = Locale("en"), code.partition("-")
    name = str(locale.languages.get(language, language))
    return f"{name} ({locale.scripts.get(script, script)})" if script else name


def _subtags(written: str, field: str) -> list[str]:
    if not re.fullmatch(r"[a-z]{2,3}(?:[-_][a-z0-9]{2,8})*", code := written.strip().lower()):
        raise InputError(f"{field}: {written[:40]!r} is not a language code such as 'de' or 'en-US'.")
    return re.split("[-_]", code)
