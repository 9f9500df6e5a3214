"""Looks up what a shape and its text inherit from the slide's layout, its master and the presentation."""

import re
from collections.abc import Iterable

from nmt.formats.archive import Element
from nmt.formats.office.inlines import qualified

_GENERAL_TYPES = {"ctrTitle": "title", "title": "title", "dt": "dt", "ftr": "ftr", "sldNum": "sldNum"}  # or else body
_UNITS = {"": 1, "%": 1000, "in": 914_400, "cm": 360_000, "mm": 36_000}  # Strict files may write them out
_NUMBER = re.compile(r"(-?\d{1,12}(?:\.\d+)?)(%|in|cm|mm|)")


class Template:
    """A layout or a master."""

    def __init__(self, root: Element, theme: Element | None) -> None:
        self.root = root
        self.fonts: dict[str, str] = {}  # the theme's, by the names that runs use for them
        for name, kind in (("+mj-lt", "majorFont"), ("+mn-lt", "minorFont")):
            self.fonts[name] = (
                setting(found([] if theme is None else [theme], f".//{{*}}{kind}/{{*}}latin"), "typeface") or ""
            )
        self.by_index: dict[str, Element] = {}
        self.by_type: dict[str, Element] = {}
        for shape in root.iter("{*}sp"):
            if (mark := placeholder(shape)) is not None:
                self.by_index.setdefault(mark.get("idx", "0"), shape)
                self.by_type.setdefault(_general_type(mark), shape)


class Styles:
    """Each list that a method returns begins with the element that has precedence."""

    def __init__(self, templates: list[Template], defaults: Element | None) -> None:
        """`templates` holds a slide's layout and then its master."""
        self._templates, self._defaults = templates, defaults

    def shapes(self, body: Element) -> list[Element]:
        """The shape or cell that holds a text body, and the placeholders that it inherits from."""
        shapes = [shape] if (shape := body.getparent()) is not None else []
        for template in self._templates if shapes else ():
            if (mark := placeholder(shapes[-1])) is not None:
                indexed = template.by_index.get(mark.get("idx", "0")) if template is self._templates[0] else None
                parent = template.by_type.get(_general_type(mark)) if indexed is None else indexed
                shapes += [] if parent is None else [parent]
        return shapes

    def paragraph_properties(self, paragraph: Element) -> list[Element]:
        own, body = found([paragraph], "{*}pPr"), paragraph.getparent()
        shapes = [] if body is None else self.shapes(body)
        lists = found(shapes, "{*}txBody/{*}lstStyle")
        if shapes and (mark := placeholder(shapes[0])) is not None:
            name = {"title": "titleStyle", "body": "bodyStyle"}.get(_general_type(mark), "otherStyle")
            lists += found((template.root for template in self._templates), f"{{*}}txStyles/{{*}}{name}")
        lists += [] if self._defaults is None else [self._defaults]
        return own + found(lists, f"{{*}}lvl{abs(int(number(setting(own, 'lvl')))) + 1}pPr")

    def font(self, run_properties: list[Element]) -> str:
        name = setting(found(run_properties, "{*}latin"), "typeface") or "+mn-lt"
        return self._templates[-1].fonts.get(name, name) if self._templates else name

    def set_direction(self, paragraph: Element, *, right_to_left: bool) -> None:
        """DrawingML aligns to the left or right whatever the direction is, so the alignment is mirrored too."""
        inherited = self.paragraph_properties(paragraph)
        if (setting(inherited, "rtl") in ("1", "true")) == right_to_left:
            return
        if (own := paragraph.find("{*}pPr")) is None:
            paragraph.insert(0, own := paragraph.makeelement(qualified("pPr", paragraph)))
        alignment = setting(inherited, "algn") or "l"
        own.attrib.update({"rtl": str(int(right_to_left)), "algn": {"l": "r", "r": "l"}.get(alignment, alignment)})


def placeholder(shape: Element) -> Element | None:
    return shape.find("{*}nvSpPr/{*}nvPr/{*}ph")


def found(elements: Iterable[Element], path: str) -> list[Element]:
    """The first match of `path` in each element that has one."""
    return [match for element in elements if (match := element.find(path)) is not None]


def setting(elements: Iterable[Element], attribute: str) -> str | None:
    """The attribute's value in the first element that has it."""
    return next((value for element in elements if (value := element.get(attribute)) is not None), None)


def number(text: str | None, default: float = 0) -> float:
    """A length in EMU, a share in thousandths of a percent, or a plain number."""
    return float(match[1]) * _UNITS[match[2]] if (match := _NUMBER.fullmatch(text or "")) else default


def _general_type(mark: Element) -> str:
    return _GENERAL_TYPES.get(mark.get("type", ""), "body")
