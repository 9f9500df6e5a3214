"""Feeds an XML file to a parser in pieces, so that memory does not grow with the file.

This uses expat directly. The standard library's `iterparse` gives no line numbers, and lxml's rejects usable files,
such as those with an undeclared namespace prefix or the encoding name `latin-1`.
"""

from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from nmt.bilingual.files import open_bytes
from nmt.errors import InputError

CHUNK_BYTES = 1 << 16


def feed(parser: expat.XMLParserType, file: BufferedIOBase, name: str) -> Iterator[bool]:
    """Pauses after each piece, and says whether it was the last."""

    def undefined_entity(entity: str, _is_parameter: bool) -> None:
        # Without this handler, expat silently drops undefined entities from a file that names a DTD.
        raise ValueError(f"undefined entity &{entity};")

    parser.SkippedEntityHandler = undefined_entity
    chunk = None
    while chunk != b"":
        chunk = file.read(CHUNK_BYTES)
        try:
            parser.Parse(chunk, not chunk)
        except (expat.ExpatError, ValueError, LookupError) as error:  # the last two mean an unknown encoding
            reason = expat.ErrorString(error.code) if isinstance(error, expat.ExpatError) else error
            raise InputError(
                f"{name}, line {parser.CurrentLineNumber}: broken XML ({reason}). "
                "Correct it there, and check that the file is complete and in the encoding that it declares."
            ) from error
        yield not chunk


def read_elements(path: Path, tag: str) -> Iterator[Element]:
    """Yield each element named `tag` as a separate tree. Every element gets a `line` attribute."""
    parser = expat.ParserCreate()
    builder: TreeBuilder | None = None
    finished: list[Element] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal builder
        if name == tag:
            builder = TreeBuilder()
        if builder:
            builder.start(name, {**attributes, "line": str(parser.CurrentLineNumber)})

    def end(name: str) -> None:
        nonlocal builder
        if builder:
            element = builder.end(name)
            if name == tag:
                finished.append(element)
                builder = None

    def data(text: str) -> None:
        if builder:
            builder.data(text)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = data
    with open_bytes(path) as file:
        for _ in feed(parser, file, str(path)):
            yield from finished
            finished.clear()
