"""Tells WordprocessingML from the other vocabularies in a Word file."""

from nmt.formats.archive import Element

_NAMESPACES = (
    "{http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "{http://purl.oclc.org/ooxml/wordprocessingml/main",  # Strict
)


def word_name(element: Element) -> str:
    """The local name of a WordprocessingML element, and "" for any other node."""
    namespace, _, name = str(element.tag).partition("}")
    return name if namespace in _NAMESPACES else ""
