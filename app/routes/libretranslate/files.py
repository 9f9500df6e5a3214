"""File translation. The caller waits, and the result is stored as a job so that any replica can serve the download."""

import secrets
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response, UploadFile

from app.capacity.budget import Reservation
from app.http import responses
from app.http.disconnect import CancelOnDisconnect
from app.http.memory import Room
from app.http.parameters import parameters
from app.http.schemas import FileRequest
from app.jobs.store import with_secret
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
        upload: Annotated[Upload, Depends(parameters(Upload))],
        request: Request,
        room: Room,
        progress: CancelOnDisconnect,
    ) -> dict[str, str]:
        suffix = PureWindowsPath(upload.file.filename or "").suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"file: its extension is not supported. Use one of {', '.join(SUFFIXES)}.")
        submission, token = _submission(upload, state, room), secrets.token_hex(16)  # downloads send no API key
        id = state.translate_and_store(with_secret("", token), submission, room, progress).id
        suffix = result_suffix(submission.options.filename, submission.options.format).lower()
        path = f"{request.url.path.rpartition('/')[0]}/download_file/{id}-{token}{suffix}"
        return {"translatedFileUrl": str(request.url.replace(path=path, query=""))}  # the query may hold the key

    return router


def downloads(state: AppState) -> APIRouter:
    router = state.admission.router(None, queued=False)

    @router.get("/download_file/{name}")
    def download_file(name: str, room: Room) -> Response:
        id, _, token = name.partition(".")[0].partition("-")
        return responses.whole_response(*state.result_of(with_secret("", token), id, room))

    return router


def _submission(upload: Upload, state: AppState, room: Reservation) -> Submission:
    submission = FileRequest(file=upload.file, target_lang=upload.target).submission()
    source, target, _ = Languages(state.pool).choose(
        upload, prose(state.service.parse(submission, room)) if is_auto(upload.source) else ""
    )
    if source == target and not is_auto(upload.source):
        raise InputError(f"file: it is already in {language_name(target)}. Choose another source or target.")
    chosen = None if is_auto(upload.source) else source  # the whole file is then read, and not only its beginning
    return replace(submission, options=submission.options.model_copy(update={"source_lang": chosen}))
