"""A bucket is the tensors for batches of one rounded shape, with the work on them that a GPU replays as graphs."""

from typing import NamedTuple

import torch
from torch import Tensor

from nmt.decoding.static_beams import StaticBeams
from nmt.decoding.static_model import StaticInputs, StaticModel, View
from nmt.model.layers import StaticCache
from nmt.model.ssru import Cells
from nmt.runtime.device import Allocator

MAX_PREDICTIONS = 2048  # made at once, since each takes six bytes for every id of the vocabulary


class BatchShape(NamedTuple):
    sentences: int  # B
    source: int  # tokens
    context: int
    listed_ids: int  # the size of the vocabulary if the sentences have shortlists, or else 0


class SearchShape(NamedTuple):
    batch: BatchShape
    beams: int  # N
    prefix: int  # P, the tokens of a beginning before its last
    steps: int  # L
    avoided: int


class SearchBucket:
    """An attention layer's cache has P slots for the prefix, which all beams share, and then N slots for each step.

    A recurrent layer's has the last cell of each beam.
    """

    def __init__(self, model: StaticModel, shape: SearchShape, eos: int, allocate: Allocator) -> None:
        (sentences, source, context, listed_ids), beams, prefix, steps, avoided = self._shape = shape
        self._model, self._recurrent = model, model.signature.recurrent
        self.inputs = StaticInputs(allocate, sentences, [source, context, prefix, 1, 1, avoided], listed_ids)
        self._source, self._context, self._prefix, self._last, self._limits, self._avoided = self.inputs.fields
        self.beams = StaticBeams(allocate, sentences, beams, steps, eos)
        self._memory = [allocate(model.dtype, sentences, *own) for own in model.memory_shapes(source, context)]
        (_, heads, _, width), slots = self._memory[-1].shape, beams if self._recurrent else prefix + steps * beams
        self._cache = allocate(model.dtype, model.signature.cache_tensors, sentences, heads, slots, width)
        self._given = allocate(torch.long, sentences, 1)  # the length of each prefix
        self._ancestors = allocate(torch.bool, sentences, beams, 1 if self._recurrent else slots)

    def begin(self) -> None:
        """Encode the inputs, and feed the prefixes in one pass."""
        for own, new in zip(self._memory, self._model.encode(self._source, self._context), strict=True):
            own.copy_(new)
        self._cache.zero_()  # a mask does not hide a NaN that another batch has left
        self._ancestors.zero_()
        self._given.copy_((self._prefix >= 0).sum(1, keepdim=True))
        self.beams.begin(self._last)
        if not (prefix := self._shape.prefix):
            return
        entries = self._model.decode(self._prefix, self._memory).entries
        if self._recurrent:
            given = self._given[..., None, None]
            for cells, entry in zip(self._cache, entries, strict=True):
                cells.copy_(entry.take_along_dim((given - 1).clamp(min=0), 2) * (given > 0))
        else:
            for cached, entry in zip(self._cache, entries, strict=True):
                cached[:, :, :prefix] = entry
            self._ancestors[:, :, :prefix] = self._prefix[:, None] >= 0

    def advance(self, reach: int) -> None:
        """Run one step, which attends to the slots of only the first `reach` steps."""
        beams, model = self.beams, self._model
        # Without prefixes all sentences are at the same position, so one row of positions serves them all.
        given = self._given if self._shape.prefix else self._given[:1]
        view = self._cells(given) if self._recurrent else self._keys_and_values(given, reach)
        states, entries, alignment = model.step(beams.tokens, self._memory, view)
        if self._recurrent:
            for cells, entry in zip(self._cache, entries, strict=True):
                cells.copy_(entry)
        beams.advance(model.log_probs(states, self.inputs.unlisted), alignment, self._limits, self._avoided)

    def _keys_and_values(self, given: Tensor, reach: int) -> View:
        """Each beam sees what its parent saw, and its own new slot."""
        prefix, count, step = self._shape.prefix, self._shape.beams, self.beams.step
        slots = torch.arange(prefix + reach * count, device=step.device)
        filled = step * count + slots[prefix : prefix + count]
        visible = self._ancestors[:, :, : len(slots)]
        inherited = visible.gather(1, self.beams.parents[..., None].expand_as(visible))
        visible.copy_(inherited | (slots == filled[:, None]))
        positions = torch.where(slots < prefix, slots, given + (slots - prefix) // count)
        cached = self._cache[:, :, :, : len(slots)]
        cache = [StaticCache(keys, values, filled) for keys, values in zip(cached[::2], cached[1::2], strict=True)]
        return View((given + step).expand(-1, count), positions, visible, cache)

    def _cells(self, given: Tensor) -> View:
        """Each beam sees itself and its parent."""
        parents, count = self.beams.parents[..., None], self._shape.beams
        numbers = torch.arange(count, device=parents.device)
        visible = torch.cat([(numbers[:, None] == numbers).expand(len(parents), -1, -1), parents == numbers], 2)
        new = (given + self.beams.step).expand(-1, count)
        return View(new, new, visible, list(map(Cells, self._cache)))


class ScoreShape(NamedTuple):
    batch: BatchShape
    tokens: int  # T, of the longest sequence that is fed


class ScoreBucket:
    def __init__(self, model: StaticModel, shape: ScoreShape, allocate: Allocator) -> None:
        (sentences, source, context, listed_ids), tokens = shape
        self._model = model
        self.inputs = StaticInputs(allocate, sentences, [source, context, tokens, tokens], listed_ids)
        # For each position: the log-probability of the wanted token, the likeliest token, its own, and the alignment.
        self.scores = allocate(torch.float32, 4, sentences, tokens)

    def score(self) -> None:
        source, context, fed, wanted = self.inputs.fields
        states, _, alignment = self._model.decode(fed, self._model.encode(source, context))
        if alignment is not None:
            self.scores[3] = alignment
        count, unlisted = max(1, MAX_PREDICTIONS // fed.shape[1]), self.inputs.unlisted
        for rows in (slice(first, first + count) for first in range(0, len(fed), count)):
            log_probs = self._model.log_probs(states[rows], None if unlisted is None else unlisted[rows])
            self.scores[0, rows] = log_probs.gather(2, wanted[rows, :, None].clamp(min=0))[..., 0]
            self.scores[2, rows], self.scores[1, rows] = log_probs.max(2)
