"""Paths: a trailing slash means nothing, and the links in a response are relative, so that they survive a proxy."""

from dataclasses import dataclass

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

REMOVED_SLASHES = "docnmt.removed_slashes"  # a key of the scope


@dataclass
class TrailingSlashMiddleware:
    """Routes a path as if it had no trailing slash. Starlette would redirect, which some clients do not follow."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and route_path(scope).strip("/"):
            path = scope["path"].rstrip("/")
            scope.update({REMOVED_SLASHES: len(scope["path"]) - len(path), "path": path})
        await self.app(scope, receive, send)


def route_path(scope: Scope) -> str:
    """The path without the prefix under which the application is served."""
    return str(scope["path"].removeprefix(scope.get("root_path", "").rstrip("/")))


def link(request: Request, path: str) -> str:
    """A relative URL for `path`, in the response of a top-level route such as `/jobs`."""
    return "../" * int(request.scope.get(REMOVED_SLASHES, 0)) + path
