"""Reads `<doc>` and `<seg>` markup with one file per language: WMT's SGML and IWSLT's XML.

The published files contain bare `&` and `<`, so an XML parser cannot read them.
"""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from nmt.bilingual.files import read_lines
from nmt.errors import InputError
from train.corpus.entries import Break, Entry, pair_or_skip

_START = re.compile(r"<!--|<(?:doc|seg)(?![\w-])", re.IGNORECASE)
_ITEM = re.compile(
    r"<!--.*?-->|<doc(?P<doc>[^>]*)>|<seg(?P<seg>[^>]*?)(?:/>|>(?P<text>.*?)</seg\s*>)",
    re.IGNORECASE | re.DOTALL,
)
_SEG_START = re.compile(r"<seg[\s>]", re.IGNORECASE)
_ID = re.compile(r"""\s(?:doc)?id\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", re.IGNORECASE)
_ESCAPE = re.compile(r"<!\[CDATA\[(.*?)]]>|&#?\w+;", re.DOTALL)


class _Item(NamedTuple):
    line: int
    name: str  # such as "segment 3"; it must be the same on both sides
    text: str | None  # None for the start of a document


def read_sgml(source: Path, target: Path) -> Iterator[Entry]:
    for left, right in zip_longest(_items(source), _items(target)):
        if left is None or right is None:
            long, item, short = (source, left, target) if left else (target, right, source)
            raise InputError(
                f"{long}, line {item.line}: {item.name} comes after the end of {short}. "
                "Give two whole files of the same set."
            )
        if left.name != right.name:
            raise InputError(
                f"{source}, line {left.line}: {left.name} stands against {right.name} in {target}, "
                f"line {right.line}. Both sides need the same documents and segments in the same order."
            )
        yield Break.IMPLIED if left.text is None else pair_or_skip(left.text, right.text)


def unescape(text: str) -> str:
    """Resolve only entities that end in `;`. On its own, `html.unescape` would read the `&not` in `this&nothing`."""
    return _ESCAPE.sub(lambda match: html.unescape(match[0]) if match[1] is None else match[1], text)


def _items(path: Path) -> Iterator[_Item]:
    pending, first = "", 0  # an item that is still open, and the line it began on
    for number, line in enumerate(read_lines(path), 1):
        if not pending:
            first = number
        text, position, pending = f"{pending}{line}\n", 0, ""
        while start := _START.search(text, position):
            item = _ITEM.match(text, start.start())
            if start[0].lower() == "<seg" and _SEG_START.search(text, start.end(), item.end() if item else len(text)):
                raise InputError(f"{path}, line {first}: this <seg> is not closed. Add </seg>.")
            if item is None:
                pending = text[start.start() :]
                break
            if item["doc"] is not None:
                yield _Item(first, f"document {_id(item['doc'])}", None)
            elif item["seg"] is not None:
                yield _Item(first, f"segment {_id(item['seg'])}", unescape(item["text"] or ""))
            position, first = item.end(), number
    if pending:
        raise InputError(f"{path}, line {first}: the file ends inside this tag. Check that it is whole.")


def _id(attributes: str) -> str:
    match = _ID.search(attributes)
    return "".join(match.groups("")).strip() if match else "without an id"
