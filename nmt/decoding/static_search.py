"""The static search and scoring, for GPUs. A batch is a copy to the device, a few CUDA graphs, and a copy back.

Sizes are rounded up to a few buckets, so that a graph serves many batches. On a CPU the same work runs without
graphs, which is how it is tested against the plain search.
"""

import math
from collections.abc import Generator, Iterable, Sequence
from functools import partial

from nmt.decoding.inputs import ModelInput
from nmt.decoding.search import Goal, Hypothesis, Scores, Steps
from nmt.decoding.static_buckets import MAX_PREDICTIONS, BatchShape, ScoreBucket, ScoreShape, SearchBucket, SearchShape
from nmt.decoding.static_model import StaticModel
from nmt.errors import LimitError, ModelError
from nmt.runtime.device import Device
from nmt.search_options import SearchOptions

POLL_EVERY = 4  # steps between the host's checks of whether all sentences are done
MIN_SENTENCES = 4  # fewer would take a GPU just as long
MIN_LENGTH = 16  # fused attention wants its keys in multiples of this


class StaticSearch:
    """One task's searches and scores. Any number of batches may be under way, in any threads."""

    def __init__(self, model: StaticModel, eos: int, device: Device) -> None:
        self._model, self._eos, self._device = model, eos, device

    def search(self, inputs: Sequence[ModelInput], goals: Sequence[Goal], options: SearchOptions) -> Steps:
        count = MAX_PREDICTIONS // options.beam_size
        for first in range(0, len(goals), count):
            found = yield from self._search(inputs[first : first + count], goals[first : first + count], options)
            self._check(hypothesis.score for hypothesis in found)
            yield dict(enumerate(found, first))

    def score(self, inputs: Sequence[ModelInput], goals: Sequence[Goal], outputs: Sequence[list[int]]) -> list[Scores]:
        """Forced decoding of each output after its goal's beginning."""
        sequences = [goal.beginning + output for goal, output in zip(goals, outputs, strict=True)]
        rows = [(i.source, i.context, own[:-1], own[1:]) for i, own in zip(inputs, sequences, strict=True)]
        shape = ScoreShape(self._batch_shape(inputs, goals), self._width(len(own) - 1 for own in sequences))
        device = self._device
        with device.lend(self, shape, partial(ScoreBucket, self._model, shape)) as bucket, device.turn():
            bucket.inputs.load(rows, goals)
            device.run(bucket, "score", bucket.score)
            scores = bucket.scores.to("cpu", copy=True).numpy()
        found = []
        for row, (goal, sequence) in enumerate(zip(goals, sequences, strict=True)):
            wanted, likeliest, best, aligned = scores[:, row, len(goal.beginning) - 1 : len(sequence) - 1]
            self._check([wanted.sum()])
            alignment = aligned.astype(int).tolist() if self._model.signature.alignment else []
            found.append(Scores(wanted.tolist(), likeliest.astype(int).tolist(), alignment, best.tolist()))
        return found

    def _search(
        self, inputs: Sequence[ModelInput], goals: Sequence[Goal], options: SearchOptions
    ) -> Generator[dict[int, Hypothesis], None, list[Hypothesis]]:
        """Yields nothing but the chance to run another batch, or to cancel this one."""
        prefixes, steps = [len(goal.beginning) - 1 for goal in goals], 1 + max(0, *(goal.limit for goal in goals))
        shape = SearchShape(
            self._batch_shape(inputs, goals),
            options.beam_size,
            self._width(prefixes) if any(prefixes) else 0,
            _round_up(steps, MIN_LENGTH),
            _round_up(max(len({self._eos, *goal.avoided}) for goal in goals), 1),
        )
        rows = [
            (given.source, given.context, goal.beginning[:-1], goal.beginning[-1:], [goal.limit], [*{*goal.avoided}])
            for given, goal in zip(inputs, goals, strict=True)
        ]
        device, signature = self._device, self._model.signature
        with device.lend(self, shape, partial(SearchBucket, self._model, shape, self._eos)) as bucket:
            with device.turn():
                bucket.inputs.load(rows, goals)
                bucket.beams.configure(options)
                device.run(bucket, "begin", bucket.begin)
            for first in range(0, steps, POLL_EVERY):
                last = min(first + POLL_EVERY, steps)
                # Early steps attend to only the first part of the KV cache, so each reach has its own graph.
                reach = 0 if signature.recurrent else _round_up(last, MIN_LENGTH)
                with device.turn():
                    for _ in range(first, last):
                        device.run(bucket, reach, partial(bucket.advance, reach))
                    if bucket.beams.done.all():
                        break
                yield {}
            with device.turn():
                return bucket.beams.results(goals, options, last, aligns=signature.alignment)

    def _batch_shape(self, inputs: Sequence[ModelInput], goals: Sequence[Goal]) -> BatchShape:
        return BatchShape(
            _round_up(len(inputs), MIN_SENTENCES),
            self._width(len(given.source) for given in inputs),
            self._width(len(given.context) for given in inputs),
            0 if goals[0].shortlist is None else self._model.ids,
        )

    def _width(self, lengths: Iterable[int]) -> int:
        """Nothing may reach beyond the model's positions, since on a GPU a bad index makes all later work fail."""
        longest, config = max(lengths), self._model.config
        if longest > config.max_positions and config.positions != "relative":
            raise LimitError(f"A sentence has {longest} tokens, and the model has {config.max_positions} positions.")
        return max(longest, min(_round_up(longest, MIN_LENGTH), config.max_positions))

    def _check(self, log_probs: Iterable[float]) -> None:
        if not all(map(math.isfinite, log_probs)):
            raise ModelError(f"The model's numbers overflowed in {self._model.dtype}. Use --precision fp32.")


def _round_up(count: int, unit: int) -> int:
    """Round up to 1, 2, 3, 4, 6, 8, 12, 16 and so on times the unit."""
    units = max(1, -(-count // unit))
    power = 1 << (units - 1).bit_length()
    return unit * (power * 3 // 4 if units <= power * 3 // 4 else power)
