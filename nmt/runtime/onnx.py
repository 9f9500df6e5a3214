"""Graphs on ONNX Runtime."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from nmt.checkpoints.manifest import Task
from nmt.errors import ModelError
from nmt.runtime.graphs import ENCODE_INPUTS, Array, DeviceArray, Signature, pad_shortlists

CUDA = "CUDAExecutionProvider"


def graph_file(folder: Path, task: Task, graph: str) -> Path:
    return folder / f"{task}-{graph}.onnx"


class OnnxGraphs:
    """One task's two sessions. Several threads may use them at once, and share the weights."""

    def __init__(self, folder: Path, task: Task, signature: Signature, device: str, threads: int) -> None:
        self._device, self._to_host = device, len(signature.step_outputs)
        self._encode = open_session(graph_file(folder, task, "encode"), device, threads)
        self._step = open_session(graph_file(folder, task, "step"), device, threads)
        self._encode_inputs = [given.name for given in self._encode.get_inputs()]
        self._step_inputs = [given.name for given in self._step.get_inputs()]

    def encode(self, inputs: Sequence[Array]) -> list[DeviceArray]:
        offered = dict(zip(ENCODE_INPUTS, inputs, strict=True))  # a graph has only the inputs it uses
        return self._run(self._encode, {name: offered[name] for name in self._encode_inputs}, 0)

    def select(self, shortlists: Sequence[Array]) -> list[DeviceArray]:
        return [pad_shortlists(shortlists)]

    def step(self, inputs: Sequence[Array], state: Sequence[DeviceArray]) -> tuple[list[Array], list[DeviceArray]]:
        outputs = self._run(self._step, dict(zip(self._step_inputs, [*inputs, *state], strict=True)), self._to_host)
        return outputs[: self._to_host], outputs[self._to_host :]

    def _run(
        self, session: onnxruntime.InferenceSession, inputs: Mapping[str, Array | DeviceArray], to_host: int
    ) -> list[DeviceArray]:
        """The first `to_host` outputs must be NumPy arrays. On a CPU, all of them are."""
        return list(session.run(None, {name: np.ascontiguousarray(given) for name, given in inputs.items()}))


def open_session(path: Path, device: str, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # shapes change at every step, so a plan would never be used twice
    options.enable_cpu_mem_arena = False  # an arena keeps its session's peak memory for good, and is no faster
    options.log_severity_level = 3
    if device == "cpu":
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    onnxruntime.preload_dlls()  # finds the CUDA libraries that came with PyTorch
    provider = (CUDA, {"device_id": int(device.partition(":")[2] or 0), "use_tf32": 0})  # or fp32 would have 10 bits
    session = onnxruntime.InferenceSession(path, options, providers=[provider])
    if CUDA not in session.get_providers():
        raise ModelError(
            "ONNX Runtime could not start its CUDA provider. Check that onnxruntime-gpu matches the installed "
            "CUDA and cuDNN, or use --runtime torch."
        )
    return session
