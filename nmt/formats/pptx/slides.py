"""Walks through a presentation in the order in which it is shown: each slide's title, its other shapes, its notes."""

from collections.abc import Iterable

from nmt.formats.archive import Element
from nmt.formats.document import Document
from nmt.formats.office.drawings import Drawings
from nmt.formats.office.package import Package
from nmt.formats.office.walk import Walk, walked
from nmt.formats.pptx.fitting import boxes
from nmt.formats.pptx.styles import Styles, Template, number, placeholder

OVERFLOW = "This text grew, and may no longer fit its box on {}. Shorten it or enlarge the box."

_RANKS = {"title": -2, "ctrTitle": -2, "subTitle": -1, "hdr": 1, "dt": 1, "ftr": 1, "sldNum": 1}  # all others are 0


def parse_pptx(content: bytes) -> Document[bytes]:
    return walked(content, ".pptx", lambda walk: _Presentation(walk).visit())


class _Presentation:
    def __init__(self, walk: Walk) -> None:
        self._walk, self._package = walk, Package(walk.archive)
        self._drawings = Drawings(walk, self._package)
        self._main, self._root = self._package.main("presentation", "PowerPoint presentation")
        self._templates: dict[str, Template] = {}  # the layouts and masters in use
        size = self._root.find("{*}sldSz")
        self._height = number(None if size is None else size.get("cy"))

    def visit(self) -> None:
        for count, entry in enumerate(self._root.iterfind("{*}sldIdLst/{*}sldId"), 1):
            if self._drawings.is_new(slide := self._package.target(self._main, entry)):
                self._visit_slide(slide, f"slide {count}")
        for part, template in self._templates.items():
            # Slides show a template's own shapes. Its placeholders hold only prompts for the author.
            shapes = [shape for shape in _shapes(template.root) if placeholder(shape) is None]
            self._translate(part, template.root, shapes, self._styles([]), "a slide's layout")

    def _visit_slide(self, slide: str, place: str) -> None:
        root, related = self._walk.archive.xml(slide), self._package.related
        layouts = related(slide, "slideLayout")[:1]
        styles = self._styles([*layouts, *(related(layouts[0], "slideMaster")[:1] if layouts else ())])
        self._translate(slide, root, _shapes(root), styles, place)
        # SmartArt is stored as data and as a drawing of that data, which is all that most programs show.
        for part in filter(self._drawings.is_new, related(slide, "diagramDrawing")):
            root = self._walk.archive.xml(part)
            self._translate(part, root, [root], styles, place, once=True)
        for part in filter(self._drawings.is_new, related(slide, "notesSlide", "comments")):
            with self._walk.editing(part) as root:
                changed = self._drawings.translate(part, [root])
                self._set_direction(changed, self._styles([]))
                for comment in root.iterfind("{*}cm/{*}text"):
                    comment.text = comment.text and self._walk.translate_text(comment.text)

    def _translate(
        self, part: str, root: Element, shapes: list[Element], styles: Styles, place: str, *, once: bool = False
    ) -> None:
        with self._walk.editing(part, root):
            measured = list(boxes(root, styles, self._height)) if self._walk.rendering else []
            changed = self._drawings.translate(part, shapes, once=once)
            self._set_direction(changed, styles)
            for box in measured:
                numbers = [changed[paragraph] for paragraph in box.paragraphs if paragraph in changed]
                if numbers and not box.fit():
                    self._walk.outcome.warn(numbers[0], OVERFLOW.format(place))

    def _styles(self, templates: list[str]) -> Styles:
        for part in templates:
            if part not in self._templates and self._drawings.is_new(part):
                themes = map(self._walk.archive.xml, self._package.related(part, "theme"))
                self._templates[part] = Template(self._walk.archive.xml(part), next(themes, None))
        found = [self._templates[part] for part in templates if part in self._templates]
        return Styles(found, self._root.find("{*}defaultTextStyle"))

    def _set_direction(self, paragraphs: Iterable[Element], styles: Styles) -> None:
        for paragraph in paragraphs if self._walk.proofing and self._walk.proofing.turns else ():
            styles.set_direction(paragraph, right_to_left=self._walk.outcome.right_to_left)


def _shapes(slide: Element) -> list[Element]:
    """Apart from titles and footers, the order is the file's, which is also the one that screen readers follow."""

    def rank(shape: Element) -> int:
        return 0 if (mark := placeholder(shape)) is None else _RANKS.get(mark.get("type", ""), 0)

    return sorted(slide.iterfind("{*}cSld/{*}spTree/*"), key=rank)
