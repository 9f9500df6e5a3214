"""What a request must pass before its body is read: a key, room in the queue, and the limit on its size."""

import asyncio
import hashlib
import hmac
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute
from prometheus_client import Gauge
from starlette.types import Message, Receive, Scope, Send

from app.settings import ServerSettings

KeyReader = Callable[[Request], str | None]
RETRY_SOON = {"Retry-After": "2"}


def header_key(request: Request) -> str | None:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key if scheme.lower() == "bearer" else request.headers.get("x-api-key")


async def _owner(request: Request) -> str:
    return str(request.state.owner)


Owner = Annotated[str, Depends(_owner)]  # in a route whose router reads a key


class Gate:
    def __init__(self, settings: ServerSettings, admitted: Gauge) -> None:
        self._settings, self._digests = settings, [_digest(key) for key in settings.keys]
        self._admitted = 0  # only the event loop counts
        admitted.set_function(lambda: self._admitted)

    def owner(self, key: str | None) -> str:
        """What is stored for a key is stored under its digest. Without keys, all callers are one."""
        if not self._digests:
            return ""
        digest = _digest((key or "").strip())
        if not sum(hmac.compare_digest(digest, known) for known in self._digests):
            detail = "The API key is not valid." if key else "An API key is needed, as in Authorization: Bearer KEY."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        return digest

    def router(self, key: KeyReader | None, *, queued: bool, uploads: bool = False, **options: Any) -> APIRouter:
        """Its routes need the key that `key` finds. Those that are `queued` count towards the limit on requests."""
        gate = self

        class Route(APIRoute):
            def get_route_handler(self) -> Callable[[Request], Any]:
                handler = super().get_route_handler()

                async def guarded(request: Request) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
                    if key:
                        request.state.owner = gate.owner(key(request))
                    limited = Request(request.scope, gate._limited(request, uploads))
                    with ExitStack() as place:
                        if queued:
                            place.enter_context(gate._place())
                        try:
                            return gate._sending(await handler(limited), place.pop_all())
                        except asyncio.CancelledError:  # the drain's time is up
                            raise HTTPException(503, "The server is stopping. Try again.", RETRY_SOON) from None

                return guarded

        return APIRouter(route_class=Route, **options)

    @contextmanager
    def _place(self) -> Iterator[None]:
        if self._admitted >= self._settings.max_requests:
            detail = f"The server is at its limit of {self._settings.max_requests} requests at once. Try again soon."
            raise HTTPException(429, detail, RETRY_SOON)
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    def _limited(self, request: Request, uploads: bool) -> Receive:
        is_upload = uploads and request.headers.get("content-type", "").lower().startswith("multipart/")
        limit = self._settings.max_upload_bytes if is_upload else self._settings.max_body_bytes
        too_large = f"The body reaches the limit of {limit:,} bytes. Split the document up."
        if int(request.headers.get("content-length", 0)) >= limit:
            raise HTTPException(413, too_large)
        size, patience = 0, self._settings.stall_seconds
        complete = False

        async def receive() -> Message:
            nonlocal size, complete
            try:
                async with asyncio.timeout(None if complete else patience):
                    message = await request.receive()
            except TimeoutError:
                raise HTTPException(408, f"The body stalled for {patience:g} seconds.") from None
            size, complete = size + len(message.get("body", b"")), not message.get("more_body")
            if size >= limit:
                raise HTTPException(413, too_large)
            return message

        return receive

    def _sending(self, response: Response, place: ExitStack) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
        """A stream keeps its place to its end, unless its client stops reading."""

        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            async def impatient(message: Message) -> None:
                await asyncio.wait_for(send(message), self._settings.stall_seconds)

            with place, suppress(TimeoutError):
                await response(scope, receive, impatient)

        return respond


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
