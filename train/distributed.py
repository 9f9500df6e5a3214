"""Data-parallel training: the processes that `torchrun` started, or a single process without it."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed

from nmt.errors import ModelError
from nmt.runtime import cuda

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Processes:
    rank: int
    count: int
    device: torch.device

    @property
    def is_main(self) -> bool:
        """Whether this is the process that logs and writes files."""
        return self.rank == 0

    def sum(self, tensor: Tensor) -> Tensor:
        """Sum a tensor over all processes, in place."""
        if self.count > 1:
            distributed.all_reduce(tensor)
        return tensor

    def all_equal(self, number: int) -> bool:
        """Whether every process passed the same number."""
        numbers = [number] * self.count
        if self.count > 1:
            distributed.all_gather_object(numbers, number)
        return len(set(numbers)) == 1

    @contextmanager
    def process_group(self) -> Iterator[None]:
        if self.count == 1:
            yield
            return
        distributed.init_process_group("nccl" if self.device.type == "cuda" else "gloo")
        try:
            yield
            distributed.barrier()  # the main process may still be writing
        finally:
            distributed.destroy_process_group()


def find_processes(device: str) -> Processes:
    chosen = torch.device("cpu")
    reason = cuda.why_unusable("cuda") if device != "cpu" else None
    if reason and device == "cuda":
        raise ModelError(f"training.device is cuda, but {reason}. Set it to cpu.")
    if reason and cuda.has_driver():
        logger.warning("Training on the CPU and not on the GPU: %s.", reason)
    if device != "cpu" and not reason:
        cuda.use_prebuilt_kernels()
        chosen = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        if chosen.index >= torch.cuda.device_count():
            raise ModelError(f"There are more processes than the {torch.cuda.device_count()} GPUs. Start fewer.")
        torch.cuda.set_device(chosen)
    return Processes(int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1)), chosen)
