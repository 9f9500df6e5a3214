"""The part of a profile that knows how a language addresses the reader, formally or informally."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

import regex

# Languages without a profile in which one pronoun serves for everyone
WITHOUT_REGISTERS = frozenset({"da", "ga", "he", "is", "nb", "nn", "no", "sv"})
Register = Literal["formal", "informal"]
Role = Literal[
    "subject",  # the reader as a subject
    "object",
    "owner",
    "other_subject",  # a pronoun of the third person, which a target may write like its polite one
    "other_owner",  # the same for a possessive or an indirect object
    "question",  # the reader is asked something, with or without a question mark
    "order",
    "group",  # several people are addressed; if a salutation shows that, they are throughout the document
]
NEAR = 0.2  # of a sentence's length, by which a word may move in translation and still be near its source
_NEVER = "(?!)"


@dataclass(frozen=True)
class Cues:
    """Patterns that show one register in a source."""

    pronouns: str = _NEVER  # the language's own pronouns and verb forms for it
    salutation: str = _NEVER  # matches at a sentence's start; its group `name`, if any, must be a given name
    wording: str = _NEVER  # closings, pet names, chat style or the phrases of trade: hints, which are counted


class Clues(NamedTuple):
    """Who plays which role in a source sentence. It settles what the translation leaves open."""

    places: Mapping[Role, Sequence[float]]  # in order, each as a share of the sentence's length
    complete: bool  # false if the source's profile has no `roles`, and only the reader's pronouns were found

    def has(self, role: Role, near: float | None = None) -> bool:
        return bool(self.places.get(role)) and (near is None or self._distance(role, near) <= NEAR)

    def nearest(self, place: float, *roles: Role) -> Role | None:
        """The one of these roles that stands nearest to the place, if the sentence has any."""
        return min(filter(self.has, roles), key=lambda role: self._distance(role, place), default=None)

    def _distance(self, role: Role, place: float) -> float:
        places = self.places[role]
        after = bisect_left(places, place)
        return min(abs(other - place) for other in places[max(0, after - 1) : after + 1])


class Rewriting(NamedTuple):
    edits: Sequence[tuple[int, int, str]]  # each with its start and end
    stuck: Sequence[tuple[int, int]]  # words in the wrong register that could not be rewritten


class ThirdPerson(NamedTuple):
    """For a target in which only the pronouns change if a third person turns out to be the reader."""

    as_reader: Mapping[str, str]
    people: str  # words that such a pronoun could stand for
    things: str  # the same, for a subject whose verb suits a thing too


@dataclass(frozen=True)
class Addressing:
    """The patterns match whole words, and in any letter case unless they say otherwise."""

    # When the language is the source:
    formal: Cues = Cues()
    informal: Cues = Cues()
    plural: str = _NEVER  # pronouns that address several people in an informal text
    roles: Mapping[Role, str] = field(default_factory=dict)
    # The start of a sentence whose first `word` may be polite or of the third person, and in which no other word is of
    # the third person. Letter case counts. The group `owned` matches after a possessive, and `of_people` and
    # `of_things` match what is usually said of those.
    open_start: str = ""
    # When the language is the target:
    third_person: ThirdPerson | None = None
    has_registers: bool = True
    rewrite: Callable[[str, Register, Clues], Rewriting] | None = None
    may_address: Callable[[str], bool] = bool  # a quick test, which is false only if there is nothing to rewrite

    def clues(self, sentence: str) -> Clues:
        own = f"{self.formal.pronouns}|{self.informal.pronouns}"
        roles: Mapping[Role, str] = self.roles or {"subject": own}
        places = {
            role: [match.start() / len(sentence) for match in whole_words(pattern).finditer(sentence)]
            for role, pattern in roles.items()
        }
        return Clues(places, complete=bool(self.roles))


@cache
def whole_words(pattern: str) -> regex.Pattern[str]:
    """It does not match in an address or a path."""
    return regex.compile(rf"(?<![\w@#/]|\w\.)(?:{pattern})(?![\w@]|\.\w)", regex.IGNORECASE)
