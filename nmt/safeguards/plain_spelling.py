"""Spellings that people write and models have hardly seen: broken words, gender-inclusive forms and abbreviations."""

import unicodedata
from functools import cache

import regex

from nmt.document.spans import Range
from nmt.languages.profile import INCLUSIVE_SIGN, Language
from nmt.prefilter import Prefiltered
from nmt.text_model import Vocabulary

# Markup, and text that was copied from a PDF, have a space where the line ended. Some languages repeat a real hyphen.
_BROKEN_WORD = Prefiltered(
    r"(?<![\p{L}\p{N}])(?P<left>[\p{L}\p{N}]++)(?P<hyphen>[-\u00ad\u2010])(?P<gap>\s++)(?P<repeated>-)?"
    r"(?=(?P<right>[\p{L}\p{N}]++))",
    sign=r"[-\u00ad\u2010]\s",
)
_MARKED_CAPITALS = Prefiltered(r"(?<!\w)\p{Lu}{3,}+[^\w\s]{1,2}+\p{Lu}++\)?(?!\w)", sign=r"[^\x00-@\[-¿ß-ÿ][^\sa-z]{4}")
LONG_WORD = 6  # letters; such a word is a common one even if it has two subwords


def plain_spelling(text: str, vocabulary: Vocabulary, language: Language) -> str:
    """The text as the model is to read it."""
    writing = language.writing
    text = _BROKEN_WORD.sub(lambda broken: _mended(broken, vocabulary, language), unicodedata.normalize("NFC", text))

    for abbreviation, word in writing.spelled_out:
        for short, long in ((abbreviation, word), (abbreviation.capitalize(), word.capitalize())):
            text = regex.sub(rf"\b{regex.escape(short)} ?(?=[^\s,;:)])", f"{long} ", text) if short in text else text

    def plain(text: str) -> str:
        return _inclusive_form(language).sub(lambda form: writing.plain_form(form[0]), text)

    def in_capitals(word: regex.Match[str]) -> str:
        usual = word[0].capitalize()
        return word[0] if plain(usual) == usual else plain(usual).upper()

    return plain(_MARKED_CAPITALS.sub(in_capitals, text))


@cache
def _inclusive_form(language: Language) -> Prefiltered:
    return Prefiltered(language.writing.inclusive_form, INCLUSIVE_SIGN)


def broken_words(text: str, language: Language) -> list[Range]:
    """The words that may be broken in two. Their halves must not be read as words of their own."""
    found = (broken for broken in _BROKEN_WORD.finditer(text) if (broken["left"] + broken["right"]).isalpha())
    suspended = language.writing.after_suspended_hyphen
    return [(broken.start(), broken.end("right")) for broken in found if broken["right"] not in suspended]


def _mended(broken: regex.Match[str], vocabulary: Vocabulary, language: Language) -> str:
    """What stands before the word's second half. There is no dictionary, but a common word has few subwords."""
    left, right, writing = broken["left"], broken["right"], language.writing

    def subwords(word: str) -> int:
        return min(vocabulary.rarity(spelling)[0] for spelling in (word.lower(), word.capitalize()))

    def is_word(word: str) -> bool:
        return subwords(word) <= 1 + (len(word) >= LONG_WORD)

    if broken["hyphen"] == "\u00ad":
        return left
    if broken["repeated"]:
        return left + "-"
    whole = subwords(left + right)
    if right.lower() in writing.after_suspended_hyphen and whole > 1:
        return left + "- "
    in_capitals = left.isupper() and right.isupper() and len(left) > 1
    runs_on = (left + right).isalpha() and len(left) > 1 and (in_capitals or (left[-1] + right[0]).islower())
    if "\n" not in broken["gap"] and "\r" not in broken["gap"]:  # then it may as well be a dash
        is_one_word = whole < subwords(left) + subwords(right) or not is_word(right)
        is_compound = writing.closed_compounds and left[0].isupper() and len(right) >= LONG_WORD
        return left if runs_on and (is_one_word or is_compound) else broken[0]
    has_own_hyphen = not writing.closed_compounds and is_word(left) and is_word(right) and whole > 1
    return left if runs_on and not (has_own_hyphen and whole >= subwords(left) + subwords(right)) else left + "-"
