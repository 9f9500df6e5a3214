"""A book's package document, which has its metadata and lists its parts, and the NCX, its older table of contents."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from nmt.errors import InputError
from nmt.formats.archive import Archive, Element
from nmt.formats.document import Outcome
from nmt.formats.encoding import BOM, HTML_META, XML_DECLARATION, decoded
from nmt.languages.codes import is_right_to_left

CONTAINER, ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
FONT_OBFUSCATIONS = {"http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC"}
CHAPTER_TYPES = {"application/xhtml+xml", "text/html", "text/x-oeb1-document"}
NCX_TYPE = "application/x-dtbncx+xml"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

Place = tuple[Element, str]  # an element and the name of its attribute, or "" for its text


class Package:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        if ENCRYPTION in archive:
            methods = self._tree(ENCRYPTION).iterfind(".//{*}EncryptedData/{*}EncryptionMethod")
            if {method.get("Algorithm") for method in methods} - FONT_OBFUSCATIONS:
                raise InputError("The book is encrypted with DRM. Ask its publisher for a copy without.")
        rootfile = self._tree(CONTAINER).find(".//{*}rootfile[@full-path]")
        if rootfile is None:
            raise archive.damaged(f"{CONTAINER} names no package document")
        self._name = self._part(rootfile.get("full-path", ""), "")
        self._root = self._tree(self._name)
        items = {item.get("id"): item for item in self._root.iterfind("{*}manifest/{*}item")}
        spine = [items[id] for ref in self._root.iterfind("{*}spine/{*}itemref") if (id := ref.get("idref")) in items]
        types = {
            name: item.get("media-type")
            for item in [*spine, *items.values()]
            if (name := self._part(item.get("href", ""), posixpath.dirname(self._name))) in archive
        }
        self.chapters = [name for name, kind in types.items() if kind in CHAPTER_TYPES]  # the spine's come first
        if not self.chapters:
            raise archive.damaged("it has no chapter in XHTML")
        navigation = (item for item in items.values() if "nav" in item.get("properties", "").split())
        self.navigation = {self._part(item.get("href", ""), posixpath.dirname(self._name)) for item in navigation}
        self.trees = {self._name: self._root} | {n: self._tree(n) for n, kind in types.items() if kind == NCX_TYPE}
        layouts = self._root.iterfind("{*}metadata/{*}meta[@property='rendition:layout']")
        self.has_fixed_layout = any((layout.text or "").strip() == "pre-paginated" for layout in layouts)

    def text(self, name: str) -> str:
        """A part, as text that declares UTF-8."""
        content = self._archive.read(name)
        try:
            declarations = (XML_DECLARATION,) if content.startswith(b"<?xml") else (XML_DECLARATION, HTML_META)
            return decoded(content, None, declarations).removeprefix(BOM)
        except InputError as error:
            raise self._archive.damaged(f"{name} is not in the encoding that it declares") from error

    def labels(self) -> Iterator[Place]:
        """The titles, and the entries of the NCX and of the guide."""
        for root in self.trees.values():
            yield from ((title, "") for title in root.iterfind("{*}metadata//{*}title"))
            yield from ((reference, "title") for reference in root.iterfind("{*}guide/{*}reference[@title]"))
            for path in ("{*}docTitle/{*}text", "{*}navMap//{*}text", "{*}navList//{*}text"):
                yield from ((text, "") for text in root.iterfind(path))

    def descriptions(self) -> list[Element]:
        return self._root.findall("{*}metadata//{*}description")

    def set_language(self, outcome: Outcome) -> None:
        metadata, spine = self._root.find("{*}metadata"), self._root.find("{*}spine")
        if not outcome.target_lang or metadata is None or spine is None:
            return

        def is_source(tag: str | None) -> bool:
            return (tag or "").strip().lower().split("-")[0] == outcome.source_lang.split("-")[0]

        languages = metadata.findall(".//{*}language")
        if not languages:
            languages = [etree.SubElement(metadata, "{http://purl.org/dc/elements/1.1/}language")]
        for language in [one for one in languages if is_source(one.text)] or languages[:1]:
            language.text = outcome.target_lang
        translated = [element for element, _ in self.labels()] + self.descriptions()
        for element in [*self.trees.values(), metadata, *translated, *(one.getparent() for one in translated)]:
            if element is not None and element.get(XML_LANG) is not None:
                element.set(XML_LANG, outcome.target_lang)
        is_turned = outcome.right_to_left != is_right_to_left(outcome.source_lang)
        if is_turned and not self._root.get("version", "").startswith(("1", "2")):
            spine.set("page-progression-direction", direction := "rtl" if outcome.right_to_left else "ltr")
            for element in [self._root, *translated]:
                if element.get("dir"):
                    element.set("dir", direction)

    def _part(self, href: str, folder: str) -> str:
        """A few programs do not escape the `%` in a file's name."""
        names = [posixpath.normpath(posixpath.join(folder, path)).lstrip("/") for path in (unquote(href), href)]
        return next((name for name in names if name in self._archive), names[0])

    def _tree(self, name: str) -> Element:
        """Unlike the parts of an office file, these may have a DOCTYPE. It is kept, and nothing in it is expanded."""
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
        try:
            return etree.fromstring(self.text(name).lstrip().encode(), parser)
        except etree.XMLSyntaxError as error:
            raise self._archive.damaged(f"{name} is not valid XML ({error.msg})") from error
