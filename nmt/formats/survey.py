"""A quick count of a document's text and markup, without parsing it.

A server uses it to refuse a document that is too long, and to estimate the memory for one that is not.
"""

import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from itertools import islice

from nmt.errors import LimitError
from nmt.formats.archive import MAX_ELEMENTS, MAX_XML_BYTES, Archive
from nmt.formats.encoding import is_binary
from nmt.formats.office.walk import MAX_INLINES, has_letters
from nmt.formats.registry import MAX_CHARACTERS, Format, file_format, file_text
from nmt.formats.signs import count_signs

MAX_COUNT = 2_000_000  # of ends; counting stops here

_STOP = r"""[.!?…؟।]["'“”’«»)\]*_]{0,4}+\s++|[。！？]\s*+(?!\Z)"""
_BREAK = r"[\n\r\t\f\u2028\u2029]\s*+| {3}\s*+"
_PLAIN_END, _MARKDOWN_END = re.compile(f"{_STOP}|{_BREAK}"), re.compile(rf"(?:{_STOP}|[\n\r|])[\s|]*+")
_MESSAGE_END = re.compile(_STOP)  # in subtitles and catalogues, most lines hold no text

_UNREAD = re.compile(r"<(script|style|w:instrText|w:delText)\b(?:[^<]++|<(?!/\1))*+|<!--(?:[^-]++|-(?!->))*+", re.I)
_PARAGRAPH = re.compile(r"<(?:/(?:[wa]:p|si|text:[ph])>|(?:p|li|t[dh]|h[1-6]|div|d[dt]|[wa]:br|br)\b[^<>]*+>)")
_CELL_TEXT = re.compile(r"<is><t\b[^<>]*+>([^<]*+)")  # that a sheet holds itself; equal ones are translated once
_TAG = re.compile(r"<[^<>]*+>")


@dataclass(frozen=True)
class Survey:
    size: int = 0  # of what the parser reads
    signs: int = 0  # of markup: a text's punctuation and line breaks, or an archive's elements and attributes
    characters: int = 0  # of the text
    ends: int = 0  # the places at which a sentence may end: full stops, lines, paragraphs and cells

    def __add__(self, other: "Survey") -> "Survey":
        return Survey(*map(sum, zip(astuple(self), astuple(other), strict=True)))


def survey_text(source: str, format: Format = "text") -> Survey:
    text = _without_tags(source) if format == "html" else source
    end = {"text": _PLAIN_END, "html": _PLAIN_END, "markdown": _MARKDOWN_END}.get(format, _MESSAGE_END)
    is_prose = format == "text" and "{" not in source  # a brace may begin an ICU message
    signs = 0 if is_prose else count_signs(source)
    return Survey(len(source), signs, len(text), _count(end, text))


def survey_file(content: bytes, format: Format, encoding: str | None = None) -> Survey:
    """A PDF shows nothing before it is parsed."""
    row = file_format(format)
    if not row.binary:
        return survey_text(file_text(content, format, encoding), format)
    return Survey() if format == "pdf" else _survey_archive(Archive(content, row.suffixes[0]))


def _survey_archive(archive: Archive) -> Survey:
    """Counting stops at the limits on XML. Only the cells of a sheet may go past those, and they cost no memory."""
    total, runs, elements, cells = Survey(), 0, 0, set[str]()
    for piece in (piece for name in archive.names for piece in _markup(archive, name)):
        cells |= (new := set(_CELL_TEXT.findall(piece)) - cells)
        text = _without_tags(piece) if _PARAGRAPH.search(piece) else "\n".join(filter(has_letters, new))
        tags = piece.count("<") - piece.count("</")
        elements += tags
        total += Survey(len(piece), tags + piece.count("="), len(text.replace("\n", "")), _count(_PLAIN_END, text))
        runs += piece.count("</w:r>") + piece.count("</a:r>")
        if total.characters > MAX_CHARACTERS:
            raise LimitError(f"The file's text is over the limit of {MAX_CHARACTERS:,} characters. Split it up.")
        if runs > MAX_INLINES:
            raise LimitError(f"The file has more than the limit of {MAX_INLINES:,} runs of text. Split it up.")
        if total.size > MAX_XML_BYTES or elements > MAX_ELEMENTS:
            break
    return total


def _markup(archive: Archive, name: str) -> Iterator[str]:
    """A part in pieces that end with a paragraph, or else with a tag. Pictures and fonts have none."""
    if is_binary(next(archive.chunks(name), b"")):
        return
    rest = b""
    for chunk in archive.chunks(name):
        both = rest + chunk
        cut = end + 2 if (end := both.rfind(b"p>", len(rest))) >= 0 else both.rfind(b">", len(rest)) + 1 or len(both)
        yield both[:cut].decode(errors="ignore")
        rest = both[cut:]
    yield rest.decode(errors="ignore")


def _without_tags(markup: str) -> str:
    """The text, with a line for each paragraph or cell."""
    lines = _PARAGRAPH.sub("\0", _UNREAD.sub("<>", markup))
    return " ".join(_TAG.sub("", lines).split()).replace("\0", "\n")


def _count(end: re.Pattern[str], text: str) -> int:
    text = text.strip()
    return bool(text) + sum(1 for _ in islice(end.finditer(text), MAX_COUNT))
