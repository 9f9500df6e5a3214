"""A projection in int8."""

import copy
from typing import Self

import torch
from torch import Tensor, nn

from export.int8.operators import LEFT_RANGE, MIDDLE, RIGHT_RANGE, quantize, scaled_product
from export.precision import grid_step
from nmt.model.config import MASKED

SMALLEST = 1e-10  # the size of a token whose inputs are all zero


class Int8Linear(nn.Module):
    """Weights are scaled by output and inputs by token, so a sentence does not depend on its batch."""

    weight: Tensor  # [inputs, outputs]
    scales: Tensor  # of each output, for a token whose largest input is 1
    bias: Tensor | None
    factors: Tensor | None

    def __init__(self, linear: nn.Linear, factors: Tensor | None = None) -> None:
        """Inputs are first multiplied by any `factors`."""
        super().__init__()
        weight, scales = integer_weights(linear.weight.detach().T)
        self.register_buffer("weight", weight)
        self.register_buffer("scales", scales / LEFT_RANGE)
        self.register_buffer("bias", None if linear.bias is None else linear.bias.detach())
        self.register_buffer("factors", factors)
        self._mask: Tensor | None = None

    def part(self, outputs: Tensor) -> Self:
        """The projection to these outputs alone."""
        part = copy.deepcopy(self, {id(self.weight): self.weight[:, outputs].contiguous()})
        part.scales, part.bias = self.scales[outputs], None if self.bias is None else self.bias[outputs]
        return part

    def mask(self, outputs: Tensor) -> None:
        """Make the outputs that are marked in [outputs] hugely negative, without a pass over them."""
        self._mask = outputs * MASKED * 1e9  # still large once it is scaled

    def forward(self, x: Tensor) -> Tensor:
        return self.product(*self.quantized(x))

    def quantized(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The integers for x [B, N, W], and each token's size [B, N, 1]."""
        x = x if self.factors is None else x * self.factors
        size = sizes(x)
        return quantize(x / size, 1 / LEFT_RANGE, MIDDLE), size

    def product(self, integers: Tensor, size: Tensor) -> Tensor:
        y = scaled_product(integers, self.weight, size, self.scales, MIDDLE, self._mask)
        return y if self.bias is None else y + self.bias


def sizes(x: Tensor) -> Tensor:
    """Each token's largest input [B, N, 1]."""
    return x.abs().amax(-1, keepdim=True).clamp(min=SMALLEST)


def integer_weights(weight: Tensor, least_scales: Tensor | float = 1e-14) -> tuple[Tensor, Tensor]:
    """The integers for a matrix [inputs, outputs], and each output's scale."""
    scales = weight.abs().amax(0) / RIGHT_RANGE
    if (step := grid_step(weight)) is not None:  # then an output whose weights fit the range keeps them exactly
        scales = torch.where((weight / step).round().abs().amax(0) <= RIGHT_RANGE, step, scales)
    scales = scales.maximum(torch.as_tensor(least_scales))
    return (weight / scales).round().to(torch.int8).contiguous(), scales
