"""A ReLU feed-forward block in int8, with as few passes over its wide hidden layer as can be.

ReLU is the clamp of quantising without a zero point. It commutes with a token's scale, so that is applied only to the
narrow output. The hidden layer's bias then has to be inside the product, as the weights of some constant inputs.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from export.int8.linear import SMALLEST, integer_weights, sizes
from export.int8.operators import LEFT_RANGE, MIDDLE, RIGHT_RANGE, quantize, quantize_tokens, scaled_product
from nmt.model.layers import FeedForward

BIAS_INPUTS = 16  # a bias can be many times as large as any weight
HIDDEN_LEVELS = 255


class Int8FeedForward(nn.Module):
    up: Tensor
    up_scales: Tensor
    down: Tensor
    down_scales: Tensor
    bias: Tensor | None

    def __init__(self, plain: FeedForward, seen: Tensor) -> None:
        """`seen` [tokens, W] is a sample of its inputs."""
        super().__init__()
        weight, self._constant = plain.up.weight.detach().T, 0.0
        if plain.up.bias is None:
            up, up_scales = integer_weights(weight)
        else:
            self._constant = float(sizes(seen).median()) / 2
            total = plain.up.bias.detach() / self._constant
            up, up_scales = integer_weights(weight, total.abs() / (BIAS_INPUTS * RIGHT_RANGE) + 1e-14)
            shares = ((total / up_scales).round() + torch.arange(BIAS_INPUTS).unsqueeze(1)) // BIAS_INPUTS
            up = torch.cat([up, shares.to(torch.int8)])
        down, down_scales = integer_weights(plain.down.weight.detach().T)
        for name, tensor in {"up": up, "up_scales": up_scales, "down": down, "down_scales": down_scales}.items():
            self.register_buffer(name, tensor)
        self.register_buffer("bias", None if plain.down.bias is None else plain.down.bias.detach())

    def forward(self, x: Tensor) -> Tensor:
        """For packed tokens [1, M, W]."""
        if self._constant:
            x = functional.pad(x, (0, BIAS_INPUTS), value=self._constant)
            whole = torch.tensor(self._constant * LEFT_RANGE)
            size = whole / (whole / sizes(x)).floor().clamp(min=1)  # the next size at which the constant is not rounded
        else:
            size = sizes(x)
        integers = quantize(x / size, 1 / LEFT_RANGE, MIDDLE)
        hidden = scaled_product(integers, self.up, torch.tensor(1 / LEFT_RANGE), self.up_scales, MIDDLE)
        step = hidden.amax(-1, keepdim=True).clamp(min=SMALLEST) * (1 / HIDDEN_LEVELS)
        y = scaled_product(quantize_tokens(hidden, step), self.down, size * step, self.down_scales, 0)
        return y if self.bias is None else y + self.bias
