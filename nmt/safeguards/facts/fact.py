"""What every kind of fact has in common."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from nmt.document.spans import Range
from nmt.languages.pair import LanguagePair
from nmt.languages.profile import Language
from nmt.results import DoubtKind
from nmt.text_model import Vocabulary

# Finds every value of one sort that a text could be read to have. It is generous, since its finds only ever acquit.
Finder = Callable[[str, Language], Iterable[Hashable]]


class Value(NamedTuple):
    """Something that a text may state, in terms that do not depend on its language."""

    finder: Finder
    value: Hashable


def any_of(finder: Finder, *values: Hashable) -> frozenset[Value]:
    return frozenset(Value(finder, value) for value in values)


@dataclass(frozen=True)
class Fact:
    kind: DoubtKind
    sort: str  # a wrong fact in a translation is paired only with a missing one of the same sort
    span: Range
    needs: tuple[frozenset[Value], ...]  # the translation must have a value from each of these sets
    form: str = ""  # the fact as the target language writes it, if that is known
    standalone: bool = True  # the form needs no inflection, so it may be hidden behind a stand-in
    replaceable: bool = False  # the span is exactly the fact, so another fact's form may take its place
    signature: str = ""  # stays the same when a model copies the fact without converting it
    # If there are rivals, the fact is missing only when the translation has one of them that the source lacks.
    rivals: frozenset[Value] | None = None


class Reading(NamedTuple):
    """What a reader is given besides the text, which is in the source language."""

    languages: LanguagePair
    vocabulary: Vocabulary | None = None  # tells ordinary words from names and acronyms
    names: tuple[str, ...] = ()  # that were found in another way


# Finds the facts that a text clearly states. It is strict, since each of its finds can cause a retry or a warning.
Reader = Callable[[str, Reading], Iterable[Fact]]
