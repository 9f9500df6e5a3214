"""Batched beam search and greedy search. They see the model only as "encode, then step"."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nmt.decoding.kv_cache import DecoderState
from nmt.runtime.graphs import Array
from nmt.search_options import SearchOptions

TWIN_TOKENS = 2  # of two beams whose last this many tokens are equal, the worse one is pruned


class Hypothesis(NamedTuple):
    tokens: list[int]  # after the forced beginning, without EOS
    score: float
    cut: bool  # it was ended at the length limit
    confidence: float = 0.0  # the mean log-probability of a token
    log_probs: Sequence[float] = ()  # of each of `tokens`
    # For each of `tokens`, the position in the model's source that it attends to most. Empty without an alignment head.
    alignment: Sequence[int] = ()

    @classmethod
    def scored(
        cls, options: SearchOptions, tokens: list[int], log_probs: Sequence[float], total: float, *, cut: bool
    ) -> "Hypothesis":
        """`total` is the log-probability of the tokens and their EOS."""
        length = len(tokens) + 1
        return cls(tokens, total / options.divisor(length), cut, total / length, log_probs)


class Goal(NamedTuple):
    """The constraints on one sentence's search."""

    beginning: list[int]  # the start token and any forced prefix
    limit: int  # the most tokens that may follow the beginning
    avoided: Collection[int]  # ids that may not come first; with EOS among them, the output is never empty
    shortlist: Array | None = None  # the only ids that it may write; None allows all


class Scores(NamedTuple):
    """The result of forced decoding, with an entry for each token."""

    log_probs: list[float]
    likeliest: list[int]  # the token that the decoder would have chosen there
    alignment: Sequence[int] = ()  # as in a Hypothesis
    likeliest_log_probs: Sequence[float] = ()


Steps = Iterator[dict[int, Hypothesis]]  # after each step, the sentences that it finished


