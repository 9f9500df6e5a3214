"""Declining German determiners, adjectives and terms.

A gender is `m`, `f` or `n`, and the plural counts as a fourth, `p`. A case is `n`, `a`, `d` or `g`.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from nmt.languages.german import nouns

CASES = "nadg"
ADJECTIVE = re.compile(r"([\w-]{2,}?)e[mnrs]?")  # group 1 is its stem
CONTRACTIONS = {"am": "an dem", "ans": "an das", "beim": "bei dem", "im": "in dem", "ins": "in das", "vom": "von dem"}
CONTRACTIONS |= {"zum": "zu dem", "zur": "zu der"}
GOVERNED_CASES = {
    preposition: cases
    for cases, prepositions in {
        "a": "für durch gegen ohne",
        "d": "ab aus außer bei gemäß mit nach samt seit von zu",
        "g": """angesichts anhand anstelle aufgrund außerhalb bezüglich hinsichtlich infolge innerhalb mithilfe oberhalb
            trotz unterhalb wegen zugunsten""",
        "da": "in hinter neben unter vor zwischen",  # the likelier case comes first
        "ad": "an auf über",
    }.items()
    for preposition in prepositions.split()
}

_STRONG_ENDINGS = {"m": "er en em es", "f": "e e er er", "n": "es es em es", "p": "e e en er"}
_ARTICLES = {"m": "der den dem des", "f": "die die der der", "n": "das das dem des", "p": "die die den der"}
_LIKE_EIN = r"[dkms]?ein|ihr|unser|eue?r"
_DETERMINER = re.compile(rf"(d)(?:er|ie|as|e[mns])|(dies|jed|jen|welch|all)e[mnrs]?|({_LIKE_EIN})(?:e[mnrs]?)?")
_NOUN_FROM_ADJECTIVE = re.compile(
    r"(?i)(.*(?:angestellt|beauftragt|bevollmächtigt|berechtigt|beschäftigt|vorsitzend|vorgesetzt|verantwortlich"
    r"|sachverständig|auszubildend|versichert|beteiligt|betroffen|beklagt|begünstigt|beamt|reisend))er?"
)


def determiner_stem(word: str) -> str:
    """Empty for any other word."""
    found = _DETERMINER.fullmatch(word.lower())
    return found[found.lastindex or 0] if found else ""


def determiner(stem: str, gender: str, case: str) -> str:
    if stem == "d":
        return _ARTICLES[gender].split()[CASES.index(case)]
    if _lacks_ending(stem, gender, case):
        return stem.replace("eur", "euer")
    return stem.replace("euer", "eur") + _STRONG_ENDINGS[gender].split()[CASES.index(case)]


def cases_of(word: str, gender: str) -> str:
    """The cases that a determiner can show before a noun of this gender."""
    stem = determiner_stem(word)
    if stem in (("ein", "jed") if gender == "p" else ("all",) * (word.lower() == "alle")):
        return ""
    return "".join(case for case in CASES if determiner(stem, gender, case) == word.lower())


def adjective_ending(stem: str, gender: str, case: str) -> str:
    """`stem` is the determiner's, if there is one. The ending is strong unless the determiner shows the case."""
    if (not stem or _lacks_ending(stem, gender, case)) and gender + case not in ("mg", "ng"):
        return _STRONG_ENDINGS[gender].split()[CASES.index(case)]
    return "e" if gender + case in ("mn", "fn", "fa", "nn", "na") else "en"


def with_ending(word: str, ending: str) -> str:
    """A word that is no declined adjective stays as it is."""
    return found[1] + ending if (found := ADJECTIVE.fullmatch(word)) else word


def _lacks_ending(stem: str, gender: str, case: str) -> bool:
    return re.fullmatch(_LIKE_EIN, stem) is not None and gender + case in ("mn", "nn", "na")


class NounTerm(NamedTuple):
    adjectives: tuple[str, ...]
    noun: str
    rest: str  # what follows the noun, and never changes
    genders: str

    def declined(self, stem: str, gender: str, case: str) -> list[str]:
        """The term after a determiner with this stem. The usual form comes first."""
        ending = adjective_ending(stem, gender, case)
        adjectives = [with_ending(word, ending) for word in self.adjectives]
        return [" ".join([*adjectives, noun]) + self.rest for noun in self.noun_forms(ending, gender, case)]

    def noun_forms(self, ending: str, gender: str, case: str) -> list[str]:
        noun, listed = self.noun, nouns.look_up(self.noun)
        if adjective := _NOUN_FROM_ADJECTIVE.fullmatch(noun):
            return [adjective[1] + ending]
        plurals = [nouns.by_rule(noun, rule) for rule in listed.plurals]
        if gender == "p":
            return [plural + "n" * (case == "d" and plural.endswith(("e", "er", "el"))) for plural in plurals]
        if listed.weak and case != "n":
            return [plurals[0] + "s" * (case == "g" and noun.lower().endswith(("name", "gedanke", "wille")))]
        is_latin = noun.endswith("us") and not listed.plurals[0].endswith("e")
        if case != "g" or gender == "f" or not noun[-1].islower() or is_latin:
            return [noun]
        if noun.endswith(("s", "ß", "x", "z")):
            return [noun + "ses" if noun.endswith("nis") else noun + "es", noun][: 1 + ("e" not in listed.plurals[0])]
        if re.search(r"(?:[aeiouy]|e[lnr]|ment|um|or|ing)$", noun):
            return [noun + "s"]
        is_short = len(re.findall("[aeiouäöü]+", noun.lower())) == 1 or noun.endswith("sch")
        return [noun + "es", noun + "s"] if is_short and listed.plurals != ("s",) else [noun + "s", noun + "es"]

    def all_forms(self, gender: str) -> list[str]:
        stems = ("", "d") if self.adjectives or _NOUN_FROM_ADJECTIVE.fullmatch(self.noun) else ("",)
        return list(
            dict.fromkeys(form for stem in stems for case in CASES for form in self.declined(stem, gender, case))
        )


@lru_cache(50_000)
def noun_term(term: str) -> NounTerm | None:
    """None for a term without a noun, and for one that begins as a sentence or an adverbial does."""
    words = term.split(" ")
    for place, word in enumerate(words):
        following = words[place + 1] if place + 1 < len(words) else ""
        if following and (word.lower() in GOVERNED_CASES or word.lower() in CONTRACTIONS or determiner_stem(word)):
            return None
        # In a name or a heading, an adjective has a capital too.
        is_adjective = following[:1].isupper() and ADJECTIVE.fullmatch(word) and not nouns.is_known(word)
        if any(map(str.isupper, word)) and not is_adjective:
            genders = "mf" if _NOUN_FROM_ADJECTIVE.fullmatch(word) else nouns.look_up(word).genders
            if place and len(genders) > 1:
                genders = {"er": "m", "es": "n"}.get(words[place - 1][-2:], genders)
            return NounTerm(tuple(words[:place]), word, "".join(f" {other}" for other in words[place + 1 :]), genders)
    return None
