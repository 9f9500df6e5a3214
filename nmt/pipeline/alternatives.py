"""Other translations of sentences that have been translated.

A beam's runners-up mostly differ in a comma, and a greedy search has none. So the model is made to leave the
translation at a word that it was unsure of, and completes it from there. Each such fork then goes through the
safeguards and the check of meaning, as the translation did.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from nmt.context.word_changes import WordChanges, words
from nmt.languages.scripts import is_unspaced
from nmt.results import Segment
from nmt.safeguards.attempts import Part
from nmt.safeguards.dispatch import Dispatcher, Job, Translated
from nmt.text_model import Output, Request, ScoredToken

SPARE_FORKS = 3  # beyond the number of alternatives that is asked for, since some are dropped
MAX_LOSS = 5.0  # in nats, by which a fork may be less likely than the translation


class _Fork(NamedTuple):
    sentence: int
    part: Part
    request: Request
    least_log_prob: float


class _Candidate(NamedTuple):
    fork: _Fork
    output: Output

    @property
    def margin(self) -> float:
        return self.output.confidence * (self.output.target_tokens + 1) - self.fork.least_log_prob


def find_alternatives(
    segments: Sequence[Segment], count: int, dispatcher: Dispatcher, checked: Callable[[Sequence[Job]], list[Segment]]
) -> list[list[str]]:
    """Up to `count` for each segment, the likeliest first. `checked` applies the safeguards and adds the doubts."""
    drafts = dispatcher.translate([Job(segment.source) for segment in segments])
    forks = _forks(segments, drafts, count + SPARE_FORKS, dispatcher)
    best: list[list[_Candidate]] = [[] for _ in segments]
    for _ in range(count):  # a fork that has given a good candidate is asked for its next choice at the same word
        outputs = dispatcher.outputs([fork.request for fork in forks])
        new = [candidate for candidate in map(_Candidate, forks, outputs) if candidate.margin >= 0]
        for candidate in new:
            best[candidate.fork.sentence].append(candidate)
        best = [sorted(own, key=lambda candidate: -candidate.margin)[: count + SPARE_FORKS] for own in best]
        forks = [_next_choice(candidate) for candidate in new if candidate in best[candidate.fork.sentence][:count]]
    jobs = [
        Job(draft.source, known={**draft.outputs, candidate.fork.part: candidate.output})
        for draft, own in zip(drafts, best, strict=True)
        for candidate in own
    ]
    others = iter(checked(jobs))
    return [
        _acceptable(segment, list(islice(others, len(own))), dispatcher)[:count]
        for segment, own in zip(segments, best, strict=True)
    ]


def _forks(
    segments: Sequence[Segment], drafts: Sequence[Translated], count: int, dispatcher: Dispatcher
) -> list[_Fork]:
    """For each part of each sentence, those at the `count` words that are least likely."""
    written: list[tuple[int, Part, str]] = []
    for number, (segment, draft) in enumerate(zip(segments, drafts, strict=True)):
        parts = draft.result.parts
        if len(parts) == 1 and draft.result.translation != segment.translation:  # context may have revised it
            written.append((number, parts[0], dispatcher.shown_translation(segment.source, segment.translation)))
        else:
            written += [(number, part, draft.outputs[part].text) for part in parts]
    scored = dispatcher.setting.model.likelihoods(
        [(part.text, text) for _, part, text in written], dispatcher.heartbeat
    )
    forks = []
    for (number, part, text), tokens in zip(written, scored, strict=True):
        log_probs = [token.log_prob for token in tokens or ()]
        for place in sorted(_word_starts(text, tokens or ()), key=log_probs.__getitem__)[:count]:
            request = Request(part.text, avoided=(text,), beginning=text, beginning_log_probs=log_probs, fork=place)
            forks.append(_Fork(number, part, request, sum(log_probs) - MAX_LOSS))
    return forks


def _word_starts(text: str, tokens: Sequence[ScoredToken]) -> list[int]:
    """The tokens that begin a word, or are the bare space before one. A fork inside a word might misspell it."""
    starts = [
        place
        for place, (start, end, *_) in enumerate(tokens)
        if start < end and (not start or text[start - 1].isspace() or is_unspaced(text[start]))
    ]
    return sorted(
        {*starts, *(place - 1 for place in starts if place and tokens[place - 1].start == tokens[place - 1].end)}
    )


def _next_choice(candidate: _Candidate) -> _Fork:
    request = candidate.fork.request
    return candidate.fork._replace(request=request._replace(avoided=(*request.avoided, candidate.output.text)))


def _acceptable(segment: Segment, others: Sequence[Segment], dispatcher: Dispatcher) -> list[str]:
    """Those that raise no new doubt, and have other words but omit none. Forks read no context, so pronouns stay."""
    context_words = dispatcher.setting.languages.target.context
    pronouns = context_words.guessed_pronouns.union(*context_words.pronoun_genders) if segment.context else frozenset()
    distinct = {"".join(words(segment.translation)): segment.translation}
    for other in others:
        changes = WordChanges(segment.translation, other.translation)
        # A model that has left a very short translation at its first word often invents a longer one.
        is_invented = len(changes.new) > len(changes.old) and set(changes.new).isdisjoint(changes.old)
        is_faulty = is_invented or changes.drops_words(context_words.optional_words) or changes.changes_one_of(pronouns)
        if not is_faulty and set(other.warnings) <= set(segment.warnings):
            distinct.setdefault("".join(changes.new), other.translation)
    return list(distinct.values())[1:]
