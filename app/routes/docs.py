"""`/docs`: Swagger UI, whose files the server itself serves. The package `fastapi-offline` holds their build."""

from importlib.resources import files

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html

from app.http.paths import link

MEDIA_TYPES = {"swagger-ui-bundle.js": "text/javascript", "swagger-ui.css": "text/css"}
POLICY = "default-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"


def routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.api_route("/docs", methods=["GET", "HEAD"])
    async def page(request: Request) -> Response:
        response = get_swagger_ui_html(
            title="docnmt API",
            openapi_url=link(request, "openapi.json"),
            swagger_js_url=link(request, "docs/swagger-ui-bundle.js"),
            swagger_css_url=link(request, "docs/swagger-ui.css"),
            swagger_favicon_url=link(request, "web/icon.svg"),
        )
        response.headers["Content-Security-Policy"] = POLICY
        return response

    @router.get("/docs/{name}")
    def asset(name: str) -> Response:
        if name not in MEDIA_TYPES:
            raise HTTPException(404, "The page has no such file.")
        return Response((files("fastapi_offline") / "static" / name).read_bytes(), media_type=MEDIA_TYPES[name])

    return router
