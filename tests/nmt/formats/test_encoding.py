"""Files in the encodings that programs save them in, and files of other types."""

import pytest

from nmt.errors import InputError
from nmt.formats.document import Outcome
from nmt.formats.encoding import BOM
from nmt.formats.registry import format_of, parse_file


def rewritten(content, format, encoding=None):
    document = parse_file(content, format, encoding)
    return document.blocks, document.render([("Maß €",)], Outcome()).decode()


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("option", [None, "UTF-8", "cp1252"])
def test_a_byte_order_mark_names_the_encoding(saved_as, option):
    assert rewritten(f"{BOM}Größe".encode(saved_as), "text", option) == (
        [("Größe",)],
        BOM * (saved_as.lower() == "utf-8") + "Maß €",
    )


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "utf-16-le", "utf-32"])
def test_any_other_encoding_must_be_named(encoding):
    with pytest.raises(InputError, match=r"is not .*text.* in the encoding option"):
        parse_file("Größe".encode(encoding), "text")
    assert parse_file("Größe".encode(encoding), "text", encoding).blocks == [("Größe",)]


@pytest.mark.parametrize(
    "head",
    [
        '<meta charset="{}">',
        "<META CHARSET={}>",
        '<!-- <meta charset="koi8-r"> --><meta http-equiv="Content-Type" content="text/html; charset={}">',
        "<?xml version='1.0' encoding='{0}'?><meta charset='{0}'/>",
    ],
)
@pytest.mark.parametrize(
    ("declared", "saved_as"), [("ISO-8859-1", "cp1252"), ("utf-16", "utf-8"), ("none", "utf-8"), ("UTF-8", "utf-8")]
)
def test_a_page_is_read_as_it_declares_and_then_declares_what_it_is(head, declared, saved_as):
    page = f"{head.format(declared)}<p>„Größe“</p><pre>ä</pre>".encode(saved_as)
    assert rewritten(page, "html") == ([("„Größe“",)], f"{head.format('UTF-8')}<p>Maß €</p><pre>ä</pre>")


def test_the_option_overrides_a_false_declaration():
    assert parse_file("<meta charset=latin1>Größe".encode(), "html", "utf-8").blocks == [("Größe",)]


@pytest.mark.parametrize("name", ["zip", "punycode", "nothing", "a\0"])
def test_what_is_no_text_encoding_is_refused(name):
    with pytest.raises(InputError, match="no text encoding"):
        parse_file(b"a", "text", name)


def test_the_format_option_is_advised_only_for_text():
    assert [format_of(name, b"") for name in ("A.MD", "b.Docx", "README")] == ["markdown", "docx", "text"]
    with pytest.raises(InputError, match=r"\.rst is not supported.*\.docx.*--format"):
        format_of("a.rst", b"Title")
    with pytest.raises(InputError, match=r"\.png is not supported.*\.docx") as refusal:
        format_of("a.png", b"\x89PNG\r\n\x1a\n\0\0")
    assert "format" not in str(refusal.value)
