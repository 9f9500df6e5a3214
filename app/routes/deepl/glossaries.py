"""`/v2/glossaries`: creating, reading and deleting glossaries of one language pair."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from app.http.admission import Owner
from app.http.memory import Room
from app.http.parameters import parameters
from app.routes.deepl.dictionaries import (
    Dictionary,
    Name,
    as_tsv,
    dictionary_json,
    glossary_json,
    in_words,
    read_dictionaries,
)
from app.routes.deepl.languages import glossary_pair, pairs
from app.storage.glossaries import GlossaryStore, Pair, StoredGlossary
from docnmt import InputError, ModelPool


class NewGlossary(Dictionary):
    name: Name


def add_routes(queued: APIRouter, unqueued: APIRouter, pool: ModelPool, glossary_store: GlossaryStore) -> None:
    @unqueued.get("/glossary-language-pairs")
    def language_pairs() -> dict[str, Any]:
        supported = sorted({glossary_pair(*pair) for pair in pairs(pool)})
        return {"supported_languages": list(map(dictionary_json, supported))}

    @queued.post("/glossaries", status_code=201)
    def create(
        params: Annotated[NewGlossary, Depends(parameters(NewGlossary))], owner: Owner, room: Room
    ) -> dict[str, Any]:
        return _info(glossary_store.add(owner, params.name, read_dictionaries([params], pool, room)))

    @unqueued.get("/glossaries")
    def list_all(owner: Owner) -> dict[str, Any]:
        return {"glossaries": [_info(own) for own in glossary_store.all(owner) if len(own.entry_counts) == 1]}

    @unqueued.get("/glossaries/{id}")
    def get(id: str, owner: Owner) -> dict[str, Any]:
        return _info(glossary_store.get(owner, id))

    @unqueued.get("/glossaries/{id}/entries")
    def get_entries(id: str, owner: Owner) -> Response:
        glossary = glossary_store.get(owner, id)
        entries = glossary_store.entries(glossary, _only_pair(glossary))
        return Response(as_tsv(entries), media_type="text/tab-separated-values")

    @unqueued.delete("/glossaries/{id}", status_code=204)
    def delete(id: str, owner: Owner) -> None:
        glossary_store.delete(owner, id)


def _only_pair(glossary: StoredGlossary) -> Pair:
    if len(glossary.entry_counts) != 1:
        raise InputError(f"{in_words(glossary)} Version 2 shows only one pair, so read it from /v3/glossaries.")
    return next(iter(glossary.entry_counts))


def _info(glossary: StoredGlossary) -> dict[str, Any]:
    pair = _only_pair(glossary)
    return glossary_json(glossary) | dictionary_json(pair, entry_count=glossary.entry_counts[pair], ready=True)
