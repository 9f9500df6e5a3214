"""A budget of memory, from which each request or job reserves what it will need before it begins."""

import gc
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Self

from docnmt import DocnmtError
from nmt.runtime.allocator import return_freed_memory

WAIT_SECONDS, POLL_SECONDS = 30.0, 0.25
MAX_WAITING = 32  # each holds a thread and a request's slot, which small requests need too
COLLECT_BYTES = 200_000_000  # of reservations that have ended


class MemoryBusy(DocnmtError):
    def __init__(self) -> None:
        super().__init__(
            "The server has no memory for a document of this size now (DOCNMT_MAX_WORKING_BYTES). Try again soon."
        )


class MemoryBudget:
    """A reservation must leave half its own size free, so large documents never shut out smaller ones.

    One that is over half the limit counts as half. It can then be granted, though not beside another such one.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._sizes: dict[Reservation, int] = {}
        self.waiting = self._freed = 0
        self._changed = threading.Condition()

    @property
    def used(self) -> int:
        return sum(list(self._sizes.values()))

    @contextmanager
    def reservation(self, poll: Callable[[], None] | None = None) -> Iterator["Reservation"]:
        """An empty reservation for the block. With `poll`, which may raise, it waits a while for room to grow."""
        reservation = Reservation(self, poll)
        with self._changed:
            self._sizes[reservation] = 0
        try:
            yield reservation
        finally:
            with self._changed:
                self._freed += self._sizes.pop(reservation)
                self._changed.notify_all()

    def grow(self, reservation: "Reservation", size: int) -> None:
        size, deadline = min(size, self._limit // 2), time.monotonic() + WAIT_SECONDS
        with self._changed:
            # A request's thread may outlive its reservation, if the request is cancelled.
            while (held := self._sizes.get(reservation, size)) < size:
                if self.used - held + size + size // 2 <= self._limit:
                    self._sizes[reservation] = size
                elif not reservation.poll or self.waiting >= MAX_WAITING or time.monotonic() > deadline:
                    raise MemoryBusy
                else:
                    self.waiting += 1
                    self._changed.wait(POLL_SECONDS)
                    self.waiting -= 1
                    reservation.poll()

    def collect(self) -> None:
        """Free what large documents have left behind. Their objects refer to each other, and so outlive them."""
        with self._changed:
            if self._freed < COLLECT_BYTES:
                return
            self._freed = 0
        gc.collect()
        return_freed_memory()


@dataclass(frozen=True, eq=False)
class Reservation:
    """One request's or job's share of a budget."""

    budget: MemoryBudget
    poll: Callable[[], None] | None

    def reserve(self, size: int) -> None:
        """Make the reservation at least `size` bytes, or raise `MemoryBusy`."""
        self.budget.grow(self, size)
        if self.poll:  # so this is not the event loop
            self.budget.collect()


class MemoryBudgets(NamedTuple):
    """The shares of a server's memory. They are separate, so that none can use up the room of another."""

    bodies: MemoryBudget  # that are being read, or wait for their turn
    unauthenticated_bodies: MemoryBudget  # that have their key inside them
    requests: MemoryBudget
    jobs: MemoryBudget

    @classmethod
    def of(cls, limit: int) -> Self:
        return cls(*(MemoryBudget(limit * percent // 100) for percent in (20, 10, 35, 35)))
