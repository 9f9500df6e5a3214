"""Converts the inlines of a paragraph into blocks, and translated blocks back into inlines."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import groupby

from nmt.formats.document import Block, Span
from nmt.formats.office.inlines import Atom, Group, Inline, Text, is_pinned, shown_text
from nmt.formats.office.walk import xml_text


class Paragraph:
    """A paragraph as a list of passages, which usually has one item. Pinned inlines stand between passages."""

    def __init__(self, inlines: list[Inline]) -> None:
        self.passages: list[Passage] = []
        self.inlines = self._divide(inlines)

    def _divide(self, inlines: list[Inline]) -> list[Inline]:
        divided: list[Inline] = []
        for pinned, members in groupby(inlines, is_pinned):
            run = list(members)
            if not pinned:
                divided += self._trim(run)
                continue
            for inline in run:
                if isinstance(inline, Group):
                    inline.children = self._divide(inline.children)
            divided += run
        return divided

    def _trim(self, inlines: list[Inline]) -> list[Inline]:
        """Make a passage of the inlines.

        Invisible elements at either end, and a wrapper around the whole text, stay outside the passage, because
        translation does not need to move them.
        """
        if not any(text.text.strip() for text in _texts(inlines)):
            return inlines
        visible = [i for i, inline in enumerate(inlines) if isinstance(inline, Text) or shown_text([inline]).strip()]
        start, stop = visible[0], visible[-1] + 1
        if stop - start == 1 and isinstance(wrapper := inlines[start], Group):
            wrapper.children = self._divide(wrapper.children)
            return inlines
        group = Group(inlines[start:stop])
        self.passages.append(Passage(group))
        return [*inlines[:start], group, *inlines[stop:]]


class Passage:
    """The content of one block. Spans are tagged by number, so a translation fits any passage with an equal block."""

    def __init__(self, group: Group) -> None:
        self._group = group
        # Indexed by tag: the inline behind each span, and the run that text inside the span is modelled on.
        self._sources: list[tuple[Inline, Text]] = []
        # Models know only the plain hyphen. If all hyphens here are no-break hyphens, so are the translation's.
        text = shown_text(group.children)
        self._hyphen = "\u2011" if "\u2011" in text and "-" not in text else "-"
        self._plain = _dominant(group.children, Text(""))
        self.block = self._block(group.children, self._plain)

    def rewrite(self, block: Block) -> None:
        self._group.children = self._inlines(block, self._plain)

    def _block(self, inlines: list[Inline], plain: Text) -> Block:
        nodes: list[str | Span] = []
        for look, members in groupby(inlines, lambda inline: inline.look if isinstance(inline, Text) else None):
            run = list(members)
            if look is None:
                nodes += [self._span(inline, plain) for inline in run]
                continue
            text = shown_text(run).replace("\u2011", "-").replace("\xad", "")
            nodes.append(text if look == plain.look else Span(self._tag(run[0], _dominant(run, plain)), (text,)))
        return tuple(nodes)

    def _span(self, inline: Inline, surrounding: Text) -> Span:
        if isinstance(inline, Group) and not inline.fixed:
            plain = _dominant(inline.children, surrounding)
            return Span(self._tag(inline, plain), self._block(inline.children, plain))
        text = shown_text([inline])
        return Span(self._tag(inline, surrounding), (text,) if text else (), fixed=True)

    def _tag(self, inline: Inline, plain: Text) -> int:
        self._sources.append((inline, plain))
        return len(self._sources) - 1

    def _inlines(self, block: Block, plain: Text) -> list[Inline]:
        inlines: list[Inline] = []
        for node in block:
            if isinstance(node, str):
                inlines.append(Text(xml_text(node).replace("-", self._hyphen), plain.properties, plain.look))
                continue
            source, inner = self._sources[node.tag]
            if isinstance(source, Text):
                inlines += self._inlines(node.children, inner)
            elif isinstance(source, Atom) or source.fixed:
                inlines.append(source)
            else:
                inlines.append(replace(source, children=self._inlines(node.children, inner)))
        return inlines


def _texts(inlines: list[Inline]) -> Iterator[Text]:
    """The text to translate, at any depth."""
    for inline in inlines:
        if isinstance(inline, Text):
            yield inline
        elif isinstance(inline, Group) and not inline.fixed:
            yield from _texts(inline.children)


def _dominant(inlines: list[Inline], default: Text) -> Text:
    """A run with the look that covers the most text. Text inside groups counts only if there is none outside them."""
    lengths: Counter[Hashable] = Counter()
    examples: dict[Hashable, Text] = {}
    for text in [inline for inline in inlines if isinstance(inline, Text)] or _texts(inlines):
        lengths[text.look] += len(text.text)
        examples.setdefault(text.look, text)
    return examples[lengths.most_common(1)[0][0]] if lengths else default
