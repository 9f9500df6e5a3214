"""Reads and rewrites the zip archive of an office file or a book, under one set of limits.

A part is unpacked only when it is asked for, and a part that is not rewritten is copied byte for byte.
"""

import codecs
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lxml import etree

from nmt.errors import InputError, LimitError

Element = etree._Element

MAX_ENTRIES = 10_000
# These two bound time. They cost no memory, because pictures and the rows of a sheet pass through in chunks.
MAX_UNPACKED_BYTES, MAX_STREAMED_ELEMENTS = 2**30, 50_000_000
# These three bound memory, and hold for all the parts that are read whole, together. In a tree, an element or a text
# takes about 130 bytes, and an attribute 250.
MAX_XML_BYTES, MAX_ELEMENTS, MAX_VALUES = 64 * 2**20, 1_500_000, 2_000_000
MAX_NAME_LENGTH = 500  # of a part or a namespace, which is repeated for everything in it

_FIRST_CHUNK_BYTES, _CHUNK_BYTES = 2**12, 2**18  # the first is small, since a caller may want only the root's name
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the container of the old binary formats, and of an encrypted Office file
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED_FLAG = 0x1


@dataclass
class Allowance:
    """How much of the limits on memory has been used."""

    size: int = 0
    elements: int = 0
    values: int = 0  # attributes and texts

    def count(self, xml: bytes) -> None:
        """Count XML by its signs, before it is parsed."""
        self.spend(len(xml), _elements(xml), xml.count(b"=") + xml.count(b">") - xml.count(b"><"))

    def spend(self, size: int, elements: int, values: int) -> None:
        self.size, self.elements, self.values = self.size + size, self.elements + elements, self.values + values
        if self.size > MAX_XML_BYTES:
            raise _past_limit(f"{MAX_XML_BYTES >> 20} MB of XML")
        if self.elements > MAX_ELEMENTS:
            raise _past_limit(f"{MAX_ELEMENTS:,} XML elements")
        if self.values > MAX_VALUES:
            raise _past_limit(f"{MAX_VALUES:,} XML attributes and texts")


