"""The routes under `/jobs`, which translate in the background."""

import json
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from app.http import responses
from app.http.admission import Owner, header_key
from app.http.disconnect import CancelOnDisconnect
from app.http.errors import documented_errors
from app.http.memory import Room
from app.http.parameters import media_type_of
from app.http.paths import link
from app.http.schemas import RESPONSE_EXAMPLE, DocumentRequest, FileRequest
from app.jobs.store import Job
from app.routes.translation import ERRORS, FILE_TYPES
from app.state import AppState
from docnmt import InputError, Translation

BODIES = {
    "application/json": {"schema": DocumentRequest.model_json_schema()},
    "multipart/form-data": {"schema": FileRequest.model_json_schema()},
}


async def _document_or_file(request: Request) -> AsyncIterator[DocumentRequest | FileRequest]:
    """Read a JSON body or a form. FastAPI's own body parameters allow a route only one of the two."""
    media_type = media_type_of(request)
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
            validated = (DocumentRequest if media_type == "application/json" else FileRequest).model_validate(body)
        except ValidationError as error:
            faults = [{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults, body=body) from error
        yield validated


def routes(state: AppState) -> list[APIRouter]:
    """Only submitting counts towards the request limit, so jobs can be read and cancelled on an overloaded server."""
    submitting = state.admission.router(header_key, queued=True, uploads=True, responses=ERRORS)
    managing = state.admission.router(header_key, queued=False, responses=documented_errors(401, 404, 422, 503))

    @submitting.post("/jobs", status_code=202, openapi_extra={"requestBody": {"required": True, "content": BODIES}})
    def submit_job(
        request: Annotated[DocumentRequest | FileRequest, Depends(_document_or_file)],
        owner: Owner,
        http_request: Request,
        room: Room,
        progress: CancelOnDisconnect,
        response: Response,
    ) -> Job:
        """Store a document or a file, to be translated in the background. It survives a restart."""
        if isinstance(request, DocumentRequest) and request.stream:
            raise InputError("stream: a job cannot be streamed. Use /translate_document.")
        job = state.submit(owner, request.submission(), room, progress)
        response.headers["Location"] = link(http_request, f"jobs/{job.id}")
        return job

    @managing.get("/jobs/{id}")
    def get_job(id: str, owner: Owner) -> Job:
        """A job's status and progress."""
        return state.jobs.get(owner, id)

    result = {"model": Translation, "content": {**FILE_TYPES, "application/json": {"example": RESPONSE_EXAMPLE}}}

    @managing.get("/jobs/{id}/result", responses={200: result, **documented_errors(409, 429)})
    def get_result(id: str, owner: Owner, room: Room, details: bool | None = None) -> Response:
        """What `/translate_document` or `/translate_file` would have answered."""
        options, result, file = state.result_of(owner, id, room)
        return responses.whole_response(
            options if details is None else options.model_copy(update={"details": details}), result, file
        )

    @managing.delete("/jobs/{id}")
    def delete_job(id: str, owner: Owner) -> Job:
        """Cancel a job, or delete one that has ended. Its document and result are erased."""
        return state.jobs.cancel(owner, id)

    return [submitting, managing]
