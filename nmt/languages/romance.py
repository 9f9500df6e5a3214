"""Inflection in the Romance languages, whose terms begin with their noun."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

import regex

from nmt.languages.inflection import Form, Inflection, Place, Tag, Usage, Wording, cased_like, table

_ADJECTIVE = regex.compile(r"\w+(?:vel|veis|bles?|(?:iv|os|ic)[oa]s?)")


@dataclass(frozen=True)
class Verbs:
    """Regular conjugation."""

    proxy: str
    tags: str  # the `Tag` of each ending in a row
    endings: Mapping[str, str]  # rows, by the infinitive's ending, which comes first in its row
    nouns: frozenset[str] = frozenset()  # that end as infinitives do
    # By the infinitive's ending, patterns and their replacements for where the stem meets an ending at `|`
    respelled: Mapping[str, Sequence[tuple[str, str]]] = field(default_factory=dict)

    def conjugated(self, verb: str) -> list[str]:
        kind = next((kind for kind in self.endings if verb.endswith(kind)), None)
        forms = [f"{verb.removesuffix(kind)}|{ending}" for ending in self.endings[kind].split()] if kind else []
        for pattern, replacement in self.respelled.get(kind or "", ()):
            forms = [regex.sub(pattern, replacement, form) for form in forms]
        return [form.replace("|", "") for form in forms]


@dataclass(eq=False)
class RomanceInflection(Inflection):
    word_plurals: Callable[[str], list[str]]  # of a noun or an adjective, the likeliest first
    links: frozenset[str]  # prepositions, after which the rest of a term never changes
    verbs: Verbs
    determiners: str  # pairs of a masculine and a feminine form, with commas between the pairs
    before_verb: frozenset[str] = frozenset()  # subjects, negations and unstressed pronouns
    feminine: str = ""  # matches the feminine nouns, if their spelling mostly shows them
    proxy_nouns: Sequence[str] = ()
    idioms: str = ""

    lists_all_forms = True

    def __post_init__(self) -> None:
        self.proxy_verb = self.verbs.proxy
        self._feminines = {masculine: feminine for masculine, [feminine] in table(self.determiners).items()}

    def verb_evidence(self, term: str) -> int:
        first = term.partition(" ")[0].lower()
        has_accent = regex.search("[áâéêíóôú]", first[:-2]) and self.feminine
        return 1 if self.verbs.conjugated(first) and first not in self.verbs.nouns and not has_accent else -2

    def noun_forms(self, term: str) -> list[Form]:
        words = term.split(" ")
        count = next((place for place, word in enumerate(words) if word in self.links or "'" in word), len(words))
        if not count:
            return [Form(term, "base")]
        plurals = [self.word_plurals(word) if word[-1].islower() else [word] for word in words[:count]]
        others = [*(options[0] for options in plurals[1:]), *words[count:]]
        return [Form(term, "base"), *(Form(" ".join([head, *others]), "plural") for head in plurals[0])]

    def verb_forms(self, term: str) -> list[Form]:
        verb, space, rest = term.partition(" ")
        forms = zip(self.verbs.conjugated(verb), cast(list[Tag], self.verbs.tags.split()), strict=False)
        return [Form(form + space + rest, tag) for form, tag in forms] or [Form(term, "base")]

    def agrees_alike(self, proxy: str, term: str) -> bool:
        has_noun = term.partition(" ")[0] not in self.links and term[-1].islower()
        return has_noun and self._is_feminine(proxy) == self._is_feminine(term)

    def is_verb(self, place: Place) -> bool | None:
        before, after = (
            ["", *regex.findall(r"\w+|\S", place.before.lower())][-1],
            regex.match(r" (\w+)", place.after.lower()),
        )
        determiners = {*self._feminines, *self._feminines.values()}
        if before in determiners or (before in self.links and place.text.lower()[-1] != "r"):
            return False
        # A determiner that is not contracted with a preposition begins the verb's object.
        has_object = (after is not None and after[1] in determiners - self.links and len(after[1]) > 1) or (
            after and after[1] == "o"
        )
        return True if before in self.before_verb or has_object else None

    def usage(self, place: Place, plural: bool) -> Usage:
        """What these languages link by a preposition, others may write as a compound."""
        before, after = place.before.split()[-1:], place.after.split()[:1]
        follows_word = bool(before) and before[0].lower() not in {
            *self.links,
            *self._feminines,
            *self._feminines.values(),
        }
        return Usage(
            plural,
            after_noun=not self.links.isdisjoint(after),
            before_noun=not self.links.isdisjoint(before),
            is_adjective=follows_word and _ADJECTIVE.fullmatch(place.text) is not None,
        )

    def with_verb(self, sentence: str, term: str) -> str:
        verb, space, rest = term.partition(" ")
        pairs = list(zip(self.verbs.conjugated(self.verbs.proxy), self.verbs.conjugated(verb), strict=False))
        forms = dict(reversed(pairs))
        proxy = next((word for word in regex.finditer(r"\w+", sentence) if word[0].lower() in forms), None)
        if not proxy:
            return sentence
        return (
            sentence[: proxy.start()]
            + cased_like(proxy[0], forms[proxy[0].lower()])
            + space
            + rest
            + sentence[proxy.end() :]
        )

    def agreeing(self, place: Place, term: str, usage: Usage) -> list[Wording]:
        """The determiners before the term take its gender. An `a` may be a preposition, and stays."""
        if not self.feminine or usage.is_adjective or not term[-1].islower():
            return []
        before, masculines = place.before, {feminine: masculine for masculine, feminine in self._feminines.items()}
        right = self._feminines if self._is_feminine(term) else masculines
        end = len(before)
        while (word := regex.search(r"(\w+) $", before[:end])) and word[1].lower() in {*right, *right.values()}:
            if word[1].lower() in right and word[1].lower() != "a":
                before = before[: word.start()] + cased_like(word[1], right[word[1].lower()]) + before[word.end(1) :]
            end = word.start()
        return [Wording(before + place.text + place.after)]

    def _is_feminine(self, term: str) -> bool:
        return regex.fullmatch(self.feminine, term.partition(" ")[0].lower()) is not None
