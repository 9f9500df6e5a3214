"""The routes that translate while the caller waits."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Response

from app.http import responses
from app.http.admission import header_key
from app.http.disconnect import CancelOnDisconnect
from app.http.errors import NDJSON, documented_errors
from app.http.memory import Room
from app.http.schemas import REQUEST_EXAMPLES, RESPONSE_EXAMPLE, DocumentRequest, FileDetails, FileRequest
from app.state import AppState
from docnmt import Translation
from nmt.formats.registry import FORMATS

ERRORS = documented_errors(401, 408, 413, 422, 429, 503)
FILE_TYPES: dict[str, Any] = {format.media_type: {} for format in FORMATS.values()}


def routes(state: AppState) -> APIRouter:
    """The handlers are not async, so FastAPI runs each in a thread and the event loop stays free."""
    router, service = state.admission.router(header_key, queued=True, uploads=True, responses=ERRORS), state.service
    json_or_lines = {"application/json": {"example": RESPONSE_EXAMPLE}, NDJSON: {}}

    @router.post("/translate_document", responses={200: {"model": Translation, "content": json_or_lines}})
    def translate_document(
        request: Annotated[DocumentRequest, Body(openapi_examples=REQUEST_EXAMPLES)],
        room: Room,
        progress: CancelOnDisconnect,
    ) -> Response:
        """Translate a document, and return it whole and sentence by sentence."""
        submission = request.submission()
        if request.stream:
            plan = service.plan(service.parse(submission, room), submission.options)
            return responses.TranslationStream(plan, progress, state.metrics)
        return responses.whole_response(submission.options, service.translate(submission, room, progress)[1], b"")

    @router.post("/translate_file", responses={200: {"model": FileDetails, "content": FILE_TYPES}})
    def translate_file(
        request: Annotated[FileRequest, Form(media_type="multipart/form-data")],
        room: Room,
        progress: CancelOnDisconnect,
    ) -> Response:
        """Translate a file, and return it in its own format. `X-Docnmt-Warnings` counts the warnings."""
        submission = request.submission()
        content, result = service.translate(submission, room, progress)
        return responses.whole_response(submission.options, result, content)

    return router
