"""Saving and loading TorchScript, which PyTorch has deprecated. No other module uses `torch.jit`."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from nmt.manifest import Task
from nmt.runtime.eager import ModuleGraphs


def int8_linear(linear: nn.Linear) -> nn.Module:
    """PyTorch's own dynamic quantisation, which scales a whole batch's activations together."""
    with warnings.catch_warnings(action="ignore"):
        from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

        quantised: nn.Module = quantize_dynamic(nn.Sequential(linear), {nn.Linear: per_channel_dynamic_qconfig})
    return quantised


def save_traced(module: nn.Module, example: tuple[Tensor, ...], folder: Path, task: Task, graph: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.jit.trace(module, example, check_trace=False).save(_file(folder, task, graph))


def load_traced(folder: Path, task: Task, device: str) -> ModuleGraphs:
    with warnings.catch_warnings(action="ignore"):
        encode, step = (torch.jit.load(_file(folder, task, graph), device) for graph in ("encode", "step"))
    return ModuleGraphs(encode, step, device)


def _file(folder: Path, task: Task, graph: str) -> str:
    return str(folder / f"{task}-{graph}.pt")
