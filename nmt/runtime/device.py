"""One GPU, as all of a process's models share it: its lock, its working memory and its CUDA graphs.

A CPU can stand in for it in tests. It then runs all work directly.
"""

import math
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from nmt.runtime import cuda
from nmt.runtime.capture import Recorder

Bucket = TypeVar("Bucket")

MIN_BLOCK_BYTES = 64 << 20
ALIGNMENT = 256  # bytes; fused kernels need their tensors aligned
# Beyond either of these limits, all idle blocks and all graphs are discarded.
MAX_GRAPHS, IDLE_SHARE = 1024, 1 / 4  # the share is of the card's memory

# While one thread captures a graph, no other may capture or destroy one, or wait for the whole device.
_LOCK = threading.RLock()


class Allocator:
    """Cuts tensors out of a block of bytes. They hold whatever the block's last user left there."""

    def __init__(self, block: Tensor) -> None:
        self._block, self.used = block, 0

    def __call__(self, dtype: torch.dtype, *shape: int) -> Tensor:
        start, size = self.used, math.prod(shape) * dtype.itemsize
        self.used += -(-size // ALIGNMENT) * ALIGNMENT
        return self._block[start : start + size].view(dtype).view(shape)


class _Block:
    """Working memory for one batch at a time. Its buckets all lie over the same bytes, so a further one needs none."""

    def __init__(self, size: int, device: torch.device) -> None:
        self.bytes = torch.empty(size, dtype=torch.uint8, device=device)
        self.buckets: WeakKeyDictionary[object, dict[Hashable, Any]] = WeakKeyDictionary()


class Device:
    def __init__(self, where: torch.device, recorder: Recorder | None = None, idle_bytes: float = math.inf) -> None:
        self.where, self._recorder, self._idle_bytes = where, recorder, idle_bytes
        self._idle: list[_Block] = []

    @contextmanager
    def turn(self) -> Iterator[None]:
        """All work on the device happens in such a block. An error, such as a lack of memory, frees all that it can."""
        with _LOCK, torch.cuda.device(self.where.index if self.where.type == "cuda" else -1), torch.no_grad():
            try:
                yield
            except Exception:
                self._clear()
                raise

    def run(self, bucket: object, name: Hashable, work: Callable[[], None]) -> None:
        """Run some of a bucket's work, in a turn. A GPU replays it as a graph from the second time on."""
        if self._recorder is None:
            work()
        else:
            self._recorder.run(bucket, name, work)

    @contextmanager
    def lend(self, owner: object, shape: Hashable, build: Callable[[Allocator], Bucket]) -> Iterator[Bucket]:
        """The tensors for one batch of this shape, over several turns. Other batches may run between those.

        `build` takes all of its tensors from the allocator, and writes none. What it returns is kept for the next
        such batch while `owner` lives, and so must not refer to `owner`.
        """
        with self.turn():
            idle, block = self._idle, self._take_block(owner, shape, build)
        try:
            yield block.buckets[owner][shape]
        except GeneratorExit:  # the batch was cancelled
            idle.append(block)
            raise
        with self.turn():
            idle.append(block)  # if the device was cleared meanwhile, this list is no longer its own
            if sum(len(kept.bytes) for kept in self._idle) > self._idle_bytes or len(self._recorder or ()) > MAX_GRAPHS:
                self._clear()

    def clear(self) -> None:
        """Give back all memory but that of the loaded models' weights and of the running batches."""
        with self.turn():
            self._clear()

    def _take_block(self, owner: object, shape: Hashable, build: Callable[[Allocator], object]) -> _Block:
        block = next((block for block in self._idle if shape in block.buckets.get(owner, ())), None)
        if block is None:
            build(trial := Allocator(torch.empty(1 << 60, dtype=torch.uint8, device="meta")))
            size = max(MIN_BLOCK_BYTES, 1 << (trial.used - 1).bit_length())
            block = next((block for block in self._idle if len(block.bytes) == size), None) or _Block(size, self.where)
            block.buckets.setdefault(owner, {})[shape] = build(Allocator(block.bytes))
        if block in self._idle:
            self._idle.remove(block)
        return block

    def _clear(self) -> None:
        self._idle.clear()
        self._idle = []
        if self._recorder is not None:
            self._recorder.clear()


def device_named(name: str) -> Device:
    """A plain `cuda` is this thread's current GPU. A worker thread would take it for the first one."""
    where = torch.device(name)
    if where.type == "cuda" and where.index is None:
        where = torch.device("cuda", torch.cuda.current_device())
    with _LOCK:
        return _device(where)


@cache
def _device(where: torch.device) -> Device:
    if where.type != "cuda":
        return Device(where)
    cuda.use_prebuilt_kernels()
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each shape, which takes longer than a batch
    return Device(where, Recorder(where), IDLE_SHARE * cuda.total_memory(str(where)))
