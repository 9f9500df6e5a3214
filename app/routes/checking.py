"""The route that checks anyone's translation."""

from typing import Annotated

from fastapi import APIRouter, Body, Response

from app.http.admission import header_key
from app.http.disconnect import CancelOnDisconnect
from app.http.errors import documented_errors
from app.http.memory import Room
from app.http.schemas import CHECK_EXAMPLES, CHECK_RESPONSE_EXAMPLE
from app.state import AppState
from app.submission import CheckRequest
from docnmt import CheckResult

ERRORS = documented_errors(401, 408, 413, 422, 429, 503)


def routes(state: AppState) -> APIRouter:
    router = state.admission.router(header_key, queued=True, pairs=True, responses=ERRORS)
    content = {"application/json": {"example": CHECK_RESPONSE_EXAMPLE}}

    @router.post("/check", responses={200: {"model": CheckResult, "content": content}})
    def check(
        request: Annotated[CheckRequest, Body(openapi_examples=CHECK_EXAMPLES)],
        room: Room,
        progress: CancelOnDisconnect,
    ) -> Response:
        """Check translations from any source, and say which words to doubt."""
        return Response(state.service.check(request, room, progress).model_dump_json(), media_type="application/json")

    return router
