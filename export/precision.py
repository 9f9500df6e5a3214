"""Lowering a model's precision for export. Only the weights' products change; all else stays in fp32."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from nmt.manifest import Precision
from nmt.model.architectures import Transformer
from nmt.model.layers import Attention, Embedding, FeedForward

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits, which full-range weights would overflow.
WEIGHT_RANGE, ACTIVATION_RANGE, ZERO_POINT = 63, 127, 128


def lowered(model: Transformer, precision: Precision, int8: Callable[[nn.Linear], nn.Module]) -> Transformer:
    """A copy, which shares the weights that it leaves alone."""
    model = copy.deepcopy(model, {id(weight): weight for weight in model.parameters()})
    if precision == "fp32":
        return model
    for module in list(model.modules()):
        if isinstance(module, Embedding):
            if module.output is None:
                size, width = module.table.weight.shape
                module.output = nn.Linear(width, size, bias=False, device="meta")
                module.output.weight = module.table.weight
            module.add_module("table", HalfTable(module.table))
        if isinstance(module, Attention | Embedding | FeedForward):
            for name, child in list(module.named_children()):
                overflows = precision == "fp16" and name == "down" and model.config.overflows_fp16
                if isinstance(child, nn.Linear) and not overflows:
                    module.add_module(name, int8(child) if precision == "int8" else HalfLinear(child))
    return model


class HalfTable(nn.Module):
    weight: Tensor

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        self.register_buffer("weight", table.weight.detach().half())

    def forward(self, tokens: Tensor) -> Tensor:
        return nn.functional.embedding(tokens, self.weight).float()


class HalfLinear(nn.Module):
    weight: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.register_buffer("weight", linear.weight.detach().T.half().contiguous())
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        y = (x.half() @ self.weight).float()
        return y if self.bias is None else y + self.bias


class OnnxInt8Linear(nn.Module):
    """Weights are scaled by output and activations by token, so a sentence does not depend on its batch."""

    weight: Tensor
    scales: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach().T
        scales = weight.abs().amax(0).clamp(min=1e-12) / WEIGHT_RANGE
        self.register_buffer("weight", (weight / scales).round().to(torch.int8).contiguous())
        self.register_buffer("scales", scales)
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        step = x.abs().amax(-1, keepdim=True) / ACTIVATION_RANGE + 1e-12
        y: Tensor = _Int8Product.apply(x / step, step, self.weight, self.scales)  # type: ignore[no-untyped-call]
        return y if self.bias is None else y + self.bias


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(_context: Any, x: Tensor, step: Tensor, weight: Tensor, scales: Tensor) -> Tensor:
        return (x.round() @ weight.float()) * step * scales

    @staticmethod
    def symbolic(graph: Any, x: Any, step: Any, weight: Any, scales: Any) -> Any:
        one = graph.op("Constant", value_t=torch.tensor(1.0))
        zero_point = graph.op("Constant", value_t=torch.tensor(ZERO_POINT, dtype=torch.uint8))
        rounded = graph.op("QuantizeLinear", x, one, zero_point)
        product = graph.op("com.microsoft::MatMulIntegerToFloat", rounded, weight, step, scales, zero_point)
        return product.setType(x.type().with_sizes([None, None, None]))
