"""Repairs in which the model's scores choose among several wordings of a finished translation.

A repair is a generator. It yields probes, receives their log-probabilities, and returns the new result.
"""

from collections.abc import Generator, Sequence
from itertools import takewhile
from typing import TypeVar

from nmt.document.spans import Edit, moved
from nmt.safeguards import fragments
from nmt.safeguards.attempts import Result
from nmt.safeguards.masking import Mask
from nmt.safeguards.setting import Setting
from nmt.text_model import Heartbeat, TextModel

MARGIN = 0.5  # in nats, by which another wording must beat the first

Outcome = TypeVar("Outcome")
Probes = list[tuple[str, str]]  # sources and translations, as the model reads them
Repair = Generator[Probes, list[float], Result]


def run_repairs(
    repairs: Sequence[Generator[Probes, list[float], Outcome]], model: TextModel, heartbeat: Heartbeat
) -> list[Outcome]:
    """The repairs take turns, so that their probes share the model's batches."""
    results: dict[int, Outcome] = {}
    scores: dict[int, list[float] | None] = dict.fromkeys(range(len(repairs)))
    while scores:
        probes: dict[int, Probes] = {}
        for i, own in scores.items():
            try:
                probes[i] = next(repairs[i]) if own is None else repairs[i].send(own)
            except StopIteration as end:
                results[i] = end.value
        pairs = [pair for own in probes.values() for pair in own]
        scored = iter(model.likelihoods(pairs, heartbeat) if pairs else ())
        scores = {i: [sum(token.log_prob for token in next(scored) or ()) for _ in own] for i, own in probes.items()}
    return [results[i] for i in range(len(repairs))]


def likeliest(
    source: str, translations: Sequence[str], mask: Mask, setting: Setting
) -> Generator[Probes, list[float], int]:
    """The index of the translation that the model prefers. `source` is the sentence as the model is to read it."""
    scores = yield [(source, fragments.translation_as_shown(mask, setting, own)) for own in translations]
    if 0 in scores:  # one was too long to be scored
        return 0
    return max(range(len(scores)), key=lambda i: scores[i] + MARGIN * (i == 0))


def reworded(result: Result, translation: str) -> Result:
    """The result with one stretch of its translation changed. Its doubts still point at the same words."""
    old = result.translation
    start = _common_length(old, translation)
    same_end = _common_length(old[start:][::-1], translation[start:][::-1])
    edits = [Edit(start, len(old) - same_end, translation[start : len(translation) - same_end])]
    doubts = [doubt.model_copy(update={"translation": moved(doubt.translation, edits)}) for doubt in result.doubts]
    return result._replace(translation=translation, doubts=doubts)


def _common_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))
