"""Translates a sheet's comments, both the old kind (notes) and threaded ones. People's names in them stay."""

from nmt.formats.archive import Element
from nmt.formats.document import Span, plain_text
from nmt.formats.office.inlines import Atom, Inline, Text, shown_text
from nmt.formats.office.walk import Walk, xml_text
from nmt.formats.xlsx.strings import StringRuns


def translate_comments(root: Element, walk: Walk) -> None:
    runs = _NoteRuns(walk)
    for text in list(root.iterfind("{*}commentList/{*}comment/{*}text")):
        runs.translate(text, walk.translate_once)
    for comment in root.iterchildren("{*}threadedComment"):
        _translate_threaded(comment, walk)


class _NoteRuns(StringRuns):
    def read(self, paragraph: Element) -> list[Inline]:
        """Excel begins a comment with its author's name and a colon, on a line and in a run of their own."""
        inlines = super().read(paragraph)
        if len(inlines) > 1 and isinstance(first := inlines[0], Text):
            name, colon, _ = shown_text(inlines[:2]).partition(":\n")
            if colon and first.text.rstrip() == f"{name}:":
                inlines[0] = Atom(paragraph, first.text, properties=first.properties, pinned=True)
        return inlines


def _translate_threaded(comment: Element, walk: Walk) -> None:
    """A mention of a person is stored by its place in the text, so it moves as a fixed span."""
    if (element := comment.find("{*}text")) is None or not (text := element.text or "").strip():
        return
    mentions, units = list(comment.iter("{*}mention")), text.encode("utf-16-le")  # places count UTF-16 units
    nodes: list[str | Span] = []
    done = 0
    for number, mention in enumerate(mentions):
        written = (mention.get(name, "")[:6] for name in ("startIndex", "length"))
        start, length = (2 * int(value) if value.isdecimal() else 0 for value in written)
        if start >= done:
            name = units[start : start + length].decode("utf-16-le", "ignore")
            nodes += [units[done:start].decode("utf-16-le", "ignore"), Span(number, (name,), fixed=True)]
            done = start + length
    block = tuple(filter(None, [*nodes, units[done:].decode("utf-16-le", "ignore")]))
    if (translation := walk.translate_once(block)) != block:
        element.text = ""
        for node in translation:
            if isinstance(node, Span):
                mentions[node.tag].set("startIndex", str(len(element.text.encode("utf-16-le")) // 2))
            element.text += xml_text(plain_text((node,)))
