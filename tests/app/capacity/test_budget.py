from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from app.capacity import budget as module
from app.capacity.budget import MemoryBudget, MemoryBusy
from tests.app.servers import until


def take(budget, stack, size, poll=None):
    stack.enter_context(budget.reservation(poll)).reserve(size)


def test_large_reservations_leave_room_for_smaller_ones():
    budget = MemoryBudget(1000)
    with ExitStack() as stack:
        for size in (10**9, 300, 100, 50, 30):
            take(budget, stack, size)
            with pytest.raises(MemoryBusy):
                take(budget, stack, size)
        assert budget.used == 980
    assert budget.used == 0


def test_a_reservation_waits_for_room_but_few_do_and_not_for_ever(monkeypatch):
    monkeypatch.setattr(module, "MAX_WAITING", 1)
    budget = MemoryBudget(1000)
    with ExitStack() as later, ThreadPoolExecutor(1) as threads:
        with ExitStack() as first:
            take(budget, first, 500)
            second = threads.submit(take, budget, later, 400, lambda: None)
            until(lambda: budget.waiting)
            with pytest.raises(MemoryBusy):
                take(budget, first, 400, pytest.fail)
            assert not second.done()
        assert (second.result(), budget.used) == (None, 400)
        with pytest.raises(ZeroDivisionError):
            take(budget, later, 500, lambda: 1 / 0)
        monkeypatch.setattr(module, "WAIT_SECONDS", 0)
        with pytest.raises(MemoryBusy):
            take(budget, later, 500, lambda: None)


def test_a_reservation_that_has_ended_takes_nothing():
    budget = MemoryBudget(1000)
    with budget.reservation() as room:
        room.reserve(100)
    room.reserve(200)
    assert budget.used == 0
