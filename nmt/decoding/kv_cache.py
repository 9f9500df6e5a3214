"""The decoder's state for a batch of sentences, on any runtime: the encoder's memory and the KV cache.

A sentence's beams share one cache, in which each token has one slot, and a mask says which slots are a beam's
ancestors. So choosing beams moves no keys, a step writes only its own, and the words that beams have in common
are stored once. A slot that no beam descends from is free again.

A token takes its sentence's first free slot, so that its slot does not depend on the rest of the batch. That matters
because a floating-point sum depends on the order of its terms, and in int8 its last bit can change a word.

A recurrent decoder needs only each beam's last cell, so its cache is simply what the step before returned.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nmt.decoding.inputs import ModelInput
from nmt.runtime.graphs import Array, DeviceArray, Graphs, Signature

SPARE_SLOTS = 7  # more means fewer copies of the cache, but attention over more empty slots


class Predictions(NamedTuple):
    log_probs: Array  # [B, N, top], in falling order
    ids: Array
    wanted: Array  # [B, N], the log-probability of the token that the caller named
    alignment: Array | None = None  # [B, N], the source position that the prediction attends to most


def pad(rows: Sequence[Sequence[int]]) -> tuple[Array, Array]:
    """Return the padded ids [B, T], where T is at least 1, and the lengths [B]."""
    lengths = np.array([len(row) for row in rows], np.int64)
    ids = np.zeros((len(rows), max(1, lengths.max())), np.int64)
    for padded, row in zip(ids, rows, strict=True):
        padded[: len(row)] = row
    return ids, lengths


def encode(graphs: Graphs, inputs: Sequence[ModelInput]) -> list[DeviceArray]:
    return graphs.encode([*pad([i.source for i in inputs]), *pad([i.context for i in inputs])])


class DecoderState:
    def __init__(
        self, graphs: Graphs, signature: Signature, inputs: Sequence[ModelInput], shortlists: Sequence[Array]
    ) -> None:
        """`shortlists` has one for each input if the graphs take them, and is otherwise empty."""
        self._graphs, self._recurrent = graphs, signature.recurrent
        self._shortlists = shortlists
        self._memory = [*(graphs.select(shortlists) if shortlists else ()), *encode(graphs, inputs)]
        # Graphs cannot take an empty cache, so it starts with one masked slot, of the memory's type and device.
        self._cache = [self._memory[-1][:, :, :1] * 0 for _ in range(signature.cache_tensors)]
        self._positions = np.zeros((len(inputs), 1), np.int64)  # [B, K], of each slot
        self._ancestors = np.zeros((len(inputs), 1, 1), bool)  # [B, beams, K]
        self._lengths = np.zeros((len(inputs), 1), np.int64)  # [B, 1]

    def prefill(self, sequences: Sequence[Sequence[int]], given: Sequence[int]) -> Predictions:
        """Fill the cache in one pass with all but the last token of each sequence, and score the sequences.

        The prediction at position t scores the token at t + 1. The first `given` tokens of each are not scored.
        """
        tokens, lengths = pad([sequence[:-1] for sequence in sequences])
        wanted, _ = pad([sequence[1:] for sequence in sequences])
        batch, count = tokens.shape
        positions = np.tile(np.arange(count), (batch, 1))
        real = positions < lengths[:, None]
        visible = np.tri(count, count + 1, 1, dtype=bool) & real[..., None]
        visible[:, :, 0] = False
        wanted[~real | (positions + 1 < np.asarray(given)[:, None])] = -1
        wanted[0, 0] = max(0, wanted[0, 0])  # the graphs need at least one prediction
        memory = self._memory
        if self._shortlists and list(given) == list(map(len, sequences)):
            # Nothing is scored, but the graphs would project every position onto its sentence's whole shortlist.
            least = self._graphs.select([ids[:1] for ids in self._shortlists])
            memory = [*least, *memory[len(least) :]]
        predictions, self._cache = self._run(tokens, positions, visible, wanted, 1, memory)
        self._positions, self._lengths = positions, lengths[:, None]
        self._ancestors = real[:, None]
        if self._recurrent:
            self._cache = [cells[np.arange(batch), :, lengths - 1][:, :, None] for cells in self._cache]
            self._positions, self._ancestors = positions[:, :1], real[:, None, :1]
        return predictions

    def step(self, tokens: Array, parents: Array, alive: Array, wanted: int | Array, top: int) -> Predictions:
        """Extend the beams `parents` [B, N] by `tokens`. Predictions are valid only for the beams that are `alive`."""
        batch, beams = tokens.shape
        self._ancestors = self._ancestors[np.arange(batch)[:, None], parents] & alive[..., None]
        free = None if self._recurrent else self._free_slots(alive.sum(1))
        itself = np.eye(beams, dtype=bool) & alive[..., None]
        positions, visible = self._lengths.repeat(beams, 1), np.concatenate([self._ancestors, itself], 2)
        predictions, entries = self._run(tokens, positions, visible, np.where(alive, wanted, -1), top, self._memory)
        if free is None:
            self._cache, self._positions, self._ancestors = entries, positions, itself
        else:
            self._store(entries, alive, free)
        self._lengths += 1
        return predictions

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

    def _run(
        self, tokens: Array, positions: Array, visible: Array, wanted: Array, top: int, memory: list[DeviceArray]
    ) -> tuple[Predictions, list[DeviceArray]]:
        inputs = [tokens, np.hstack([self._positions, positions]), visible, wanted[..., None], np.arange(top)]
        (log_probs, ids, asked, *alignment), entries = self._graphs.step(inputs, memory + self._cache)
        return Predictions(log_probs, ids, asked[..., 0], *alignment), entries

    def _store(self, entries: Sequence[DeviceArray], alive: Array, free: Array) -> None:
        """Write the keys and values of the beams that are `alive` [B, N] into the first `free` slots [B, K]."""
        rows, writers = alive.nonzero()
        _, slots = (free & (free.cumsum(1) <= alive.sum(1, keepdims=True))).nonzero()
        for cached, entry in zip(self._cache, entries, strict=True):
            cached[rows, :, slots] = entry[rows, :, writers]
        self._ancestors[rows, writers, slots] = True
        self._positions[rows, slots] = self._lengths[rows, 0]

    def _free_slots(self, needed: Array) -> Array:
        """Return which slots [B, K] are free, after growing the cache until each row has the number `needed` [B]."""
        free = ~np.asarray(self._ancestors.any(1))
        if (missing := (needed - free.sum(1)).max()) <= 0:
            return free
        batch, heads, capacity, width = self._cache[0].shape
        slots = np.pad(np.arange(capacity), (0, missing + SPARE_SLOTS))
        rows = np.arange(batch * heads).reshape(batch, heads, 1) * capacity + slots
        for i, cached in enumerate(self._cache):
            table = cached.reshape(-1, width)
            # NumPy's `take` is faster than its indexing, and lets the other workers run meanwhile.
            self._cache[i] = table.take(rows, 0) if isinstance(table, np.ndarray) else table[rows]
        self._positions = self._positions[:, slots]
        self._ancestors = np.pad(self._ancestors, ((0, 0), (0, 0), (0, len(slots) - capacity)))
        return np.pad(free, ((0, 0), (0, len(slots) - capacity)), constant_values=True)
