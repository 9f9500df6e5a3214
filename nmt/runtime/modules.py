"""A task's two graphs, `encode` and `step`, as modules on plain tensors, for PyTorch and the exporter.

Their signatures are part of the format of exported bundles.
"""

from collections.abc import Callable, Sequence
from typing import cast

import torch
from torch import Tensor, nn

from nmt.checkpoints.manifest import Task
from nmt.checkpoints.subwords import Subwords
from nmt.model.architectures import Cascade, Tokens, Transformer
from nmt.model.config import MASKED
from nmt.model.layers import Embedding, KeyValues
from nmt.model.layout import Packed
from nmt.model.ssru import Cells
from nmt.model.stack import Memory, Stack
from nmt.runtime.graphs import Signature


def _decoder(model: Transformer, task: Task) -> tuple[Stack, Embedding]:
    if task != "reconstruct":
        return model.decoder, model.embedding
    return cast(Cascade, model).intermediate, model.source_vocabulary


class Encode(nn.Module):
    def __init__(self, model: Transformer, task: Task) -> None:
        super().__init__()
        self.model, self.task = model, task

    def forward(
        self, source: Tensor, source_lengths: Tensor, context: Tensor, context_lengths: Tensor
    ) -> tuple[Tensor, ...]:
        """Return the memory: each encoded sequence's padding bias, and then each layer's keys and values for each."""
        inputs = Tokens(source, source_lengths), Tokens(context, context_lengths)
        if self.task != "reconstruct":
            read = self.model.read(*inputs)
        else:
            read = [self.model.encode(cast(Cascade, self.model).roles(*inputs)[0])]
        memories = _decoder(self.model, self.task)[0].project_memory(read)
        key_values = [tensor.contiguous() for own in memories for memory in own for tensor in memory.key_values]
        return (*(encoded.bias for encoded in read), *key_values)


class Step(nn.Module):
    banned: Tensor | None  # added to the logits; None once the exporter has folded it into the output projection

    def __init__(self, model: Transformer, task: Task, subwords: Subwords) -> None:
        super().__init__()
        self.signature = Signature.of(model.config, subwords, task)
        self.stack, self.vocabulary = _decoder(model, task)
        self.readout = cast(Cascade, model).readout if task == "reconstruct" else nn.Identity()
        table = self.vocabulary.table.weight
        banned = torch.zeros(len(table), device=table.device)
        banned[subwords.written(task).banned_ids(len(table))] = MASKED
        self.register_buffer("banned", banned)
        self.top_k: Callable[[Tensor, int], Sequence[Tensor]] = torch.topk

    def forward(
        self,
        tokens: Tensor,
        positions: Tensor,
        visible: Tensor,
        wanted: Tensor,
        ranks: Tensor,
        *state: Tensor,
    ) -> tuple[Tensor, ...]:
        """Run N new tokens [B, N] for each sentence, after K cached ones.

        `positions` [B, K + N] and `visible` [B, N, K + N] place them. `state` is the shortlist [B, S] if the model
        has one (ids, padded with -1), then the memory, and then the cache.

        Returns the log-probabilities and ids of the `len(ranks)` likeliest next tokens, the log-probabilities of
        the ids in `wanted` [B, N, any], the alignment [B, N] if the model has one, and the cache's new entries.

        No work is spent on a token that sees nothing, and no prediction is made where `wanted` is negative.
        """
        heads, cached = self.stack.heads, self.signature.cache_tensors
        first = len(state) - cached - self.signature.memory_tensors
        cache = list(map(Cells, state[-cached:])) if self.signature.recurrent else _pairs(state[-cached:])
        memories = self.memories(state[first:-cached])
        x, fed, slots = self.vocabulary(tokens), Packed(heads, visible.any(2)), state[-1].shape[2]
        # The new tokens go first, so that their places do not depend on the size of the batch's cache.
        new = positions[:, slots:]
        positions = torch.cat([new, positions[:, :slots]], 1)
        visible = torch.cat([visible[:, :, slots:], visible[:, :, :slots]], 2)
        states, entries, alignment = self.stack.step(x, fed, new, positions, visible, memories, cache)
        predicted = Packed(heads, wanted[:, :, 0] >= 0)
        outputs = self.predict(predicted.pack(states), predicted, predicted.pack(wanted), ranks.shape[0], state[:first])
        return (*map(predicted.unpack, outputs), *([] if alignment is None else [alignment]), *entries)

    def predict(
        self, states: Tensor, predicted: Packed, wanted: Tensor, count: int, listed: Sequence[Tensor]
    ) -> tuple[Tensor, ...]:
        """The first three outputs of `forward`, packed as `states` and `wanted` are."""
        if listed:
            return self._rank_shortlist(states, nn.functional.embedding(predicted.sentences, listed[0]), wanted, count)
        log_probs = self.log_probs(states)
        return *self.top_k(log_probs, count), log_probs.gather(2, wanted)

    def _rank_shortlist(self, states: Tensor, shortlists: Tensor, wanted: Tensor, count: int) -> tuple[Tensor, ...]:
        """The softmax is over each token's own shortlist [1, M, S], so no other sentence has a part in it."""
        ids, size = shortlists.clamp(min=0), shortlists.shape[2]
        logits = self.vocabulary.logits(states, torch.cat([ids, wanted], 2)).float()
        log_probs = (logits[:, :, :size] + (shortlists < 0).float() * MASKED).log_softmax(-1)
        best, places = log_probs.topk(count)
        log_total = logits.gather(2, places[:, :, :1]) - best[:, :, :1]
        return best, ids.gather(2, places), logits[:, :, size:] - log_total

    def memories(self, memory: Sequence[Tensor]) -> list[list[Memory]]:
        """Group the flat list that `Encode` returned by layer."""
        count = self.signature.reads
        key_values = iter(_pairs(memory[count:]))
        return [[Memory(next(key_values), bias) for bias in memory[:count]] for _ in self.stack.layers]

    def log_probs(self, states: Tensor) -> Tensor:
        """Over the whole vocabulary."""
        logits = self.vocabulary.logits(self.readout(states)).float()
        return (logits if self.banned is None else logits + self.banned).log_softmax(-1)


def _pairs(tensors: Sequence[Tensor]) -> list[KeyValues]:
    return list(map(KeyValues, tensors[::2], tensors[1::2]))
