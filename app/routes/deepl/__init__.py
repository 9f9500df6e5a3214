"""Versions 2 and 3 of DeepL's API. They share the models, limits, keys and jobs of the server's own API."""

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security.utils import get_authorization_scheme_param

from app.http.admission import header_key
from app.http.errors import HttpError, add_error_handlers
from app.routes.deepl import account, documents, glossaries, multilingual_glossaries, resources, texts
from app.state import AppState
from app.storage.glossaries import GlossaryStore
from app.storage.usage import UsageStore

BAD_KEY = "The API key is missing or not valid. Send it as Authorization: DeepL-Auth-Key KEY."


def version_2(state: AppState) -> FastAPI:
    glossary_store, usage = GlossaryStore(state.database), UsageStore(state.database)
    queued = state.admission.router(_key, queued=True)
    uploads = state.admission.router(_key, queued=True, uploads=True)
    unqueued = state.admission.router(_key, queued=False)
    texts.add_routes(queued, state, glossary_store, usage)
    documents.add_routes(uploads, unqueued, state, glossary_store, usage)
    glossaries.add_routes(queued, unqueued, state.pool, glossary_store)
    account.add_routes(unqueued, state.pool, usage)
    return _app(queued, uploads, unqueued)


def version_3(state: AppState) -> FastAPI:
    queued, unqueued = state.admission.router(_key, queued=True), state.admission.router(_key, queued=False)
    multilingual_glossaries.add_routes(queued, unqueued, state.pool, GlossaryStore(state.database))
    resources.add_routes(unqueued, state.pool)
    return _app(queued, unqueued)


def _app(*routers: APIRouter) -> FastAPI:
    app = FastAPI(openapi_url=None)
    add_error_handlers(app, error_response)
    for router in routers:
        app.include_router(router)
    return app


def _key(request: Request) -> str | None:
    scheme, key = get_authorization_scheme_param(request.headers.get("authorization"))
    return key if scheme.lower() == "deepl-auth-key" else header_key(request) or request.query_params.get("auth_key")


def error_response(error: HttpError) -> Response:
    """An error in DeepL's format. Its clients expect 403 for a bad key, and 400 for a bad parameter."""
    if error.status == 401:
        return JSONResponse({"message": BAD_KEY}, 403)
    message = error.detail.encode(errors="replace").decode()
    return JSONResponse({"message": message}, 400 if error.status == 422 else error.status, error.headers)
