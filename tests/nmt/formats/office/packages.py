"""Builds Office packages from their parts, and changes and inspects office files."""

import posixpath
import shutil
import subprocess
from collections import defaultdict

import pytest
from lxml import etree

from nmt.formats.document import Outcome, plain_text
from tests.nmt.formats.docx.word_files import PACKAGE, RELATIONSHIPS, unzipped, zipped
from tests.nmt.formats.scrambling import rewritten

OOXML, STRICT = "http://schemas.openxmlformats.org", "http://purl.oclc.org/ooxml"
DRAWING = f'xmlns:a="{OOXML}/drawingml/2006/main" xmlns:r="{RELATIONSHIPS}"'
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


def package(parts, relationships, types=None):
    """`relationships` lists source, kind and target. The id of each is its target's stem. `types` is by part."""
    listings = defaultdict(str)
    for source, kind, target in relationships:
        folder, name = posixpath.split(source)
        stem, path = posixpath.basename(target).partition(".")[0], posixpath.relpath(target, folder or ".")
        entry = f'<Relationship Id="{stem}" Type="{RELATIONSHIPS}/{kind}" Target="{path}"/>'
        listings[posixpath.join(folder, "_rels", f"{name}.rels")] += entry
    overrides = "".join(
        f'<Override PartName="/{part}" ContentType="application/vnd.openxmlformats-officedocument.{kind}+xml"/>'
        for part, kind in (types or {}).items()
    )
    default = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    return zipped(
        {"[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">{default}{overrides}</Types>'}
        | {n: f'<Relationships xmlns="{PACKAGE}/relationships">{xml}</Relationships>' for n, xml in listings.items()}
        | parts
    )


def replaced(content, *pairs):
    """The file with each pair's first string replaced by its second, in every part."""
    parts = unzipped(content)
    for old, new in pairs:
        parts = {name: part.replace(old.encode(), new.encode()) for name, part in parts.items()}
    return zipped(parts)


def strict(content):
    names = ("drawingml/2006/main", "presentationml/2006/main", "spreadsheetml/2006/main")
    pairs = [(f"{OOXML}/{name}", f"{STRICT}/{name.replace('/2006', '')}") for name in names]
    return replaced(content, *pairs, (RELATIONSHIPS, f"{STRICT}/officeDocument/relationships"))


def translated(document, rewrite=str.upper, outcome=None):
    return document.render([rewritten(block, rewrite) for block in document.blocks], outcome or Outcome())


def texts(document):
    return list(map(plain_text, document.blocks))


def query(content, part, path):
    """XPath on a part, in which elements and attributes have only their local names."""
    root = etree.fromstring(unzipped(content)[part])
    for element in root.iter("{*}*"):
        element.tag, attributes = etree.QName(element).localname, element.items()
        element.attrib.clear()
        element.attrib.update({etree.QName(name).localname: value for name, value in attributes})
    return root.xpath(path)


def saved_by_libreoffice(folder, suffix, *contents):
    """Each file as LibreOffice saves it again. It computes the formulas that have no stored value."""
    paths = [folder / f"{number}.{suffix}" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", folder / "saved", *paths]
    subprocess.run(command, check=True, capture_output=True)
    return [(folder / "saved" / path.name).read_bytes() for path in paths]
