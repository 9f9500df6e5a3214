"""Letter case. A subword vocabulary knows which spelling of a word is the usual one."""

import regex

from nmt.text.subwords import Vocabulary

MAX_ACRONYM = 4  # letters
_WORD = regex.compile(r"(?<![\w]['’])\b\p{L}+(?:['’]\p{L}+)?")
_SLIPPED_SHIFT = regex.compile(r"\b\p{Lu}{2}\p{Ll}{3,}\b")


def is_capitals(text: str) -> bool:
    return text.replace("ß", "").isupper()


def usual_case(word: str, vocabulary: Vocabulary) -> str:
    spellings = [word.lower(), word.capitalize(), *[word] * (len(word) <= MAX_ACRONYM)]
    return min(spellings, key=vocabulary.rarity)


def from_capitals(text: str, vocabulary: Vocabulary) -> str:
    return _WORD.sub(lambda word: usual_case(word[0], vocabulary), text)


def mend_slips(text: str, vocabulary: Vocabulary) -> str:
    """THanks -> Thanks"""
    return _SLIPPED_SHIFT.sub(lambda word: min(word[0], word[0].capitalize(), key=vocabulary.rarity), text)


def capitalise(text: str) -> str:
    """The first letter, if only punctuation comes before it."""
    return regex.sub(r"^(\W*)(\p{Ll})(?!\p{Lu})", lambda match: match[1] + match[2].upper(), text)
