"""Translating without waiting."""

import json
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from app.gate import Owner, header_key
from app.jobs.store import Job
from app.orders import Order
from app.parts import Parts
from app.problems import documented
from app.routes import answers
from app.routes.translation import ERRORS, FILE_TYPES
from app.schemas import ANSWER_EXAMPLE, DocumentRequest, FileRequest
from docnmt import InputError, Translation

BODIES = {
    "application/json": {"schema": DocumentRequest.model_json_schema()},
    "multipart/form-data": {"schema": FileRequest.model_json_schema()},
}


async def _document_or_file(request: Request) -> AsyncIterator[DocumentRequest | FileRequest]:
    """FastAPI reads only one kind of body for a route."""
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type not in BODIES:
        raise InputError("Send a document as application/json, or a file as multipart/form-data.")
    async with request.form() as form:  # empty for JSON
        body: Any = {name: value for name, value in form.items() if value != ""}
        try:
            if media_type == "application/json":
                body = json.loads(await request.body())
        except ValueError as error:
            raise HTTPException(400, str(error)) from error
        try:
            valid = (DocumentRequest if media_type == "application/json" else FileRequest).model_validate(body)
        except ValidationError as error:
            faults = [{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults, body=body) from error
        yield valid


def routes(parts: Parts) -> list[APIRouter]:
    """A job can be looked at and cancelled even when the server takes no new work."""
    new = parts.gate.router(header_key, queued=True, uploads=True, responses=ERRORS)
    known = parts.gate.router(header_key, queued=False, responses=documented(401, 404, 422, 503))

    @new.post("/jobs", status_code=202, openapi_extra={"requestBody": {"required": True, "content": BODIES}})
    def submit_job(
        request: Annotated[DocumentRequest | FileRequest, Depends(_document_or_file)], owner: Owner, answer: Response
    ) -> Job:
        """Store a document or a file, to be translated in the background. It survives a restart."""
        if isinstance(request, DocumentRequest) and request.stream:
            raise InputError("stream: a job cannot be streamed. Use /translate_document.")
        order = Order.of_file(request) if isinstance(request, FileRequest) else Order.of_document(request)
        job = parts.submit(owner, order)
        answer.headers["Location"] = f"jobs/{job.id}"
        return job

    @known.get("/jobs/{id}")
    def get_job(id: str, owner: Owner) -> Job:
        """A job's status and progress."""
        return parts.jobs.get(owner, id)

    result = {"model": Translation, "content": {"application/json": {"example": ANSWER_EXAMPLE}, **FILE_TYPES}}

    @known.get("/jobs/{id}/result", responses={200: result, **documented(409)})
    def get_result(id: str, owner: Owner, details: bool | None = None) -> Response:
        """What `/translate_document` or `/translate_file` would have answered."""
        terms, result, file = parts.jobs.outcome(owner, id)
        return answers.whole(terms if details is None else terms.model_copy(update={"details": details}), result, file)

    @known.delete("/jobs/{id}")
    def delete_job(id: str, owner: Owner) -> Job:
        """Cancel a job, or delete one that has ended. Its document and result are erased."""
        return parts.jobs.cancel(owner, id)

    return [new, known]
