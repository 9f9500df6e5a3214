"""Damaged, encrypted and oversized files, for each format that is a zip archive of XML."""

import struct
import subprocess
import sys
import zipfile
from pathlib import Path
from random import Random

import pytest

from nmt.errors import InputError, LimitError
from nmt.formats.archive import MAX_UNPACKED_BYTES, Archive
from nmt.formats.document import Outcome
from nmt.formats.registry import FORMATS
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run, run_of, unzipped, zipped
from tests.nmt.formats.odt.text_files import odt_bytes
from tests.nmt.formats.office.packages import replaced, texts, translated
from tests.nmt.formats.pptx.slide_files import pptx_bytes, shape
from tests.nmt.formats.xlsx.excel_files import xlsx_bytes
from tests.shared_data import DATA

HELLO = {
    "docx": docx_bytes(paragraph(run("Hello"))),
    "pptx": pptx_bytes(shape("Hello")),
    "xlsx": xlsx_bytes({"A1": "Hello"}, inline=True),
    "odt": odt_bytes("<text:p>Hello</text:p>"),
}
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
UNDER_A_CAP = """
import resource, sys
from nmt.errors import InputError
from nmt.formats.document import Outcome
from nmt.formats.registry import FORMATS
resource.setrlimit(resource.RLIMIT_DATA, (280 * 10**6,) * 2)
for path in sys.argv[1:]:
    try:
        document = FORMATS[path.rpartition(".")[2]].parser(open(path, "rb").read())
        document.render([("x", *block) for block in document.blocks], Outcome("en", "de"))
        print("translated")
    except InputError as error:
        print(error)
"""


def with_directory_field(content, offset, value):
    """Overwrites a field of the first entry in the zip's directory."""
    start = content.index(b"PK\x01\x02") + offset
    return content[:start] + value + content[start + len(value) :]


@pytest.mark.parametrize("format", HELLO)
def test_a_bad_file_is_refused_with_its_cause(format):
    content, other = HELLO[format], HELLO["xlsx" if format == "pptx" else "pptx"]
    with_doctype = {name: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml for name, xml in unzipped(content).items()}
    for bad, cause in [
        (b"", "zip cannot be read"),
        (content[:-30], "zip cannot be read"),
        (with_directory_field(content, 24, struct.pack("<I", 10)), "zip cannot be read"),
        (with_directory_field(content, 20, struct.pack("<I", 10**6)), "overlap"),
        (with_directory_field(content, 24, struct.pack("<I", MAX_UNPACKED_BYTES + 1)), "limit of 1 GB"),
        (with_directory_field(content, 8, b"\x01"), "is encrypted"),
        (OLE + "EncryptedPackage".encode("utf-16-le"), f"is encrypted. Save it as .{format}"),
        (OLE, f"old binary format .* Save it as .{format}"),
        (other, "it has no .* in it"),
        (zipped(unzipped(content), zipfile.ZIP_BZIP2), "compression"),
        (zipped(with_doctype), "DOCTYPE"),
        (replaced(content, ("Hello", "<a>")), r"\.xml is not valid XML"),
        (replaced(content, ("Hello", "<a>" * 300 + "</a>" * 300)), "nested too deeply"),
        (replaced(content, ("Hello", f'<a xmlns="{"a" * 999}"/>')), "namespace"),
    ]:
        with pytest.raises(InputError, match=cause):
            FORMATS[format].parser(bad)


@pytest.mark.parametrize("format", HELLO)
def test_random_damage_raises_only_input_errors(format):
    random, parse = Random(0), FORMATS[format].parser
    for _ in range(150):
        content = bytearray(HELLO[format])
        content[random.randrange(len(content))] = random.randrange(256)
        try:
            result = translated(parse(bytes(content)))
        except InputError:
            continue
        assert texts(parse(result)) == ["HELLO"]


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("archive.MAX_ENTRIES", "2 parts"),
        ("archive.MAX_XML_BYTES", "MB of XML"),
        ("archive.MAX_ELEMENTS", "2 XML elements"),
        ("archive.MAX_STREAMED_ELEMENTS", "2 XML elements"),
        ("archive.MAX_VALUES", "2 XML attributes"),
        ("office.walk.MAX_CHARACTERS", "2 characters"),
        ("office.walk.MAX_INLINES", "2 runs"),
    ],
)
def test_each_limit_is_named(monkeypatch, limit, message):
    monkeypatch.setattr(f"nmt.formats.{limit}", 2)
    with pytest.raises(LimitError, match=message):
        FORMATS["docx"].parser(docx_bytes(paragraph(run("a") * 3)))


def test_a_declared_encoding_cannot_hide_elements():
    hidden = b'<?xml version="1.0" encoding="UTF-7"?><a>+ADw-b/+AD4-</a>'
    assert len(Archive(zipped({"a": hidden}), ".docx").xml("a")) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts all allocations against the cap")
def test_small_files_that_unpack_to_much_stay_under_a_cap_on_memory(tmp_path):
    heavy = "".join(f'<w:x w:val="{"v" * 9000}"/>' for _ in range(400))
    files = [
        ("docx", docx_bytes("<w:p/>" * 2_000_000), "1,500,000 XML elements"),
        ("docx", docx_bytes('<w:p a="" b="" c="" d="" e=""/>' * 500_000), "attributes"),
        ("docx", docx_bytes(paragraph(run_of("<w:t>a</w:t><w:tab/>" * 5000, heavy))), "64 MB"),
        ("pptx", pptx_bytes(shape("<a:p></a:p>" * 2_000_000)), "1,500,000 XML elements"),
        ("odt", odt_bytes("<text:p/>" * 2_000_000), "1,500,000 XML elements"),
        ("odt", odt_bytes("<text:p>a" + '<text:s text:c="999999999"/>b' * 99 + "</text:p>"), "translated"),
        (
            "xlsx",
            xlsx_bytes({f"A{row}": "word " * 6000 for row in range(1, 3)} | {"after": "<a/>" * 10**7}),
            "elements",
        ),
        (
            "xlsx",
            replaced(
                xlsx_bytes({"A1": "word " * 6000}), ("</row>", "</row>" + '<row><c t="s"><v>0</v></c></row>' * 20_000)
            ),
            "translated",
        ),
    ]
    paths = [tmp_path / f"{number}.{format}" for number, (format, _, _) in enumerate(files)]
    for path, (_, content, _) in zip(paths, files, strict=True):
        path.write_bytes(content)
    command = [sys.executable, "-c", UNDER_A_CAP, *paths]
    lines = subprocess.run(command, capture_output=True, text=True, check=True, cwd=Path(__file__).parents[3]).stdout
    for line, (_, _, expected) in zip(lines.splitlines(), files, strict=True):
        assert expected in line


@pytest.mark.parametrize("path", sorted(DATA.glob("documents/*/*.[opx][dpl][ts]*")), ids=lambda path: path.name)
def test_a_real_file_comes_back_whole(path):
    content, parse = path.read_bytes(), FORMATS[path.suffix[1:]].parser
    document = parse(content)
    assert document.render(document.blocks, Outcome()) == content
    result = translated(document, outcome=Outcome("en", "de"))
    assert set(map(str.upper, texts(parse(result)))) == set(map(str.upper, texts(document)))
    assert list(unzipped(result)) == list(unzipped(content))
