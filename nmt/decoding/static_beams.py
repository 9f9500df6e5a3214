"""Beam search in tensors whose shapes and addresses never change, so that a GPU can replay its step.

Nothing in `begin` or `advance` reads a value on the host, and a finished sentence stays in the batch. Each step only
logs its choices. The host reads that log once, at the end, and follows it back from each sentence's best ending.
"""

from collections.abc import Sequence
from math import inf

import numpy as np
import torch
from torch import Tensor

from nmt.decoding.search import TWIN_TOKENS, Goal, Hypothesis
from nmt.runtime.device import Allocator
from nmt.search_options import SearchOptions

TOP_K_BLOCK = 128  # ids


def top_k(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk` over a multiple of `TOP_K_BLOCK` ids, in one pass over them where PyTorch's own makes five.

    The best `count` ids all lie in the `count` blocks that have the highest maxima.
    """
    blocks = scores.unflatten(-1, (-1, TOP_K_BLOCK))
    numbers = blocks.amax(-1).topk(min(count, blocks.shape[-2]), sorted=False).indices
    ids = (numbers[..., None] * TOP_K_BLOCK + torch.arange(TOP_K_BLOCK, device=scores.device)).flatten(-2)
    best, places = scores.gather(-1, ids).topk(count)
    return best, ids.gather(-1, places)


class StaticBeams:
    """B sentences of N beams each, for at most L steps."""

    def __init__(self, allocate: Allocator, sentences: int, beams: int, steps: int, eos: int) -> None:
        self._beams, self._eos = beams, eos
        self._options = allocate(torch.float64, 1 + steps)  # the margin for pruning, and each step's divisor
        self._numbers = allocate(torch.long, beams)
        self.step = allocate(torch.long, 1)
        self.tokens = allocate(torch.long, sentences, beams)
        self.parents = allocate(torch.long, sentences, beams)  # the beam that each was at the step before
        self._totals = allocate(torch.float64, sentences, beams)  # minus infinity for a dropped beam
        self._endings = allocate(torch.long, sentences, beams, TWIN_TOKENS)
        self._score = allocate(torch.float64, sentences)  # of the best finished hypothesis
        self.done = allocate(torch.bool, sentences)
        self._log = allocate(torch.float64, steps, 6, sentences, beams)

    def configure(self, options: SearchOptions) -> None:
        divisors = map(options.divisor, range(1, len(self._options)))
        self._options.copy_(torch.tensor([options.margin if options.prune else inf, *divisors], dtype=torch.float64))

    def begin(self, tokens: Tensor) -> None:
        """Start each sentence with one beam, from its token in [B, 1]."""
        self._numbers.copy_(torch.arange(self._beams, device=tokens.device))
        self.tokens.copy_(tokens)
        self._totals.fill_(-inf)[:, 0].zero_()
        self._score.fill_(-inf)
        for tensor in (self.step, self.done, self.parents, self._endings):
            tensor.zero_()

    def advance(self, log_probs: Tensor, alignment: Tensor | None, limits: Tensor, avoided: Tensor) -> None:
        """`log_probs` [B, N, V] and `alignment` [B, N] are the model's prediction after `tokens`.

        `limits` [B, 1] and `avoided` [B, A] are the goals'. A leaves room for EOS, whether or not that is avoided.
        """
        beams, top = self._beams, self._beams + avoided.shape[1]
        best, ids = top_k(log_probs, top)
        barred = (ids[..., None] == avoided[:, None, None]).any(3) & (self.step == 0)
        candidates = (self._totals[..., None] + best).masked_fill_(barred, -inf).flatten(1)
        candidates, order = candidates.sort(dim=1, descending=True, stable=True)
        tokens, parents = ids.flatten(1).gather(1, order), order // top
        is_eos = tokens == self._eos

        at_limit, divisor = self.step >= limits, self._options[1:].index_select(0, self.step)
        ending = (is_eos & (candidates > -inf))[:, :beams, None] & (parents[:, :beams, None] == self._numbers)
        goes_on = ~(ending.any(1) | at_limit) | self.done[:, None]
        ended = (self._totals + log_probs[:, :, self._eos]).masked_fill_(goes_on, -inf)
        torch.maximum(self._score, ended.amax(1) / divisor, out=self._score)

        chosen = is_eos.int().argsort(dim=1, stable=True)[:, :beams]
        for own, ranked in ((self.tokens, tokens), (self.parents, parents), (self._totals, candidates)):
            torch.gather(ranked, 1, chosen, out=own)
        aligned = self.tokens if alignment is None else alignment
        entry = torch.stack([ended, ids[:, :, 0], self.tokens, self.parents, self._totals, aligned])
        self._log.index_copy_(0, self.step, entry[None])
        if beams > 1:
            self._prune()
        self.done |= at_limit[:, 0] | (self._totals[:, 0] / divisor <= self._score)
        self.step += 1

    def _prune(self) -> None:
        margin, earlier = self._options[:1], self._numbers[:, None] > self._numbers
        endings = self._endings.gather(1, self.parents[..., None].expand_as(self._endings))
        self._endings.copy_(torch.cat([endings[:, :, 1:], self.tokens[..., None]], 2))
        twins = ((self._endings[:, :, None] == self._endings[:, None]).all(3) & earlier).any(2) & (margin < inf)
        self._totals.masked_fill_(twins | (self._totals < self._totals[:, :1] - margin), -inf)

    def results(self, goals: Sequence[Goal], options: SearchOptions, steps: int, *, aligns: bool) -> list[Hypothesis]:
        """The best hypothesis of each of the first rows, after so many `steps`."""
        # Each is [L, B, N]. `ended`, `likeliest` and `aligned` are of the beams before a step, and the others after it.
        ended, likeliest, tokens, parents, totals, aligned = self._log[:steps].cpu().numpy().swapaxes(0, 1)
        scores = ended / np.array([options.divisor(length + 1) for length in range(steps)])[:, None, None]
        rows = np.arange(len(goals))
        lengths, enders = np.divmod(scores.swapaxes(0, 1)[rows].reshape(len(rows), -1).argmax(1), self._beams)

        written, sources = np.zeros((2, len(rows), steps), np.int64)
        running, beams = np.zeros((len(rows), steps + 1)), enders
        for step in reversed(range(lengths.max())):
            begun = step < lengths
            written[:, step] = tokens[step, rows, beams]
            running[:, step + 1] = np.where(begun, totals[step, rows, beams], 0)
            beams = np.where(begun, parents[step, rows, beams].astype(np.int64), beams)
            sources[:, step] = aligned[step, rows, beams]

        log_probs, found = np.diff(running), []
        for row, (goal, length, ender) in enumerate(zip(goals, lengths.tolist(), enders.tolist(), strict=True)):
            total, cut = float(ended[length, row, ender]), goal.limit <= length
            cut = cut and bool(likeliest[length, row, ender] != self._eos)
            ids, each = written[row, :length].tolist(), log_probs[row, :length].tolist()
            hypothesis = Hypothesis.scored(options, ids, each, total, cut=cut)
            found.append(hypothesis._replace(alignment=sources[row, : length * aligns].tolist()))
        return found
