"""LibreTranslate's API, so that its clients can use this server by changing a URL."""

from typing import Any, NoReturn

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from app.http.errors import HttpError, add_error_handlers
from app.http.parameters import RawParameters
from app.http.schemas import LanguageInfo
from app.routes.libretranslate import files, texts
from app.routes.libretranslate.languages import Languages, language_json
from app.state import AppState
from docnmt import InputError
from nmt.formats.registry import MAX_CHARACTERS, SUFFIXES

STATUSES = {401: 403, 413: 400, 415: 400, 422: 400}  # from our status to the one that LibreTranslate uses
TYPING_PAUSE_MS = 500


def create_app(state: AppState) -> FastAPI:
    async def check_key(raw: RawParameters, request: Request) -> None:
        if state.settings.has_keys:
            if not (key := raw.text("api_key")):
                raise InputError("An API key is needed, in the parameter api_key.")
            state.admission.admit(request, key)

    app = FastAPI(openapi_url=None)
    add_error_handlers(app, error_response)
    for router in (texts.routes(state), files.uploads(state)):
        app.include_router(router, dependencies=[Depends(check_key)])
    app.include_router(files.downloads(state))
    app.include_router(_info_routes(state))
    return app


def _info_routes(state: AppState) -> APIRouter:
    router = APIRouter()

    @router.api_route("/languages", methods=["GET", "POST"])
    def languages() -> list[LanguageInfo]:
        return LanguageInfo.of_pairs(Languages(state.pool).pairs)

    @router.get("/frontend/settings")
    def settings() -> dict[str, Any]:
        _, target = Languages(state.pool).pairs[0]
        return {
            "charLimit": MAX_CHARACTERS,
            "frontendTimeout": TYPING_PAUSE_MS,
            "apiKeys": state.settings.has_keys,
            "keyRequired": state.settings.has_keys,
            "suggestions": False,
            "filesTranslation": True,
            "supportedFilesFormat": list(SUFFIXES),
            "language": {"source": {"code": "auto", "name": "Auto Detect"}, "target": language_json(target)},
        }

    @router.post("/suggest", response_model=None)
    async def suggest() -> NoReturn:
        raise HTTPException(403, "This server takes no suggestions.")

    @router.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return router


def error_response(error: HttpError) -> Response:
    headers = None if error.status == 401 else error.headers  # without WWW-Authenticate: the key is a parameter
    return JSONResponse({"error": error.detail}, STATUSES.get(error.status, error.status), headers)
