"""DeepL's API, version 2, over the same translator, limits, keys and jobs as the other routes."""

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse

from app.gate import header_key
from app.parts import Parts
from app.problems import Refusal, answer_errors
from app.routes.deepl import account, documents, glossaries, texts
from app.storage.glossaries import GlossaryStore
from app.storage.usage import UsageStore

BAD_KEY = "The API key is missing or not valid. Send it as Authorization: DeepL-Auth-Key KEY."


def create_app(parts: Parts) -> FastAPI:
    app = FastAPI(openapi_url=None)
    answer_errors(app, _error)
    stored, usage = GlossaryStore(parts.database), UsageStore(parts.database)
    work = parts.gate.router(_key, queued=True)
    uploads = parts.gate.router(_key, queued=True, uploads=True)
    reads = parts.gate.router(_key, queued=False)
    texts.add_routes(work, parts, stored, usage)
    documents.add_routes(uploads, reads, parts, stored, usage)
    glossaries.add_routes(work, reads, parts.pool, stored)
    account.add_routes(reads, parts.pool, usage)
    for router in (work, uploads, reads):
        app.include_router(router)
    return app


def _key(request: Request) -> str | None:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key if scheme.lower() == "deepl-auth-key" else header_key(request) or request.query_params.get("auth_key")


def _error(refused: Refusal) -> Response:
    """Clients know a bad key only as 403, and a bad parameter only as 400."""
    if refused.status == 401:
        return JSONResponse({"message": BAD_KEY}, 403)
    message = refused.detail.encode(errors="replace").decode()
    return JSONResponse({"message": message}, 400 if refused.status == 422 else refused.status, refused.headers)
