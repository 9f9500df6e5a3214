"""Lowering a model's precision for export. Only the weights' products change; all else stays in fp32."""

import copy
from collections.abc import Iterator

import torch
from torch import Tensor, nn

from export.calibration import Inputs, observed_inputs
from nmt.checkpoints.checkpoint import Checkpoint
from nmt.checkpoints.manifest import Precision
from nmt.model.architectures import Transformer
from nmt.model.layers import Attention, Embedding, FeedForward
from nmt.model.ssru import SSRU
from nmt.runtime.torchscript import int8_linear, scripted


def traceable(checkpoint: Checkpoint) -> Transformer:
    """A copy of the model, ready to trace. It shares the weights, so a change must replace and not overwrite them."""
    model = copy.deepcopy(checkpoint.model, {id(weight): weight for weight in checkpoint.model.parameters()})
    for module in model.modules():
        if isinstance(module, Attention):
            module.unfused = True
        elif isinstance(module, SSRU):
            module.scan = scripted(module.scan)
    return model


def lowered(checkpoint: Checkpoint, precision: Precision) -> Transformer:
    """The model for every export but ONNX in int8, which is in `export.int8`."""
    model = traceable(checkpoint)
    if precision == "fp32":
        return model
    shrink_tables(model)
    inputs = observed_inputs(model, checkpoint) if precision == "int8" else {}
    for module, name, linear in list(projections(model)):
        if precision == "int8":
            factors = smooth(module, name, inputs)
            module.add_module(name, int8_linear(linear) if factors is None else Scaled(factors, int8_linear(linear)))
        elif not (name == "down" and model.config.overflows_fp16):
            module.add_module(name, HalfLinear(linear))
    return model


def projections(model: Transformer) -> Iterator[tuple[nn.Module, str, nn.Linear]]:
    """Those that are worth a lower precision, each with its module and its name there."""
    for module in model.modules():
        if isinstance(module, Attention | Embedding | FeedForward | SSRU):
            yield from ((module, name, part) for name, part in module.named_children() if isinstance(part, nn.Linear))


def shrink_tables(model: Transformer) -> None:
    """Store the embedding tables in fewer bits, and give each an output projection of its own."""
    for embedding in [module for module in model.modules() if isinstance(module, Embedding)]:
        if embedding.output is None:
            size, width = embedding.table.weight.shape
            embedding.output = nn.Linear(width, size, bias=False, device="meta")
            embedding.output.weight = embedding.table.weight
        embedding.add_module("table", SmallTable(embedding.table))


@torch.no_grad()
def grid_step(weight: Tensor) -> Tensor | None:
    """The step between a matrix's values, if it was stored in int8 with one scale, as Firefox models are."""
    step = weight.abs().max() / torch.iinfo(torch.int8).max
    steps = weight[:64] / step
    return step if (steps - steps.round()).abs().max() < 0.01 else None


@torch.no_grad()
def rescale(
    linear: nn.Linear, *, inputs: Tensor | None = None, outputs: Tensor | None = None, shift: Tensor | None = None
) -> None:
    """Turn the projection f into x -> f(x * inputs) * outputs + shift."""
    weight: Tensor = linear.weight if inputs is None else linear.weight * inputs
    bias: Tensor | None = linear.bias
    if outputs is not None:
        weight, bias = weight * outputs.unsqueeze(1), None if bias is None else bias * outputs
    if shift is not None:
        bias = shift if bias is None else bias + shift
    linear.weight = nn.Parameter(weight)
    linear.register_parameter("bias", None if bias is None else nn.Parameter(bias))


@torch.no_grad()
def smooth(module: nn.Module, name: str, inputs: Inputs) -> Tensor | None:
    """Move half of each input channel's size into a projection's weights (SmoothQuant, Xiao et al. 2023).

    Otherwise a few huge channels use up the eight bits. For t5-small it cuts the divergence from fp32 tenfold. Returns
    the factors that the inputs now need, or None for a projection that is left as it is.
    """
    linear: nn.Linear = getattr(module, name)
    has_outliers = name == "down" or isinstance(module, Embedding)
    # Smoothing would move already quantised weights off their grid, which costs more than it gains.
    if not has_outliers or linear not in inputs or grid_step(linear.weight) is not None:
        return None
    sizes = inputs[linear].pow(2).mean(0).sqrt()
    # The floor is for channels that the few sample sentences happen not to activate.
    scales = ((sizes + 0.3 * sizes.mean() + 1e-6) / linear.weight.pow(2).mean(0).sqrt().clamp(min=1e-5)).sqrt()
    rescale(linear, inputs=scales)
    return 1 / scales


class Scaled(nn.Module):
    factors: Tensor

    def __init__(self, factors: Tensor, product: nn.Module) -> None:
        super().__init__()
        self.register_buffer("factors", factors)
        self.product = product

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.product(x * self.factors)
        return y


class SmallTable(nn.Module):
    """In fp16, or in int8 where that loses nothing."""

    weight: Tensor

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        weight = table.weight.detach()
        step = grid_step(weight)
        self.register_buffer("weight", weight.half() if step is None else (weight / step).round().to(torch.int8))
        self._step = None if step is None else float(step)

    def forward(self, tokens: Tensor) -> Tensor:
        vectors = nn.functional.embedding(tokens, self.weight).float()
        return vectors if self._step is None else vectors * self._step


class HalfLinear(nn.Module):
    weight: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.register_buffer("weight", linear.weight.detach().T.half().contiguous())
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        y = (x.half() @ self.weight).float()
        return y if self.bias is None else y + self.bias
