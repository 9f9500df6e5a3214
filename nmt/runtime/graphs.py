"""What each runtime provides: one task's two graphs. `nmt.runtime.modules` defines their signatures."""

from collections.abc import Sequence
from typing import Any, Protocol

from numpy.typing import NDArray

Array = NDArray[Any]  # on the host
DeviceArray = Any  # wherever the runtime keeps it; indexed like an Array

ENCODE_INPUTS = ("source", "source_lengths", "context", "context_lengths")
STEP_INPUTS = ("tokens", "positions", "visible", "wanted", "ranks")
STEP_OUTPUTS = ("best", "ids", "wanted_log_probs")


class Graphs(Protocol):
    def encode(self, inputs: Sequence[Array]) -> list[DeviceArray]:
        """The memory."""

    def step(self, inputs: Sequence[Array], state: Sequence[DeviceArray]) -> tuple[list[Array], list[DeviceArray]]:
        """The outputs for the search, and the new entries for the cache."""