def beam_search(decoding: DecoderState, goals: Sequence[Goal], eos: int, options: SearchOptions) -> Steps:
    """A sentence is done when no open beam scores higher, at its present length, than the best finished one."""
    tokens, limits = _begin(decoding, goals), np.array([goal.limit for goal in goals])  # [B, N] and [B]
    beam = options.beam_size
    top = beam + max(len({eos, *goal.avoided}) for goal in goals)  # leaves `beam` candidates that go on
    best = [Hypothesis([], -np.inf, True)] * len(goals)

    # Row r of each of these belongs to sentence sentences[r]. A dropped beam's total is minus infinity.
    sentences = np.arange(len(goals))
    parents, totals = np.zeros_like(tokens), np.zeros(tokens.shape)
    written = np.zeros((*tokens.shape, 0), np.int64)  # [B, N, length]
    aligned = written.copy()  # the same shape, or empty without an alignment head
    running = np.zeros((*tokens.shape, 1))  # [B, N, 1 + length], the total after each token

    while len(sentences):
        predictions = decoding.step(tokens, parents, totals > -np.inf, eos, top)
        rows, length = np.arange(len(sentences))[:, None], written.shape[2]
        candidates = (totals[..., None] + predictions.log_probs).reshape(len(rows), -1)
        ids = predictions.ids.reshape(len(rows), -1)
        for row, goal in enumerate(goals if length == 0 else ()):
            candidates[row, np.isin(ids[row], list(goal.avoided))] = -np.inf
        order = np.argsort(-candidates, axis=1, kind="stable")
        is_eos = ids[rows, order] == eos

        at_limit = limits[sentences] <= length
        may_end = np.zeros(totals.shape, bool) | at_limit[:, None]
        ending_rows, ranks = np.nonzero(is_eos[:, :beam] & (candidates[rows, order[:, :beam]] > -np.inf))
        may_end[ending_rows, order[ending_rows, ranks] // top] = True
        ended = np.where(may_end, totals + predictions.wanted, -np.inf)
        for row in np.flatnonzero(may_end.any(1)).tolist():
            ender = ended[row].argmax()
            if (total := float(ended[row, ender])) / options.divisor(length + 1) > best[sentences[row]].score:
                cut = bool(at_limit[row] and predictions.ids[row, ender, 0] != eos)
                log_probs = np.diff(running[row, ender]).tolist()
                found = Hypothesis.scored(options, written[row, ender].tolist(), log_probs, total, cut=cut)
                best[sentences[row]] = found._replace(alignment=aligned[row, ender].tolist())

        chosen = order[rows, np.argsort(is_eos, axis=1, kind="stable")[:, :beam]]
        tokens, parents, totals = ids[rows, chosen], chosen // top, candidates[rows, chosen]
        written = np.concatenate([written[rows, parents], tokens[..., None]], 2)
        running = np.concatenate([running[rows, parents], totals[..., None]], 2)
        if predictions.alignment is not None:
            aligned = np.concatenate([aligned, predictions.alignment[..., None]], 2)
        aligned = aligned[rows, parents]
        if options.prune:
            totals[_prunable(totals, written[:, :, -TWIN_TOKENS:], options.margin)] = -np.inf

        to_beat = np.array([best[sentence].score for sentence in sentences])
        done = at_limit | (totals[:, 0] / options.divisor(length + 1) <= to_beat)
        yield {sentence: best[sentence] for sentence in sentences[done].tolist()}
        if done.any():
            kept = decoding.drop(done)
            sentences, tokens, parents = sentences[kept], tokens[kept], parents[kept]
            totals, written, running, aligned = totals[kept], written[kept], running[kept], aligned[kept]


def greedy_search(decoding: DecoderState, goals: Sequence[Goal], eos: int, options: SearchOptions) -> Steps:
    """What `beam_search` finds with one beam, without its bookkeeping, which takes as long as a small model."""
    tokens, limits = _begin(decoding, goals), np.array([goal.limit for goal in goals])
    sentences = np.arange(len(goals))  # of each row in the batch
    written, aligned = np.zeros((2, limits.max() + 1, len(goals)), np.int64)
    log_probs = np.zeros(written.shape)
    parents, alive = np.zeros_like(tokens), np.ones(tokens.shape, bool)

    for length in range(len(written)):
        top = 1 if length else 1 + max(len(goal.avoided) for goal in goals)
        predictions = decoding.step(tokens, parents[: len(tokens)], alive[: len(tokens)], eos, top)
        ids, rows = predictions.ids[:, 0], np.arange(len(tokens))
        ranks = 0 if length else [_first_allowed(own, goal) for own, goal in zip(ids.tolist(), goals, strict=True)]
        written[length, sentences] = chosen = ids[rows, ranks]
        log_probs[length, sentences] = predictions.log_probs[rows, 0, ranks]
        if predictions.alignment is not None:
            aligned[length, sentences] = predictions.alignment[:, 0]

        done, finished = (chosen == eos) | (limits <= length), {}
        for row in np.flatnonzero(done).tolist():
            sentence = int(sentences[row])
            own = log_probs[:length, sentence].tolist()
            total, cut = sum(own) + float(predictions.wanted[row, 0]), bool(eos not in (ids[row, 0], chosen[row]))
            found = Hypothesis.scored(options, written[:length, sentence].tolist(), own, total, cut=cut)
            alignment = [] if predictions.alignment is None else aligned[:length, sentence].tolist()
            finished[sentence] = found._replace(alignment=alignment)
        yield finished
        if len(finished) == len(sentences):
            return
        kept = decoding.drop(done) if finished else rows
        sentences, limits, tokens = sentences[kept], limits[kept], chosen[kept, None]


def _begin(decoding: DecoderState, goals: Sequence[Goal]) -> Array:
    """Pass any forced prefixes through the decoder, and return the tokens [B, 1] that the search starts from."""
    beginnings = [goal.beginning for goal in goals]
    if any(len(beginning) > 1 for beginning in beginnings):
        decoding.prefill(beginnings, list(map(len, beginnings)))
    return np.array([beginning[-1:] for beginning in beginnings], np.int64)


def _first_allowed(ids: Sequence[int], goal: Goal) -> int:
    return next(rank for rank, token in enumerate(ids) if token not in goal.avoided)


def _prunable(totals: Array, endings: Array, margin: float) -> Array:
    """Which beams are far behind the best, or end like a better one. The beams are sorted, best first."""
    better_twins = (endings[:, :, None] == endings[:, None]).all(3) & np.tri(totals.shape[1], k=-1, dtype=bool)
    prunable: Array = (totals < totals[:, :1] - margin) | better_twins.any(2)
    return prunable


def forced_scores(
    decoding: DecoderState, beginnings: Sequence[list[int]], continuations: Sequence[list[int]]
) -> list[Scores]:
    pairs = list(zip(beginnings, continuations, strict=True))
    predictions = decoding.prefill([beginning + rest for beginning, rest in pairs], list(map(len, beginnings)))
    spans = [slice(len(beginning) - 1, len(beginning) - 1 + len(rest)) for beginning, rest in pairs]
    alignment = np.empty((len(spans), 0)) if predictions.alignment is None else predictions.alignment
    return [
        Scores(
            predictions.wanted[i, span].tolist(),
            predictions.ids[i, span, 0].tolist(),
            alignment[i, span].tolist(),
            predictions.log_probs[i, span, 0].tolist(),
        )
        for i, span in enumerate(spans)
    ]
