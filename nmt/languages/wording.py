"""The words of a sentence that show its language. Addresses, numbers and names would mislead."""

import re
from typing import NamedTuple

import regex

from nmt.languages.detection import SAMPLE_CHARACTERS
from nmt.languages.scripts import is_spaced

FEWEST_WORDS = 3  # a text with fewer is a label, and its names are the best evidence that it has
CHARACTERS_IN_A_WORD = 3  # in a script without spaces
LONGEST_PARTICLE = 3  # letters in a word that joins the parts of a name

_QUOTATION = re.compile(r'["„“«»‹›「][^"„“”«»‹›「」]*+["“”«»‹›」]')
_WORD = regex.compile(r"(?<!\S)[\p{Pi}\p{Pf}\p{Ps}\"'¿¡*]*+(\p{L}[\p{L}\p{M}'’\u200c\u200d-]++)\p{P}*+(?!\S)")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]+")


class Wording(NamedTuple):
    text: str
    words: int  # how many of them are not names


def wording(sentence: str) -> Wording:
    sentence = sentence[:SAMPLE_CHARACTERS]
    unspaced = [] if is_spaced(sentence) else _UNSPACED.findall(sentence)
    words = _WORD.findall(_UNSPACED.sub(" ", sentence) if unspaced else sentence)
    words = [word for word in words if word.strip(word[0])]  # one letter repeated is a list's marker
    if sentence.isupper() and len(words) > 1:
        words = [word.lower() for word in words]
    plain = words[:1] + [word for word in words[1:] if not word[0].isupper()]
    count = 0 if _is_name(sentence, words, plain) else len(plain)
    count += sum(map(len, unspaced)) // CHARACTERS_IN_A_WORD
    return Wording(" ".join([*(plain if count >= FEWEST_WORDS else words), *unspaced]), count)


def frame_of(sentence: str) -> Wording | None:
    """The wording around a sentence's quotations, if it has both."""
    rest, quotations = _QUOTATION.subn(" ", sentence[:SAMPLE_CHARACTERS])
    return frame if quotations and (frame := wording(rest.strip())).text else None


def _is_name(sentence: str, words: list[str], plain: list[str]) -> bool:
    """Whether the words are all capitalised, apart from particles within a line that has no final mark."""
    if not words or not (words[0][0].isupper() and words[-1][0].isupper()):
        return False
    return len(plain) == 1 or (sentence[-1].isalpha() and max(map(len, plain[1:])) <= LONGEST_PARTICLE)
