"""Marks the styles, paragraphs and runs of a Word file with the target's language and direction."""

from collections.abc import Container

import regex
from lxml import etree

from nmt.formats.archive import Element
from nmt.formats.docx.names import word_name
from nmt.formats.office.inlines import qualified
from nmt.formats.office.proofing import Proofing

_LANGUAGE_ATTRIBUTES = {"western": ("val",), "asian": ("val", "eastAsia"), "complex": ("val", "bidi")}
_COMPLEX_TWINS = {"b": "bCs", "i": "iCs", "sz": "szCs"}  # Word formats complex scripts by these alone
_LEFT_TO_RIGHT = regex.compile(r"(\p{bc=L}(?:[^\p{bc=R}\p{bc=AL}]*\p{bc=L})?)")
# Word rejects properties that are out of order. These are the ones that must follow the ones that are added here.
_AFTER_LANG = ("eastAsianLayout", "specVanish", "oMath", "rPrChange", "")
_AFTER_RTL = ("cs", "em", "lang", *_AFTER_LANG)
_AFTER_BIDI = (
    *("adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing", "mirrorIndents", "suppressOverlap", "jc"),
    *("textDirection", "textAlignment", "textboxTightWrap", "outlineLvl", "divId", "cnfStyle", "rPr", "sectPr"),
    "pPrChange",
)


def by_direction(text: str, proofing: Proofing | None) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it runs from right to left. Word wants a run for each."""
    if not (proofing and proofing.right_to_left):
        return [(text, False)]
    return [(piece, number % 2 == 0) for number, piece in enumerate(_LEFT_TO_RIGHT.split(text)) if piece]


def mark_run(run: Element, proofing: Proofing, *, right_to_left: bool) -> None:
    """For a run of translated text."""
    properties = _child(run, "rPr")
    _set_language(_child(properties, "lang", _AFTER_LANG), proofing, translated=True)
    _switch(properties, "rtl", _AFTER_RTL, on=right_to_left)
    _add_complex_twins(properties, proofing)


def mark_paragraph(paragraph: Element, proofing: Proofing, *, translated: bool) -> None:
    for language in paragraph.iter("{*}lang"):
        if next(language.iterancestors(str(paragraph.tag))) is paragraph:  # and not in a text box
            _set_language(language, proofing, translated=translated)
    if proofing.turns and (proofing.right_to_left or paragraph.find("{*}pPr/{*}bidi") is not None):
        _switch(_child(paragraph, "pPr"), "bidi", _AFTER_BIDI, on=proofing.right_to_left)


def mark_styles(styles: Element, proofing: Proofing) -> None:
    """Text that is typed later takes its language from these."""
    _child(_child(_child(_child(styles, "docDefaults"), "rPrDefault"), "rPr"), "lang", _AFTER_LANG)
    for properties in list(styles.iter("{*}rPr", "{*}pPr")):
        for language in properties.iterchildren("{*}lang"):
            _set_language(language, proofing, translated=True)
        _add_complex_twins(properties, proofing)
        if proofing.turns and not proofing.right_to_left:
            _switch(properties, "bidi", _AFTER_BIDI, on=False)


def _set_language(language: Element, proofing: Proofing, *, translated: bool) -> None:
    if proofing.replaces(language.get(qualified("val", language)), translated=translated):
        for name in _LANGUAGE_ATTRIBUTES[proofing.script_class]:
            language.set(qualified(name, language), proofing.tag)


def _add_complex_twins(properties: Element, proofing: Proofing) -> None:
    for name, twin in _COMPLEX_TWINS.items() if proofing.script_class == "complex" else ():
        if (setting := properties.find(f"{{*}}{name}")) is not None and properties.find(f"{{*}}{twin}") is None:
            setting.addnext(etree.SubElement(properties, qualified(twin, properties), dict(setting.attrib)))


def _switch(properties: Element, name: str, followers: Container[str], *, on: bool) -> None:
    for setting in properties.findall(f"{{*}}{name}"):
        properties.remove(setting)
    if on:
        _child(properties, name, followers)


def _child(parent: Element, name: str, followers: Container[str] | None = None) -> Element:
    """The child of that name. A missing one is added before its `followers`, or else as the first."""
    child = next(parent.iterchildren(qualified(name, parent)), None)
    if child is None:
        child = etree.SubElement(parent, qualified(name, parent))
        follower = next((one for one in parent if followers is None or word_name(one) in followers), child)
        if follower is not child:
            follower.addprevious(child)
    return child
