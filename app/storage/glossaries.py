"""Stored glossaries. Each belongs to one owner, and has a dictionary for each of its language pairs."""

import json
import re
import uuid
from collections.abc import Mapping
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, and_, delete, false, func, insert, select, update

from app.storage.database import Database
from app.storage.errors import NotFoundError, TooManyGlossariesError
from app.storage.tables import dictionaries, glossaries
from nmt.errors import InputError
from nmt.results import MAX_TERMS

MAX_GLOSSARIES = 1000  # for each owner. Each further dictionary counts as one, so this bounds the room that they take.

Pair = tuple[str, str]
Entries = Mapping[str, str]


class StoredGlossary(BaseModel):
    id: str
    name: str
    created: datetime
    entry_counts: dict[Pair, int]


class Change(NamedTuple):
    name: str | None = None
    dictionaries: Mapping[Pair, Entries] = {}
    merge: bool = False  # keep those of a dictionary's terms that the change does not have


class GlossaryStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, owner: str, name: str, entries: Mapping[Pair, Entries]) -> StoredGlossary:
        id = str(uuid.uuid4())
        with self._database.transaction(exclusive=True) as connection:
            connection.execute(insert(glossaries).values(id=id, owner=owner, name=name, created=self._database.now))
            return _changed(connection, owner, id, Change(dictionaries=entries))

    def change(self, owner: str, id: str, change: Change) -> StoredGlossary:
        with self._database.transaction(exclusive=True) as connection:
            return _changed(connection, owner, _find(connection, owner, id).id, change)

    def all(self, owner: str) -> list[StoredGlossary]:
        with self._database.transaction() as connection:
            return _listed(connection, glossaries.c.owner == owner)

    def get(self, owner: str, id: str) -> StoredGlossary:
        with self._database.transaction() as connection:
            return _find(connection, owner, id)

    def entries(self, glossary: StoredGlossary, pair: Pair) -> dict[str, str]:
        with self._database.transaction() as connection:
            if (entries := _entries(connection, glossary.id, pair)) is None:
                raise _not_found()  # it has been deleted since it was read
            return entries

    def delete(self, owner: str, id: str) -> None:
        statement = delete(glossaries).where(_matching(owner, id))
        if not self._database.freeing(lambda connection: connection.execute(statement).rowcount):
            raise _not_found()

    def delete_dictionary(self, glossary: StoredGlossary, pair: Pair) -> None:
        statement = delete(dictionaries).where(_dictionary(glossary.id, pair))
        self._database.freeing(lambda connection: connection.execute(statement).rowcount)


def _changed(connection: Connection, owner: str, id: str, change: Change) -> StoredGlossary:
    """An error rolls the transaction back, so a change that is over a limit leaves nothing."""
    if change.name is not None:
        connection.execute(update(glossaries).where(glossaries.c.id == id).values(name=change.name))
    for (source, target), new in change.dictionaries.items():
        kept = _entries(connection, id, (source, target)) if change.merge else None
        if len(entries := {**(kept or {}), **new}) > MAX_TERMS:
            raise InputError(f"entries: the dictionary would have {len(entries):,}, and the limit is {MAX_TERMS:,}.")
        content = {"entry_count": len(entries), "entries": json.dumps(entries, ensure_ascii=False)}
        connection.execute(delete(dictionaries).where(_dictionary(id, (source, target))))
        connection.execute(insert(dictionaries).values(glossary=id, source_lang=source, target_lang=target, **content))
    count = select(func.count()).select_from(glossaries.outerjoin(dictionaries)).where(glossaries.c.owner == owner)
    if (connection.scalar(count) or 0) > MAX_GLOSSARIES:
        limit = f"the limit is {MAX_GLOSSARIES:,}, and each language pair counts as one"
        raise TooManyGlossariesError(f"Too many glossaries: {limit}. Delete one.")
    return _find(connection, owner, id)


def _listed(connection: Connection, condition: ColumnElement[bool]) -> list[StoredGlossary]:
    pair = dictionaries.c.source_lang, dictionaries.c.target_lang
    query = select(glossaries, *pair, dictionaries.c.entry_count).outerjoin(dictionaries).where(condition)
    rows = connection.execute(query.order_by(glossaries.c.created, glossaries.c.id, *pair))
    return [
        StoredGlossary(
            id=id,
            name=name,
            created=created,
            entry_counts={(row.source_lang, row.target_lang): row.entry_count for row in own if row.source_lang},
        )
        for (id, name, created), own in groupby(rows, lambda row: (row.id, row.name, row.created))
    ]


def _find(connection: Connection, owner: str, id: str) -> StoredGlossary:
    if not (found := _listed(connection, _matching(owner, id))):
        raise _not_found()
    return found[0]


def _entries(connection: Connection, id: str, pair: Pair) -> dict[str, str] | None:
    stored = connection.scalar(select(dictionaries.c.entries).where(_dictionary(id, pair)))
    return None if stored is None else dict(json.loads(stored))


def _matching(owner: str, id: str) -> ColumnElement[bool]:
    """Matches only the owner's glossary. A malformed id matches nothing, and never reaches the database."""
    if not re.fullmatch("[0-9a-fA-F-]{36}", id):
        return false()
    return and_(glossaries.c.id == id.lower(), glossaries.c.owner == owner)


def _dictionary(id: str, pair: Pair) -> ColumnElement[bool]:
    columns = dictionaries.c
    return and_(columns.glossary == id, columns.source_lang == pair[0], columns.target_lang == pair[1])


def _not_found() -> NotFoundError:
    return NotFoundError("There is no such glossary. It may have been deleted.")
