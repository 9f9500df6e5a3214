"""Making a translation agree with its terms, whose gender and endings the model could only guess.

The target language offers the wordings that its grammar allows. If there are several, the model's scores choose. They
are taken with a common noun in the term's place, since the model would otherwise prefer its own mistake again.
"""

from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import takewhile

import regex

from nmt.document.spans import Edit, moved
from nmt.languages.inflection import Place, Wording
from nmt.safeguards import fragments
from nmt.safeguards.attempts import Result
from nmt.safeguards.glossary.terms import Term
from nmt.safeguards.masking import Mask
from nmt.safeguards.setting import Setting
from nmt.text_model import Heartbeat

MARGIN = 0.5  # in nats, by which another wording must beat the one that changes least
MAX_PROBED = 8  # terms of one sentence

_TAKEN = "\ue000"  # covers what belongs to another term or to a protected span

Probes = list[tuple[str, str]]  # sources and translations, as the model reads them
_Agreement = Generator[Probes, list[float], Result]


def with_agreement(
    results: Sequence[Result], masks: Sequence[Mask], setting: Setting, heartbeat: Heartbeat
) -> list[Result]:
    """The sentences take turns, so that their probes share the model's batches."""
    finished = list(results)
    running = {i: _agreement(results[i], mask, setting) for i, mask in enumerate(masks) if mask.terms}
    scores: dict[int, list[float]] = {}
    while running:
        probes: dict[int, Probes] = {}
        for i, agreement in list(running.items()):
            try:
                probes[i] = agreement.send(scores[i]) if i in scores else next(agreement)
            except StopIteration as end:
                finished[i] = end.value
                del running[i]
        scored = iter(setting.model.likelihoods([pair for own in probes.values() for pair in own], heartbeat))
        scores = {i: [sum(token.log_prob for token in next(scored) or ()) for _ in own] for i, own in probes.items()}
    return finished


def _agreement(result: Result, mask: Mask, setting: Setting) -> _Agreement:
    grammar, probed = setting.languages.target.inflection, 0
    nouns = [] if mask.in_capitals else [term for term in mask.terms if not term.entry.is_verb]
    for number, term in enumerate(nouns):
        if place := _place(result.translation, number, nouns, mask):
            result = _changed(result, grammar.compounded(place, term.entry.target, term.usage))
    for number, term in enumerate(nouns):
        place = _place(result.translation, number, nouns, mask)
        wordings = grammar.agreeing(place, term.entry.target, term.usage) if place else []
        if len({wording.sentence for wording in wordings}) > 1 and probed < MAX_PROBED:
            probed += 1
            scores = yield _probes(wordings, term, mask, setting)
            scores[0] += MARGIN
            wordings = [wordings[scores.index(max(scores))]]
        if wordings:
            result = _changed(result, wordings[0].sentence)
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
    terms = [replace(term, is_disclosed=True) for term in terms]  # whichever way the chosen attempt showed them
    term = terms[number]
    for longer in (other for other in terms if len(other.key) > len(term.key)):
        for start, end, _ in longer.find(free):
            free = free[:start] + _TAKEN * (end - start) + free[end:]
    spans = [(start, end) for start, end, _ in term.find(free)]
    earlier = sum(other.key == term.key for other in terms[:number])
    if earlier >= len(spans):
        return None
    start, end = spans[earlier]
    return Place(translation[:start], translation[start:end], translation[end:])


def _probes(wordings: Sequence[Wording], term: Term, mask: Mask, setting: Setting) -> Probes:
    grammar = setting.languages.target.inflection
    noun = grammar.plurals(grammar.probe_noun)[0] if term.usage.plural else grammar.probe_noun
    shown = (noun if piece == term else text for piece, text in zip(mask.pieces, mask.shown, strict=True))
    source = " ".join("".join(shown).split())
    translations = (wording.probe.removeprefix(mask.head).removesuffix(mask.tail) for wording in wordings)
    return [(source, fragments.as_shown(mask, setting, translation)) for translation in translations]


def _changed(result: Result, new: str) -> Result:
    """The result with another translation, in which its doubts still point at the same words."""
    old = result.translation
    start = _common_length(old, new)
    same_end = _common_length(old[start:][::-1], new[start:][::-1])
    edits = [Edit(start, len(old) - same_end, new[start : len(new) - same_end])]
    doubts = [doubt.model_copy(update={"translation": moved(doubt.translation, edits)}) for doubt in result.doubts]
    return result._replace(translation=new, doubts=doubts)


def _common_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))
