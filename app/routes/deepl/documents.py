"""`/document`: uploading a document as a job, polling its status, and downloading it once."""

import asyncio
import secrets
from pathlib import PureWindowsPath
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Depends, HTTPException, Response, UploadFile
from pydantic import BaseModel

from app.http import responses
from app.http.admission import Owner
from app.http.disconnect import CancelOnDisconnect
from app.http.memory import Room
from app.http.parameters import parameters
from app.jobs.store import UNFINISHED, with_secret
from app.routes.deepl.options import SharedOptions
from app.state import AppState
from app.storage.glossaries import GlossaryStore
from app.storage.usage import UsageStore
from app.submission import Submission, SubmissionOptions, TranslationRequest
from docnmt import InputError, LimitError, Translation
from nmt.formats.registry import FORMATS, MAX_FILE_BYTES, SUFFIXES, Format, checked
from nmt.formats.signatures import recognised

STATUSES = {"queued": "queued", "running": "translating", "done": "done", "failed": "error", "cancelled": "error"}
# Clients ask for the status right after uploading, and sleep for 5 seconds if it is not done. For a short document, the
# status route therefore waits briefly for the job to finish.
SHORT_SENTENCES, POLLS, POLL_SECONDS = 30, 20, 0.1


class Upload(SharedOptions):
    file: UploadFile
    filename: str = ""
    output_format: str = ""
    encoding: str = ""


class Handle(BaseModel):
    document_key: str


def _job_owner(handle: Annotated[Handle, Depends(parameters(Handle))], owner: Owner) -> str:
    """The job's owner, derived from both the API key and the document key, so that finding the job needs both."""
    return with_secret(owner, handle.document_key)


JobOwner = Annotated[str, Depends(_job_owner)]


def add_routes(
    uploads: APIRouter, unqueued: APIRouter, state: AppState, glossary_store: GlossaryStore, usage: UsageStore
) -> None:
    @uploads.post("/document")
    def upload(
        params: Annotated[Upload, Depends(parameters(Upload))], owner: Owner, room: Room, progress: CancelOnDisconnect
    ) -> dict[str, str]:
        submission = _submission(params, params.request(state.pool, glossary_store, owner))
        handle = Handle(document_key=secrets.token_hex(32).upper())
        try:
            job = state.submit(_job_owner(handle, owner), submission, room, progress)
        except LimitError:
            raise
        except InputError as error:
            raise InputError(f"Invalid file: {error}") from error
        return {"document_id": job.id.upper(), "document_key": handle.document_key}

    @unqueued.api_route("/document/{id}", methods=["GET", "POST"])
    async def status(id: str, job_owner: JobOwner, room: Room) -> dict[str, Any]:
        for _ in range(POLLS):
            job = await to_thread.run_sync(state.jobs.get, job_owner, id.lower())
            if job.status not in UNFINISHED or job.total > SHORT_SENTENCES:
                break
            await asyncio.sleep(POLL_SECONDS)
        response: dict[str, Any] = {"document_id": job.id.upper(), "status": STATUSES[job.status]}
        if job.status == "done":
            billed = await to_thread.run_sync(
                lambda: _billed_characters(state.result_of(job_owner, job.id, room).result)
            )
            return response | {"billed_characters": billed}
        return response | ({"error_message": job.error} if job.error else {})

    @unqueued.api_route("/document/{id}/result", methods=["GET", "POST"])
    def download(id: str, job_owner: JobOwner, owner: Owner, room: Room) -> Response:
        job = state.jobs.get(job_owner, id.lower())
        if job.status in UNFINISHED:
            raise HTTPException(503, "The document is not ready yet. Ask for its status until that is done.")
        if job.status != "done":
            raise InputError(f"The document could not be translated. {job.error or ''}".strip())
        options, result, file = state.result_of(job_owner, job.id, room)
        response = responses.whole_response(options, result, file)
        state.jobs.cancel(job_owner, job.id)  # if two downloads race, this raises for the second
        usage.add(owner, _billed_characters(result))
        return response


def _submission(params: Upload, request: TranslationRequest) -> Submission:
    name = PureWindowsPath(checked("filename", params.filename or params.file.filename or "document"))
    if name.suffix and name.suffix.lower() not in SUFFIXES:
        raise InputError(f"Invalid file extension {name.suffix[:20]!r}. Use one of {', '.join(SUFFIXES)}.")
    content = params.file.file.read(MAX_FILE_BYTES + 1)
    format = SUFFIXES[name.suffix.lower()] if name.suffix else recognised(content)  # a stream is sent without its name
    _check_output_format(params.output_format, format)
    encoding = checked("encoding", params.encoding)
    return Submission(
        SubmissionOptions(**dict(request), kind="file", format=format, filename=name.name, encoding=encoding), content
    )


def _check_output_format(asked: str, format: Format) -> None:
    """Clients name the result as the file was named, unless they send `output_format`. So another format needs it."""
    suffix = FORMATS[format].result_suffix
    written = SUFFIXES.get(suffix, format)
    if asked and SUFFIXES.get("." + asked.lower().lstrip(".")) != written:
        raise InputError(
            f"Value for 'output_format' not supported. This file comes back as {suffix or 'its own format'}."
        )
    if not asked and written != format:
        raise InputError(
            f"A {format.upper()} comes back as {suffix}. Send output_format={written}, "
            f"as clients do when the output file's name ends in {suffix}."
        )


def _billed_characters(result: Translation) -> int:
    return sum(len(segment.source) for segment in result.segments)
