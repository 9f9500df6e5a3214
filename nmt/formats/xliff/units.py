"""Gives a target to each source that lacks one, marks it for review, and adds its warnings as notes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from nmt.errors import InputError
from nmt.formats.document import Document
from nmt.formats.messages.catalogue import Catalogue, Translated
from nmt.formats.messages.codes import Dialect, Piece
from nmt.formats.messages.target import check_translations, target_tag
from nmt.formats.splicing import Change, spliced
from nmt.formats.xliff.elements import Element, Tree
from nmt.formats.xliff.inline import InlineReader, write_inline

FOR_REVIEW = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}  # of a target in XLIFF 1.2
FOR_REVIEW_2 = {"state": "translated", "subState": "docnmt:needs-review"}  # of a segment in XLIFF 2
_UNTRANSLATED = ("new", "needs-translation", "initial")
_FINISHED = ("final", "signed-off")
# The units of such a file are the paragraphs of one text, and so are context for each other.
_DOCUMENT_TYPES = ("htm", "xml", "doc", "word", "office", "odt", "rtf", "idml", "dita", "markdown", "sdlfilter")


class _Gap(NamedTuple):
    """A source, or one segment of it, that has no translation."""

    source: Element
    target: Element | None  # the element that is to hold the translation, if the file has it
    pieces: list[Piece]
    message: int


@dataclass(frozen=True)
class _Pair:
    """A source with its target: a `trans-unit` of XLIFF 1.2, or a `segment` of XLIFF 2."""

    parent: Element
    source: Element
    target: Element | None
    gaps: list[_Gap]


def parse_xliff(text: str, target: str) -> Document[str]:
    return _File(Tree(text), target, Dialect(can_number="%@" in text or "$@" in text)).document()


class _File:
    def __init__(self, tree: Tree, target: str, dialect: Dialect) -> None:
        self._tree, self._target, self._dialect, self._catalogue = tree, target, dialect, Catalogue(target)
        self._files = tree.root.elements("file")
        if tree.root.name != "xliff" or not self._files:
            raise InputError("The file is XML but not XLIFF, which has <file> elements in an <xliff> element.")
        self._is_2 = not tree.root.get("version").startswith("1") and "srcLang" in tree.root.attributes
        self._attribute = "trgLang" if self._is_2 else "target-language"
        self._declaring: dict[
            Element, bool
        ] = {}  # the elements that name the target, and whether they have translations
        for element in [tree.root] if self._is_2 else self._files:
            existing = list(_translations(element))
            tags = (element.get(self._attribute), *(own.get("lang") for own in existing[:1]))
            remedy = "export the file again without translations"
            check_translations(next(filter(None, tags), ""), (own.text for own in existing), target, remedy)
            self._declaring[element] = bool(existing)
        self._units = {unit: pairs for unit, space in _units(tree.root) if (pairs := self._pairs(unit, space))}

    def document(self) -> Document[str]:
        is_text = any(kind in file.get("datatype").lower() for file in self._files for kind in _DOCUMENT_TYPES)
        is_segmented = any(sum(len(pair.gaps) for pair in pairs) > 1 for pairs in self._units.values())
        return self._catalogue.document(self._render, unrelated=not (is_text or is_segmented))

    def _pairs(self, unit: Element, space: str) -> list[_Pair]:
        reader, pairs = InlineReader(self._tree, unit, keeps_space=space == "preserve"), []
        states = _tool_segments(unit)
        for parent in unit.elements("segment", "ignorable") if self._is_2 else [unit]:
            segmented, target = parent.first("seg-source"), parent.first("target")
            if not (source := segmented if segmented and _segments(segmented) else parent.first("source")):
                continue
            state = (parent if self._is_2 or not target else target).get("state")
            if not target or not _has_content(target) or (state in _UNTRANSLATED and _is_copy(target, source)):
                target_segments, wanted = {}, _segments(source) or {"": source}
            else:  # only its empty segments are filled in
                target_segments = {mid: mark for mid, mark in _segments(target).items() if not _has_content(mark)}
                wanted = {mid: mark for mid, mark in _segments(source).items() if mid in target_segments}
            if not wanted:
                reader.read(source)
            gaps = []
            for mid, own in wanted.items():
                pieces = reader.read(own)
                is_locked = mid in states and states[mid].get("locked") == "true"
                if (
                    _has_content(own)
                    and parent.name != "ignorable"
                    and not (is_locked or (target and state in _FINISHED))
                ):
                    gaps.append(_Gap(own, target_segments.get(mid), pieces, self._catalogue.add(pieces, self._dialect)))
            pairs += [_Pair(parent, source, target, gaps)] if gaps else []
        return pairs

    def _render(self, translated: Translated) -> str:
        tree, asked, changes = self._tree, translated.outcome.target_lang or self._target, list[Change]()
        tag = asked
        for element, has_translations in self._declaring.items():
            tag = target_tag(element.get(self._attribute), asked, has_translations=has_translations)
            if tag != element.get(self._attribute):
                changes.append(self._set(element, {self._attribute: tag}))
        for unit, pairs in self._units.items():
            warnings: list[str] = []
            for pair in pairs:
                contents = []
                for gap in pair.gaps:
                    written = translated.message(gap.message)
                    warnings += written.warnings
                    contents.append(
                        tree.source(gap.source.inner_start, gap.source.inner_end)
                        if written.pieces == gap.pieces
                        else write_inline(written.pieces, tree, unique_ids=self._is_2)
                    )
                changes += self._target_changes(pair, contents, tag)
            changes += self._notes(unit, pairs[0], list(dict.fromkeys(warnings)))
        return spliced(tree.data, changes)

    def _target_changes(self, pair: _Pair, contents: list[str], tag: str) -> Iterator[Change]:
        tree, source, target, state = self._tree, pair.source, pair.target, {} if self._is_2 else FOR_REVIEW
        if self._is_2:
            yield self._set(pair.parent, FOR_REVIEW_2)
        elif pair.parent.get("approved") == "yes":
            yield self._set(pair.parent, {"approved": "no"})
        states = _tool_segments(pair.parent)
        for mid in (gap.source.get("mid") for gap in pair.gaps):
            yield from [self._set(states[mid], {"conf": "Draft", "origin": "mt"})] if mid in states else []
        if target and pair.gaps[0].target:
            yield self._set(target, state)
            for gap, content in zip(pair.gaps, contents, strict=True):
                yield from [self._filled(gap.target, {}, content)] if gap.target else []
            return
        inner = [
            (gap.source.inner_start, gap.source.inner_end, own) for gap, own in zip(pair.gaps, contents, strict=True)
        ]
        content = spliced(tree.data, inner, source.inner_start, source.inner_end)
        if target:
            yield self._filled(target, {**state, **({"xml:lang": tag} if target.get("lang") else {})}, content)
            return
        attributes = {**state, **({"xml:space": source.get("space")} if source.get("space") else {})}
        written = "".join(f' {name}="{value}"' for name, value in attributes.items())
        last = pair.parent.elements("source", "seg-source")[-1]
        name = f"{pair.parent.prefix}target"
        yield last.end, last.end, f"{tree.indent(last)}<{name}{written}>{content}</{name}>"

    def _notes(self, unit: Element, pair: _Pair, warnings: list[str]) -> Iterator[Change]:
        """XLIFF 1.2 has notes after the target, and XLIFF 2 in an element of their own before the segments."""
        if not warnings:
            return
        tree, prefix, origin = self._tree, unit.prefix, "category" if self._is_2 else "from"
        notes = [f'<{prefix}note {origin}="docnmt">{tree.escaped(warning)}</{prefix}note>' for warning in warnings]
        existing = [note for own in unit.elements("notes") for note in own.elements("note")]
        if self._is_2 and not existing:
            following = unit.elements("originalData", "segment", "ignorable")[0]
            indent = tree.indent(following)
            inner = "".join(indent + "  " * bool(indent) + note for note in notes)
            yield following.start, following.start, f"<{prefix}notes>{inner}{indent}</{prefix}notes>{indent}"
        else:
            last = (existing or unit.elements("source", "seg-source", "target", "note"))[-1]
            yield last.end, last.end, "".join(tree.indent(last) + note for note in notes)

    def _set(self, element: Element, attributes: dict[str, str]) -> Change:
        return element.start, element.inner_start, self._tree.start_tag(element, attributes)

    def _filled(self, element: Element, attributes: dict[str, str], content: str) -> Change:
        opening = self._tree.start_tag(element, attributes, opens=True)
        return element.start, element.end, f"{opening}{content}</{element.prefix}{element.name}>"


def _units(parent: Element, translate: str = "yes", space: str = "") -> Iterator[tuple[Element, str]]:
    """The units to translate, each with its `xml:space`. Both that and `translate` are inherited."""
    for child in parent.elements("file", "body", "group", "unit", "trans-unit"):
        own = child.get("translate") or translate, child.get("space") or space
        if child.name not in ("unit", "trans-unit"):
            yield from _units(child, *own)
        elif own[0] != "no" and child.get("locked") not in ("locked", "true", "yes"):
            yield child, own[1]


def _translations(parent: Element) -> Iterator[Element]:
    """The targets that have words, and are no copies of their sources."""
    for element in parent.descendants():
        source, target = element.first("source"), element.first("target")
        is_pair = element.name in ("trans-unit", "segment")
        if is_pair and source and target and target.text.strip() and not _is_copy(target, source):
            yield target


def _segments(parent: Element) -> dict[str, Element]:
    """XLIFF 1.2 marks the segments within a `seg-source` and its target."""
    marks = (mark for mark in parent.descendants() if mark.name == "mrk" and mark.get("mtype") == "seg")
    return {mark.get("mid") or f"#{number}": mark for number, mark in enumerate(marks)}


def _tool_segments(unit: Element) -> dict[str, Element]:
    """Trados keeps each segment's state in an element of its own."""
    return {own.get("id"): own for states in unit.elements(":seg-defs") for own in states.elements(":seg")}


def _has_content(element: Element) -> bool:
    return bool(element.text.strip() or element.elements())


def _is_copy(target: Element, source: Element) -> bool:
    return target.text.split() == source.text.split()
