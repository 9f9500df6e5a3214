"""A range of a page's source that holds text, with the way to write its translation."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import unescape

from markdown_it.utils import EnvType

from nmt.formats.document import Block
from nmt.formats.markdown.inline_reader import has_prose, read_inline
from nmt.formats.markdown.inline_writer import Container, write_inline
from nmt.formats.markdown.tag_spans import with_spans, without_spans
from nmt.formats.splicing import Change

_ESCAPED = {"<": r"\\<|&lt;", "{": r"\\\{|&#123;|&lbrace;", "}": r"\\\}|&#125;|&rbrace;", "|": r"\\\|"}
_CURLY = {'"': "“”", "'": "‘’"}


@dataclass(frozen=True)
class Region:
    start: int
    end: int
    blocks: list[Block]
    write: Callable[[Sequence[Block]], str]
    newline: str = "\n"  # the line ending, and the prefix that keeps the next line in its list or quote
    may_be_empty: bool = False  # otherwise the source stays where nothing can be written

    def changes(self, translated: Sequence[Block]) -> Iterator[Change]:
        if list(translated) != self.blocks and ((written := self.write(translated)) or self.may_be_empty):
            yield self.start, self.end, written.replace("\n", self.newline)


def inline_region(
    content: str, start: int, end: int, container: Container, env: EnvType, newline: str = ""
) -> Iterator[Region]:
    """The region, if the content has prose."""
    block = with_spans(read_inline(content, env), env["tags"])
    if has_prose(block):
        container = replace(container, spelling=container.spelling + _spelling(content))
        # Without any text, an underline or a list's dash would change the meaning of the line above it.
        blank = "&nbsp;" if container.kind == "setext" or newline.strip("\r\n") else ""

        def write(new: Sequence[Block]) -> str:
            return write_inline(without_spans(new[0]), container, env) or blank

        yield Region(start, end, [block], write, newline, may_be_empty=True)


def enclosed_region(content: str, start: int, closing: str, env: EnvType) -> Iterator[Region]:
    """The region of a title, an argument or alt text. It stays on one line, and ends at the character `closing`."""
    # These could pair with a character outside, or end a table's cell.
    spelling = tuple((sign, f"&#{ord(sign)};") for sign in "`|<>" if sign == "`" or sign not in unescape(content))
    container = Container("title", starts_line=False, spelling=spelling)
    for region in inline_region(content, start, start + len(content), container, env):
        yield replace(region, write=partial(_write_enclosed, region, closing, content))


def _spelling(content: str) -> tuple[tuple[str, str], ...]:
    """These begin code in MDX, or end a table's cell. Where the source escapes one, so does the translation."""
    found = ((character, re.search(escape, content)) for character, escape in _ESCAPED.items())
    bare = re.sub("|".join(_ESCAPED.values()), "", content)
    return tuple(
        (character, match[0]) for character, match in found if match and (character == "<" or character not in bare)
    )


def _write_enclosed(region: Region, closing: str, source: str, blocks: Sequence[Block]) -> str:
    """Each generator escapes quotation marks in its own way, or not at all, but curly ones are safe in any."""
    text = region.write(blocks).replace("&nbsp;", "&nbsp;" if "&nbsp;" in source else "\xa0")
    if curly := _CURLY.get(closing):
        text = re.sub(rf"(?<![^\s(]){closing}", curly[0], text).replace(closing, curly[1])
    elif closing == "]" and re.search(r"(?<!\\)[\[\]]", re.sub(r"\[[^\[\]]*\]", "", text)):
        text = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", text)
    return text + " " * text.endswith("\\")
