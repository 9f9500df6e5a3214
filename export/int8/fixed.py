"""Projections whose inputs have one fixed scale, which saves several passes over each token.

It suits a model that was made to run so, as the Firefox models are. Other models' tokens differ too much in size.
"""

import torch
from torch import Tensor, nn

from export.int8.feed_forward import HIDDEN_LEVELS
from export.int8.linear import SMALLEST, Int8Linear, integer_weights, sizes
from export.int8.operators import LEFT_RANGE, MIDDLE, quantize, requantized_product, scaled_product
from nmt.model.layers import FeedForward

# The largest input that fits, over the largest of the samples. A hidden layer has a longer tail, and no sign to store.
HEADROOM, HIDDEN_HEADROOM = 1.1, 1.5
MAX_SPREAD = 2.5  # the largest token over the median one; beyond it, one scale rounds the usual token too coarsely


def is_steady(seen: Tensor) -> bool:
    """Whether one scale suits a projection, of whose inputs `seen` [tokens, W] is a sample."""
    return _largest(seen) < MAX_SPREAD * float(sizes(seen).median())


class FixedLinear(Int8Linear):
    def __init__(self, linear: nn.Linear, seen: Tensor) -> None:
        """`seen` [tokens, W] is a sample of its inputs."""
        super().__init__(linear)
        self._size = HEADROOM * _largest(seen)

    def quantized(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return quantize(x, self._size / LEFT_RANGE, MIDDLE), torch.tensor(self._size)

    def product(self, integers: Tensor, size: Tensor) -> Tensor:
        bias = self._mask if self.bias is None else self.bias if self._mask is None else self.bias + self._mask
        return scaled_product(integers, self.weight, size, self.scales, MIDDLE, bias)


class FixedFeedForward(nn.Module):
    """With ReLU. The hidden layer goes from one product to the other as integers."""

    up: Tensor
    up_scales: Tensor
    up_bias: Tensor
    down: Tensor
    down_scales: Tensor
    bias: Tensor

    def __init__(self, plain: FeedForward, seen: Tensor, seen_hidden: Tensor) -> None:
        super().__init__()
        self._step = HEADROOM * _largest(seen) / LEFT_RANGE
        self._hidden_step = HIDDEN_HEADROOM * _largest(seen_hidden) / HIDDEN_LEVELS
        (up, up_scales), (down, down_scales) = (integer_weights(p.weight.detach().T) for p in (plain.up, plain.down))
        tensors = {"up": up, "up_scales": up_scales / self._hidden_step, "up_bias": plain.up.bias / self._hidden_step}
        for name, tensor in (tensors | {"down": down, "down_scales": down_scales, "bias": plain.down.bias}).items():
            self.register_buffer(name, tensor.detach())

    def forward(self, x: Tensor) -> Tensor:
        """For packed tokens [1, M, W]."""
        integers = quantize(x, self._step, MIDDLE).flatten(0, 1)
        hidden = requantized_product(integers, self.up, self._step, self.up_scales, self.up_bias).unsqueeze(0)
        return scaled_product(hidden, self.down, torch.tensor(self._hidden_step), self.down_scales, 0, self.bias)


def _largest(seen: Tensor) -> float:
    return max(float(seen.abs().max()), SMALLEST)
