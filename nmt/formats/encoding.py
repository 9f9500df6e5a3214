"""A text file's bytes as text, by its byte-order mark or by the encoding that it declares. Nothing is guessed."""

import codecs
from collections.abc import Sequence

import regex
import webencodings

from nmt.errors import InputError

BOM = "\ufeff"
HEAD = 65_536  # a declaration is sought in this many bytes

# Each matches the name of the encoding alone.
XML_DECLARATION = r"""\A<\?xml\s[^<>]*?encoding\s*=\s*["']\K[\w.:-]+"""
HTML_META = (
    r"(?is)(?:<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z))(*SKIP)(*FAIL)"
    r"""|<meta\b[^<>]*?[\s;"']charset\s*=\s*["']?\s*\K[\w.:-]+"""
)
PO_HEADER = r'(?i)"Content-Type:[^"\n]*charset=\K[\w.:-]+'

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_REMEDY = "Save it as UTF-8, or give its encoding, such as cp1252, in the encoding option."


def decoded(content: bytes, encoding: str | None = None, declarations: Sequence[str] = ()) -> str:
    """The text, ready to be written as UTF-8: it begins with `BOM` if the file had UTF-8's mark, and declares UTF-8.

    A byte-order mark comes first, then `encoding`, then the first of the `declarations` that the file has, then UTF-8.
    """
    fallback = _named(encoding) if encoding else _declared(content, declarations)
    try:
        # The mark of UTF-32 begins like that of UTF-16, and the library knows only the latter.
        wide = fallback.name.startswith("utf-32")
        text: str = content.decode(fallback.name) if wide else webencodings.decode(content, fallback, "strict")[0]
    except UnicodeError as error:
        raise InputError(f"The file is not {fallback.name.upper()} text ({error}). {_REMEDY}") from error
    if "\0" in text:
        raise InputError(f"The file is not {fallback.name.upper()} text (it holds NUL bytes). {_REMEDY}")
    for declaration in declarations:
        if (name := regex.search(declaration, text[:HEAD])) and name[0].lower() != "utf-8":
            text = f"{text[: name.start()]}UTF-8{text[name.end() :]}"
    return BOM * content.startswith(codecs.BOM_UTF8) + text


def is_binary(content: bytes) -> bool:
    """Whether these bytes are clearly no text."""
    return b"\0" in content[:HEAD] and not content.startswith(_MARKS)


def _named(encoding: str) -> webencodings.Encoding:
    try:
        codec = codecs.lookup(encoding)
        if codec.name in ("idna", "punycode"):  # host-name codecs, which are extremely slow on a file
            raise LookupError
        "a".encode(encoding)  # refuses a codec that is not for text, such as zip
    except (LookupError, ValueError) as error:
        raise InputError(f"encoding: there is no text encoding {encoding[:40]!r}.") from error
    return webencodings.Encoding(codec.name, codec)


def _declared(content: bytes, declarations: Sequence[str]) -> webencodings.Encoding:
    """As in a browser, an unknown name is ignored, and so is UTF-16, in which it could not have been read as ASCII."""
    head = content[:HEAD].decode("ascii", "replace")
    names = (match[0] for declaration in declarations if (match := regex.search(declaration, head)))
    declared = webencodings.lookup(next(names, ""))
    return declared if declared and not declared.name.startswith("utf-16") else webencodings.UTF8
