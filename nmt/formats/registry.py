"""Chooses the parser for a file or a text, and applies the limits that all formats share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Literal

from nmt.errors import InputError, LimitError
from nmt.formats.document import Content, Document
from nmt.formats.docx import parse_docx
from nmt.formats.encoding import BOM, HTML_META, PO_HEADER, XML_DECLARATION, decoded, is_binary
from nmt.formats.epub import parse_epub
from nmt.formats.html import parse_html
from nmt.formats.json import parse_json
from nmt.formats.markdown import parse_markdown
from nmt.formats.odt import parse_odt
from nmt.formats.pdf import parse_pdf
from nmt.formats.po import parse_po
from nmt.formats.pptx import parse_pptx
from nmt.formats.subtitles import parse_srt, parse_vtt
from nmt.formats.text import parse_text
from nmt.formats.xliff import parse_xliff
from nmt.formats.xlsx import parse_xlsx
from nmt.languages.codes import language_code


@dataclass(frozen=True)
class FileFormat:
    name: str
    suffixes: tuple[str, ...]
    parser: Callable[..., Document[Any]]  # takes a `str`, or `bytes` if the format is binary
    media_type: str  # of the result
    binary: bool = False
    result_suffix: str = ""  # if the result does not keep the file's own
    takes_target: bool = False  # the blocks depend on the target, whose code is the parser's second argument
    declarations: tuple[str, ...] = ()  # the patterns by which a text file declares its encoding
    keeps_bom: bool = True  # false if the format's own tools refuse a byte-order mark

    def parse(self, content: Content, target_lang: str) -> Document[Content]:
        if self.takes_target:
            return self.parser(content, target_lang and language_code(target_lang, "target_lang"))
        return self.parser(content)


_OFFICE = "application/vnd.openxmlformats-officedocument."
# The command line, the routes and the page all follow from this table.
_TABLE = (
    FileFormat("text", (".txt", ".text"), parse_text, "text/plain", takes_target=True),
    FileFormat("markdown", (".md", ".markdown", ".mdx"), parse_markdown, "text/markdown"),
    FileFormat("html", (".html", ".htm"), parse_html, "text/html", declarations=(XML_DECLARATION, HTML_META)),
    FileFormat("srt", (".srt",), parse_srt, "application/x-subrip"),
    FileFormat("vtt", (".vtt",), parse_vtt, "text/vtt"),
    FileFormat(
        "xliff",
        (".xlf", ".xliff"),
        parse_xliff,
        "application/xliff+xml",
        takes_target=True,
        declarations=(XML_DECLARATION,),
    ),
    FileFormat(
        "po",
        (".po", ".pot"),
        parse_po,
        "text/x-gettext-translation",
        result_suffix=".po",
        takes_target=True,
        declarations=(PO_HEADER,),
        keeps_bom=False,
    ),
    FileFormat("json", (".json", ".arb"), parse_json, "application/json", takes_target=True),
    FileFormat("docx", (".docx",), parse_docx, _OFFICE + "wordprocessingml.document", binary=True),
    FileFormat("pptx", (".pptx",), parse_pptx, _OFFICE + "presentationml.presentation", binary=True),
    FileFormat("xlsx", (".xlsx",), parse_xlsx, _OFFICE + "spreadsheetml.sheet", binary=True),
    FileFormat("odt", (".odt",), parse_odt, "application/vnd.oasis.opendocument.text", binary=True),
    FileFormat("epub", (".epub",), parse_epub, "application/epub+zip", binary=True),
    FileFormat("pdf", (".pdf",), parse_pdf, _OFFICE + "wordprocessingml.document", binary=True, result_suffix=".docx"),
)
FORMATS = {row.name: row for row in _TABLE}
SUFFIXES = {suffix: row.name for row in _TABLE for suffix in row.suffixes}
TEXT_FORMATS = tuple(row.name for row in _TABLE if not row.binary)
if TYPE_CHECKING:
    Format = str
    TextFormat = str
else:  # so that requests are validated against the table, and OpenAPI lists it
    Format, TextFormat = Literal[tuple(FORMATS)], Literal[TEXT_FORMATS]

MAX_CHARACTERS, MAX_FILE_BYTES = 5_000_000, 100_000_000


def file_format(name: str) -> FileFormat:
    if name not in FORMATS:
        raise InputError(f"format: choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


def format_of(name: str, content: bytes) -> Format:
    """The format that a file name's extension stands for. A name without an extension is plain text."""
    suffix = PurePath(name).suffix.lower()
    if suffix and suffix not in SUFFIXES:
        advice = (
            "Save it as one of them."
            if is_binary(content)
            else "If it is text, name its format in the format option (--format)."
        )
        raise InputError(f"The file type {suffix[:20]} is not supported. These are: {', '.join(SUFFIXES)}. {advice}")
    return SUFFIXES.get(suffix, "text")


def result_suffix(name: str, format: Format) -> str:
    """The extension of the translation of the file `name`."""
    return FORMATS[format].result_suffix or PurePath(name).suffix


def read_text(document: str | Sequence[str], format: str, target_lang: str = "") -> Document[str] | Sequence[str]:
    """Check and parse a text. A list of sentences is checked and returned as it is."""
    if isinstance(document, str):
        return parse(checked("text", document), format, target_lang)
    if format != "text":
        raise InputError(f"sentences are plain text; send a document in the format {format} as text.")
    checked("sentences", "\n".join(document))
    return document


def parse(text: str, format: str, target_lang: str = "") -> Document[str]:
    """Parse a text in the named format. A byte-order mark is hidden from the parser and restored on rendering."""
    if format not in TEXT_FORMATS:
        raise InputError(f"format: choose from {', '.join(TEXT_FORMATS)}.")
    document = FORMATS[format].parse(text.removeprefix(BOM), target_lang)
    mark = BOM * (text.startswith(BOM) and FORMATS[format].keeps_bom)
    return replace(document, render=lambda blocks, outcome: mark + document.render(blocks, outcome))


def parse_file(content: bytes, format: Format, encoding: str | None = None, target_lang: str = "") -> Document[bytes]:
    """Decode and parse a file.

    A text file is always rendered in UTF-8, because its original encoding may lack characters of the translation.
    """
    if len(content) > MAX_FILE_BYTES:
        raise LimitError(f"The file is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it up.")
    row = file_format(format)
    if row.binary:
        return row.parse(content, target_lang)
    document = parse(file_text(content, format, encoding), format, target_lang)
    encoded: Document[Any] = document
    return replace(encoded, render=lambda blocks, outcome: document.render(blocks, outcome).encode())


def file_text(content: bytes, format: Format, encoding: str | None = None) -> str:
    """Decode and check a file of a text format."""
    if not encoding and is_binary(content):
        raise InputError(
            f"The file is not text: it holds NUL bytes. If it is one of {', '.join(SUFFIXES)}, "
            "give it that extension or name its format. "
            "If it is UTF-16 without a byte-order mark, give utf-16-le in the encoding option."
        )
    if len(content) > 4 * (MAX_CHARACTERS + 1):  # too many characters in any encoding, so it is not decoded
        raise LimitError(f"The file is over the limit of {MAX_CHARACTERS:,} characters. Split it up.")
    return checked("The file", decoded(content, encoding, FORMATS[format].declarations))


def checked(name: str, text: str) -> str:
    """Return `text` if it is valid Unicode within the size limit. `name` identifies it in the error message."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"{name} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it up.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{name} holds half a surrogate pair at character {error.start}. Remove it.") from error
    return text
