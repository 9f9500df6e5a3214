"""Capturing a model's graphs as ONNX or TorchScript files."""

import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from export.int8.attention import Int8Attention
from export.int8.model import int8_model
from export.int8.output import ListedStep, Selection, int8_step
from export.precision import lowered
from nmt.checkpoints.checkpoint import Checkpoint
from nmt.checkpoints.manifest import ExportFormat, Precision
from nmt.runtime import torchscript
from nmt.runtime.graphs import ENCODE_INPUTS, SHORTLIST_BLOCK, STEP_INPUTS, Signature
from nmt.runtime.modules import Encode, Step
from nmt.runtime.onnx import graph_file

OPSET = 20
STEP_INPUT_AXES = ["batch new", "batch all", "batch new all", "batch new asked", "top"]
STEP_OUTPUT_AXES = ["batch new top", "batch new top", "batch new asked", "batch new"]  # the last is the alignment's


class Port(NamedTuple):
    """An input or output of an ONNX graph."""

    name: str
    axes: str  # a word for each dimension: its name, or `_` if its size is fixed


class Graph(NamedTuple):
    module: nn.Module
    example: tuple[Tensor, ...]
    inputs: list[Port]
    outputs: list[Port]


@torch.no_grad()
def write_graphs(checkpoint: Checkpoint, folder: Path, to: ExportFormat, precision: Precision) -> None:
    int8 = (to, precision) == ("onnx", "int8")
    convert = int8_model if int8 else partial(lowered, precision=precision)
    own = convert(checkpoint)
    for task in checkpoint.manifest.tasks:
        model = convert(checkpoint.for_task(task)) if task == "draft" else own
        step = (int8_step if int8 else Step)(model, task, checkpoint.subwords)
        for name, graph in _graphs(Encode(model, task).eval(), step.eval()).items():
            if to == "onnx":
                _save_onnx(*graph, graph_file(folder, task, name))
            else:
                torchscript.save_traced(graph.module, graph.example, folder, task, name)


def _graphs(encode: Encode, step: Step) -> dict[str, Graph]:
    """The examples' sizes all differ, so that the tracer cannot mistake one axis for another."""
    signature = step.signature
    text = (_ids(2, 7), torch.tensor([7, 4]), _ids(2, 5), torch.tensor([5, 2]))
    text_ports = list(map(Port, ENCODE_INPUTS, ["batch source", "batch", "batch context", "batch"]))
    memory, memory_ports = (
        encode(*text),
        _memory_ports(signature, isinstance(step.stack.layers[0].cross, Int8Attention)),
    )
    graphs = {"encode": Graph(encode, text, text_ports, memory_ports)}

    listed: Sequence[Tensor] = [_ids(2, SHORTLIST_BLOCK)] * signature.shortlist
    listed_ports = [Port("shortlist", "batch listed")] * signature.shortlist
    if isinstance(step, ListedStep):
        listed_ports = [Port(f"own_{name}", "batch _ listed") for name in Selection._fields]
        graphs["select"] = Graph(step.select, tuple(listed), [Port("own", "batch listed")], listed_ports)
        listed = step.select(*listed)

    caches = range(signature.cache_tensors)
    cached = torch.zeros_like(memory[-1][:, :, :4], dtype=torch.float32 if signature.recurrent else None)
    new = (_ids(2, 3), _ids(2, 7), torch.ones(2, 3, 7, dtype=torch.bool), _ids(2, 3, 1), _ids(6))
    example = (*new, *listed, *memory, *(cached.clone() for _ in caches))
    inputs = [*map(Port, STEP_INPUTS, STEP_INPUT_AXES), *listed_ports, *memory_ports]
    inputs += [Port(f"cache_{i}", "batch _ slots _") for i in caches]
    outputs = list(map(Port, signature.step_outputs, STEP_OUTPUT_AXES))
    outputs += [Port(f"entry_{i}", "batch _ new _") for i in caches]
    return {**graphs, "step": Graph(step, example, inputs, outputs)}


def _ids(*shape: int) -> Tensor:
    return torch.zeros(shape, dtype=torch.long)


def _memory_ports(signature: Signature, keys_transposed: bool) -> list[Port]:
    reads = signature.reads
    axes = ["batch _ _ read_{}" if keys_transposed else "batch _ read_{} _", "batch _ read_{} _"]
    ports = [Port(f"bias_{i}", f"batch _ _ read_{i}") for i in range(reads)]
    return ports + [
        Port(f"memory_{i}", axes[i % 2].format(i // 2 % reads)) for i in range(2 * reads * signature.layers)
    ]


def _save_onnx(
    module: nn.Module,
    example: tuple[Tensor, ...],
    inputs: Sequence[Port],
    outputs: Sequence[Port],
    path: Path,
) -> None:
    axes = {
        port.name: {i: axis for i, axis in enumerate(port.axes.split()) if axis != "_"} for port in (*inputs, *outputs)
    }
    # The tracing exporter gives the same operators as the one built on torch.export, in a sixth of the time
    # that a user waits on first use. It warns that it is the older one.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            example,
            str(path),
            dynamo=False,
            opset_version=OPSET,
            input_names=[port.name for port in inputs],
            output_names=[port.name for port in outputs],
            dynamic_axes=axes,
            autograd_inlining=False,
        )
