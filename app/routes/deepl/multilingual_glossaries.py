"""`/v3/glossaries`: the same glossaries as version 2's, which here can be edited and have several language pairs."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from app.http.admission import Owner
from app.http.memory import Room
from app.http.parameters import Model, Parameters, RawParameters, parameters
from app.routes.deepl.dictionaries import (
    Dictionary,
    Languages,
    Name,
    as_tsv,
    dictionary_json,
    glossary_json,
    in_words,
    read_dictionaries,
)
from app.storage.errors import NotFoundError
from app.storage.glossaries import Change, GlossaryStore, Pair, StoredGlossary
from docnmt import ModelPool
from nmt.languages.codes import language_code, served_code

FORM_FIELD = re.compile(r"dictionaries\[(\d+)\]\.(\w+)")


class Edit(BaseModel):
    name: Name | None = None
    dictionaries: list[Dictionary] = Field(default_factory=list, fail_fast=True)


class NewGlossary(BaseModel):
    name: Name
    dictionaries: list[Dictionary] = Field(min_length=1, fail_fast=True)


def _with_dictionaries(model: type[Model]) -> Callable[[Parameters], Model]:
    """Like `parameters`. Some clients send a form, with fields such as `dictionaries[0].source_lang`."""

    def validated(raw: RawParameters) -> Model:
        numbered = defaultdict[str, dict[str, Any]](dict)
        for name, value in raw.form.items():
            if field := FORM_FIELD.fullmatch(name):
                numbered[field[1]][field[2]] = value
        return (replace(raw, json={"dictionaries": [*numbered.values()]}) if numbered else raw).validated(model)

    return validated


NamedPair = Annotated[Languages, Depends(parameters(Languages))]


def add_routes(queued: APIRouter, unqueued: APIRouter, pool: ModelPool, glossary_store: GlossaryStore) -> None:
    @queued.post("/glossaries", status_code=201)
    def create(
        new: Annotated[NewGlossary, Depends(_with_dictionaries(NewGlossary))], owner: Owner, room: Room
    ) -> dict[str, Any]:
        return _info(glossary_store.add(owner, new.name, read_dictionaries(new.dictionaries, pool, room)))

    @unqueued.get("/glossaries")
    def list_all(owner: Owner) -> dict[str, Any]:
        return {"glossaries": list(map(_info, glossary_store.all(owner)))}

    @unqueued.get("/glossaries/{id}")
    def get(id: str, owner: Owner) -> dict[str, Any]:
        return _info(glossary_store.get(owner, id))

    @queued.patch("/glossaries/{id}")
    def update(
        id: str, edit: Annotated[Edit, Depends(_with_dictionaries(Edit))], owner: Owner, room: Room
    ) -> dict[str, Any]:
        change = Change(edit.name, read_dictionaries(edit.dictionaries, pool, room), merge=True)
        return _info(glossary_store.change(owner, id, change))

    @unqueued.delete("/glossaries/{id}", status_code=204)
    def delete(id: str, owner: Owner) -> None:
        glossary_store.delete(owner, id)

    @unqueued.get("/glossaries/{id}/entries")
    def get_entries(id: str, languages: NamedPair, owner: Owner) -> dict[str, Any]:
        glossary = glossary_store.get(owner, id)
        entries = glossary_store.entries(glossary, pair := _stored_pair(glossary, languages))
        return {"dictionaries": [dictionary_json(pair, entries=as_tsv(entries), entries_format="tsv")]}

    @queued.put("/glossaries/{id}/dictionaries")
    def put(
        id: str, new: Annotated[Dictionary, Depends(parameters(Dictionary))], owner: Owner, room: Room
    ) -> dict[str, Any]:
        [(pair, entries)] = read_dictionaries([new], pool, room).items()
        glossary_store.change(owner, id, Change(dictionaries={pair: entries}))
        return dictionary_json(pair, entry_count=len(entries))

    @unqueued.delete("/glossaries/{id}/dictionaries", status_code=204)
    def delete_dictionary(id: str, languages: NamedPair, owner: Owner) -> None:
        glossary = glossary_store.get(owner, id)
        glossary_store.delete_dictionary(glossary, _stored_pair(glossary, languages))


def _stored_pair(glossary: StoredGlossary, languages: Languages) -> Pair:
    """It need not be a pair that is still served."""
    source, target = (language_code(written, field) for field, written in languages)
    for pair in glossary.entry_counts:
        if served_code(source, pair[:1]) and served_code(target, pair[1:]):
            return pair
    raise NotFoundError(f"There is no dictionary for {source.upper()} into {target.upper()}. {in_words(glossary)}")


def _info(glossary: StoredGlossary) -> dict[str, Any]:
    counts = glossary.entry_counts.items()
    return glossary_json(glossary) | {"dictionaries": [dictionary_json(pair, entry_count=n) for pair, n in counts]}
