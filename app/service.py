"""The HTTP routes."""

import threading
from base64 import b64encode
from importlib.metadata import version
from pathlib import PureWindowsPath
from typing import Annotated
from urllib.parse import quote

from fastapi import Body, FastAPI, Form, HTTPException, Response

from app.disconnect import WhileConnected
from app.problems import answer_with_problems, documented
from app.schemas import ANSWER_EXAMPLE, REQUEST_EXAMPLES, DocumentRequest, FileDetails, FileRequest, Models, Status
from docnmt import ModelPool, Translation
from nmt.formats.registry import MAX_FILE_BYTES, format_of

MEDIA_TYPES = {
    "text": "text/plain",
    "markdown": "text/markdown",
    "html": "text/html",
    "srt": "application/x-subrip",
    "vtt": "text/vtt",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def create_app(pool: ModelPool, ready: threading.Event) -> FastAPI:
    app = FastAPI(title="docnmt", version=version("docnmt"), summary="Translates whole documents.", redoc_url=None)
    answer_with_problems(app)
    errors = documented({413: "Too large", 422: "Invalid request", 503: "The model cannot be loaded"})

    # Not async, so it runs on a thread while the event loop goes on answering.
    @app.post(
        "/translate_document",
        responses={200: {"content": {"application/json": {"example": ANSWER_EXAMPLE}}}, **errors},
    )
    def translate_document(
        request: Annotated[DocumentRequest, Body(openapi_examples=REQUEST_EXAMPLES)], progress: WhileConnected
    ) -> Translation:
        """Translate a document, and return it whole and sentence by sentence."""
        return pool.translate(
            request.sentences or [] if request.text is None else request.text,
            request.target_lang,
            source_lang=request.source_lang,
            model=request.model,
            format=request.format,
            options=request,
            progress=progress,
        )

    file_answer = {"model": FileDetails, "content": {"application/octet-stream": {}}, "description": "The translation"}

    @app.post("/translate_file", responses={200: file_answer, **errors})
    def translate_file(
        request: Annotated[FileRequest, Form(media_type="multipart/form-data")], progress: WhileConnected
    ) -> Response:
        """Translate a file, and return it in its own format. `X-Docnmt-Warnings` counts the warnings."""
        name = PureWindowsPath(request.file.filename or "document")  # which knows both kinds of slash
        format = request.format or format_of(name.name)
        content, result = pool.translate_file(
            request.file.file.read(MAX_FILE_BYTES + 1),
            request.target_lang,
            format=format,
            encoding=request.encoding,
            source_lang=request.source_lang,
            model=request.model,
            options=request,
            progress=progress,
        )
        headers = {"X-Docnmt-Warnings": str(sum(len(segment.warnings) for segment in result.segments))}
        if request.details:
            details = FileDetails(**dict(result), file=b64encode(content).decode())
            return Response(details.model_dump_json(), headers=headers, media_type="application/json")
        saved_as = quote(f"{name.stem}.{result.target_lang}{name.suffix}", safe="", errors="replace")
        headers["Content-Disposition"] = f"attachment; filename=\"{saved_as}\"; filename*=UTF-8''{saved_as}"
        return Response(content, headers=headers, media_type=MEDIA_TYPES[format])

    @app.get("/models")
    async def models() -> Models:
        """The models on offer, and what each runs on."""
        return Models(models=pool.describe())

    @app.get("/healthz")
    async def healthz() -> Status:
        """The process is alive."""
        return Status(status="ok")

    @app.get("/readyz", responses=documented({503: "Still loading"}))
    async def readyz() -> Status:
        """The models named at start, or the defaults, are loaded."""
        if not ready.is_set():
            raise HTTPException(503, "The models are still loading.")
        return Status(status="ready")

    return app
