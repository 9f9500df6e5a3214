"""Reads a TMX translation memory as a corpus."""

from collections.abc import Iterator
from pathlib import Path

from nmt.bilingual.files import open_bytes
from nmt.bilingual.languages import Languages
from nmt.bilingual.tmx import read_units, unit_texts
from train.corpus.entries import Break, Entry, pair_or_skip

# TMX has no notion of a document, but translation tools record one in a property of each unit.
_DOCUMENT_PROPERTIES = {"x-document", "txt::doc. no."}


def read_tmx(path: Path, languages: Languages) -> Iterator[Entry]:
    previous: list[str | None] = []
    with open_bytes(path) as file:
        for unit in read_units(file, str(path)):
            document = [p.text for p in unit.findall("prop") if p.get("type", "").lower() in _DOCUMENT_PROPERTIES]
            if document != previous:
                previous = document
                yield Break.IMPLIED
            yield pair_or_skip(*languages.pick(unit_texts(unit)))
