"""A task's model and a batch's inputs as CUDA graphs need them: with fixed shapes, and no value read on the host."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nmt.decoding.search import Goal
from nmt.decoding.static_beams import TOP_K_BLOCK
from nmt.model.config import MASKED
from nmt.model.layout import Layout
from nmt.model.stack import Cache, Stepped
from nmt.runtime.device import Allocator
from nmt.runtime.graphs import Array
from nmt.runtime.modules import Encode, Step


class View(NamedTuple):
    """What the N new tokens of a step see of the T tokens in the decoder's cache."""

    new: Tensor  # [B or 1, N], their positions
    positions: Tensor  # [B or 1, T]
    visible: Tensor  # [B, N, T]
    cache: Sequence[Cache]


class StaticModel:
    def __init__(self, encode: Encode, step: Step) -> None:
        self._encode, self._step, self._vocabulary = encode, step, step.vocabulary
        self.signature, self.config = step.signature, encode.model.config
        self.stack, self.layout = step.stack, Layout(step.stack.heads)
        self._memory_shapes: dict[tuple[int, int], list[torch.Size]] = {}

        weight = (self._vocabulary.output or self._vocabulary.table).weight.detach()
        self.dtype = weight.dtype
        # Matrix units are fast only on a round number of outputs. The added ids are masked.
        spare = -len(weight) % TOP_K_BLOCK
        self._weight = functional.pad(weight, (0, 0, 0, spare)) if spare else weight
        bias = weight.new_zeros(len(weight)) if self._vocabulary.bias is None else self._vocabulary.bias.detach()
        assert step.banned is not None
        self._bias, self._banning_bias = (
            functional.pad(own, (0, spare), value=MASKED).to(weight.dtype) for own in (bias, bias + step.banned)
        )
        self.ids = len(self._weight)

    def memory_shapes(self, source: int, context: int) -> list[torch.Size]:
        """For one sentence with inputs of these lengths: the biases [1, 1, T], then the keys and values [H, T, D]."""
        if (source, context) not in self._memory_shapes:
            sample = (self._weight.new_zeros(1, length, dtype=torch.long) for length in (source, context))
            self._memory_shapes[source, context] = [tensor.shape[1:] for tensor in self.encode(*sample)]
        return self._memory_shapes[source, context]

    def encode(self, source: Tensor, context: Tensor) -> Sequence[Tensor]:
        """The memory. The ids [B, T] are padded with -1."""
        memory: Sequence[Tensor] = self._encode(
            source.clamp(min=0), (source >= 0).sum(1), context.clamp(min=0), (context >= 0).sum(1)
        )
        return memory

    def decode(self, tokens: Tensor, memory: Sequence[Tensor]) -> Stepped:
        """Run whole sequences [B, T], padded with -1, through the decoder in one pass."""
        positions = torch.arange(tokens.shape[1], device=tokens.device)[None]
        causal, no_cache = positions[:, None] <= positions[..., None], [None] * len(self.stack.layers)
        x, memories = self._vocabulary(tokens.clamp(min=0)), self._step.memories(memory)
        return self.stack.step(x, self.layout, positions, positions, causal, memories, no_cache)

    def step(self, tokens: Tensor, memory: Sequence[Tensor], view: View) -> Stepped:
        """Run one token [B, N] of each beam through the decoder."""
        # Finished sentences run on, and a dropped beam may hold one of the added ids.
        x = self._vocabulary(tokens.clamp(max=len(self._vocabulary.table.weight) - 1))
        new = view.new.clamp(max=self.config.max_positions - 1)
        return self.stack.step(
            x, self.layout, new, view.positions, view.visible, self._step.memories(memory), view.cache
        )

    def log_probs(self, states: Tensor, unlisted: Tensor | None) -> Tensor:
        """[B, N, V] in fp32. Where there are shortlists, `unlisted` [B, 1, V] replaces the model's banned ids."""
        states, scale = self._step.readout(states), self._vocabulary.output_scale
        states = states if scale == 1 else states * scale
        logits = functional.linear(states, self._weight, self._banning_bias if unlisted is None else self._bias)
        if unlisted is not None:
            logits.masked_fill_(unlisted, MASKED)
        return logits.log_softmax(-1, dtype=torch.float32)


class StaticInputs:
    """A batch's ids, in `fields` of [B, width] that are padded with -1, and its shortlists.

    All fields reach the device in one copy. Spare rows repeat the last sentence, so they finish when it does.
    """

    def __init__(self, allocate: Allocator, sentences: int, widths: Sequence[int], listed_ids: int) -> None:
        self._ids, self._starts = allocate(torch.long, sentences, sum(widths)), np.cumsum([0, *widths[:-1]]).tolist()
        self.fields = self._ids.split(list(widths), 1)
        self.unlisted = allocate(torch.bool, sentences, 1, listed_ids) if listed_ids else None

    def load(self, rows: Sequence[Sequence[Sequence[int]]], goals: Sequence[Goal]) -> None:
        """Each row has a sentence's ids for each field."""
        ids = np.full(self._ids.shape, -1, np.int64)
        for padded, row in zip(ids, rows, strict=False):
            for start, field in zip(self._starts, row, strict=True):
                padded[start : start + len(field)] = field
        _copy(ids, len(rows), self._ids)
        if self.unlisted is not None:
            unlisted = np.ones(self.unlisted.shape, bool)
            for mask, goal in zip(unlisted, goals, strict=False):
                mask[0, goal.shortlist] = False
            _copy(unlisted, len(goals), self.unlisted)


def _copy(array: Array, filled: int, to: Tensor) -> None:
    array[filled:] = array[filled - 1]
    to.copy_(torch.from_numpy(array))
