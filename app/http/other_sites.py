"""Middleware that keeps other web sites from using a server without keys through their visitors' browsers.

A page can send a request to any address, so its origin is checked. It can also point its own name at this server, and
so become its origin (DNS rebinding), so the host name is checked too. A key is a secret that no such page has.
"""

import logging
import re
from collections.abc import Callable
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from app.http.errors import HttpError
from app.http.paths import route_path
from app.settings import ServerSettings

logger = logging.getLogger(__name__)

OWN_NAMES = ("localhost", "docnmt", "docnmt-gpu")  # the last two are the services of docker-compose.yml
HEALTH_CHECKS = ("/healthz", "/readyz", "/libretranslate/health")
LINKABLE = re.compile("/|/docs|/libretranslate/download_file/[^/]+")  # opening these changes nothing
TRANSLATES_ON_GET = "/v2/translate"
EXTENSION = re.compile("[a-z-]+-extension://[^/]+")
EXPOSED_HEADERS = (
    *("Content-Disposition", "Location", "Retry-After"),
    *("X-Docnmt-Segments", "X-Docnmt-Warnings", "X-Request-ID"),
)
UNNAMED = "null"  # the origin of a local file or a sandboxed frame, and here of any page that hides its own


class OtherSitesMiddleware:
    def __init__(self, app: ASGIApp, settings: ServerSettings, render: Callable[[str, HttpError], Response]) -> None:
        """`render` writes an error in the format of the API that a path belongs to."""
        self._app, self._render, self._has_keys = app, render, settings.has_keys
        self._origins, self._hosts = settings.allowed_origins, settings.allowed_hosts
        self._names = {*OWN_NAMES, settings.host.lower(), *map(_name, self._hosts)}
        self._with_cors = CORSMiddleware(
            app,
            allow_origins=["*"] if self._has_keys else self._origins,
            allow_origin_regex=EXTENSION.pattern,
            allow_methods=["*"],
            allow_headers=["*"],
            allow_private_network=True,
            expose_headers=EXPOSED_HEADERS,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, headers = route_path(scope), Headers(scope=scope)
        is_guarded = not self._has_keys and path not in HEALTH_CHECKS
        if is_guarded and (refusal := self._host_refusal(headers) or self._page_refusal(path, headers)):
            logger.warning(refusal)  # the browser does not show the response to the page
            return await self._render(path, HttpError(403, refusal))(scope, receive, send)
        # The metrics need no key and name the keys' holders, so they are never shared with a page.
        return await (self._app if path == "/metrics" else self._with_cors)(scope, receive, send)

    def _host_refusal(self, headers: Headers) -> str | None:
        name = _name(headers.get("host", ""))
        if not name or name in self._names or "*" in self._names or _is_address(name):
            return None
        return (
            f"This server has no API keys, and does not answer to the name {name[:100]!a}. "
            "Use its IP address, or add the name to DOCNMT_ALLOWED_HOSTS."
        )

    def _page_refusal(self, path: str, headers: Headers) -> str | None:
        origin = self._other_origin(path, headers)
        if origin is None or origin in self._origins or "*" in self._origins or EXTENSION.fullmatch(origin):
            return None
        is_link = "origin" not in headers and headers.get("sec-fetch-dest", "document") == "document"
        if is_link and LINKABLE.fullmatch(path):
            return None
        page = "a page that does not name its origin" if origin == UNNAMED else f"a page of {origin[:100]!a}"
        return (
            f"This server has no API keys, and refuses requests from {page}. "
            "If you trust the page, add its origin to DOCNMT_ALLOWED_ORIGINS."
        )

    def _other_origin(self, path: str, headers: Headers) -> str | None:
        """The origin of the page that sent the request. None if that is our own page, or if no page sent it."""
        origin = (headers.get("origin") or "/".join(headers.get("referer", "").split("/")[:3])).lower()
        if site := headers.get("sec-fetch-site"):
            return None if site in ("same-origin", "none") else origin or UNNAMED
        # Browsers send that header only to HTTPS and loopback addresses.
        if origin:
            is_own = origin.partition("://")[2] in (headers.get("host", "").lower(), *self._hosts)
            return None if is_own and origin != UNNAMED else origin
        # What is left is a program, or a GET from a page that hides itself. That page cannot read the answer or add a
        # header, so it matters only where a GET does work.
        is_browser = headers.get("user-agent", "").startswith("Mozilla/") and "accept-language" in headers
        return UNNAMED if path == TRANSLATES_ON_GET and is_browser and "authorization" not in headers else None


def _name(host: str) -> str:
    return re.sub(r":\d*$", "", host.lower()).removesuffix(".")


def _is_address(name: str) -> bool:
    try:
        ip_address(name.removeprefix("[").removesuffix("]"))
    except ValueError:
        return False
    return True
