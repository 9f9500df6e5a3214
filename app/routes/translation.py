"""Translating while the caller waits."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Response

from app.disconnect import WhileConnected
from app.gate import header_key
from app.orders import Order
from app.parts import Parts
from app.problems import NDJSON, documented
from app.routes import answers
from app.schemas import ANSWER_EXAMPLE, REQUEST_EXAMPLES, DocumentRequest, FileDetails, FileRequest
from docnmt import Translation

ERRORS = documented(401, 408, 413, 422, 429, 503)
FILE_TYPES: dict[str, Any] = {media_type: {} for media_type in answers.MEDIA_TYPES.values()}


def routes(parts: Parts) -> APIRouter:
    """They are not async, so each runs on a thread while the event loop goes on answering."""
    router, desk = parts.gate.router(header_key, queued=True, uploads=True, responses=ERRORS), parts.desk
    json_or_lines = {"application/json": {"example": ANSWER_EXAMPLE}, NDJSON: {}}

    @router.post("/translate_document", responses={200: {"model": Translation, "content": json_or_lines}})
    def translate_document(
        request: Annotated[DocumentRequest, Body(openapi_examples=REQUEST_EXAMPLES)], progress: WhileConnected
    ) -> Response:
        """Translate a document, and return it whole and sentence by sentence."""
        order = Order.of_document(request)
        if request.stream:
            plan = desk.plan(desk.read(order), order.terms)
            return answers.streamed(plan.begin(progress), len(plan.split.sentences), parts.metrics)
        return answers.whole(order.terms, desk.translate(order, progress)[1], b"")

    @router.post("/translate_file", responses={200: {"model": FileDetails, "content": FILE_TYPES}})
    def translate_file(
        request: Annotated[FileRequest, Form(media_type="multipart/form-data")], progress: WhileConnected
    ) -> Response:
        """Translate a file, and return it in its own format. `X-Docnmt-Warnings` counts the warnings."""
        order = Order.of_file(request)
        content, result = desk.translate(order, progress)
        return answers.whole(order.terms, result, content)

    return router
