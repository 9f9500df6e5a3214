"""The content of a paragraph, in a form that is the same for every office format."""

from collections.abc import Container, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from nmt.errors import LimitError
from nmt.formats.archive import Element
from nmt.formats.document import MAX_NESTING

MAX_RUN_PROPERTIES = 1000  # elements and attributes
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


@dataclass(slots=True)
class Text:
    text: str
    properties: Any = None  # what the format needs to write a run like this one
    look: Hashable = 0  # equal for runs that look alike


@dataclass(slots=True)
class Atom:
    """An element that is moved as a whole, such as a drawing, a tab or a bookmark."""

    element: Element
    text: str = ""  # the text that a reader sees in its place
    in_run: bool = False
    properties: Any = None
    pinned: bool = False  # nothing may move past it, as with a field that ends in another paragraph


@dataclass(slots=True)
class Group:
    """The content inside an element such as a hyperlink, or between two marks such as the codes of a field."""

    children: list["Inline"]
    element: Element | None = None
    opening: list["Inline"] = field(default_factory=list)
    closing: list["Inline"] = field(default_factory=list)
    fixed: bool = False
    pinned: bool = False
    properties: Any = None  # if the element itself stands in a run


Inline = Text | Atom | Group


def shown_text(inlines: list[Inline]) -> str:
    return "".join(shown_text(inline.children) if isinstance(inline, Group) else inline.text for inline in inlines)


def is_pinned(inline: Inline) -> bool:
    return not isinstance(inline, Text) and inline.pinned


def ungrouped(inlines: list[Inline]) -> Iterator[Inline]:
    """The inlines in writing order. Only the groups that have an element of their own remain."""
    for inline in inlines:
        if isinstance(inline, Group) and inline.element is None:
            yield from ungrouped(inline.opening + inline.children + inline.closing)
        else:
            yield inline


def look_of(properties: Element | None, invisible: Container[str]) -> int:
    """A fingerprint of run properties, or 0 if there are none to see.

    `invisible` holds what to ignore: the local names of elements and attributes, and settings such as `baseline=0`.
    """
    if properties is None:
        return 0
    elements = list(properties.iter("{*}*"))
    if sum(1 + len(element.attrib) for element in elements) > MAX_RUN_PROPERTIES:
        raise LimitError(f"The file has text with over {MAX_RUN_PROPERTIES} formatting settings. Simplify it.")
    settings = set()
    for element in elements:
        if (name := local_name(element)) not in invisible:
            named = ((key.rpartition("}")[2], value) for key, value in element.items())
            attributes = frozenset(
                item for item in named if item[0] not in invisible and "=".join(item) not in invisible
            )
            if attributes or not (element is properties or element.attrib):
                settings.add((name, attributes))
    return hash(frozenset(settings)) if settings else 0


def check_depth(depth: int) -> None:
    if depth >= MAX_NESTING:  # run formatting needs the last level
        raise LimitError(f"The file nests fields or markup past the limit of {MAX_NESTING} levels. Simplify it.")


def local_name(element: Element) -> str:
    """An element's name without its namespace, which differs between Strict and Transitional files."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def qualified(name: str, like: Element) -> str:
    """`name` in the namespace of another element."""
    return str(like.tag).removesuffix(local_name(like)) + name


def swap(one: Element, other: Element) -> None:
    """Exchange two elements. The text after each of them stays where it is."""
    place, tails = one.makeelement("place"), (one.tail, other.tail)
    one.tail = other.tail = None
    one.addprevious(place)
    other.addprevious(one)
    if (parent := place.getparent()) is not None:
        parent.replace(place, other)
    other.tail, one.tail = tails
