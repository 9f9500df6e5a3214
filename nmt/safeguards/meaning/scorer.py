"""Asking a pair's model, and one for the reverse direction, for the signals of a translation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from nmt.habits import Habits
from nmt.safeguards.meaning.omissions import partial_sources
from nmt.safeguards.meaning.signals import Evidence, Signal
from nmt.text_model import Heartbeat, Request, ScoredToken, TextModel, wait_for


class Scoring(Protocol):
    """The part of a `TextModel` that the check needs."""

    @property
    def habits(self) -> Habits: ...

    def likelihoods(self, pairs: Sequence[tuple[str, str]], heartbeat: Heartbeat) -> list[list[ScoredToken] | None]: ...


class Case(NamedTuple):
    """A sentence and its translation, as the models read them."""

    source: str
    translation: str
    plain: str  # the translation without any hints that the model copied into it


@dataclass(frozen=True)
class Relay:
    """Scores a pair that has no direct model: `first` translates into the language that `second` reads."""

    first: TextModel
    second: TextModel

    @property
    def habits(self) -> Habits:
        return self.second.habits

    def likelihoods(self, pairs: Sequence[tuple[str, str]], heartbeat: Heartbeat) -> list[list[ScoredToken] | None]:
        outputs = wait_for(self.first.translate([Request(source) for source, _ in pairs]), heartbeat)
        between = (self.first.source.without_hints(output.text) for output in outputs)
        return self.second.likelihoods([(text, pair[1]) for text, pair in zip(between, pairs, strict=True)], heartbeat)


class Scorer:
    def __init__(self, forward: Scoring, reverse: Scoring | None = None) -> None:
        """A model whose limits are not known is never asked."""
        self._forward, self._reverse = forward, reverse

    def evidence(self, cases: Sequence[Case], heartbeat: Heartbeat) -> list[Evidence | None]:
        """None for a case that is too long."""
        found: list[Evidence | None] = [None] * len(cases)
        if (limits := self._forward.habits.meaning) is None:
            return found
        scores = self._forward.likelihoods([(case.source, case.translation) for case in cases], heartbeat)
        read_back: dict[int, Signal] = {}
        for i, (case, tokens) in enumerate(zip(cases, scores, strict=True)):
            if tokens:
                found[i] = Evidence(signal := Signal.of_translation(case.translation, tokens, limits))
                if signal.needs_reverse(limits):
                    read_back[i] = signal
        if self._reverse and (reverse_limits := self._reverse.habits.meaning):
            scores = self._reverse.likelihoods([(cases[i].plain, cases[i].source) for i in read_back], heartbeat)
            for (i, signal), tokens in zip(read_back.items(), scores, strict=True):
                found[i] = Evidence(
                    signal, Signal.of_source(cases[i].source, tokens, reverse_limits) if tokens else None
                )
            return found
        omitted = self._omitted(
            {i: cases[i] for i, own in enumerate(found) if own and not own.forward.is_foreign}, heartbeat
        )
        return [own and own._replace(omitted=omitted.get(i, "")) for i, own in enumerate(found)]

    def _omitted(self, cases: Mapping[int, Case], heartbeat: Heartbeat) -> dict[int, str]:
        """For each case, the word without which its translation is likeliest. It is empty for the whole source."""
        probes = [(i, *both) for i, case in cases.items() for both in partial_sources(case.source, case.plain)]
        # An output's text brings the scores of its own search along, and a plain string does not.
        scores = self._forward.likelihoods([(source, str(cases[i].plain)) for i, _, source in probes], heartbeat)
        totals = [sum(token.log_prob for token in tokens) if tokens else -math.inf for tokens in scores]
        ranked = sorted(zip(totals, probes, strict=True), key=lambda scored: (scored[0], not scored[1][1]))
        return {i: word for _, (i, word, _) in ranked}
