"""A task as two functions of plain tensors: what PyTorch runs, and what the exporters capture.

Their signatures are part of the format of exported bundles.
"""

from typing import cast

import torch
from torch import Tensor, nn

from nmt.manifest import Task
from nmt.model.architectures import Cascade, Tokens, Transformer
from nmt.model.layers import MASKED, Embedding, KeyValues
from nmt.model.stack import Memory, Stack
from nmt.text.subwords import Subwords


def _decoder(model: Transformer, task: Task) -> tuple[Stack, Embedding]:
    if task == "translate":
        return model.decoder, model.embedding
    return cast(Cascade, model).intermediate, model.source_vocabulary


class Encode(nn.Module):
    def __init__(self, model: Transformer, task: Task) -> None:
        super().__init__()
        self.model, self.task = model, task

    def forward(
        self, source: Tensor, source_lengths: Tensor, context: Tensor, context_lengths: Tensor
    ) -> tuple[Tensor, ...]:
        """The memory: the padding bias of each thing read, then each layer's keys and values of each."""
        inputs = Tokens(source, source_lengths), Tokens(context, context_lengths)
        if self.task == "translate":
            read = self.model.read(*inputs)
        else:
            read = [self.model.encode(cast(Cascade, self.model).roles(*inputs)[0])]
        layers = _decoder(self.model, self.task)[0].layers
        seen = [tensor.contiguous() for layer in layers for m in layer.remember(read) for tensor in m.seen]
        return (*(encoded.bias for encoded in read), *seen)


class Step(nn.Module):
    banned: Tensor

    def __init__(self, model: Transformer, task: Task, subwords: Subwords) -> None:
        super().__init__()
        self.stack, self.vocabulary = _decoder(model, task)
        table = self.vocabulary.table.weight
        pieces = subwords.target if task == "translate" else subwords.source
        banned = torch.zeros(len(table), device=table.device)
        banned[pieces.unwritable(len(table))] = MASKED
        self.register_buffer("banned", banned)

    def forward(
        self,
        tokens: Tensor,
        positions: Tensor,
        visible: Tensor,
        wanted: Tensor,
        ranks: Tensor,
        *state: Tensor,
    ) -> tuple[Tensor, ...]:
        """N new tokens [B, N] for each sentence, after K cached ones.

        `positions` [B, K + N] and `visible` [B, N, K + N] place them. `state` is the memory, then each layer's
        cached keys and values. Returns the log-probabilities and ids of the `len(ranks)` likeliest next tokens,
        the log-probabilities of the ids in `wanted` [B, N, any], and the new entries for the cache.
        """
        layers = self.stack.layers
        count = 2 if layers[0].reads_context else 1
        biases = state[:count]
        pairs = iter(KeyValues(*state[i : i + 2]) for i in range(count, len(state), 2))
        memories = [[Memory(next(pairs), bias) for bias in biases] for _ in layers]
        states, entries = self.stack.step(self.vocabulary(tokens), positions, visible, memories, list(pairs))
        log_probs = (self.vocabulary.logits(states).float() + self.banned).log_softmax(-1)
        best, ids = log_probs.topk(ranks.shape[0])
        return (best, ids, log_probs.gather(2, wanted), *(tensor for entry in entries for tensor in entry))
