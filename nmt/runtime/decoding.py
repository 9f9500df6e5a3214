"""A batch of sentences being decoded: its memory and its key/value cache, on any runtime.

A sentence's beams share one cache, in which each token has one slot, and a mask says which slots are a beam's
ancestors. So choosing beams moves no keys, a step writes only its own, and the words that beams have in common
are stored once. Slots that no beam descends from are freed whenever the cache is full.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nmt.runtime.graphs import Array, Graphs
from nmt.text.context import ModelInput

SPARE_STEPS = 5  # more means fewer copies of the cache, but attention over more empty slots


class Ranked(NamedTuple):
    log_probs: Array  # [B, N, top], in falling order
    ids: Array
    wanted: Array  # [B, N], the log-probability of the token that was asked about


def pad(rows: Sequence[Sequence[int]]) -> tuple[Array, Array]:
    """Ids [B, T] with T at least 1, and lengths [B]."""
    lengths = np.array([len(row) for row in rows], np.int64)
    ids = np.zeros((len(rows), max(1, lengths.max())), np.int64)
    for padded, row in zip(ids, rows, strict=True):
        padded[: len(row)] = row
    return ids, lengths


class Decoding:
    def __init__(self, graphs: Graphs, depth: int, inputs: Sequence[ModelInput]) -> None:
        """`depth` is the number of layers in the graphs' decoder."""
        self._graphs = graphs
        self._memory = graphs.encode([*pad([i.source for i in inputs]), *pad([i.context for i in inputs])])
        # One slot that nothing sees, as graphs cannot take an empty cache. The memory lends it type and device.
        self._cache = [self._memory[-1][:, :, :1] * 0 for _ in range(2 * depth)]
        self._used = 1
        self._positions = np.zeros((len(inputs), 1), np.int64)  # [B, K], of each slot
        self._ancestors = np.zeros((len(inputs), 1, 1), bool)  # [B, beams, K]
        self._lengths = np.zeros((len(inputs), 1), np.int64)  # [B, 1]

    def feed(self, sequences: Sequence[Sequence[int]]) -> Array:
        """Begin with all but the last token of each, in one pass. Returns log p of each next token, [B, T]."""
        tokens, lengths = pad([sequence[:-1] for sequence in sequences])
        wanted, _ = pad([sequence[1:] for sequence in sequences])
        batch, count = tokens.shape
        positions = np.tile(np.arange(count), (batch, 1))
        visible = np.tile(np.tri(count, count + 1, 1, dtype=bool), (batch, 1, 1))
        visible[:, :, 0] = False
        inputs = [tokens, np.hstack([self._positions, positions]), visible, wanted[..., None], np.arange(1)]
        outputs, self._cache = self._graphs.step(inputs, self._memory + self._cache)
        self._used, self._positions, self._lengths = count, positions, lengths[:, None]
        self._ancestors = (positions < self._lengths)[:, None]
        log_probs: Array = outputs[2][..., 0] * self._ancestors[:, 0]
        return log_probs

    def step(self, tokens: Array, parents: Array, wanted: int | Array, top: int) -> Ranked:
        """Extend the beams `parents` [B, N] of the step before by `tokens` [B, N]."""
        batch, beams = tokens.shape
        self._ancestors = self._ancestors[np.arange(batch)[:, None], parents]
        if self._used + beams > self._positions.shape[1]:
            self._compact(SPARE_STEPS * beams)
        itself = np.broadcast_to(np.eye(beams, dtype=bool), (batch, beams, beams))
        positions = np.hstack([self._positions, self._lengths.repeat(beams, 1)])
        visible = np.concatenate([self._ancestors, itself], 2)
        inputs = [tokens, positions, visible, np.full(tokens.shape, wanted, np.int64)[..., None], np.arange(top)]
        (log_probs, ids, asked), entries = self._graphs.step(inputs, self._memory + self._cache)

        slots = slice(self._used, self._used + beams)
        for cached, entry in zip(self._cache, entries, strict=True):
            cached[:, :, slots] = entry
        self._ancestors[:, :, slots] = itself
        self._positions[:, slots] = self._lengths
        self._lengths += 1
        self._used += beams
        return Ranked(log_probs, ids, asked[..., 0])

    def drop(self, finished: Array) -> Array:
        """Remove the rows marked in [B], filling the gaps from the end. Returns each row's former index."""
        kept = np.flatnonzero(~finished)
        count = len(kept)
        gaps, movers = np.flatnonzero(finished[:count]), kept[kept >= count]
        for tensors in (self._memory, self._cache):
            for i, tensor in enumerate(tensors):
                for gap, mover in zip(gaps.tolist(), movers.tolist(), strict=True):
                    tensor[gap] = tensor[mover]
                tensors[i] = tensor[:count]
        order = np.arange(count)
        order[gaps] = movers
        self._positions, self._lengths = self._positions[order], self._lengths[order]
        self._ancestors = self._ancestors[order]
        return order

    def _compact(self, spare: int) -> None:
        batch, heads, capacity, width = self._cache[0].shape
        live = self._ancestors.any(1)
        self._used = int(live.sum(1).max())
        slots = np.pad(np.argsort(~live, axis=1, kind="stable")[:, : self._used], ((0, 0), (0, spare)))
        rows = np.arange(batch * heads).reshape(batch, heads, 1) * capacity + slots[:, None]
        tables = (cached.reshape(-1, width) for cached in self._cache)
        # NumPy's `take` is faster than its indexing, and lets the other workers run meanwhile.
        self._cache = [table.take(rows, 0) if isinstance(table, np.ndarray) else table[rows] for table in tables]
        self._positions = np.take_along_axis(self._positions, slots, 1)
        self._ancestors = np.take_along_axis(self._ancestors, slots[:, None], 2)
        self._ancestors[:, :, self._used :] = False
