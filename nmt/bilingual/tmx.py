"""Reads TMX, the format in which translation tools exchange their memories."""

import re
from collections.abc import Iterator
from io import BufferedIOBase
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from nmt.bilingual.xml_stream import CHUNK_BYTES, feed
from nmt.errors import InputError, LimitError

MAX_UNIT_BYTES = 4_000_000
# These elements hold the original file's formatting codes, which are not text.
_CODES = re.compile("bpt|ept|it|ph|ut")
_BREAK = re.compile(r"\s|\\[nrt]|<(?:br|w:br|w:tab)\b[^<>]*>")
_PLACEHOLDER = re.compile(r"\$?\{+ ?[\w.]* ?\}+|%(?:\d+\$|\(\w+\))?[a-z@]")


def read_units(file: BufferedIOBase, name: str) -> Iterator[Element]:
    """Each `<tu>`. The tree is built without a call into Python, since a memory may have millions of elements."""
    parser, builder = expat.ParserCreate(), TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    document, chunks = builder.start("document", {}), 0
    for is_last in feed(parser, file, name):
        if len(document) and document[0].tag != "tmx":
            raise InputError(f"{name} is XML, but not TMX: it begins with <{document[0].tag[:40]}>.")
        finished = []
        for body in document.findall("tmx/body") or document.findall("tmx[tu]"):
            count = len(body) if is_last else len(body) - 1  # the last one may still be open
            finished += body[:count]
            del body[:count]
        chunks = 0 if finished else chunks + 1
        if chunks * CHUNK_BYTES > MAX_UNIT_BYTES:
            line = parser.CurrentLineNumber
            raise LimitError(f"{name}, line {line}: a unit is over the limit of {MAX_UNIT_BYTES // 10**6} MB.")
        yield from (unit for unit in finished if unit.tag == "tu")


def unit_texts(unit: Element) -> dict[str, str]:
    """By language code, as the file writes it. Before TMX 1.3 the attribute was `lang`."""
    return {
        variant.get("xml:lang") or variant.get("lang", ""): _text(segment) if len(segment) else segment.text or ""
        for variant in unit.findall("tuv")
        for segment in variant.findall("seg")
    }


def _text(segment: Element) -> str:
    """A code leaves nothing behind, unless it stands for a break or is a program's placeholder."""
    for code in [element for element in segment.iter() if _CODES.fullmatch(element.tag)]:
        native = code.text or ""
        code.text = "\n" if _BREAK.fullmatch(native) else native if _PLACEHOLDER.fullmatch(native) else ""
        del code[:]
    return "".join(segment.itertext())
