"""The route that reads a glossary or a translation memory, so that a client needs no reader of its own."""

from io import BytesIO
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel, Field

from app.capacity.estimates import pairs_bytes
from app.http.admission import header_key
from app.http.errors import documented_errors
from app.http.memory import Room
from app.state import AppState
from app.submission import SentencePair
from docnmt import LimitError
from nmt.bilingual.glossaries import read_glossary
from nmt.bilingual.memories import is_tmx, read_memory
from nmt.config import Config
from nmt.languages.codes import is_auto, language_code

ERRORS = documented_errors(401, 408, 413, 422, 429, 503)


class PairsRequest(Config):
    file: UploadFile = Field(description="TMX, or a glossary as JSON, TSV, CSV or `term = translation` lines.")
    target_lang: str | None = Field(None, description="Needed if the file names its languages.")
    source_lang: str | None = Field(None, description="Needed if the file has more than two languages.")


class Pairs(BaseModel):
    pairs: list[SentencePair]


def routes(state: AppState) -> APIRouter:
    router = state.admission.router(header_key, queued=True, uploads=True, responses=ERRORS)

    @router.post("/pairs", responses={200: {"model": Pairs}})
    def read_pairs(request: Annotated[PairsRequest, Form(media_type="multipart/form-data")], room: Room) -> Response:
        """Read a file into pairs for a request's `glossary` or `memory`. Nothing is stored."""
        room.reserve(pairs_bytes(request.file.size or 0))
        name, content = PureWindowsPath(request.file.filename or "The file").name[:200], request.file.file.read()
        source, target = request.source_lang or "auto", request.target_lang or ""
        source_code = None if is_auto(source) else language_code(source, "source_lang")
        target_code = target and language_code(target, "target_lang")
        if is_tmx(content):
            pairs = read_memory(BytesIO(content), name).pairs(source_code, target)
        else:
            pairs = read_glossary(content, name, source_code, target_code)
        if len(pairs) > (limit := state.settings.max_sentences):
            raise LimitError(f"{name} has {len(pairs):,} entries, and the limit for a request's memory is {limit:,}.")
        answer = Pairs(pairs=[SentencePair(source=text, translation=other) for text, other in pairs.items()])
        return Response(answer.model_dump_json(), media_type="application/json")

    return router
