"""Graphs that are PyTorch modules, whether plain or loaded from TorchScript."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import nn

from nmt.runtime.device import device_named
from nmt.runtime.graphs import Array, DeviceArray, Signature, pad_shortlists


class ModuleGraphs:
    def __init__(self, encode: nn.Module, step: nn.Module, signature: Signature, device: str) -> None:
        self._encode, self._step, self._device = encode, step, device_named(device)
        self._to_host = len(signature.step_outputs)

    def encode(self, inputs: Sequence[Array]) -> list[DeviceArray]:
        with self._running():
            return list(self._encode(*self._on_device(inputs)))

    def select(self, shortlists: Sequence[Array]) -> list[DeviceArray]:
        with self._running():
            return list(self._on_device([pad_shortlists(shortlists)]))

    def step(self, inputs: Sequence[Array], state: Sequence[DeviceArray]) -> tuple[list[Array], list[DeviceArray]]:
        with self._running():
            outputs = self._step(*self._on_device(inputs), *state)
            return [tensor.cpu().numpy() for tensor in outputs[: self._to_host]], list(outputs[self._to_host :])

    @contextmanager
    def _running(self) -> Iterator[None]:
        with torch.no_grad() if self._device.where.type == "cpu" else self._device.turn():
            yield

    def _on_device(self, inputs: Sequence[Array]) -> list[torch.Tensor]:
        return [torch.from_numpy(array).to(self._device.where) for array in inputs]
