"""Reads how the styles of an OpenDocument part look, and marks them with the target's language and direction."""

from collections.abc import Container, Hashable

from lxml import etree

from nmt.formats.archive import Element
from nmt.formats.odt.names import FO, OFFICE, STYLE
from nmt.formats.office.inlines import look_of
from nmt.formats.office.proofing import Proofing

# The attributes for the language, the region, the script and a tag that replaces those three.
_LANGUAGE_ATTRIBUTES = {
    "western": (f"{FO}language", f"{FO}country", f"{FO}script", f"{STYLE}rfc-language-tag"),
    **{
        kind: tuple(f"{STYLE}{name}-{kind}" for name in ("language", "country", "script", "rfc-language-tag"))
        for kind in ("asian", "complex")
    },
}
_LANGUAGE_NAMES = {name.partition("}")[2] for names in _LANGUAGE_ATTRIBUTES.values() for name in names}
_INVISIBLE = frozenset({"name", "family", "rsid", *_LANGUAGE_NAMES})  # LibreOffice makes a style for each edit's rsid
_MIRRORED = {"start": "end", "end": "start", "left": "right", "right": "left"}


def span_looks(root: Element) -> dict[str | None, Hashable]:
    """The look of each automatic style for spans, by its name. Their names vary, so they cannot be compared."""
    styles = root.iterfind(f"{OFFICE}automatic-styles/{STYLE}style[@{STYLE}family='text']")
    return {style.get(f"{STYLE}name"): look_of(style, _INVISIBLE) if _has_settings(style) else 0 for style in styles}


def mark_styles(root: Element, used: Container[str | None], proofing: Proofing) -> None:
    """`used` holds the names of the styles that translated text has."""
    for styles in root.iterchildren(f"{OFFICE}styles"):
        _set_defaults(styles, proofing)
    for styles in root.iterchildren(f"{OFFICE}styles", f"{OFFICE}automatic-styles"):
        for style in styles.iterchildren(f"{STYLE}style", f"{STYLE}default-style"):
            translated = styles.tag == f"{OFFICE}styles" or style.get(f"{STYLE}name") in used
            for properties in style.iterchildren(f"{STYLE}text-properties"):
                language = properties.get(_LANGUAGE_ATTRIBUTES[proofing.script_class][0])
                if language is not None and proofing.replaces(language, translated=translated):
                    _set_language(properties, proofing)
            for properties in style.iterchildren(f"{STYLE}paragraph-properties") if proofing.turns else ():
                _set_direction(properties, right_to_left=proofing.right_to_left)


def _has_settings(style: Element) -> bool:
    return any(str(key).rpartition("}")[2] not in _INVISIBLE for part in style.iter("{*}*") for key in part.attrib)


def _set_defaults(styles: Element, proofing: Proofing) -> None:
    family = {f"{STYLE}family": "paragraph"}
    if (default := styles.find(f"{STYLE}default-style[@{STYLE}family='paragraph']")) is None:
        default = etree.SubElement(styles, f"{STYLE}default-style", family)
    if (text := default.find(f"{STYLE}text-properties")) is None:
        text = etree.SubElement(default, f"{STYLE}text-properties")
    _set_language(text, proofing)
    if proofing.turns and proofing.right_to_left:
        if (paragraph := default.find(f"{STYLE}paragraph-properties")) is None:
            text.addprevious(paragraph := etree.SubElement(default, f"{STYLE}paragraph-properties"))
        paragraph.set(f"{STYLE}writing-mode", "lr-tb")  # as the source has it; it is turned with the other styles
        paragraph.set(f"{FO}text-align", paragraph.get(f"{FO}text-align", "start"))


def _set_language(properties: Element, proofing: Proofing) -> None:
    language, region, *others = _LANGUAGE_ATTRIBUTES[proofing.script_class]
    properties.attrib.update({language: proofing.language, region: proofing.region or "none"})
    for name in others:
        properties.attrib.pop(name, None)


def _set_direction(properties: Element, *, right_to_left: bool) -> None:
    """LibreOffice takes `start` for left and `end` for right in either direction, so the alignment is mirrored too."""
    mode = properties.get(f"{STYLE}writing-mode", "")
    if mode.startswith("rl" if right_to_left else "lr"):
        return
    if mode:
        properties.set(f"{STYLE}writing-mode", "rl-tb" if right_to_left else "lr-tb")
    if (alignment := properties.get(f"{FO}text-align")) in _MIRRORED:
        properties.set(f"{FO}text-align", _MIRRORED[alignment])
