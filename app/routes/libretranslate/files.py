"""File translation. The caller waits, and the result is stored as a job so that any replica can serve the download."""

import secrets
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response, UploadFile

from app.http import responses
from app.http.disconnect import CancelOnDisconnect
from app.http.parameters import parameters
from app.http.schemas import FileRequest
from app.jobs.store import JobResult, with_secret
from app.routes.libretranslate.languages import Direction, Languages
from app.state import AppState
from app.submission import Submission
from docnmt import InputError
from docnmt.plan import prose
from nmt.formats.registry import SUFFIXES, result_suffix
from nmt.languages.codes import is_auto, language_name


class Upload(Direction):
    file: UploadFile


def uploads(state: AppState) -> APIRouter:
    router = state.admission.router(None, queued=True, uploads=True)

    @router.post("/translate_file")
    def translate_file(
        upload: Annotated[Upload, Depends(parameters(Upload))], request: Request, progress: CancelOnDisconnect
    ) -> dict[str, str]:
        suffix = PureWindowsPath(upload.file.filename or "").suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"file: its extension is not supported. Use one of {', '.join(SUFFIXES)}.")
        submission, token = _submission(upload, state), secrets.token_hex(16)  # downloads send no API key
        state.jobs.check_capacity(submission, unfinished=False)
        file, result = state.service.translate(submission, progress)
        id = state.jobs.add_done(with_secret("", token), JobResult(submission.options, result, file)).id
        suffix = result_suffix(submission.options.filename, submission.options.format).lower()
        path = f"{request.url.path.rpartition('/')[0]}/download_file/{id}-{token}{suffix}"
        return {"translatedFileUrl": str(request.url.replace(path=path, query=""))}  # the query may hold the key

    return router


def downloads(state: AppState) -> APIRouter:
    router = state.admission.router(None, queued=False)

    @router.get("/download_file/{name}")
    def download_file(name: str) -> Response:
        id, _, token = name.partition(".")[0].partition("-")
        return responses.whole_response(*state.jobs.result_of(with_secret("", token), id))

    return router


def _submission(upload: Upload, state: AppState) -> Submission:
    submission = FileRequest(file=upload.file, target_lang=upload.target).submission()
    source, target, _ = Languages(state.pool).choose(
        upload, prose(state.service.parse(submission)) if is_auto(upload.source) else ""
    )
    if source == target and not is_auto(upload.source):
        raise InputError(f"file: it is already in {language_name(target)}. Choose another source or target.")
    chosen = None if is_auto(upload.source) else source  # the whole file is then read, and not only its beginning
    return replace(submission, options=submission.options.model_copy(update={"source_lang": chosen}))
