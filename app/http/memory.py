"""A request's reservation of memory for its document, which lasts until its response has been sent."""

from contextlib import ExitStack
from functools import partial
from typing import Annotated

from fastapi import Depends, Request

from app.capacity.budget import MemoryBudget, Reservation
from app.http.disconnect import CancelOnDisconnect


async def _reservation(request: Request, progress: CancelOnDisconnect) -> Reservation:
    budget: MemoryBudget = request.state.memory
    slots: ExitStack = request.state.slots
    return slots.enter_context(budget.reservation(partial(progress, 0, 0)))


# Like `CancelOnDisconnect`, it must come after any dependency that reads the body. Reserving may wait, so it is done on
# the route's thread.
Room = Annotated[Reservation, Depends(_reservation)]
