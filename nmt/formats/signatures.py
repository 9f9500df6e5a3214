"""Recognising the format of a file that comes without a name."""

import re

from nmt.formats.archive import Archive
from nmt.formats.registry import Format

HEAD = 16_384  # a licence may stand before the first entry of a catalogue
_ENCODING_MARKS = b"\0\xef\xbb\xbf\xfe\xff"  # without these, ASCII reads the same in UTF-8 and UTF-16
_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, and an encrypted or old Office file
# How a part's name begins, in each kind of archive.
_PARTS = {"docx": "word/", "pptx": "ppt/", "xlsx": "xl/", "epub": "META-INF/container.xml", "odt": "content.xml"}
_BEGINNINGS = {
    "pdf": rb"%PDF-",
    "html": rb"(?i)\s*<(?:!doctype html|html)",
    "xliff": rb"(?s)\s*(?><\?.*?\?>\s*|<!.*?>\s*)*<(?:\w+:)?xliff\b",
    "vtt": rb"WEBVTT",
    "srt": rb"\s*\d+\r?\n\d\d:\d\d:\d\d,\d+ -->",
    "po": rb'(?>\s+|#.*)*msg(?:id|ctxt) "',
    "json": rb'\s*\{\s*"[^"\n]*"\s*:',
}


def recognised(content: bytes) -> Format:
    """Whatever has no known signature is plain text."""
    if content.startswith(_CONTAINERS):
        names = Archive(content, ".docx").names
        return next((format for format, part in _PARTS.items() if any(n.startswith(part) for n in names)), "docx")
    head = content[:HEAD].translate(None, _ENCODING_MARKS)
    return next((format for format, beginning in _BEGINNINGS.items() if re.match(beginning, head)), "text")
