"""Unpacks and repacks the zip archive of a Word file. Only the XML parts whose text changed are rewritten."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from lxml import etree

from nmt.errors import InputError, LimitError
from nmt.formats.document import Block, Document, Outcome
from nmt.formats.docx.paragraphs import Story
from nmt.formats.docx.runs import Element, word_name

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_XML_BYTES = 64 * 2**20  # parsed XML takes over ten times its size in memory
MAX_ENTRIES = 10_000

_STORY_ROOTS = ("document", "footnotes", "endnotes", "comments", "hdr", "ftr")  # in reading order
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the signature of old .doc files and of encrypted .docx files
_ENCRYPTED_FLAG = 0x1
_REMEDY = "Open it in a word processor and save it again as .docx."


@dataclass
class _Part:
    entry: zipfile.ZipInfo
    content: bytes


def parse_docx(content: bytes) -> Document[bytes]:
    stories = _stories(_unpack(content))
    return Document([block for _, story in stories for block in story.blocks], partial(_render, content))


def _render(content: bytes, blocks: Sequence[Block], outcome: Outcome) -> bytes:
    # Writing modifies the XML trees, so each call parses the file again.
    parts = _unpack(content)
    start, changed = 0, False
    for part, story in _stories(parts):
        translations = list(blocks[start : start + len(story.blocks)])
        start += len(story.blocks)
        if translations != story.blocks:
            story.write(translations)
            tree = story.root.getroottree()
            part.content = etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=True)
            changed = True
    return _pack(parts) if changed else content


def _stories(parts: list[_Part]) -> list[tuple[_Part, Story]]:
    """The parts that contain text. They are recognised by their root element, since their file names vary."""
    roots = ((part, _parse_xml(part)) for part in parts if _is_xml(part.entry) and part.content)
    found = [(part, root) for part, root in roots if word_name(root) in _STORY_ROOTS]
    if not any(word_name(root) == "document" for _, root in found):
        raise InputError("The file is a zip archive but no Word document: it has no body. Save it as .docx.")
    found.sort(key=lambda pair: _STORY_ROOTS.index(word_name(pair[1])))
    return [(part, Story(root)) for part, root in found]


def _is_xml(entry: zipfile.ZipInfo) -> bool:
    return entry.filename.lower().endswith(".xml")


def _parse_xml(part: _Part) -> Element:
    name = part.entry.filename
    try:
        root = etree.fromstring(part.content, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
            raise LimitError(
                f"{name} in the Word file is nested too deeply or has too long a text. {_REMEDY}"
            ) from error
        raise InputError(f"The Word file is damaged: {name} is not valid XML ({error.msg}). {_REMEDY}") from error
    if root.getroottree().docinfo.doctype:
        raise InputError(f"The Word file is damaged: {name} has a DOCTYPE, which the format forbids. {_REMEDY}")
    return root


def _unpack(content: bytes) -> list[_Part]:
    if content.startswith(_COMPOUND_FILE):
        raise InputError("The file is an encrypted Word file or an old .doc. Save it as .docx, without a password.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_entries(archive.infolist())
            # Read only the declared size, so that an entry with a false size cannot unpack past the limit.
            return [_Part(entry, archive.open(entry).read(entry.file_size)) for entry in archive.infolist()]
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError) as error:
        raise InputError(f"The file is damaged or no Word file: its zip cannot be read ({error}). {_REMEDY}") from error


def _check_entries(entries: list[zipfile.ZipInfo]) -> None:
    if len(entries) > MAX_ENTRIES:
        raise LimitError(f"The Word file has more than the limit of {MAX_ENTRIES} parts. Split the document.")
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise LimitError(f"The Word file unpacks past the limit of {MAX_UNPACKED_BYTES >> 20} MB. Split the document.")
    if sum(entry.file_size for entry in entries if _is_xml(entry)) > MAX_XML_BYTES:
        raise LimitError(f"The Word file's XML unpacks past the limit of {MAX_XML_BYTES >> 20} MB. Split the document.")
    if any(entry.flag_bits & _ENCRYPTED_FLAG for entry in entries):
        raise InputError("The file is an encrypted zip archive. Save it as .docx, without a password.")
    # Word uses no other compression methods, and `zipfile` would unpack those without a size limit.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise InputError(f"The file uses a zip compression method that Word files do not. {_REMEDY}")
    if len({entry.filename for entry in entries}) < len(entries):
        raise InputError(f"The Word file is damaged: two of its parts have the same name. {_REMEDY}")


def _pack(parts: list[_Part]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for part in parts:
            entry = zipfile.ZipInfo(part.entry.filename, part.entry.date_time)
            archive.writestr(entry, part.content, part.entry.compress_type)
    return packed.getvalue()
