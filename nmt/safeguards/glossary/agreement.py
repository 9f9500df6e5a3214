"""Making a translation agree with its terms, whose gender and endings the model could only guess.

The target language offers the wordings that its grammar allows. If there are several, the model's scores choose. They
are taken with a common noun in the term's place, since the model would otherwise prefer its own mistake again.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import regex

from nmt.languages.inflection import Place
from nmt.safeguards.attempts import Result
from nmt.safeguards.glossary.terms import Term
from nmt.safeguards.masking import Mask
from nmt.safeguards.probing import Repair, likeliest, reworded
from nmt.safeguards.setting import Setting

MAX_AGREED, MAX_PROBED = 40, 8  # terms of one sentence; one with more is a list
_TAKEN = "\ue000"  # covers what belongs to another term or to a protected span


def agreed(result: Result, mask: Mask, setting: Setting) -> Repair:
    grammar, probed = setting.languages.target.inflection, 0
    # A term is sought in any of its forms, whichever way the chosen attempt showed it.
    inflected = (term for term in mask.terms if not (term.entry.is_verb or term.entry.is_name or mask.in_capitals))
    nouns = [replace(term, is_disclosed=True) for term in inflected]
    for number, term in enumerate(nouns[:MAX_AGREED]):
        if place := _place(result.translation, number, nouns, mask):
            result = reworded(result, grammar.compounded(place, term.entry.target, term.usage))
    for number, term in enumerate(nouns[:MAX_AGREED]):
        place = _place(result.translation, number, nouns, mask)
        wordings, best = grammar.agreeing(place, term.entry.target, term.usage) if place else [], 0
        if len({wording.sentence for wording in wordings}) > 1 and probed < MAX_PROBED:
            probed += 1
            probes = [wording.probe for wording in wordings]
            best = yield from likeliest(_source_with_probe(term, mask), probes, mask, setting)
        if wordings:
            result = reworded(result, wordings[best].sentence)
    return result


def _place(translation: str, number: int, terms: Sequence[Term], mask: Mask) -> Place | None:
    """Where one of the terms is. Occurrences of the same term are taken to keep their order."""
    protected = [
        piece.text for piece in mask.kept if piece.needed == "once" and piece.text not in {t.text for t in terms}
    ]
    free = (
        regex.sub(r"\L<spans>", lambda span: _TAKEN * len(span[0]), translation, spans=protected)
        if protected
        else translation
    )
    term = terms[number]
    containing = {
        other.key: other
        for other in terms
        if len(other.key) > len(term.key) and term.key[:3].lower() in other.key.lower()
    }
    for longer in containing.values():
        for start, end, _ in longer.find(free):
            free = free[:start] + _TAKEN * (end - start) + free[end:]
    earlier = sum(other.key == term.key for other in terms[:number])
    for start, end, _ in islice(term.find(free), earlier, None):
        return Place(translation[:start], translation[start:end], translation[end:])
    return None


def _source_with_probe(term: Term, mask: Mask) -> str:
    grammar = term.language.inflection
    noun = grammar.plurals(grammar.probe_noun)[0] if term.usage.plural else grammar.probe_noun
    shown = (
        noun if isinstance(piece, Term) and piece.entry == term.entry else text
        for piece, text in zip(mask.pieces, mask.shown, strict=True)
    )
    return " ".join("".join(shown).split())
