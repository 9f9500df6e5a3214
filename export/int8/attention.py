"""A decoder's attention in int8. A step mostly waits for keys and values to arrive from memory, so small ones are fast.

Each channel of the keys and values is centred and has a fixed scale. Both are folded into the projections around
them, so the cache holds nothing but integers. Their sums are exact, whatever else is in the batch.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from export.calibration import Inputs
from export.int8.operators import LEFT_RANGE, MIDDLE, RIGHT_RANGE, integer_product, quantize, scaled_product
from export.precision import rescale
from nmt.model.layers import Attention, KeyValues
from nmt.model.layout import Layout

DEVIATIONS = 5  # how many standard deviations of a channel fit into the integers
WEIGHT_LEVELS = 255


class _Channels(NamedTuple):
    mean: Tensor
    step: Tensor


class Int8Attention(nn.Module):
    """It rescales the projections of `plain` and takes them over. They are still to be converted."""

    @torch.no_grad()
    def __init__(self, plain: Attention, inputs: Inputs, *, reads_memory: bool) -> None:
        super().__init__()
        self.query, self.key, self.value, self.output = plain.query, plain.key, plain.value, plain.output
        self.key_width, self._reads_memory = plain.key_width, reads_memory
        keys, values = (_channels(part(inputs[part])) for part in (self.key, self.value))
        # Moving all keys alike changes no attention weight. The weights sum to one, so the values' mean passes through.
        for part, (mean, step) in ((self.key, keys), (self.value, values)):
            rescale(part, outputs=1 / step, shift=-mean / step)
        rescale(self.output, inputs=values.step / WEIGHT_LEVELS, shift=self.output.weight @ values.mean)
        inputs[self.output] = (inputs[self.output] - values.mean) / values.step * WEIGHT_LEVELS
        rescale(self.query, outputs=keys.step * plain.scale)
        self._query_step = float(self.query(inputs[self.query]).abs().max()) / LEFT_RANGE + 1e-12

    def project(self, x: Tensor, layout: Layout) -> KeyValues:
        """The keys of a memory are [B, H, D, T], as the product takes them, since they are read at every step."""
        keys, values = (layout.split_heads(_seven_bits(part(x)), self.key_width) for part in (self.key, self.value))
        return KeyValues(keys.transpose(2, 3) if self._reads_memory else keys, values)

    def forward(
        self, x: Tensor, layout: Layout, key_values: KeyValues, bias: Tensor, past: KeyValues | None = None
    ) -> Tensor:
        keys, values = (
            key_values if past is None else (torch.cat(both, 2) for both in zip(key_values, past, strict=True))
        )
        keys = keys if self._reads_memory else keys.transpose(2, 3)
        weights = quantize((self._scores(x, layout, keys) + bias).softmax(-1), 1 / WEIGHT_LEVELS, 0)
        output: Tensor = self.output(layout.join_heads(integer_product(weights, values), self.key_width).float())
        return output

    def alignment(self, x: Tensor, layout: Layout, key_values: KeyValues, bias: Tensor) -> Tensor:
        return (self._scores(x, layout, key_values.keys, heads=1) + bias).argmax(3)[:, 0]

    def _scores(self, x: Tensor, layout: Layout, keys: Tensor, heads: int | None = None) -> Tensor:
        queries = layout.split_heads(quantize(self.query(x), self._query_step, MIDDLE), self.key_width)
        queries, keys = (queries, keys) if heads is None else (queries[:, :heads], keys[:, :heads])
        return scaled_product(queries, keys, torch.tensor(self._query_step), torch.tensor(1.0), MIDDLE)


def _channels(outputs: Tensor) -> _Channels:
    deviations = outputs.std(0)
    return _Channels(outputs.mean(0), (deviations + 1e-3 * deviations.mean() + 1e-12) * DEVIATIONS / RIGHT_RANGE)


def _seven_bits(x: Tensor) -> Tensor:
    return quantize(x.clamp(-RIGHT_RANGE, RIGHT_RANGE), 1.0, 0, torch.int8)
