"""Reads JSON Lines keyed by language code. A line holds one pair of sentences, or one document as two lists."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nmt.bilingual.files import read_lines
from nmt.bilingual.languages import Languages
from nmt.errors import InputError
from train.corpus.entries import Break, Entry, pair_or_skip

# `id` is not among these, because Hugging Face's corpora use it to number their pairs.
_DOCUMENT_KEYS = ("doc_id", "docid", "document_id", "document", "doc")
# JSON can escape half of a surrogate pair, which no later step could encode.
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_jsonl(path: Path, languages: Languages) -> Iterator[Entry]:
    previous = ""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        record = _parse(line, where)
        nested = record.get("translation")
        source, target = languages.pick(nested if isinstance(nested, dict) else record)
        if isinstance(source, list) or isinstance(target, list):
            yield from _document(source, target, where)
            continue
        document = next((str(record[key]) for key in _DOCUMENT_KEYS if record.get(key) is not None), "")
        if document != previous:
            previous = document
            yield Break.IMPLIED
        yield _pair(source, target, where)


def _parse(line: str, where: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{where}: broken JSON ({error.msg}, column {error.colno}). Write one whole object a line."
        ) from error
    if not isinstance(record, dict):
        raise InputError(f"{where}: not a JSON object. Write one object a line, keyed by language code.")
    return {key.lower(): value for key, value in record.items()}


def _document(source: Any, target: Any, where: str) -> Iterator[Entry]:
    source = [None] * len(target) if source is None else source
    target = [None] * len(source) if target is None else target
    if not (isinstance(source, list) and isinstance(target, list)):
        raise InputError(f"{where}: only one side is a list. Give two strings or two lists of sentences.")
    if len(source) != len(target):
        raise InputError(
            f"{where}: {len(source)} source sentences against {len(target)} target sentences. Make the lists parallel."
        )
    yield Break.IMPLIED
    yield from (_pair(left, right, where) for left, right in zip(source, target, strict=True))
    yield Break.IMPLIED


def _pair(source: Any, target: Any, where: str) -> Entry:
    for side in (source, target):
        if side is not None and (not isinstance(side, str) or _SURROGATE.search(side)):
            raise InputError(f"{where}: {json.dumps(side)[:60]} is not text. Give each sentence as a string.")
    return pair_or_skip(source, target)
