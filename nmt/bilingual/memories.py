"""Reads a translation memory from TMX or a table, and gives its pairs for any two of its languages."""

import re
from collections import defaultdict
from collections.abc import Iterator
from io import BufferedIOBase
from operator import itemgetter
from pathlib import Path

from nmt.bilingual.files import open_bytes, text_lines
from nmt.bilingual.table import Table, cell_at
from nmt.bilingual.tmx import read_units, unit_texts
from nmt.errors import InputError
from nmt.languages.codes import language_code, served_code

_XML = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<(?:\?xml|tmx|!)")

Tags = tuple[str, ...]  # language codes as a file writes them
Choice = tuple[tuple[Tags, int, int], ...]  # for units with these tags, the places of the source and the target


class Memory:
    def __init__(self, name: str) -> None:
        self.name = name
        self._units: defaultdict[Tags, list[tuple[str, ...]]] = defaultdict(list)

    def add(self, texts: dict[str, str]) -> None:
        self._units[tuple(texts)].append(tuple(texts.values()))

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(code for tags in self._units for code in map(_code, tags) if code))

    def pairs(self, source: str | None, target: str) -> dict[str, str]:
        """The source is needed only if the memory has more than two languages."""
        sources = self.require(source, target) if target else []
        if len(sources) != 1:
            side = "source" if target else "target"
            raise InputError(f"{self.name} has {', '.join(self.languages)}. Say which is the {side}.")
        return dict(self.chosen(self.choice(sources[0], target)))

    def require(self, source: str | None, target: str) -> list[str]:
        """The source, or each language if none is given, from which there are translations. There must be one."""
        if not (sources := [code for code in ([source] if source else self.languages) if self.choice(code, target)]):
            wanted = f"from {source} into {target}" if source else f"into {target}"
            raise InputError(f"{self.name} has no translations {wanted}. Its languages: {', '.join(self.languages)}.")
        return sources

    def choice(self, source: str, target: str) -> Choice:
        """`target` may have a region. Units that have that very region come last, so that they win."""
        found = []
        for tags in self._units:
            left, right = _place(tags, source), _place(tags, target)
            if left is not None and right is not None and left != right:
                found.append((tags, left, right))
        return tuple(sorted(found, key=lambda item: _is_same(item[0][item[2]], target)))

    def chosen(self, choice: Choice) -> Iterator[tuple[str, str]]:
        for tags, left, right in choice:
            for source, target in map(itemgetter(left, right), self._units[tags]):
                if (source := source.strip()) and (target := target.strip()):
                    yield source, target


def is_tmx(beginning: bytes) -> bool:
    return _XML.match(beginning[:1000].replace(b"\0", b"")) is not None


def load_memory(path: Path) -> Memory:
    with open_bytes(path.expanduser()) as file:
        return read_memory(file, str(path))


def read_memory(file: BufferedIOBase, name: str) -> Memory:
    memory, beginning = Memory(name), file.read(1000)
    file.seek(0)
    units = map(unit_texts, read_units(file, name)) if is_tmx(beginning) else _table_units(file, name)
    for texts in units:
        memory.add(texts)
    if len(memory.languages) < 2:
        raise InputError(f"{name} holds no translations. A memory is TMX, or a table with a column for each language.")
    return memory


def _table_units(file: BufferedIOBase, name: str) -> Iterator[dict[str, str]]:
    table = Table(text_lines(file, name), name)
    columns = table.identified_languages()
    for row in (row for row in table.rows if row.cells):
        if len(row.cells) > table.width:
            raise InputError(
                f"{name}, line {row.line}: it has more than {table.width} columns. "
                "Put a text that holds the separator in quotation marks, or name the languages in a first row."
            )
        if not columns:
            raise InputError(
                f"{name}: nothing says which languages its two columns hold. "
                "Add a first row of language codes, or use a name like memory.de-en.tsv."
            )
        yield {code: text for code, column in columns.items() if (text := cell_at(row, column))}


def _code(tag: str) -> str:
    """Empty for a tag that names no language, such as `x-unknown`."""
    try:
        return language_code(tag, "")
    except InputError:
        return ""


def _place(tags: Tags, wanted: str) -> int | None:
    """The tag itself is preferred, then the language without a region, and then any region."""
    fitting = [i for i, tag in enumerate(tags) if _code(tag) and served_code(_code(tag), [_code(wanted)])]
    return min(fitting, key=lambda i: (not _is_same(tags[i], wanted), len(tags[i])), default=None)


def _is_same(tag: str, other: str) -> bool:
    return tag.lower().replace("_", "-") == other.lower().replace("_", "-")
