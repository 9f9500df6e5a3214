"""Recording work on a GPU as a CUDA graph, which replays all of its kernels with one call."""

import gc
from collections.abc import Callable, Hashable
from weakref import WeakKeyDictionary

import torch


class Recorder:
    """All the graphs of one GPU. Only one thread may use it at a time.

    Graphs are captured on one side stream, and replayed on the default stream with all other work, so they never run
    at once. They keep no tensor of their own, so they can share one memory pool and be replayed in any order.

    They also share cuBLAS's workspace for that side stream, which PyTorch frees as soon as any one of them is
    destroyed. So they are only ever destroyed all together.
    """

    def __init__(self, device: torch.device) -> None:
        self._stream = torch.cuda.Stream(device)
        self._pool = torch.cuda.graph_pool_handle()
        self._graphs: list[torch.cuda.CUDAGraph] = []
        self._replays: WeakKeyDictionary[object, dict[Hashable, Callable[[], None] | None]] = WeakKeyDictionary()

    def __len__(self) -> int:
        return len(self._graphs)

    def run(self, owner: object, name: Hashable, work: Callable[[], None]) -> None:
        """Run `work`, which always does the same to the same tensors. They must live as long as `owner`.

        The first run is a plain one. It loads the kernels, and spares work that never recurs the cost of a capture.
        """
        replays = self._replays.setdefault(owner, {})
        if name not in replays:
            work()
            replays[name] = None
            return
        replay = replays[name] = replays[name] or self._capture(work)
        replay()

    def clear(self) -> None:
        """Destroy the graphs, and give all of PyTorch's unused memory back to the driver."""
        torch.cuda.synchronize()
        self._replays.clear()
        while self._graphs:
            self._graphs.pop().reset()
        self._pool = torch.cuda.graph_pool_handle()  # a pool cannot be used again after its last graph
        torch.cuda.empty_cache()

    def _capture(self, work: Callable[[], None]) -> Callable[[], None]:
        """This avoids `torch.cuda.graph`, which waits for the device and empties the allocator's cache every time."""
        self._graphs.append(torch.cuda.CUDAGraph())
        collecting = gc.isenabled()
        gc.disable()  # a destructor that calls CUDA would spoil the capture
        try:
            with torch.cuda.stream(self._stream):
                # This thread's handle and its workspace must exist first, or the workspace would pin the pool for good.
                torch.cuda.current_blas_handle()
                self._graphs[-1].capture_begin(self._pool, capture_error_mode="thread_local")
                try:
                    work()
                finally:
                    self._graphs[-1].capture_end()
        finally:
            if collecting:
                gc.enable()
        return self._graphs[-1].replay
