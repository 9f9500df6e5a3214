"""LibreTranslate's API, so that its clients can switch by changing a URL."""

from typing import Any, NoReturn

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse

from app.parts import Parts
from app.problems import Refusal, answer_errors
from app.routes.libretranslate import files, texts
from app.routes.libretranslate.languages import Languages, named
from app.routes.parameters import Given
from docnmt import InputError
from nmt.formats.registry import MAX_CHARACTERS, SUFFIXES

STATUSES = {401: 403, 413: 400, 415: 400, 422: 400}  # ours, and what LibreTranslate answers instead
TYPING_PAUSE_MS = 500


def create_app(parts: Parts) -> FastAPI:
    async def check_key(given: Given, request: Request) -> None:
        if parts.settings.keys:
            if not (key := given.text("api_key")):
                raise InputError("An API key is needed, in the parameter api_key.")
            parts.gate.admit(request, key)

    app = FastAPI(openapi_url=None)
    answer_errors(app, _error)
    app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["*"])
    for router in (texts.routes(parts), files.uploads(parts)):
        app.include_router(router, dependencies=[Depends(check_key)])
    app.include_router(files.downloads(parts))
    app.include_router(_about(parts))
    return app


def _about(parts: Parts) -> APIRouter:
    router = APIRouter()

    @router.api_route("/languages", methods=["GET", "POST"])
    def languages() -> list[dict[str, Any]]:
        served = Languages(parts.pool)
        return [{**named(code), "targets": served.targets(code)} for code in served.codes]

    @router.get("/frontend/settings")
    def settings() -> dict[str, Any]:
        _, target = Languages(parts.pool).pairs[0]
        return {
            "charLimit": MAX_CHARACTERS,
            "frontendTimeout": TYPING_PAUSE_MS,
            "apiKeys": bool(parts.settings.keys),
            "keyRequired": bool(parts.settings.keys),
            "suggestions": False,
            "filesTranslation": True,
            "supportedFilesFormat": list(SUFFIXES),
            "language": {"source": {"code": "auto", "name": "Auto Detect"}, "target": named(target)},
        }

    @router.post("/suggest", response_model=None)
    async def suggest() -> NoReturn:
        raise HTTPException(403, "This server takes no suggestions.")

    @router.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return router


def _error(refused: Refusal) -> Response:
    headers = None if refused.status == 401 else refused.headers  # the key is no bearer token here
    return JSONResponse({"error": refused.detail}, STATUSES.get(refused.status, refused.status), headers)
