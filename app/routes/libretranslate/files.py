"""Translating a file while the caller waits. It is a job, so that any replica can serve its download."""

import hashlib
import secrets
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response, UploadFile

from app.disconnect import WhileConnected
from app.jobs.store import UNFINISHED, Job, JobStore
from app.orders import Order
from app.parts import Parts
from app.routes import answers
from app.routes.libretranslate.languages import Direction, Languages
from app.routes.parameters import parameters
from app.schemas import FileRequest
from app.storage.database import DatabaseError
from docnmt import InputError
from nmt.formats.registry import SUFFIXES
from nmt.run import Progress
from nmt.split import words
from nmt.text.languages import language_name

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.05, 0.5


class Upload(Direction):
    file: UploadFile


def uploads(parts: Parts) -> APIRouter:
    router = parts.gate.router(None, queued=True, uploads=True)

    @router.post("/translate_file")
    def translate_file(
        upload: Annotated[Upload, Depends(parameters(Upload))], request: Request, progress: WhileConnected
    ) -> dict[str, str]:
        suffix = PureWindowsPath(upload.file.filename or "").suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"file: its extension is not supported. Use one of {', '.join(SUFFIXES)}.")
        token = secrets.token_hex(16)
        job = parts.submit(_owner(token), _order(upload, Languages(parts.pool)))
        _wait(parts.jobs, _owner(token), job, progress)
        path = f"{request.url.path.rpartition('/')[0]}/download_file/{job.id}-{token}{suffix}"
        return {"translatedFileUrl": str(request.url.replace(path=path, query=""))}  # the query may hold the key

    return router


def downloads(parts: Parts) -> APIRouter:
    router = parts.gate.router(None, queued=False)

    @router.get("/download_file/{name}")
    def download_file(name: str) -> Response:
        id, _, token = name.partition(".")[0].partition("-")
        return answers.whole(*parts.jobs.outcome(_owner(token), id))

    return router


def _order(upload: Upload, languages: Languages) -> Order:
    order = Order.of_file(FileRequest(file=upload.file, target_lang=upload.target))
    source, target, _ = languages.choose(upload, words(order.read()) if upload.is_automatic else "")
    if source == target:
        raise InputError(f"file: it is already in {language_name(target)}. Choose another source or target.")
    return replace(order, terms=order.terms.model_copy(update={"source_lang": source}))


def _wait(jobs: JobStore, owner: str, job: Job, progress: Progress) -> None:
    """Unless it succeeds, nobody learns the job's address, so its document is erased."""
    pause = FIRST_PAUSE_SECONDS
    try:
        while job.status in UNFINISHED:
            time.sleep(pause)
            progress(job.done, job.total)
            job, pause = jobs.get(owner, job.id), min(1.5 * pause, LONGEST_PAUSE_SECONDS)
        if job.status != "done":
            raise HTTPException(500, f"The file could not be translated. {job.error or ''}".strip())
    except Exception:
        with suppress(DatabaseError, HTTPException):
            jobs.cancel(owner, job.id)
        raise


def _owner(token: str) -> str:
    """A download has no key, so the secret in its URL stands for one."""
    return hashlib.sha256(f"download {token}".encode(errors="replace")).hexdigest()
