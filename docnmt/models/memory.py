"""The loaded models, kept under a memory limit. The least recently used idle model leaves first."""

import gc
import logging
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from docnmt.models.served import Prepared, ServedModel
from nmt.errors import ModelError
from nmt.runtime.allocator import return_freed_memory

logger = logging.getLogger(__name__)

MAX_MODEL_BYTES = 3 * 10**9
GPU_SHARE = 1 / 2  # the most of a card that models take; the rest is for their batches
WAIT_SECONDS, POLL_SECONDS = 60.0, 0.5


class ModelsBusy(ModelError):
    """There is no room for a model, because those in memory are in use."""


@dataclass
class _Resident:
    prepared: Prepared
    users: int = 0


class ModelMemory:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes, self._limit = max_bytes, "DOCNMT_MAX_MODEL_BYTES"
        self._residents: dict[ServedModel, _Resident] = {}  # the least recently used first
        self._changed = threading.Condition()
        self._loading = threading.Lock()
        self._oversized: set[frozenset[ServedModel]] = set()  # those that have been warned about

    @property
    def used_bytes(self) -> int:
        """The estimate for the models that are loaded or loading."""
        return sum(resident.prepared.memory_bytes for resident in list(self._residents.values()))

    def prepare(self, model: ServedModel) -> Prepared:
        if (room := GPU_SHARE * model.device_bytes) < self._max_bytes:
            self._max_bytes, self._limit = int(room), "the GPU's memory for models"
        resident = self._residents.get(model)
        return resident.prepared if resident else model.prepare()

    def has_room_for(self, prepared: Prepared) -> bool:
        return self.used_bytes + prepared.memory_bytes <= self._max_bytes

    def can_hold(self, models: dict[ServedModel, Prepared]) -> bool:
        """Whether they are within the limit when no other model is loaded."""
        return sum(prepared.memory_bytes for prepared in models.values()) <= self._max_bytes

    def load(self, model: ServedModel, prepared: Prepared | None = None) -> None:
        """Load a model, and leave it idle."""
        with self.holding({model: prepared or self.prepare(model)}):
            pass

    @contextmanager
    def holding(self, models: dict[ServedModel, Prepared], poll: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Load the models, and keep them for the block. `poll` is called while waiting for room, and may raise.

        A request takes all of its models at once, so that two requests never wait for each other.
        """
        deadline = time.monotonic() + WAIT_SECONDS
        while not self._reserve(models):
            if time.monotonic() > deadline:
                raise ModelsBusy(
                    f"There is no room for {' and '.join(model.name for model in models)}, since the loaded models "
                    f"are in use. Try again later, or raise {self._limit} from {self._max_bytes:,}."
                )
            poll()
        try:
            for model in models:
                if model.engine is None:
                    self._load(model)
            yield
        finally:
            self._release(models)

    def _load(self, model: ServedModel) -> None:
        """Models load one at a time, since loading takes a second copy of the weights."""
        with self._changed:
            prepared = self._residents[model].prepared
        with self._loading:
            if model.engine is None:
                model.load(prepared)
                return_freed_memory()

    def _reserve(self, models: dict[ServedModel, Prepared]) -> bool:
        """Count the models as used, if there is room. Otherwise wait a moment for a change, and return False."""
        with self._changed:
            if any(model not in self._residents for model in models) and not self._make_room(models):
                self._changed.wait(POLL_SECONDS)
                return False
            for model, prepared in models.items():
                self._residents.setdefault(model, _Resident(prepared)).users += 1
            return True

    def _make_room(self, models: dict[ServedModel, Prepared]) -> bool:
        others = {model: resident for model, resident in self._residents.items() if model not in models}
        needed = sum(prepared.memory_bytes for prepared in models.values())
        busy = sum(resident.prepared.memory_bytes for resident in others.values() if resident.users)
        if busy and needed + busy > self._max_bytes:
            return False
        excess = needed + sum(resident.prepared.memory_bytes for resident in others.values()) - self._max_bytes
        if excess <= 0:
            return True
        for model, resident in others.items():
            if excess > 0 and not resident.users:
                excess -= self._residents.pop(model).prepared.memory_bytes
                model.unload()
        gc.collect()  # a finished request's objects refer to each other, and to the model's vocabulary
        return_freed_memory()
        if excess > 0 and frozenset(models) not in self._oversized:
            self._oversized.add(frozenset(models))
            names = " and ".join(model.name for model in models)
            logger.warning("%s is too low for %s, which will run alone in %d bytes", self._limit, names, needed)
        return True

    def _release(self, models: Collection[ServedModel]) -> None:
        with self._changed:
            for model in models:
                resident = self._residents.pop(model)
                resident.users -= 1
                if resident.users or model.engine:  # a model that failed to load takes no room
                    self._residents[model] = resident
            self._changed.notify_all()
