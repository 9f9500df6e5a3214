"""The gender and the plural of German nouns.

A noun that is not listed goes by the longest listed word or suffix that it ends in. `train/word_lists/german.py` makes
the first of the two lists, and the second corrects and extends it.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from nmt.languages.inflection import cased_like

FROM_CORPUS, OF_TRADE = (Path(__file__).with_name(name) for name in ("nouns.tsv", "trade_nouns.tsv"))
MIN_PART = 3  # letters of a part of a compound
LINKS = ("", "s", "n", "en", "es", "e", "er")

_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "aa": "ä", "au": "äu"}
_LAST_VOWEL = re.compile(r"(?<!e)(?:a[au]|[aou])(?=[^aeiouäöü]*(?:e[lnr])?$)")
_FOREIGN = re.compile(r"c(?![hk])|oo|ea|oa|ou|ow|dg|^sh|sh$|tch$|[^aeiou]et$|p$")  # spellings from English
_TAKES_S = re.compile(r"(?:ung|heit|keit|schaft|ion|tät|ling|tum)$")


class Noun(NamedTuple):
    # m, f and n, or p for a word that is itself a plural. Where it is not known, there are several.
    genders: str
    plurals: tuple[str, ...]  # rules, such as `e`, `¨er` or `um>en`; a second one is for another sense
    weak: bool = False  # it has the plural's ending in every case but the nominative


_LOANWORD = Noun("mnf", ("s",))


class _Lists(NamedTuple):
    nouns: dict[str, Noun]  # in small letters, and with a hyphen before a suffix
    plurals: set[str]
    links: dict[str, str]  # the letters between a noun and the next part of a compound
    heads: dict[str, int]  # where the last part begins, in compounds whose first part has lost its own meaning


@cache
def _lists() -> _Lists:
    lists = _Lists({}, set(), {}, {})
    of_trade = OF_TRADE.read_text(encoding="utf-8")
    for line in (FROM_CORPUS.read_text(encoding="utf-8") + of_trade).splitlines():
        if not line.startswith("#"):
            kind, rules, listed = line.split("\t")
            for word in listed.lower().split():
                if kind == "link":
                    lists.links[word] = rules
                elif kind == "head":
                    lists.heads[word.replace("|", "")] = word.index("|")
                else:
                    lists.nouns[word] = Noun(kind.replace("w", "m"), tuple(rules.split(",")), kind == "w")
    certain = set(of_trade.lower().split())
    for word, noun in lists.nouns.items():
        if noun.plurals == ("?",) or (len(noun.genders) > 1 and word not in certain):
            lists.nouns[word] = _completed(word, noun, lists.nouns)
    lists.plurals.update(by_rule(word, rule) for word, noun in lists.nouns.items() for rule in noun.plurals)
    return lists


def _completed(word: str, noun: Noun, nouns: Mapping[str, Noun]) -> Noun:
    """What the corpus does not show of a noun is taken from a listed word or suffix that it ends in."""
    keys = (
        key for cut in range(1, len(word)) for key in [word[cut:]] * (len(word) - cut >= MIN_PART) + [f"-{word[cut:]}"]
    )
    alike = (nouns[key] for key in keys if key in nouns and set(nouns[key].genders) & set(noun.genders))
    usual = Noun(noun.genders, ("n" if word.endswith(("e", "el", "er")) else "en" if noun.genders == "f" else "e",))
    model = next((other for other in alike if other.plurals != ("?",)), usual)
    genders = "".join(gender for gender in noun.genders if gender in model.genders)
    return Noun(
        genders, model.plurals if noun.plurals == ("?",) else noun.plurals, noun.weak or (genders == "m" and model.weak)
    )


def by_rule(word: str, rule: str) -> str:
    dropped, _, ending = rule.removeprefix("¨").rpartition(">")
    if rule.startswith("¨") and (vowel := _LAST_VOWEL.search(word.lower())):
        word = word[: vowel.start()] + cased_like(word[vowel.start()], _UMLAUTS[vowel[0]]) + word[vowel.end() :]
    return word.removesuffix(dropped) + ending


def is_listed(word: str) -> bool:
    """Whether it is a noun in the singular."""
    return word.lower() in _lists().nouns


def is_known(word: str) -> bool:
    """Whether it is a listed noun in any of its forms."""
    lists, word = _lists(), word.lower()
    stems = (word.removesuffix(ending) for ending in ("s", "es"))
    return any(stem in lists.nouns for stem in (word, *stems)) or not lists.plurals.isdisjoint(
        (word, word.removesuffix("n"))
    )


@lru_cache(50_000)
def look_up(word: str) -> Noun:
    lists, last = _lists(), word.rpartition("-")[2]
    if not last[-1:].islower():  # an acronym or a product's name
        return Noun("mfn", ("s",) if last[-1:].isalpha() and last[-1] != "S" else ("",))
    if not last[1:].islower():  # a product's name
        return _LOANWORD
    last = last.lower()
    for cut in range(len(last)):
        ending = last[cut:]
        could_be_word = cut >= 2 and len(ending) > MIN_PART + (ending[0] in "aeiou") * 2
        is_part = not cut or could_be_word or (len(ending) >= 2 and is_modifier(last[:cut]))
        for key in (f"-{ending}",) * bool(cut) + (ending,) * is_part:
            if key in lists.nouns:
                return _LOANWORD if key in ("-e", "-el") and _FOREIGN.search(last) else lists.nouns[key]
            if key in lists.plurals and len(ending) > MIN_PART + bool(cut):
                return Noun("p", ("",))
    if re.search("[^aeious]s$", last):
        return Noun("mnfp", ("",))
    return _LOANWORD if _FOREIGN.search(last) else Noun("mnf", ("e",))


def head_start(word: str) -> int:
    """Where the last part begins, in a compound whose first part has lost its own meaning. Otherwise 0."""
    heads = _lists().heads
    return next((heads[stem] for stem in without_links(word) if stem in heads), 0)


def as_modifier(noun: str) -> str:
    """The noun as the first part of a compound."""
    word, links = noun.lower(), _lists().links
    if _TAKES_S.search(word):
        return noun + "s"
    cuts = (0, *range(2, len(word) - MIN_PART))
    if (listed := next((word[cut:] for cut in cuts if word[cut:] in links), None)) is not None:
        return by_rule(noun, links[listed])
    found = look_up(noun)
    return by_rule(noun, found.plurals[0]) if found.weak or (found.genders, word[-1]) == ("f", "e") else noun


def without_links(part: str) -> list[str]:
    return [part.removesuffix(link) for link in LINKS if part.endswith(link) and len(part) - len(link) >= 2]


def is_modifier(part: str) -> bool:
    """Whether it is a listed noun, with any linking letters."""
    return len(part) >= MIN_PART and any(map(is_listed, without_links(part)))
