"""A projection in int8."""

import copy
from typing import Self

import torch
from torch import Tensor, nn

from export.int8.operators import LEFT_RANGE, MIDDLE, RIGHT_RANGE, quantize, scaled_product
from export.precision import grid_step
from nmt.model.config import MASKED


class Int8Linear(nn.Module):
    """Weights are scaled by output and inputs by token, so a sentence does not depend on its batch."""

    weight: Tensor  # [inputs, outputs]
    scales: Tensor
    bias: Tensor | None
    factors: Tensor | None

    def __init__(self, linear: nn.Linear, factors: Tensor | None = None, *, rectifies: bool = False) -> None:
        """Inputs are first multiplied by any `factors`. One that `rectifies` applies ReLU to them, for nothing."""
        super().__init__()
        weight = linear.weight.detach().T
        scales = weight.abs().amax(0).clamp(min=1e-12) / RIGHT_RANGE
        if (step := grid_step(weight)) is not None:  # then an output whose weights fit the range keeps them exactly
            scales = torch.where((weight / step).round().abs().amax(0) <= RIGHT_RANGE, step, scales)
        self.register_buffer("weight", (weight / scales).round().to(torch.int8).contiguous())
        self.register_buffer("scales", scales)
        self.register_buffer("bias", None if linear.bias is None else linear.bias.detach())
        self.register_buffer("factors", factors)
        self.zero_point, self._levels = (0, 255) if rectifies else (MIDDLE, LEFT_RANGE)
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
        """The integers for x [B, N, W], and each token's step [B, N, 1]."""
        x = x if self.factors is None else x * self.factors
        step = (x.abs() if self.zero_point else x).amax(-1, keepdim=True).clamp(min=1e-10) * (1 / self._levels)
        rows = quantize(x.reshape(-1, len(self.weight)), step.reshape(-1), self.zero_point)
        return rows.reshape_as(x), step

    def product(self, integers: Tensor, step: Tensor) -> Tensor:
        y = scaled_product(integers, self.weight, step, self.scales, self.zero_point, self._mask)
        return y if self.bias is None else y + self.bias
