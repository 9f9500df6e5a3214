"""Serving the web page and its files. They need no key, since the page translates through the public API."""

import json
from html import escape
from importlib.resources import files
from pathlib import PurePath
from string import Template

from fastapi import APIRouter, HTTPException, Response

from app.state import AppState
from nmt.formats.registry import FORMATS, SUFFIXES, result_suffix

# On some systems `mimetypes`, and so `StaticFiles`, gives a script as plain text, which browsers refuse to run.
MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
POLICY = [
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("default-src", "base-uri", "form-action", "frame-ancestors")),
    "require-trusted-types-for 'script'",
]
HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # under no-referrer, a browser may hide the page's origin from its own server
    "Cache-Control": "no-cache",  # so that a browser never mixes modules of two releases
}


def routes(state: AppState) -> APIRouter:
    router, folder = APIRouter(include_in_schema=False), files("app") / "web"
    assets = {file.name: file.read_bytes() for file in folder.iterdir() if PurePath(file.name).suffix in MEDIA_TYPES}
    results = {suffix: result_suffix(f"name{suffix}", format) for suffix, format in SUFFIXES.items()}
    html = Template((folder / "index.html").read_text(encoding="utf-8")).substitute(
        key="needed" if state.settings.has_keys else "none",
        suffixes=",".join(SUFFIXES),
        binary_suffixes=",".join(suffix for suffix, format in SUFFIXES.items() if FORMATS[format].binary),
        result_suffixes=escape(json.dumps({own: other for own, other in results.items() if own != other})),
        max_upload_bytes=state.settings.max_upload_bytes,
    )

    @router.api_route("/", methods=["GET", "HEAD"])
    async def page() -> Response:
        return Response(html, headers=HEADERS, media_type="text/html")

    @router.get("/web/{name}")
    async def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404, "The page has no such file.")
        return Response(assets[name], headers=HEADERS, media_type=MEDIA_TYPES[PurePath(name).suffix])

    return router
