"""The HTTP routes."""

import threading
from importlib.metadata import version
from typing import Annotated

from fastapi import Body, FastAPI, HTTPException

from app.problems import answer_with_problems, documented
from app.schemas import ANSWER_EXAMPLE, REQUEST_EXAMPLES, DocumentRequest, Models, Status
from docnmt import ModelPool, Translation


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
        request: Annotated[DocumentRequest, Body(openapi_examples=REQUEST_EXAMPLES)],
    ) -> Translation:
        """Translate a document, and return it whole and sentence by sentence."""
        return pool.translate(
            request.sentences or [] if request.text is None else request.text,
            request.target_lang,
            source_lang=request.source_lang,
            model=request.model,
            options=request,
        )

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
