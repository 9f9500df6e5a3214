"""The end of a step in int8: from the decoder's states to the likeliest tokens, with few passes over the logits."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from export.int8.linear import Int8Linear
from export.int8.operators import MIDDLE, integer_product
from nmt.checkpoints.manifest import Task
from nmt.checkpoints.subwords import Subwords
from nmt.model.architectures import Transformer
from nmt.model.config import MASKED
from nmt.model.layout import Packed, arange_like
from nmt.runtime.graphs import SHORTLIST_BLOCK as BLOCK
from nmt.runtime.graphs import Signature
from nmt.runtime.modules import Step


def int8_step(model: Transformer, task: Task, subwords: Subwords) -> Step:
    if Signature.of(model.config, subwords, task).shortlist:
        return ListedStep(model, task, subwords)
    step = Step(model, task, subwords)
    assert step.banned is not None
    cast(Int8Linear, step.vocabulary.output).mask(step.banned != 0)
    if len(step.banned) % BLOCK == 0:
        step.top_k = top_k_by_blocks
    step.banned = None
    return step


def top_k_by_blocks(log_probs: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """A faster `topk` of [1, M, V]. The best tokens lie in the blocks with the highest maxima."""
    rows, blocks = log_probs.shape[1], log_probs.reshape(-1, BLOCK)
    maxima = blocks.amax(1).reshape(1, rows, -1)
    chosen = maxima.topk(maxima[:, :, :count].shape[2]).indices  # a trace would fix the result of `min`
    firsts = (arange_like(chosen, rows) * (blocks.shape[0] // rows)).unsqueeze(2)
    best, places = functional.embedding(firsts + chosen, blocks).flatten(2).topk(count)
    return best, chosen.gather(2, places // BLOCK) * BLOCK + places % BLOCK


class Selection(NamedTuple):
    """The output projection for S ids of each sentence."""

    ids: Tensor  # [B, 1, S], in fp32, whose operators are the fastest
    weight: Tensor  # [B, W, S]
    offsets: Tensor  # [B, 1, S], what the inputs' zero point adds to each product
    scales: Tensor
    bias: Tensor


class Select(nn.Module):
    """The graph that cuts each sentence's own ids [B, S], padded with -1, out of the output projection."""

    rows: Tensor
    vectors: Tensor

    def __init__(self, output: Int8Linear) -> None:
        super().__init__()
        self.register_buffer("rows", output.weight.T.contiguous())
        bias = torch.zeros_like(output.scales) if output.bias is None else output.bias
        self.register_buffer("vectors", torch.stack([output.weight.sum(0) * MIDDLE, output.scales, bias], 1))

    def forward(self, own: Tensor) -> Selection:
        ids, padding = own.clamp(min=0), (own < 0).float().unsqueeze(1)
        offsets, scales, bias = functional.embedding(ids, self.vectors).transpose(1, 2).split(1, 1)
        weight = functional.embedding(ids, self.rows).transpose(1, 2)
        return Selection(own.float().unsqueeze(1), weight, offsets, scales, bias + padding * MASKED)


class ListedStep(Step):
    """The step of a model with a shortlist. It takes a `Selection` in place of the list.

    The ids that every sentence may use are projected for the whole batch at once. A sentence's own ids follow them.
    """

    common_ids: Tensor
    common_places: Tensor

    def __init__(self, model: Transformer, task: Task, subwords: Subwords) -> None:
        super().__init__(model, task, subwords)
        output, ids = cast(Int8Linear, self.vocabulary.output), torch.from_numpy(subwords.always_listed())
        self.select = Select(output)
        self.register_buffer("common_ids", functional.pad(ids, (0, -len(ids) % BLOCK)))
        self.register_buffer("common_places", torch.full((len(output.scales),), -1))
        self.common_places[ids] = torch.arange(len(ids))
        self.common = output.part(self.common_ids)
        self.common.mask(torch.arange(len(self.common_ids)) >= len(ids))

    def predict(
        self, states: Tensor, predicted: Packed, wanted: Tensor, count: int, listed: Sequence[Tensor]
    ) -> tuple[Tensor, ...]:
        own, first = Selection(*listed), len(self.common_ids)
        integers, size = self.common.quantized(states * self.vocabulary.output_scale)
        products = integer_product(predicted.unpack(integers), own.weight).float()
        logits = (products - own.offsets) * own.scales * (predicted.unpack(size) if size.dim() else size) + own.bias
        log_probs = torch.cat([self.common.product(integers, size), predicted.pack(logits)], 2).log_softmax(-1)
        best, places = top_k_by_blocks(log_probs, count)

        own_ids = functional.embedding(predicted.sentences, own.ids.flatten(1))  # [1, M, S]
        ids = torch.where(
            places < first,
            self.common_ids[places.clamp(max=first - 1)],
            own_ids.gather(2, (places - first).clamp(min=0)).long(),
        )
        own_place = first + (own_ids - wanted.float()).abs().argmin(2, keepdim=True)
        common_place = self.common_places[wanted]
        return best, ids, log_probs.gather(2, torch.where(common_place < 0, own_place, common_place))
