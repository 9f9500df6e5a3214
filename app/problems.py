"""Every error as an RFC 9457 problem document."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from nmt.config import describe_faults
from nmt.errors import DocnmtError, InputError, LimitError

MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def documented(reasons: Mapping[int, str]) -> dict[int | str, dict[str, Any]]:
    """A route's errors for its OpenAPI entry."""
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {status: {"description": reason, "content": content} for status, reason in reasons.items()}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return Response(json.dumps(dict(body)), status, headers, MEDIA_TYPE)


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(DocnmtError)
    async def ours(_: Request, error: DocnmtError) -> Response:
        status = 413 if isinstance(error, LimitError) else 422 if isinstance(error, InputError) else 503
        return problem(status, str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        faults = [{**fault, "loc": fault["loc"][1:]} for fault in error.errors()]  # without "body"
        if faults[0]["type"] == "json_invalid":
            return problem(422, f"The body is not valid JSON: {faults[0]['ctx']['error']}.")
        if not isinstance(error.body, Mapping):
            return problem(422, "The body must be a JSON object, sent with Content-Type: application/json.")
        return problem(422, describe_faults(faults))

    @app.exception_handler(HTTPException)
    async def routing(_: Request, error: HTTPException) -> Response:
        if error.status_code == 400:  # FastAPI's answer to a body that it cannot decode
            return problem(422, f"The body is neither JSON in UTF-8 nor a valid form: {error.detail}")
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(ClientDisconnect)
    async def gone(_: Request, _error: ClientDisconnect) -> Response:
        return Response(status_code=499)  # nginx's code for it; no one reads this

    @app.exception_handler(Exception)
    async def unexpected(_: Request, _error: Exception) -> Response:
        return problem(500, "The server met an unexpected error; its log has the details.")
