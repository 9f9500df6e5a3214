"""Admission control: the API key, the limit on concurrent requests and room for the body, checked before it is read."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute
from fastapi.security.utils import get_authorization_scheme_param
from prometheus_client import Gauge
from starlette.types import Receive, Scope, Send

from app.capacity.budget import MemoryBudget, MemoryBudgets, MemoryBusy, Reservation
from app.http import body_limits
from app.http.errors import NDJSON, http_error, problem_json
from app.http.keys import Keys
from app.http.parameters import media_type_of
from app.settings import ServerSettings

KeyReader = Callable[[Request], str | None]
RETRY_SOON = {"Retry-After": "2"}
SMALL_BODY_BYTES = 65_536  # the body limit of routes that are not `queued`
BODY_COPIES, UPLOAD_COPIES = 4, 2  # in memory until the route has room: JSON is also held decoded and parsed


def header_key(request: Request) -> str | None:
    scheme, key = get_authorization_scheme_param(request.headers.get("authorization"))
    return key if scheme.lower() == "bearer" else request.headers.get("x-api-key")


async def _owner(request: Request) -> str:
    return str(request.state.owner)


Owner = Annotated[str, Depends(_owner)]  # the API key's digest; only for routers that read a key


@dataclass
class _Limiter:
    limit: int
    bodies: MemoryBudget
    in_use: int = 0  # changed only on the event loop, so it needs no lock

    @contextmanager
    def slot(self) -> Iterator[None]:
        if self.in_use >= self.limit:
            detail = f"The server is at its limit of {self.limit} requests at once. Try again soon."
            raise HTTPException(429, detail, RETRY_SOON)
        self.in_use += 1
        try:
            yield
        finally:
            self.in_use -= 1


class _FormLimitRequest(Request):
    def __init__(self, scope: Scope, receive: Receive, field_bytes: int) -> None:
        super().__init__(scope, receive)
        self._field_bytes = field_bytes

    def form(self, **limits: Any) -> Any:
        return super().form(**{"max_part_size": self._field_bytes, "max_fields": 100} | limits)


class Admission:
    def __init__(self, settings: ServerSettings, memory: MemoryBudgets, in_flight: Gauge) -> None:
        self._settings, self._keys = settings, Keys(settings)
        # A request whose key is in its body has to be read before it is authenticated. Such requests have their own
        # limiter, so that callers without a key cannot use up the slots of those who have one.
        self._limiter = _Limiter(settings.max_requests, memory.bodies)
        self._unauthenticated = _Limiter(settings.max_requests, memory.unauthenticated_bodies)
        self._memory = memory.requests
        in_flight.set_function(lambda: self._limiter.in_use)

    def router(
        self, key: KeyReader | None, *, queued: bool, uploads: bool = False, pairs: bool = False, **options: Any
    ) -> APIRouter:
        """A router whose routes are checked before they run.

        `key` finds the API key in a request. `queued` routes count towards the limit on concurrent requests, and accept
        large bodies. With `uploads`, a multipart body gets the limit for uploads. With `pairs`, a JSON body may have an
        object for each sentence.

        A queued route without `key` must call `admit` itself if the server has keys.
        """
        admission, limiter = self, self._unauthenticated if self._settings.has_keys and not key else self._limiter

        class Route(APIRoute):
            def get_route_handler(self) -> Callable[[Request], Any]:
                handler = super().get_route_handler()

                async def guarded(request: Request) -> Callable[[Scope, Receive, Send], Any]:
                    if key:
                        request.state.owner = admission._keys.owner(key(request))
                    request.state.memory = admission._memory
                    with ExitStack() as request.state.slots:
                        room = request.state.slots.enter_context(limiter.bodies.reservation()) if queued else None
                        limited = admission._with_body_limits(request, room, uploads=uploads, pairs=pairs)
                        if queued:
                            request.state.slots.enter_context(limiter.slot())
                        try:
                            return partial(admission._respond, await handler(limited), request.state.slots.pop_all())
                        except asyncio.CancelledError:
                            raise _stopping() from None

                return guarded

        return APIRouter(route_class=Route, **options)

    def has_key(self, request: Request) -> bool:
        """Whether a request to an open route has a valid key all the same."""
        with suppress(HTTPException):
            return bool(self._keys.owner(header_key(request)))
        return False

    def admit(self, request: Request, key: str) -> None:
        """Check a key that came in the body, and take a slot for the request. Call it on the event loop."""
        self._keys.owner(key)
        request.state.slots.enter_context(self._limiter.slot())

    def _with_body_limits(self, request: Request, room: Reservation | None, *, uploads: bool, pairs: bool) -> Request:
        """Without `room`, only a small body is taken."""
        settings, media_type = self._settings, media_type_of(request)
        limit, copies = settings.max_body_bytes if room else SMALL_BODY_BYTES, BODY_COPIES
        if uploads and media_type.startswith("multipart/"):
            limit, copies = settings.max_upload_bytes, UPLOAD_COPIES

        def admit(size: int) -> None:
            body_limits.check_size(size, limit)
            try:
                if room:
                    room.reserve(copies * size)
            except MemoryBusy as error:  # FastAPI would report any other error from a body as a bad body
                raise HTTPException(*http_error(error)) from None

        admit(int(request.headers.get("content-length", 0)))
        json_limits = body_limits.JsonLimits(settings.max_sentences, pairs) if "json" in media_type else None
        receive = body_limits.limited_receive(request.receive, admit, settings.stall_seconds, json_limits)
        return _FormLimitRequest(request.scope, receive, settings.max_body_bytes)  # a field may hold a memory

    async def _respond(self, response: Response, slots: ExitStack, scope: Scope, receive: Receive, send: Send) -> None:
        """Send a response, and hold the request's slot until it is complete or the client stops reading."""
        with slots, suppress(TimeoutError):
            try:
                await response(scope, receive, body_limits.send_with_timeout(send, self._settings.stall_seconds))
            except asyncio.CancelledError:
                if response.media_type != NDJSON:
                    raise
                await send(
                    {"type": "http.response.body", "body": f"{problem_json(http_error(_stopping()))}\n".encode()}
                )


def _stopping() -> HTTPException:
    """The error for a request that is still running when the server's drain time ends."""
    return HTTPException(503, "The server is stopping. Try again.", RETRY_SOON)
