"""Saving and loading TorchScript, which PyTorch has deprecated. No other module uses `torch.jit`."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import torch
from torch import Tensor, nn

from nmt.checkpoints.manifest import Task
from nmt.runtime.eager import ModuleGraphs
from nmt.runtime.graphs import Signature


def int8_linear(linear: nn.Linear) -> nn.Module:
    """PyTorch's own dynamic quantisation, which scales a whole batch's activations together."""
    with warnings.catch_warnings(action="ignore"):
        from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

        quantised: nn.Module = quantize_dynamic(nn.Sequential(linear), {nn.Linear: per_channel_dynamic_qconfig})
    return quantised


def scripted(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Compile a function, so that tracing keeps its loop and does not unroll it for the example's length."""
    with warnings.catch_warnings(action="ignore"):
        compiled: Callable[..., Tensor] = torch.jit.script(function)
    return compiled


def save_traced(module: nn.Module, example: tuple[Tensor, ...], folder: Path, task: Task, graph: str) -> None:
    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.jit.save(torch.jit.trace(module, example, check_trace=False), traced)
    # The debugging records hold the exporting machine's paths, which do not belong in a file that is passed on.
    with ZipFile(traced) as whole, ZipFile(_file(folder, task, graph), "w") as saved:
        for entry in whole.infolist():
            if not entry.filename.endswith(".debug_pkl"):
                saved.writestr(entry.filename, whole.read(entry), entry.compress_type)


class _StepBeforeVersion3(nn.Module):
    """Wraps the `step` of an older bundle, which predicts at every position and so needs a valid id for each."""

    def __init__(self, step: nn.Module) -> None:
        super().__init__()
        self.step = step

    def forward(self, tokens: Tensor, positions: Tensor, visible: Tensor, wanted: Tensor, *rest: Tensor) -> object:
        return self.step(tokens, positions, visible, wanted.clamp(min=0), *rest)


class _TracedGraphs(ModuleGraphs):
    @contextmanager
    def _running(self) -> Iterator[None]:
        # On a GPU, the optimiser would compile fused kernels while requests wait, and again for new shapes.
        optimising = self._device.where.type == "cpu"
        with super()._running(), torch.jit.optimized_execution(optimising):  # type: ignore[attr-defined]
            yield


def load_traced(folder: Path, task: Task, signature: Signature, device: str, format_version: int) -> ModuleGraphs:
    with warnings.catch_warnings(action="ignore"):
        encode, step = (torch.jit.load(_file(folder, task, graph), device) for graph in ("encode", "step"))
    return _TracedGraphs(encode, step if format_version >= 3 else _StepBeforeVersion3(step), signature, device)


def _file(folder: Path, task: Task, graph: str) -> str:
    return str(folder / f"{task}-{graph}.pt")
