"""Translating a file as a job on a running server, for `docnmt translate --server`."""

import json
import logging
import time
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import requests
from pydantic import BaseModel, ValidationError

from nmt.errors import DocnmtError, InputError
from nmt.formats.registry import Format
from nmt.results import Options, Translation

logger = logging.getLogger(__name__)

Answer = TypeVar("Answer", bound=BaseModel)
TIMEOUT_SECONDS = 10, 600  # for connecting, and for an answer: the server parses a file before it takes the job
FIRST_PAUSE_SECONDS, PAUSE_SECONDS = 0.05, 1.0  # between two looks at a job
PATIENCE_SECONDS = 120  # with a server that is busy, or that restarts while it has the job
PASSING_STATUSES = (429, 502, 503, 504)


class _Job(BaseModel):
    id: str
    status: str
    done: int
    total: int
    error: str | None


class _Result(Translation):
    file: str


class _Unavailable(DocnmtError):
    """The server may answer later."""

    def __init__(self, message: str, *, busy: bool = False) -> None:
        super().__init__(message)
        self.busy = busy


class Server:
    def __init__(self, url: str, api_key: str | None) -> None:
        try:
            parts = urlsplit(url.strip())
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or parts.query or parts.fragment or parts.username:
            raise InputError("--server: give the server's address and nothing else, such as http://127.0.0.1:8000.")
        self._url, self._key = parts.geturl().rstrip("/"), (api_key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("--api-key: a key has only ASCII characters, on one line.")

    def translate_file(
        self, content: bytes, *, format: Format, options: Options, progress: Callable[[int, int], None], **fields: Any
    ) -> tuple[bytes, Translation]:
        """The `fields` are those of `/jobs`. The job is deleted afterwards, also if the command is interrupted."""
        fields |= options.model_dump(mode="json", exclude_defaults=True) | {"format": format}
        form = {name: v if isinstance(v, str) else json.dumps(v) for name, v in fields.items() if v is not None}
        job = self._patiently(_Job, "POST", "/jobs", data=form, files={"file": ("document", content)})
        path, pause = f"/jobs/{quote(job.id, safe='')}", FIRST_PAUSE_SECONDS
        try:
            while job.status in ("queued", "running"):
                progress(job.done, job.total)
                time.sleep(pause)
                pause = min(PAUSE_SECONDS, 2 * pause)
                job = self._patiently(_Job, "GET", path)
            if job.status != "done":
                raise InputError(job.error or f"The job was {job.status} on the server.")
            result = self._patiently(_Result, "GET", f"{path}/result", params={"details": "true"})
            return b64decode(result.file), result
        finally:
            with suppress(DocnmtError):  # it then expires
                self._ask(_Job, "DELETE", path, timeout=TIMEOUT_SECONDS[0])

    def _patiently(self, answer: type[Answer], method: str, path: str, **arguments: Any) -> Answer:
        """A file is sent again only if the server was too busy to take it, so that it never becomes two jobs."""
        deadline, told = time.monotonic() + PATIENCE_SECONDS, False
        while True:
            try:
                return self._ask(answer, method, path, timeout=TIMEOUT_SECONDS, **arguments)
            except _Unavailable as error:
                if time.monotonic() > deadline or (method == "POST" and not error.busy):
                    raise
                if not told:
                    logger.info("Waiting for up to %d seconds. %s", PATIENCE_SECONDS, error)
                told = True
                time.sleep(2 * PAUSE_SECONDS)

    def _ask(self, answer: type[Answer], method: str, path: str, **arguments: Any) -> Answer:
        try:
            response = requests.request(
                method, self._url + path, auth=self._with_key if self._key else None, allow_redirects=False, **arguments
            )
        except requests.RequestException as error:
            cause: BaseException = error
            while deeper := cause.__cause__ or cause.__context__:
                cause = deeper
            raise _Unavailable(f"{self._url} cannot be reached ({cause}). Check --server, and that it runs.") from error
        if response.status_code >= 300:
            raise self._refusal(response)
        try:
            return answer.model_validate_json(response.content)
        except ValidationError as error:
            raise DocnmtError(f"{self._url} does not answer as a docnmt server does. Check --server.") from error

    def _with_key(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _refusal(self, response: requests.Response) -> DocnmtError:
        """An `InputError` is about one file. Any other error ends the command."""
        status, detail = response.status_code, response.reason
        with suppress(ValueError, KeyError, TypeError):
            detail = str(response.json()["detail"])
        if status in (413, 422):
            return InputError(detail)
        if status == 401:
            fault = "does not accept this API key" if self._key else "needs an API key"
            return DocnmtError(f"{self._url} {fault}. Give one in DOCNMT_API_KEY or with --api-key.")
        if response.is_redirect:
            return DocnmtError(f"{self._url} redirects to {response.headers['Location']}. Correct --server.")
        if status in (404, 405) and response.request.method == "POST":
            return DocnmtError(f"{self._url} has no route /jobs. Give --server the address of the server's web page.")
        message = f"{self._url} answered {status}: {detail}"
        return _Unavailable(message, busy=status == 429) if status in PASSING_STATUSES else DocnmtError(message)
