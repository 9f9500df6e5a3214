"""Graphs on ONNX Runtime on the CPU, which spends no work on padding or on tokens outside a shortlist."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from nmt.checkpoints.manifest import Task
from nmt.checkpoints.subwords import Subwords
from nmt.model.config import MASKED
from nmt.runtime.graphs import Array, DeviceArray, Signature, pad_shortlists
from nmt.runtime.onnx import OnnxGraphs, graph_file, open_session

GROUP_TOKENS = 512  # enough to repay reading the weights, and few enough for the processor's cache


class CpuOnnxGraphs(OnnxGraphs):
    def __init__(self, folder: Path, task: Task, signature: Signature, subwords: Subwords, threads: int) -> None:
        super().__init__(folder, task, signature, "cpu", threads)
        self._reads, self._cells = signature.reads, signature.recurrent * signature.cache_tensors
        select = graph_file(folder, task, "select")  # only int8 exports have this graph
        self._select = open_session(select, "cpu", threads) if select.is_file() else None
        if self._select:
            self._not_common = np.ones(len(subwords.target), bool)
            self._not_common[subwords.always_listed()] = False

    def encode(self, inputs: Sequence[Array]) -> list[DeviceArray]:
        """In groups of similar length, since the cost of attention grows with the square of the padded length."""
        source, source_lengths, context, context_lengths = inputs
        groups, whole_batch = list(_groups(source_lengths, context_lengths)), super().encode
        if len(groups) == 1:
            return whole_batch(inputs)
        memories = [
            whole_batch([*_rows(source, source_lengths, rows), *_rows(context, context_lengths, rows)])
            for rows in groups
        ]
        joined = []
        for number in range(len(memories[0])):
            parts = [own.pop(0) for own in memories]
            shape = [len(source), *map(max, *(part.shape[1:] for part in parts))]
            whole = np.full(shape, MASKED if number < self._reads else 0, parts[0].dtype)  # the biases come first
            for rows, part in zip(groups, parts, strict=True):
                whole[rows, :, : part.shape[2], : part.shape[3]] = part
            joined.append(whole)
        return joined

    def step(self, inputs: Sequence[Array], state: Sequence[DeviceArray]) -> tuple[list[Array], list[DeviceArray]]:
        if self._cells and state[-1].dtype == np.int8:  # the first cells have the type of the memory
            state = [*state[: -self._cells], *(cells.astype(np.float32) for cells in state[-self._cells :])]
        return super().step(inputs, state)

    def select(self, shortlists: Sequence[Array]) -> list[DeviceArray]:
        if self._select is None:
            return super().select(shortlists)
        own = pad_shortlists([ids[self._not_common[ids]] for ids in shortlists])
        return self._run(self._select, {"own": own}, 0)


def _groups(source_lengths: Array, context_lengths: Array) -> Iterator[Array]:
    order = np.lexsort((source_lengths, context_lengths))
    tokens = (source_lengths + context_lengths)[order].cumsum()
    numbers = (tokens - 1) * -(-tokens[-1] // GROUP_TOKENS) // tokens[-1]
    return (order[numbers == number] for number in np.unique(numbers))


def _rows(ids: Array, lengths: Array, rows: Array) -> tuple[Array, Array]:
    return ids[rows, : max(1, lengths[rows].max())], lengths[rows]