class Archive:
    def __init__(self, content: bytes, suffix: str) -> None:
        """`suffix`, such as ".docx", names the expected format in messages."""
        self.suffix, self.allowance, self._content = suffix, Allowance(), content
        if content.startswith(_COMPOUND_FILE):
            if _ENCRYPTED_STREAM in content:
                raise self.encrypted()
            raise InputError(f"The file is in an old binary format (.doc, .ppt or .xls). Save it as {suffix}.")
        if content.count(_DIRECTORY_ENTRY) > MAX_ENTRIES:  # counted before `zipfile` makes an object of each
            raise LimitError(f"The file has more than the limit of {MAX_ENTRIES:,} parts. Split it up.")
        with self._unzipping():
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._entries = {entry.filename: entry for entry in self._zip.infolist()}
        self._check_entries()

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def check(self) -> None:
        """Test the checksum of every part, so that a damaged picture is noticed before the text is translated."""
        elements = 0
        for name in self._entries:
            for chunk in self.chunks(name):
                if (elements := elements + _elements(chunk)) > MAX_STREAMED_ELEMENTS:
                    raise _past_limit(f"{MAX_STREAMED_ELEMENTS:,} XML elements")

    def chunks(self, name: str) -> Iterator[bytes]:
        """A part, a little at a time. `zipfile` stops at the declared size, so a false size cannot pass a limit."""
        if name not in self._entries:
            raise self.damaged(f"its part {name[:100]} is missing")
        with self._unzipping(), self._zip.open(self._entries[name]) as part:
            size = _FIRST_CHUNK_BYTES
            while chunk := part.read(size):
                yield chunk
                size = _CHUNK_BYTES

    def read(self, name: str) -> bytes:
        """A whole part that holds markup. Each call counts against the limits on XML."""
        content = bytearray()
        for chunk in self.chunks(name):
            self.allowance.count(chunk)
            content += chunk
        return bytes(content)

    def xml(self, name: str) -> Element:
        """The root of a part. Each call counts against the limits on XML."""
        for chunk in self._utf8_chunks(name):  # all of it first, so that a refusal costs no memory
            self.allowance.count(chunk)
        *_, root = self.growing_tree(name, Allowance())
        return root

    def growing_tree(self, name: str, allowance: Allowance) -> Iterator[Element]:
        """The root of a part after each chunk is parsed, and once more when it is complete."""
        # The encoding is fixed, since another one could hide the signs that `allowance` counts.
        parser: Any = etree.XMLPullParser(
            ("start", "start-ns"), encoding="utf-8", resolve_entities=False, collect_ids=False
        )
        root = None
        try:
            for chunk in self._utf8_chunks(name):
                allowance.count(chunk)
                parser.feed(chunk)
                for event, item in parser.read_events():
                    if event == "start-ns" and len(item[1]) > MAX_NAME_LENGTH:
                        raise self.damaged(f"{name} has a namespace of over {MAX_NAME_LENGTH} characters")
                    if root is None and event == "start":
                        root = item
                        if root.getroottree().docinfo.doctype:
                            raise self.damaged(f"{name} has a DOCTYPE, which the format forbids")
                if root is not None:
                    yield root
            yield parser.close()
        except etree.XMLSyntaxError as error:
            if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
                raise LimitError(f"{name} in the file is nested too deeply or has too long a text.") from error
            raise self.damaged(f"{name} is not valid XML ({error.msg})") from error
        except UnicodeDecodeError as error:
            raise self.damaged(f"{name} is not valid XML ({error.reason})") from error

    def rewritten(self, parts: Mapping[str, bytes | Iterable[bytes]]) -> bytes:
        """The file with these parts replaced.

        The order of the parts and their compression stay, except that `mimetype` must be first and uncompressed.
        """
        if not parts:
            return self._content
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, old in sorted(self._entries.items(), key=lambda item: item[0] != "mimetype"):
                entry = zipfile.ZipInfo(name, old.date_time)
                entry.compress_type, entry.external_attr = old.compress_type, old.external_attr
                if name == "mimetype":
                    entry.compress_type = zipfile.ZIP_STORED
                content = parts.get(name, self.chunks(name))
                with archive.open(entry, "w") as part:
                    part.writelines([content] if isinstance(content, bytes) else content)
        return packed.getvalue()

    def damaged(self, cause: str) -> InputError:
        return InputError(
            f"The file is damaged or no {self.suffix} file: {cause}. "
            f"Open it in the program that made it, and save it again as {self.suffix}."
        )

    def encrypted(self) -> InputError:
        return InputError(f"The file is encrypted. Save it as {self.suffix} without a password.")

    def _utf8_chunks(self, name: str) -> Iterator[bytes]:
        chunks = self.chunks(name)
        if next(self.chunks(name), b"").startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return map(str.encode, codecs.iterdecode(chunks, "utf-16"))
        return chunks

    @contextmanager
    def _unzipping(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError) as error:
            raise self.damaged(f"its zip cannot be read ({error})") from error

    def _check_entries(self) -> None:
        entries = self._zip.infolist()
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise _past_limit(f"{MAX_UNPACKED_BYTES >> 30} GB")
        if any(entry.flag_bits & _ENCRYPTED_FLAG for entry in entries):
            raise self.encrypted()
        # The formats allow no other methods, and `zipfile` would unpack those without a limit on size.
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise self.damaged("it uses a zip compression method that the format does not allow")
        if len(self._entries) < len(entries):
            raise self.damaged("two of its parts have the same name")
        if any(len(name) > MAX_NAME_LENGTH for name in self._entries):
            raise self.damaged(f"a part has a name of over {MAX_NAME_LENGTH} characters")
        if sum(entry.compress_size for entry in entries) > len(self._content):
            raise self.damaged("its parts overlap or are cut off")


def serialized(root: Element) -> bytes:
    tree = root.getroottree()
    return etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=tree.docinfo.standalone or None)


def _elements(xml: bytes) -> int:
    return xml.count(b"<") - xml.count(b"</")


def _past_limit(limit: str) -> LimitError:
    return LimitError(f"The file unpacks past the limit of {limit}. Split it up.")
