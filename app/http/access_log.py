"""Middleware that gives each request an id, logs it, and records its latency."""

import logging
import re
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPMethod

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.logs import fields, key_name, request_id
from app.metrics import Metrics

logger = logging.getLogger(__name__)

PROBES = {"/healthz", "/readyz", "/metrics"}  # polled too often to be worth logging
CLIENT_CLOSED_REQUEST = 499  # nginx's status for a client that disconnected before the response


@dataclass
class AccessLogMiddleware:
    app: ASGIApp
    metrics: Metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        client_id, root = Headers(scope=scope).get("x-request-id", ""), scope.get("root_path", "")
        id = client_id if re.fullmatch(r"[\w.-]{1,64}", client_id, re.ASCII) else secrets.token_hex(8)
        request_id.set(id)
        key_name.set(None)  # a request may inherit the context of the last one on its connection
        started, status = time.perf_counter(), CLIENT_CLOSED_REQUEST

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)["X-Request-ID"] = id
            await send(message)

        try:
            await self.app(scope, receive, send_with_id)
        except Exception:  # the application has already sent a 500
            logger.exception("Unexpected error")
        finally:
            # Record the route's pattern, because the actual path or query may hold a key or a text.
            route, method = "other", scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            with suppress(KeyError, AttributeError):
                route = scope.get("root_path", "").removeprefix(root) + scope["route"].path
            seconds = time.perf_counter() - started
            self.metrics.latency.labels(method, route, status).observe(seconds)
            self.metrics.count_request_of_key(seconds)
            if route not in PROBES:
                logger.info(
                    "Request", extra=fields(method=method, route=route, status=status, seconds=round(seconds, 3))
                )
