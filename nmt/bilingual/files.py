"""Opens plain or gzipped files, and turns read errors into messages for the user."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

import webencodings

from nmt.errors import InputError

BOM = "\ufeff"


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is not a whole gzip file ({error}). Download or compress it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_lines(path: Path) -> Iterator[str]:
    with open_bytes(path) as file:
        yield from text_lines(file, str(path))


def text_lines(file: Iterable[bytes], name: str) -> Iterator[str]:
    """The lines of a file in UTF-8, or in UTF-16 with a byte-order mark, without their line endings.

    Only LF ends a line. Corpora contain stray CR and U+2028 characters, and splitting at those would misalign the
    sides. In a file without any LF, CR ends a line.
    """
    count, rest = 0, ""
    try:
        for text in _decoded(file):
            *lines, rest = (rest + text).split("\n")
            count += len(lines)
            for line in lines:
                yield line.removeprefix(BOM).rstrip("\r")  # files that were joined have a mark each
    except UnicodeDecodeError as error:
        remedy = 'Save the file as UTF-8; in Excel, choose "CSV UTF-8" or "Unicode Text"'
        raise InputError(f"{name}, line {count + 1}: not UTF-8 text. {remedy}.") from error
    if rest := rest.removeprefix(BOM):
        yield from [rest.rstrip("\r")] if count else rest.removesuffix("\r").split("\r")


def _decoded(file: Iterable[bytes]) -> Iterator[str]:
    decoder = webencodings.IncrementalDecoder(webencodings.UTF8, "strict")
    yield from map(decoder.decode, file)
    yield decoder.decode(b"", final=True)


def plain_name(path: Path) -> str:
    """The file's name in lower case and without `.gz`, so that its extension gives the format."""
    return path.name.lower().removesuffix(".gz")
