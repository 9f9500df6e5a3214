"""What both versions of `/glossaries` share: a glossary's name, and a dictionary as a request gives or names it."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel

from app.capacity.budget import Reservation
from app.capacity.estimates import pairs_bytes
from app.routes.deepl.languages import checked_pair, glossary_pair
from app.storage.glossaries import Entries, Pair, StoredGlossary
from docnmt import InputError, ModelPool
from nmt.bilingual.glossaries import FORBIDDEN, read_glossary

MAX_NAME_BYTES = 1024
SEPARATORS = {"tsv": "\t", "csv": "\t,;"}


def _storable(name: str) -> str:
    if not name.strip() or FORBIDDEN.search(name) or len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"should be 1 to {MAX_NAME_BYTES} bytes of text without control characters")
    return name


Name = Annotated[str, AfterValidator(_storable)]


class Languages(BaseModel):
    source_lang: str
    target_lang: str


class Dictionary(Languages):
    entries: str
    entries_format: Literal["tsv", "csv"]

    def read(self, pool: ModelPool, field: str) -> tuple[Pair, Entries]:
        source, target = checked_pair(pool, self.source_lang, self.target_lang, any_script=True)
        if source is None:
            raise InputError("source_lang is needed for a glossary.")
        content = self.entries.encode(errors="surrogatepass")  # so that half a pair is named by its line
        if not (entries := read_glossary(content, field, source, target, SEPARATORS[self.entries_format])):
            raise InputError(f"{field}: there are none for {source.upper()} into {target.upper()}.")
        return glossary_pair(source, target), entries


def read_dictionaries(dictionaries: Sequence[Dictionary], pool: ModelPool, room: Reservation) -> dict[Pair, Entries]:
    room.reserve(pairs_bytes(sum(len(each.entries.encode(errors="surrogatepass")) for each in dictionaries)))
    by_pair: dict[Pair, Entries] = {}
    for number, dictionary in enumerate(dictionaries):
        pair, entries = dictionary.read(pool, f"dictionaries[{number}].entries" if dictionaries[1:] else "entries")
        if by_pair.setdefault(pair, entries) is not entries:
            raise InputError(f"dictionaries: two are for {pair[0].upper()} into {pair[1].upper()}. Join them.")
    return by_pair


def glossary_json(glossary: StoredGlossary) -> dict[str, object]:
    created = glossary.created.strftime("%Y-%m-%dT%H:%M:%S.%fZ")  # clients require the microseconds
    return {"glossary_id": glossary.id, "name": glossary.name, "creation_time": created}


def dictionary_json(pair: Pair, **more: object) -> dict[str, object]:
    return {"source_lang": pair[0], "target_lang": pair[1], **more}


def as_tsv(entries: Entries) -> str:
    return "\n".join(f"{source}\t{target}" for source, target in entries.items())


def in_words(glossary: StoredGlossary) -> str:
    pairs = ", ".join(f"{source.upper()} into {target.upper()}" for source, target in glossary.entry_counts)
    return f"The glossary {glossary.id} is for {pairs or 'no languages'}."
