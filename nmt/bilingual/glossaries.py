"""Reads a glossary from JSON, TSV, CSV, TMX, or lines such as `term = translation`."""

import json
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from nmt.bilingual.files import open_bytes, text_lines
from nmt.bilingual.languages import Languages
from nmt.bilingual.memories import is_tmx, read_memory
from nmt.bilingual.rows import TYPED, Row
from nmt.bilingual.table import Columns, Table, cell_at
from nmt.errors import InputError, LimitError
from nmt.languages.codes import without_script
from nmt.results import MAX_TERM_CHARACTERS, MAX_TERMS

MAX_BYTES = 20_000_000
MAX_LINES = 20 * MAX_TERMS  # with the empty ones, and those of other languages
FORBIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
ANY_SEPARATOR = f"\t{TYPED};,"
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])')
_CODE = re.compile(r"[a-zA-Z]{2,3}(?:[-_]\w+)?")


class _Entry(NamedTuple):
    place: str  # for a message
    source: str
    target: str


def load_glossary(path: Path, source: str | None, target: str) -> dict[str, str]:
    with open_bytes(path) as file:
        return read_glossary(file.read(MAX_BYTES + 1), str(path), source, target)


def read_glossary(
    content: bytes, name: str, source: str | None, target: str, separators: str = ANY_SEPARATOR
) -> dict[str, str]:
    """The terms for a pair of languages. The source is needed only if the file has more than two.

    A caller that names the `separators` has a table from a program, so a term is not taken for JSON or for a title.
    """
    is_any_file = separators == ANY_SEPARATOR
    if len(content) > MAX_BYTES:
        raise LimitError(f"{name} is over the limit of {MAX_BYTES // 10**6} MB for a glossary.")
    if is_any_file and is_tmx(content):
        pairs = read_memory(BytesIO(content), name).pairs(source, target)
        return _checked((_Entry(f"{name}, unit {n}", *pair) for n, pair in enumerate(pairs.items(), 1)), name)
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        raise LimitError(f"{name} is over the limit of {MAX_LINES:,} lines. A glossary holds {MAX_TERMS:,} terms.")
    lines = list(text_lines(BytesIO(content), name))
    if is_any_file and (_JSON.match(text := "\n".join(lines)) or name.lower().endswith(".json")):
        return _checked(_json_entries(text, name), name)
    source, target = source and without_script(source), without_script(target)
    table = Table(lines, name, separators, {code for code in (source, target) if code}, wide_titles=is_any_file)
    return _checked(_table_entries(table, source, target), name)


def _checked(entries: Iterator[_Entry], name: str) -> dict[str, str]:
    terms: dict[str, str] = {}
    for place, source, target in entries:
        if not (source and target):
            raise InputError(f"{place}: write a term and its translation, with a tab, a comma or = between them.")
        if found := FORBIDDEN.search(source + target):
            raise InputError(f"{place}: a term may not hold the character U+{ord(found[0]):04X}.")
        if max(len(source), len(target)) > MAX_TERM_CHARACTERS:
            raise InputError(f"{place}: a term is over the limit of {MAX_TERM_CHARACTERS} characters.")
        if terms.setdefault(source, target) != target:
            raise InputError(f"{place}: “{source}” is there twice, and already has the translation “{terms[source]}”.")
        if len(terms) > MAX_TERMS:
            raise InputError(f"{name} is over the limit of {MAX_TERMS:,} terms.")
    return terms


def _json_entries(text: str, name: str) -> Iterator[_Entry]:
    shape = f'{name} is not a glossary in JSON, such as {{"term": "translation"}}'
    if text.count("{") + text.count("[") > MAX_LINES:
        raise InputError(f"{shape}.")
    try:
        terms = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{shape}: {error}") from error
    if not isinstance(terms, dict):
        raise InputError(f"{shape}.")
    for source, target in terms.items():
        if not isinstance(target, str):
            raise InputError(f"{shape}: the translation of {source[:40]!r} is not a text.")
        yield _Entry(f"{name}, term {source[:40]!r}", " ".join(source.split()), " ".join(target.split()))


def _table_entries(table: Table, source: str | None, target: str) -> Iterator[_Entry]:
    columns = _columns(table, source, target)
    for row in table.rows:
        if not table.header and (named := _named_pair(row)):
            if named != (source or named[0], target or named[1]):
                continue
            del row.cells[2:]
        entry = _Entry(f"{table.name}, line {row.line}", *(cell_at(row, column) for column in columns))
        if len(row.cells) > table.width:
            remedy = "Put a term that holds the separator in quotation marks, or name the languages in a first row"
            raise InputError(f"{entry.place}: it has more than {table.width} columns. {remedy}.")
        # In a table of many languages, a term need not have every one.
        if (entry.source and entry.target) or ((entry.source or entry.target) and len(table.languages) <= 2):
            yield entry


def _columns(table: Table, source: str | None, target: str) -> Columns:
    if not table.languages:
        return table.two_columns
    if not target:
        raise InputError(f"{table.name}: the header names {', '.join(table.languages)}. Say which is the target.")
    others = [code for code in table.languages if without_script(code) != target]
    if not source and len(set(map(without_script, others))) > 1:
        raise InputError(f"{table.name}: the header names {', '.join(table.languages)}. Say which is the source.")
    return table.columns(Languages(source or next(iter(others), target), target))


def _named_pair(row: Row) -> tuple[str, str] | None:
    """In DeepL's CSV, a row may end in its two languages."""
    if len(row.cells) != 4 or not all(map(_CODE.fullmatch, row.cells[2:])):
        return None
    source, target = (re.split("[-_]", code.lower())[0] for code in row.cells[2:])
    return source, target
