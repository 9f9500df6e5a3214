"""ONNX Runtime's integer operators, as functions that PyTorch can both run and trace.

A product's left side has eight unsigned bits, and its right side seven signed ones. Without VNNI, x86 adds pairs of
products in 16 bits, which an eighth bit would overflow.
"""

from typing import Any, cast

import torch
from torch import Tensor

LEFT_RANGE, RIGHT_RANGE = 127, 63
MIDDLE = 128  # the zero point of a left side that may be negative


def quantize(x: Tensor, step: float, zero_point: int, dtype: torch.dtype = torch.uint8) -> Tensor:
    """round(x / step) + zero_point, clamped to the type."""
    zero = torch.tensor(zero_point, dtype=dtype)
    return cast(Tensor, _Quantize.apply(x, torch.tensor(step), zero))  # type: ignore[no-untyped-call]


def quantize_tokens(x: Tensor, steps: Tensor) -> Tensor:
    """round(x / steps) in uint8, for x [1, M, W] and steps [1, M, 1]."""
    return cast(Tensor, _Quantize.apply(x, steps.reshape(-1)))  # type: ignore[no-untyped-call]


def integer_product(left: Tensor, right: Tensor) -> Tensor:
    """In int32. With no zero point, a single row needs no rearranged copy of `right`."""
    return cast(Tensor, _IntegerProduct.apply(left, right))  # type: ignore[no-untyped-call]


def scaled_product(
    left: Tensor, right: Tensor, step: Tensor, scales: Tensor, zero_point: int, bias: Tensor | None = None
) -> Tensor:
    """(left - zero_point) @ right * step * scales + bias. A step for each row would scale the bias too."""
    zero = torch.tensor(zero_point, dtype=torch.uint8)
    more = [] if bias is None else [bias]
    return cast(Tensor, _ScaledProduct.apply(left, right, step, scales, zero, *more))  # type: ignore[no-untyped-call]


def requantized_product(left: Tensor, right: Tensor, step: float, scales: Tensor, bias: Tensor) -> Tensor:
    """round((left - MIDDLE) @ right * step * scales + bias) in uint8, for left [M, W]. Its clamp is a ReLU."""
    whole_bias = (bias / (step * scales)).round().int()
    arguments = left, right, torch.tensor(step), scales, whole_bias
    return cast(Tensor, _RequantizedProduct.apply(*arguments))  # type: ignore[no-untyped-call]


def _typed(result: Any, like: Any, dtype: torch.dtype) -> Any:
    """The tracer must know each result's type and rank."""
    return result.setType(like.type().with_dtype(dtype).with_sizes([None] * like.type().dim()))


class _Quantize(torch.autograd.Function):
    @staticmethod
    def forward(_context: Any, x: Tensor, step: Tensor, *zero: Tensor) -> Tensor:
        dtype = zero[0].dtype if zero else torch.uint8
        rounded, limits = sum(zero, (x / step.unsqueeze(-1)).round()), torch.iinfo(dtype)
        return rounded.clamp(limits.min, limits.max).to(dtype)

    @staticmethod
    def symbolic(graph: Any, x: Any, step: Any, *zero: Any) -> Any:
        dtype = zero[0].type().dtype() if zero else torch.uint8
        return _typed(graph.op("QuantizeLinear", x, step, *zero, axis_i=1), x, dtype)


class _IntegerProduct(torch.autograd.Function):
    @staticmethod
    def forward(_context: Any, left: Tensor, right: Tensor) -> Tensor:
        return (left.float() @ right.float()).int()

    @staticmethod
    def symbolic(graph: Any, left: Any, right: Any) -> Any:
        return _typed(graph.op("MatMulInteger", left, right), left, torch.int32)


class _ScaledProduct(torch.autograd.Function):
    @staticmethod
    def forward(
        _context: Any, left: Tensor, right: Tensor, step: Tensor, scales: Tensor, zero: Tensor, *bias: Tensor
    ) -> Tensor:
        return sum(bias, ((left.float() - zero) @ right.float()) * step * scales)

    @staticmethod
    def symbolic(graph: Any, left: Any, right: Any, step: Any, scales: Any, zero: Any, *bias: Any) -> Any:
        more = [graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8)), *bias] if bias else []
        product = graph.op("com.microsoft::MatMulIntegerToFloat", left, right, step, scales, zero, *more)
        return _typed(product, left, torch.float32)


class _RequantizedProduct(torch.autograd.Function):
    @staticmethod
    def forward(_context: Any, left: Tensor, right: Tensor, step: Tensor, scales: Tensor, bias: Tensor) -> Tensor:
        return (((left.float() - MIDDLE) @ right.float() + bias) * step * scales).round().clamp(0, 255).byte()

    @staticmethod
    def symbolic(graph: Any, left: Any, right: Any, step: Any, scales: Any, bias: Any) -> Any:
        zeros = torch.zeros(scales.type().sizes(), dtype=torch.int8)
        constants = torch.tensor(MIDDLE).byte(), zeros, torch.tensor(1.0), torch.tensor(0).byte()
        middle, centre, one, zero = (graph.op("Constant", value_t=constant) for constant in constants)
        product = graph.op("com.microsoft::QGemm", left, step, middle, right, scales, centre, bias, one, zero)
        return _typed(product, left, torch.uint8)
