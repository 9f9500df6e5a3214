"""Mending an imperative into which a model has copied the infinitive of a separable verb."""

from collections.abc import Iterator

import regex

from nmt.languages.german import conjugation, verbs
from nmt.languages.inflection import cased_like
from nmt.languages.profile import words

_BEFORE_SIE = regex.compile(r"(?:^\W*|[.:;,] | und | oder |[Bb]itte |[Dd]ann )\K\p{L}{4,}n(?= Sie\b)")
# With most verbs, `um` and `durch` do not come off.
_EITHER_WAY = regex.compile(r"um(?!benennen|drehen|rühren|schalten|wandeln|stellen|füllen)|durch(?!führen|lesen)")
_UNCLEAR_END = regex.compile(r"[.!?] \p{Lu}| - ")  # an abbreviation or another sentence, and the path of a menu
_TAKE_INFINITIVES = verbs.AUXILIARIES | words("gehen kommen lassen")


def misplaced_particles(text: str) -> Iterator[tuple[int, int, str]]:
    """The edits that make `Nehmen Sie es ab` of `Abnehmen Sie es`, and of `Nehmen Sie es abnehmen`."""
    done = 0
    for first in _BEFORE_SIE.finditer(text) if "n Sie" in text else ():
        if first.start() < done:
            continue
        particle, verb = _divided(first[0].lower())
        end = done = first.end() + conjugation.clause_length(text[first.end() :])
        last = text[first.end() : end].rpartition(" ")[2]
        if _UNCLEAR_END.search(text, first.end(), end):
            continue
        if particle:
            is_stray = last in verbs.PARTICLES or last == first[0].lower()
            yield *first.span(), cased_like(first[0], verb)
            yield end - (len(last) + 1) * is_stray, end, f" {particle}"
        elif (copy := _divided(last))[0] and copy[1] == verb and verb not in _TAKE_INFINITIVES:
            yield end - len(last), end, copy[0]


def _divided(infinitive: str) -> tuple[str, str]:
    """The separable particle, which may be empty, and the rest."""
    verb = conjugation.parse(infinitive)
    if _EITHER_WAY.match(infinitive) or not verbs.known(verb.infinitive, "Sie"):
        return "", infinitive
    return verb.particle.replace("wiederher", "wieder her"), verb.infinitive
