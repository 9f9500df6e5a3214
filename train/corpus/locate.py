"""Finds the files of a corpus from the location that the user gave, and chooses the reader for them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from nmt.bilingual.files import plain_name
from nmt.bilingual.languages import Languages
from nmt.errors import InputError
from train.corpus.entries import Entry
from train.corpus.jsonl import read_jsonl
from train.corpus.parallel import read_parallel
from train.corpus.sgml import read_sgml
from train.corpus.table import read_table
from train.corpus.tmx import read_tmx
from train.corpus.wmt_xml import read_wmt_xml

_BILINGUAL_READERS = {
    ".csv": read_table,
    ".json": read_jsonl,
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".tmx": read_tmx,
    ".tsv": read_table,
    ".txt": read_table,  # Excel gives its tab-separated files this extension
    ".xml": read_wmt_xml,
}
_MARKUP = (".sgm", ".sgml", ".xml")


def locate(location: str | tuple[str, str], languages: Languages) -> tuple[Path, ...]:
    """The corpus's files: one that holds both sides, or the source, the target and optionally their document ids."""
    if not isinstance(location, str):
        return _two_files(_path(location[0]), _path(location[1]), languages)
    path = _path(location)
    if path.is_file() and _extension(path) in _BILINGUAL_READERS:
        return (path,)
    source = _find_file(path, _side_ending(languages.source))
    target = _find_file(path, _side_ending(languages.target))
    if source and target:
        return _two_files(source, target, languages)
    if found := source or target:
        missing = languages.target if source else languages.source
        raise InputError(
            f"Found {found} but no file for {missing}, such as {path}.{missing}. "
            "Check the languages, or give the two files as SOURCE,TARGET."
        )
    if location.count(",") == 1 and not path.exists():
        first, second = location.split(",")
        return locate((first.strip(), second.strip()), languages)
    problem = f"{path} is not a file that holds both sides" if path.exists() else f"No corpus at {path}"
    raise InputError(
        f"{problem}. Give the prefix of PREFIX.{languages.source} and PREFIX.{languages.target}, two files "
        "as SOURCE,TARGET, or one .xml, .tmx, .jsonl, .tsv or .csv file."
    )


def read_entries(files: tuple[Path, ...], languages: Languages) -> Iterator[Entry]:
    if len(files) == 1:
        return _BILINGUAL_READERS[_extension(files[0])](files[0], languages)
    return read_sgml(*files) if _extension(files[0]) in _MARKUP else read_parallel(*files)


def _two_files(source: Path, target: Path, languages: Languages) -> tuple[Path, ...]:
    for path in (source, target):
        if not path.is_file():
            raise InputError(f"No file at {path}. Check the path.")
    if source == target:
        raise InputError(f"{source} would be both the source and the target. Give two different files.")
    if _prefix(source, languages.target) and _prefix(target, languages.source):
        raise InputError(
            f"By their names, {source} is {languages.target} and {target} is {languages.source}. "
            "Give the source first, or swap the languages."
        )
    markup = _extension(source) in _MARKUP
    if markup != (_extension(target) in _MARKUP):
        raise InputError(f"{source} and {target} differ in format. Give both as text or both as SGML or XML.")
    prefix = _prefix(source, languages.source)
    docids = _find_file(prefix, r"\.docids") if prefix and not markup else None
    return (source, target, docids) if docids else (source, target)


def _side_ending(language: str) -> str:
    """A pattern for what follows the prefix: `.de`, `.de.xml`, `-src.de.sgm` or `_de.txt`. `en-us` matches `.en`."""
    primary, _, region = map(re.escape, language.partition("-"))
    code = f"{primary}(?:[-_]{region})?" if region else primary
    return rf"(?:[-.](?:src|ref))?[._]{code}(?:\.(?:txt|xml|sgml?))?"


def _prefix(path: Path, language: str) -> Path | None:
    match = re.fullmatch(rf"(.+?){_side_ending(language)}(?:\.gz)?", path.name, re.IGNORECASE)
    return path.parent / match[1] if match else None


def _find_file(prefix: Path, ending: str) -> Path | None:
    """The file whose name is the prefix plus `ending`, in any letter case. Several matches are an error."""
    pattern = re.compile(rf"{re.escape(prefix.name)}(?i:{ending}(?:\.gz)?)")
    found: dict[str, Path] = {}
    for path in sorted(prefix.parent.glob("*")):
        if pattern.fullmatch(path.name):
            found.setdefault(plain_name(path), path)  # an unpacked file sorts before its archive, and wins
    if len(found) > 1:
        raise InputError(
            f"{prefix} could mean {' or '.join(map(str, found.values()))}. Give two files as SOURCE,TARGET."
        )
    return next(iter(found.values()), None)


def _path(text: str) -> Path:
    # A shell does not expand a `~` after a comma. `Path.expanduser` would raise on an unknown `~name`.
    return Path(os.path.expanduser(text))  # noqa: PTH111


def _extension(path: Path) -> str:
    return Path(plain_name(path)).suffix
