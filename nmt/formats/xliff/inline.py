"""The content of a source as a message. Its inline elements become codes, which are written again as they were."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nmt.formats.messages.codes import Code, Dialect, Piece, Role, as_code, find_codes, joined
from nmt.formats.xliff.elements import Element, Tree, with_attributes

_PAIRED = ("g", "pc", "mrk")
_SIDES: dict[str, Role] = {
    **dict.fromkeys(["bx", "bpt", "sc", "sm"], "opens"),
    **dict.fromkeys(["ex", "ept", "ec", "em"], "closes"),
}
_TYPES: dict[str, Role] = {
    "lb": "break",
    "xlf:lb": "break",
    "pb": "gap",
    "xlf:pb": "gap",
    "image": "mark",
}
_ANGULAR_TAG = re.compile(r"(START|CLOSE)_(\w+?)(?:_\d+)?")
_WRAP = re.compile(r"(?<=\S)[ \t]*+\n[ \t]++(?=\S)")


class InlineReader:
    """Reads the sources of one unit, in order, since a stretch that is not to be translated may span several."""

    def __init__(self, tree: Tree, unit: Element, *, keeps_space: bool) -> None:
        self._tree, self._keeps_space = tree, keeps_space
        self._data = {d.get("id"): d.text for own in unit.elements("originalData") for d in own.elements("data")}
        self._protecting: set[str] = set()  # the ids of the open markers with translate="no"

    def read(self, source: Element) -> list[Piece]:
        pieces: list[Piece] = joined(self._pieces(source))
        for index, piece in enumerate(pieces):
            before, after = pieces[index - 1] if index else "", pieces[index + 1] if index + 1 < len(pieces) else ""
            if isinstance(piece, Code):
                pieces[index] = _in_place(piece, before, after)
            elif not self._keeps_space and source.get("space") != "preserve":  # a line that was wrapped to indent it
                left, right = "x" * bool(before), "x" * bool(after)
                pieces[index] = _WRAP.sub(" ", left + piece + right).removeprefix(left).removesuffix(right)
        return pieces

    def _pieces(self, parent: Element) -> Iterator[Piece]:
        for child in parent.children:
            if isinstance(child, str):
                yield Code(child) if self._protecting else child
            elif (child.get("translate") == "no" and child.name != "sm") or child.get("mtype") == "protected":
                yield Code(self._tree.whole(child), shown=child.text.strip() or "{}", is_markup=True)
            elif child.name in _PAIRED and child.children:
                name, is_ordered = f"<{child.start}>", child.get("canReorder") in ("no", "firstNo")
                yield Code(self._tree.source(child.start, child.inner_start), "opens", name, "", True, is_ordered)
                yield from self._pieces(child)
                yield Code(self._tree.source(child.inner_end, child.end), "closes", name, is_markup=True)
            else:
                if child.name == "sm" and child.get("translate") == "no":
                    self._protecting.add(child.get("id"))
                self._protecting.discard(child.get("startRef") if child.name == "em" else "")
                yield self._code(child)

    def _code(self, element: Element) -> Code:
        """The element's own kind gives its role, or else what it says of the code in the original document."""
        known = (element.get(name) for name in ("equiv-text", "disp", "equiv"))
        native = next(filter(None, [element.text, self._data.get(element.get("dataRef")), *known]), "").strip()
        role: Role = "word"
        name = ""
        tag = find_codes(native, Dialect()).fullmatch(native) if native.startswith("<") else None
        if element.name in _SIDES:
            role, name = _SIDES[element.name], element.get("rid") or element.get("startRef") or element.get("id")
        elif angular := _ANGULAR_TAG.fullmatch(element.get("equiv") or element.get("id")):
            role, name = "opens" if angular[1] == "START" else "closes", angular[2]
        elif tag:
            role, name = as_code(tag).role, as_code(tag).name
        else:
            kinds = (element.get("ctype"), element.get("subType"), element.get("type"))
            is_mark = element.name in _PAIRED or "pos" in element.attributes  # empty, or half of a pair
            role = next((_TYPES[kind] for kind in kinds if kind in _TYPES), "mark" if is_mark else role)
        shown = native if native and len(native) <= 100 else f"{{{element.get('id')}}}"
        is_ordered = element.get("canReorder") in ("no", "firstNo")
        return Code(self._tree.whole(element), role, name if native or role != "word" else "?", shown, True, is_ordered)


def _in_place(code: Code, before: Piece, after: Piece) -> Code:
    """A code of unknown meaning is no word if it touches one. Between two words, it is all that separates them."""
    if code.name != "?":
        return code
    touched = (isinstance(before, str) and before[-1:].isalpha()) + (isinstance(after, str) and after[:1].isalpha())
    roles: list[Role] = ["word", "mark", "break"]
    return replace(code, role=roles[touched], name="")


def write_inline(pieces: Sequence[Piece], tree: Tree, *, unique_ids: bool) -> str:
    """Each plural form repeats its codes, so with `unique_ids` a repeated code is written as a copy of the first."""
    written, seen = [], Counter[str]()
    for piece in pieces:
        if isinstance(piece, str) or not piece.is_markup:
            written.append(tree.escaped(piece if isinstance(piece, str) else piece.source))
            continue
        source = piece.source
        seen[source] += 1
        code = re.match(r"""<(?:\w+:)?p[ch]\s(?:[^>]*\s)?id=["']([^"']+)""", source)
        if unique_ids and code and seen[source] > 1:
            copy = {} if "dataRef" in source else {"copyOf": code[1]}
            source = with_attributes(source, {"id": f"{code[1]}.{seen[source]}", **copy})
        written.append(source)
    return "".join(written)
