"""Mapping errors to HTTP statuses, and rendering them as RFC 9457 problem documents."""

import errno
import json
from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.capacity.budget import MemoryBusy
from app.http.access_log import CLIENT_CLOSED_REQUEST
from app.logs import UNEXPECTED_ERROR
from app.storage.errors import DiskFullError, NoResultError, NotFoundError, TooManyGlossariesError, TooManyJobsError
from nmt.config import describe_faults
from nmt.errors import DocnmtError, InputError, LimitError

MEDIA_TYPE, NDJSON = "application/problem+json", "application/x-ndjson"
# An error gets the status of its nearest class here. A model or database that is unavailable falls to the last.
STATUSES = {NotFoundError: 404, NoResultError: 409, LimitError: 413, InputError: 422, DocnmtError: 503}
REASONS = {
    401: "The API key is missing or not valid",
    404: "No such job, or it has expired",
    408: "The body stalled",
    409: "The job has no result",
    413: "Too large",
    422: "Invalid request",
    429: "Overloaded; see Retry-After",
    503: "A model or the database is not available",
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


class HttpError(NamedTuple):
    """An error as the client will see it. Each API renders it in its own format."""

    status: int
    detail: str
    headers: Mapping[str, str] | None = None


def documented_errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI entries for a route's error statuses."""
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {status: {"description": REASONS[status], "content": content} for status in statuses}


def http_error(error: Exception) -> HttpError:
    """The status, message and headers that a client gets for an exception."""
    match error:
        case TooManyJobsError():
            return HttpError(429, str(error), {"Retry-After": "30"})
        case MemoryBusy():
            return HttpError(429, str(error), {"Retry-After": "5"})
        case TooManyGlossariesError():
            return HttpError(456, str(error))  # DeepL's own status for a quota; only its routes store glossaries
        case DocnmtError():
            return HttpError(next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES), str(error))
        case RequestValidationError():
            faults = [{**fault, "loc": fault["loc"][1:]} for fault in error.errors()]  # without "body" or "query"
            if faults[0]["type"] == "json_invalid":
                return HttpError(422, f"The body is not valid JSON: {faults[0]['ctx']['error']}.")
            if error.errors()[0]["loc"][0] == "body" and not isinstance(error.body, Mapping):
                return HttpError(422, "The body must be a JSON object, sent with Content-Type: application/json.")
            return HttpError(422, describe_faults(faults))
        case OSError(errno=errno.ENOSPC) | HTTPException(__cause__=OSError(errno=errno.ENOSPC)):
            return HttpError(503, DiskFullError.message)  # a large upload is kept in a temporary file
        case HTTPException(status_code=400):  # FastAPI raises this for a body that it cannot decode
            return HttpError(422, f"The body is neither JSON in UTF-8 nor a valid form: {error.detail}")
        case HTTPException():
            return HttpError(error.status_code, error.detail, error.headers)
    return HttpError(500, UNEXPECTED_ERROR)


def problem_json(error: HttpError) -> str:
    return json.dumps(dict(Problem(title=HTTPStatus(error.status).phrase, status=error.status, detail=error.detail)))


def problem_response(error: HttpError) -> Response:
    return Response(problem_json(error), error.status, error.headers, MEDIA_TYPE)


def add_error_handlers(app: FastAPI, render: Callable[[HttpError], Response]) -> None:
    """Make `app` respond to every exception with `render`."""

    async def handle(_: Request, error: Exception) -> Response:
        return (
            Response(status_code=CLIENT_CLOSED_REQUEST)
            if isinstance(error, ClientDisconnect)
            else render(http_error(error))
        )

    for kind in (DocnmtError, RequestValidationError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, handle)
