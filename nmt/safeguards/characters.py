"""Characters that a model's vocabulary lacks, on their way in and on their way out."""

import re
import unicodedata
from functools import cache

import regex

from nmt.languages.pair import LanguagePair
from nmt.languages.profile import Language
from nmt.prefilter import Prefiltered
from nmt.safeguards.plain_spelling import plain_spelling
from nmt.safeguards.protected import Found, Kept
from nmt.text_model import UNKNOWN, TextModel, Vocabulary

# Typographic signs, and plain ones to read instead. The target language has its own, so they need not come back.
PLAIN = dict(zip("‘’‚‛‹›„“”‟«»‐‑‒–—", "''''''" + '""""""' + "-----", strict=True))
PLAIN |= {"…": "...", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_TYPOGRAPHIC = re.compile(f"[{''.join(PLAIN)}]")
INVISIBLE = re.compile(r"[\u00ad\u200b\u2060\ufeff]")
# In a language with another script, these are ordinary spelling and not something to protect.
_NORMALISED = regex.compile(r"[[\p{Lo}\p{M}\uff01-\uff5e\u200c\u200d]--\p{Latin}]|[\uff21-\uff5a]", regex.V1)
_DIRECTION_MARK = regex.compile(r"\p{Bidi_Control}")
# Latin letters that Unicode does not take apart into a letter and a mark
UNMARKED = str.maketrans(dict(zip("łŁøØđĐðÐıħ", "lLoOdDdDih", strict=True)) | {"æ": "ae", "Æ": "Ae", "œ": "oe"})
MAX_TITLE = 16  # characters before a word in which a person's title is looked for
_CHUNK = regex.compile(r"""[^\s"'(\[.,;:!?)\]](?:\S*[^\s"'(\[.,;:!?)\]])?""")
_WORD_OR_SIGN = regex.compile(r"[\p{L}\p{M}\p{N}]+|\X")


def tidy(text: str, vocabulary: Vocabulary, languages: LanguagePair) -> str:
    """Spells words plainly, removes invisible characters, adds a missing space, and replaces unreadable typography."""
    text = plain_spelling(text, vocabulary, languages.source)
    text = unicodedata.normalize("NFC", _missing_space(languages).sub(" ", INVISIBLE.sub("", text)))
    if not languages.source.has_latin_script:
        text = _NORMALISED.sub(lambda match: _as_read(match[0], vocabulary), _DIRECTION_MARK.sub("", text))
    return plain_typography(text, vocabulary)


def plain_typography(text: str, vocabulary: Vocabulary) -> str:
    return _TYPOGRAPHIC.sub(lambda sign: sign[0] if vocabulary.reads(sign[0]) else PLAIN[sign[0]], text)


def find_unreadable(text: str, vocabulary: Vocabulary, language: Language) -> Found:
    """A word in Latin letters is respelled, so that the model still sees a word. Anything else is hidden."""
    if vocabulary.reads(text):
        return
    for chunk in _CHUNK.finditer(text):
        if vocabulary.reads(chunk[0]):
            continue
        if not any(character.isalpha() and vocabulary.reads(character) for character in chunk[0]):
            yield *chunk.span(), Kept(chunk[0])
            continue
        for word in _WORD_OR_SIGN.finditer(text, *chunk.span()):
            if not vocabulary.reads(word[0]):
                before = text[max(0, word.start() - MAX_TITLE) : word.start()]
                is_name = regex.search(rf"\b(?:{language.name_titles}) $", before) is not None
                yield *word.span(), _respelled(word[0], vocabulary, language, is_name=is_name)


def resolve_unknown(output: str, model: TextModel, language: Language) -> str:
    """Some models write the unknown token for a capital that they lack. The rest of the word tells which it was."""
    guess, missing = language.spelling.guess_capital, model.habits.missing_capitals
    if not guess or UNKNOWN not in output or model.target.reads(missing):
        return output
    return regex.sub(rf"(?<!\p{{Ll}}){UNKNOWN}(?=(\p{{L}}+))", lambda word: guess(word[1]), output)


def _as_read(character: str, vocabulary: Vocabulary) -> str:
    """The character as a vocabulary that normalises its input sees it. A joiner then separates words."""
    normal = " " if character in "\u200c\u200d" else unicodedata.normalize("NFKC", character)
    return character if normal == character or vocabulary.reads(f"a{character}a") else normal


@cache
def _missing_space(languages: LanguagePair) -> Prefiltered:
    opener = languages.either(lambda language: language.after_sentence_end)
    return Prefiltered(rf"(?<=\p{{Ll}}\p{{Ll}}[.!?])(?={opener} )", sign=r"[.!?]\S")


def _respelled(word: str, vocabulary: Vocabulary, language: Language, *, is_name: bool) -> Kept:
    lacking = {character for character in word if not vocabulary.reads(character)}
    capitals = language.spelling.accented_capitals
    # A word that lacks only one of the language's own capitals is an ordinary word, and is to be translated.
    own = not is_name and all((capitals is None or c in capitals) and vocabulary.reads(c.lower()) for c in lacking)
    shown = "".join(c if c not in lacking else c.lower() if own else _unmarked(c) for c in word)
    if not (shown.isalnum() and vocabulary.reads(shown) and any(map(str.isalpha, word))):
        return Kept(word)
    spellings = (
        dict.fromkeys([c, _unmarked(c), *([UNKNOWN, *[""] * (len(word) > 4 * len(lacking))] if c in lacking else [])])
        for c in word
    )
    pattern = "".join(f"(?:{'|'.join(regex.escape(s) for s in letter)})" for letter in spellings)
    return Kept(
        word, shown, rf"(?<![\w{UNKNOWN}])(?=[\w{UNKNOWN}]){pattern}(?=s?(?!\w))", "if copied" if own else "once"
    )


def _unmarked(character: str) -> str:
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", character)).translate(UNMARKED)
