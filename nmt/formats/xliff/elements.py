"""An XLIFF file as a tree of elements that record their offsets, and the edits to its source."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from xml.parsers import expat

from nmt.errors import InputError, LimitError
from nmt.formats.document import MAX_NESTING

MAX_ELEMENTS, MAX_ATTRIBUTES = 200_000, 400_000
_START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""\s++([^\s=]++)\s*+=\s*+(?:"[^"]*+"|'[^']*+')""")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(eq=False, slots=True)
class Element:
    """Offsets are in bytes of UTF-8."""

    name: str  # without a prefix; an element of another vocabulary than the root's begins with `:`
    prefix: str  # with its colon
    attributes: dict[str, str]  # by their names without a prefix
    start: int
    inner_start: int
    inner_end: int = 0
    end: int = 0
    children: list["str | Element"] = field(default_factory=list)

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def elements(self, *names: str) -> list["Element"]:
        """The children with one of these names, or all that are elements."""
        return [child for child in self.children if isinstance(child, Element) and (not names or child.name in names)]

    def first(self, *names: str) -> "Element | None":
        return next(iter(self.elements(*names)), None)

    def descendants(self) -> Iterator["Element"]:
        for child in self.elements():
            yield child
            yield from child.descendants()

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)


class Tree:
    def __init__(self, text: str) -> None:
        self.data, self._elements, self._attributes = text.encode(), 0, 0
        self._open, self._namespace = [Element("", "", {}, 0, 0)], ""
        self.newline = "\r\n" if "\r\n" in text else "\n"
        parser = self._parser = expat.ParserCreate("utf-8", " ")
        parser.namespace_prefixes = parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda data: self._open[-1].children.append(data)
        parser.StartDoctypeDeclHandler = self._doctype
        parser.SkippedEntityHandler = self._skipped_entity
        try:
            parser.Parse(self.data, True)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            raise InputError(
                f"Line {error.lineno}, column {error.offset + 1}: the XML is malformed ({reason})."
            ) from error
        self.root = self._open[0].elements()[0]

    def source(self, start: int, end: int | None = None) -> str:
        return self.data[start:end].decode()

    def whole(self, element: Element) -> str:
        return self.source(element.start, element.end)

    def indent(self, element: Element) -> str:
        """The line break and indentation before the element, if it begins a line."""
        found = re.search(rb"\r?\n[ \t]*\Z", self.data[max(0, element.start - 200) : element.start])
        return found[0].decode() if found else ""

    def start_tag(self, element: Element, attributes: Mapping[str, str], *, opens: bool = False) -> str:
        """The element's start tag with these attributes set. With `opens`, `<a/>` becomes `<a>`."""
        tag = with_attributes(self.source(element.start, element.inner_start), attributes)
        return tag.removesuffix("/>").rstrip() + ">" if opens and tag.endswith("/>") else tag

    def escaped(self, text: str) -> str:
        return escape(_NOT_XML.sub("", text), quote=False).replace("\r", "&#13;").replace("\n", self.newline)

    def _start(self, qualified: str, attributes: dict[str, str]) -> None:
        self._elements, self._attributes = self._elements + 1, self._attributes + len(attributes)
        if len(self._open) > MAX_NESTING:
            raise LimitError(f"Line {self._parser.CurrentLineNumber}: elements are nested over {MAX_NESTING} deep.")
        if self._elements > MAX_ELEMENTS or self._attributes > MAX_ATTRIBUTES:
            raise LimitError(
                f"The file has over {MAX_ELEMENTS:,} elements or {MAX_ATTRIBUTES:,} attributes. Split it up."
            )
        namespace, name, prefix = _split(qualified)
        self._namespace = namespace if self._elements == 1 else self._namespace
        start = self._parser.CurrentByteIndex
        element = Element(
            name if namespace == self._namespace else f":{name}",
            prefix and f"{prefix}:",
            {_split(key)[1]: attributes[key] for key in sorted(attributes, key=lambda key: " " not in key)},
            start,
            next(_START_TAG.finditer(self.data, start)).end(),
        )
        self._open[-1].children.append(element)
        self._open.append(element)

    def _end(self, _: str) -> None:
        element = self._open.pop()
        element.inner_end = element.end = element.inner_start
        if not self.data.startswith(b"/>", element.inner_start - 2):
            element.inner_end = self._parser.CurrentByteIndex
            element.end = self.data.index(b">", element.inner_end) + 1

    def _doctype(self, _name: str, _system: str | None, _public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            raise InputError(
                "The file declares entities or defaults in its DOCTYPE, which XLIFF never needs. Remove it."
            )

    def _skipped_entity(self, name: str, _: bool) -> None:
        raise InputError(f"Line {self._parser.CurrentLineNumber}: the entity &{name[:40]}; is not defined.")


def with_attributes(tag: str, attributes: Mapping[str, str]) -> str:
    """A start tag with these attributes set. New ones go at the end."""
    missing = dict(attributes)

    def replaced(match: re.Match[str]) -> str:
        if match[1] not in missing:
            return match[0]
        return f'{match[0][: match.end(1) - match.start()]}="{escape(missing.pop(match[1]))}"'

    tag = _ATTRIBUTE.sub(replaced, tag)
    end = len(tag.removesuffix(">").removesuffix("/").rstrip())
    return tag[:end] + "".join(f' {name}="{escape(value)}"' for name, value in missing.items()) + tag[end:]


def _split(qualified: str) -> tuple[str, str, str]:
    """The namespace, the name and the prefix."""
    parts = qualified.split(" ")
    return ("", qualified, "") if len(parts) == 1 else (parts[0], parts[1], "".join(parts[2:]))
