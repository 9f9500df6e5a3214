"""What each runtime provides: one task's `encode` and `step` graphs. `nmt.runtime.modules` says what they compute."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from nmt.checkpoints.manifest import Task
from nmt.checkpoints.subwords import SHORTLIST, Subwords
from nmt.model.config import ModelConfig

Array = NDArray[Any]  # on the host
DeviceArray = Any  # wherever the runtime keeps it; indexed like an Array

ENCODE_INPUTS = ("source", "source_lengths", "context", "context_lengths")
STEP_INPUTS = ("tokens", "positions", "visible", "wanted", "ranks")  # from the host; the state follows them
SHORTLIST_BLOCK = 64  # shortlists are padded to whole blocks, so that SIMD sums each in the same order in any batch


@dataclass(frozen=True)
class Signature:
    """The ways in which the graphs' inputs and outputs differ from one model and task to another."""

    reads: int  # how many encoded sequences the decoder attends to
    layers: int  # of the decoder
    recurrent: bool  # a layer caches its cells, and not its keys and values
    shortlist: bool  # `step` takes each sentence's shortlist
    alignment: bool  # `step` returns the source position that each token attends to

    @classmethod
    def of(cls, config: ModelConfig, subwords: Subwords, task: Task) -> "Signature":
        if task == "reconstruct":
            return cls(1, config.encoder_layers, recurrent=False, shortlist=False, alignment=False)
        reads = 2 if config.architecture == "inside" and task == "translate" else 1
        recurrent = config.decoder_layer == "ssru"
        return cls(reads, config.decoder_layers, recurrent, SHORTLIST in subwords.files, config.alignment_head)

    @property
    def memory_tensors(self) -> int:
        return self.reads * (1 + 2 * self.layers)

    @property
    def cache_tensors(self) -> int:
        return self.layers * (1 if self.recurrent else 2)

    @property
    def step_outputs(self) -> list[str]:
        """Those that go to the host. The cache's new entries follow them."""
        return ["best", "ids", "wanted_log_probs", *["alignment"] * self.alignment]


class Graphs(Protocol):
    def encode(self, inputs: Sequence[Array]) -> list[DeviceArray]:
        """The memory: what the decoder's cross-attention reads."""

    def select(self, shortlists: Sequence[Array]) -> list[DeviceArray]:
        """What `step` needs of each sentence's shortlist."""

    def step(self, inputs: Sequence[Array], state: Sequence[DeviceArray]) -> tuple[list[Array], list[DeviceArray]]:
        """The outputs for the search, and the new entries for the cache.

        `state` is what `select` gave if the model has a shortlist, then the memory, and then the cache.
        """


def pad_shortlists(shortlists: Sequence[Array]) -> Array:
    """[B, S], padded with -1."""
    blocks = -(-max(1, *map(len, shortlists)) // SHORTLIST_BLOCK)
    padded = np.full((len(shortlists), blocks * SHORTLIST_BLOCK), -1, np.int64)
    for row, shortlist in zip(padded, shortlists, strict=True):
        row[: len(shortlist)] = shortlist
    return padded
