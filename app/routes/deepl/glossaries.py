"""`/glossaries`: creating, reading and deleting glossaries."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Response
from pydantic import BaseModel, field_validator

from app.capacity.estimates import pairs_bytes
from app.http.admission import Owner
from app.http.memory import Room
from app.http.parameters import parameters
from app.routes.deepl.languages import checked_pair, glossary_pair, pairs
from app.storage.errors import TooManyGlossariesError
from app.storage.glossaries import GlossaryStore, StoredGlossary
from docnmt import InputError, ModelPool
from nmt.bilingual.glossaries import FORBIDDEN, read_glossary

MAX_NAME_BYTES = 1024
QUOTA_EXCEEDED = 456  # DeepL's own status
SEPARATORS = {"tsv": "\t", "csv": "\t,;"}


class NewGlossary(BaseModel):
    name: str
    source_lang: str
    target_lang: str
    entries: str
    entries_format: Literal["tsv", "csv"]

    @field_validator("name")
    @classmethod
    def _storable(cls, name: str) -> str:
        if not name.strip() or FORBIDDEN.search(name) or len(name.encode()) > MAX_NAME_BYTES:
            raise ValueError(f"should be 1 to {MAX_NAME_BYTES} bytes of text without control characters")
        return name


def add_routes(queued: APIRouter, unqueued: APIRouter, pool: ModelPool, glossary_store: GlossaryStore) -> None:
    @unqueued.get("/glossary-language-pairs")
    def language_pairs() -> dict[str, Any]:
        supported = sorted({glossary_pair(*pair) for pair in pairs(pool)})
        return {"supported_languages": [{"source_lang": source, "target_lang": target} for source, target in supported]}

    @queued.post("/glossaries", status_code=201)
    def create(
        params: Annotated[NewGlossary, Depends(parameters(NewGlossary))], owner: Owner, room: Room
    ) -> dict[str, Any]:
        source, target = checked_pair(pool, params.source_lang, params.target_lang)
        if source is None:
            raise InputError("source_lang is needed for a glossary.")
        content = params.entries.encode(errors="surrogatepass")  # so that half a pair is named by its line
        room.reserve(pairs_bytes(len(content)))
        if not (entries := read_glossary(content, "entries", source, target, SEPARATORS[params.entries_format])):
            raise InputError(f"entries: there are none for {source.upper()} into {target.upper()}.")
        try:
            return _info(glossary_store.add(owner, params.name, glossary_pair(source, target), entries))
        except TooManyGlossariesError as error:
            raise HTTPException(QUOTA_EXCEEDED, str(error)) from error

    @unqueued.get("/glossaries")
    def list_all(owner: Owner) -> dict[str, Any]:
        return {"glossaries": [_info(glossary) for glossary in glossary_store.all(owner)]}

    @unqueued.get("/glossaries/{id}")
    def get(id: str, owner: Owner) -> dict[str, Any]:
        return _info(glossary_store.get(owner, id)[0])

    @unqueued.get("/glossaries/{id}/entries")
    def get_entries(id: str, owner: Owner) -> Response:
        lines = (f"{source}\t{target}" for source, target in glossary_store.get(owner, id)[1].items())
        return Response("\n".join(lines), media_type="text/tab-separated-values")

    @unqueued.delete("/glossaries/{id}", status_code=204)
    def delete(id: str, owner: Owner) -> None:
        glossary_store.delete(owner, id)


def _info(glossary: StoredGlossary) -> dict[str, Any]:
    return {
        "glossary_id": glossary.id,
        "ready": True,
        "creation_time": glossary.created.strftime("%Y-%m-%dT%H:%M:%S.%fZ"),  # clients require the microseconds
        **glossary.model_dump(exclude={"id", "created"}),
    }
