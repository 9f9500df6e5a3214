"""Letter case. Models translate capitals badly, so they read each word in its usual spelling."""

import regex

from nmt.document.spans import Range
from nmt.languages.pair import LanguagePair
from nmt.languages.profile import Language
from nmt.prefilter import Prefiltered
from nmt.text_model import Vocabulary

MAX_ACRONYM = 4  # letters
CAPITALS_SHARE = 0.75  # of a sentence's letters; the rest may belong to units or abbreviations
_WITHOUT_CAPITAL = "\N{LATIN SMALL LETTER SHARP S}"  # a small letter that text in capitals often keeps
_COMMON_LETTERS = "aeinorst"
_WORD = regex.compile(r"(?<![\w]['’])\b\p{L}+(?:['’]\p{L}+)?")
_FIRST_SMALL = regex.compile(r"(\W*)(\p{Ll})(?!\p{Lu})")
_CAPITAL = r"[^\x00-@\[-¿ß-ÿ]"  # a sign, which also takes any other character beyond Latin-1
_RUN_OF_CAPITALS = Prefiltered(
    rf"\b\p{{Lu}}[\p{{Lu}}{_WITHOUT_CAPITAL}'’]+(?: \p{{Lu}}[\p{{Lu}}{_WITHOUT_CAPITAL}'’]*)*(?![\w/_-])(?<![/_.-]\w+)",
    sign=rf"{_CAPITAL}(?:{_CAPITAL}|[{_WITHOUT_CAPITAL}'])",
)
_SLIPPED_SHIFT = Prefiltered(r"\b\p{Lu}{2}\p{Ll}{3,}\b", sign=_CAPITAL * 2)


def is_capitals(text: str, language: Language) -> bool:
    if sum(map(text.count, _COMMON_LETTERS)) > (1 - CAPITALS_SHARE) * len(text):  # settles most texts quickly
        return False
    upper, lower = sum(map(str.isupper, text)), sum(map(str.islower, text.replace(_WITHOUT_CAPITAL, "")))
    if not language.has_latin_script and regex.search(r"\p{Lo}", text):  # the script has no capitals
        return False
    return upper > 0 and (not lower or (upper > 2 * MAX_ACRONYM and upper >= CAPITALS_SHARE * (upper + lower)))


def capitalise(text: str) -> str:
    """Capitalises the first letter, if only punctuation comes before it."""
    first = _FIRST_SMALL.match(text)
    return first[1] + first[2].upper() + text[first.end() :] if first else text


class Casing:
    """A subword vocabulary knows which spelling of a word is the usual one: it has fewer or likelier subwords."""

    def __init__(self, vocabulary: Vocabulary, languages: LanguagePair) -> None:
        self._rarity = vocabulary.rarity
        self._negations = {word for language in languages for word in language.spelling.short_negations}
        self._respellings = [both for language in languages for both in language.spelling.lost_in_capitals]

    def usual(self, word: str) -> str:
        lower = dict.fromkeys([word.lower(), *(word.lower().replace(*both) for both in self._respellings)])
        may_be_acronym = len(word) <= MAX_ACRONYM and word not in self._negations
        return min([*lower, *map(str.capitalize, lower), *[word] * may_be_acronym], key=self._rarity)

    def from_capitals(self, text: str) -> str:
        return _WORD.sub(lambda word: word[0] if word[0][1:].islower() else self.usual(word[0]), text)

    def from_mixed(self, text: str) -> str:
        """Removes emphasis by capitals, and a second capital that comes from holding the shift key too long."""
        for start, end in reversed(self.emphasised(text)):
            text = text[:start] + self.from_capitals(text[start:end]) + text[end:]
        return _SLIPPED_SHIFT.sub(lambda word: min(word[0], word[0].capitalize(), key=self._rarity), text)

    def emphasised(self, text: str) -> list[Range]:
        """The stretches of a mixed text that are ordinary words in capitals, and not acronyms."""
        return [run.span() for run in _RUN_OF_CAPITALS.finditer(text) if any(map(self._is_ordinary, run[0].split()))]

    def _is_ordinary(self, word: str) -> bool:
        subwords = self._rarity(self.usual(word))[0]
        is_common = len(word) > MAX_ACRONYM and subwords <= 2 and 2 * subwords <= self._rarity(word)[0]
        return is_common or word in self._negations
