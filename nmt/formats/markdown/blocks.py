"""Locates each block of a Markdown file in its source, and splices translations in at those positions."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice

from markdown_it.token import Token
from markdown_it.utils import EnvType

from nmt.errors import LimitError
from nmt.formats.document import MAX_NESTING, Block, Document, Outcome
from nmt.formats.html import parse_html
from nmt.formats.markdown.inline_reader import NO_TRANSLATE, has_prose, read_inline
from nmt.formats.markdown.inline_writer import Container, write_inline
from nmt.formats.markdown.syntax import DIRECTIVE, TASK_BOX, block_tokens

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?:.*\n)*?(?:\1|\.\.\.)[ \t]*$", re.M)
_HEADING_ID = re.compile(r"\{:? ?#[^{}]*\}$")
_OPAQUE_HTML = re.compile(r"\s*<(?:[!?]|(?:pre|script|style|textarea)(?:[\s>]|$))", re.I)
_CELL_END = re.compile(r"\s*(?:\||$)")
_MIN_WIDTH = 40  # characters; a shorter line was not wrapped to fit a width


@dataclass(frozen=True)
class _Region:
    """A range of the source, the blocks in it, and a function that writes their translations."""

    start: int
    end: int
    newline: str  # the line ending, and the prefix that keeps the next line in its list or quote
    blocks: list[Block]
    write: Callable[[Sequence[Block]], str]


def parse_markdown(text: str) -> Document[str]:
    regions = list(_Source(text).regions())

    def render(blocks: Sequence[Block], outcome: Outcome) -> str:
        remaining, parts, position = iter(blocks), [], 0
        for region in regions:
            translated = list(islice(remaining, len(region.blocks)))
            if translated != region.blocks and (written := region.write(translated)):
                parts += [text[position : region.start], written.replace("\n", region.newline)]
                position = region.end
        return "".join(parts) + text[position:]

    return Document([block for region in regions for block in region.blocks], render)


class _Source:
    """Finds the regions of a file. The parser reports lines but not columns, so columns are found by searching."""

    def __init__(self, text: str) -> None:
        parts = re.split(r"(\r\n?|\n)", text.replace("\0", "\ufffd"))
        self.lines, self.endings = parts[::2], parts[1::2]
        self.offsets = [0, *accumulate(map(len, parts))][::2]
        self.env: EnvType = {}

    def regions(self) -> Iterator[_Region]:
        body = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), "\n".join(self.lines))
        tokens = block_tokens(body, self.env)
        if any(token.level >= MAX_NESTING - 1 for token in tokens):  # beyond this depth the parser drops text
            raise LimitError(f"The Markdown nests lists or quotes over {MAX_NESTING} levels deep. Flatten them.")
        column = 0
        for index in _translatable(tokens):
            token, opener = tokens[index], tokens[index - 1]
            assert token.map
            row = token.map[0]
            if token.type == "html_block":
                yield from self._html(row, token.content.rstrip("\n"))
            elif opener.type in ("th_open", "td_open"):
                column = column if tokens[index - 2].type != "tr_open" else 0
                source = token.content.replace("|", "\\|")
                start = self.lines[row].index(source, column) if source else column
                # The match was a list marker and not the cell, so search on.
                while source and not _CELL_END.match(self.lines[row], start + len(source)):
                    start = self.lines[row].index(source, start + 1)
                column = start + len(source)
                container = Container("cell", starts_line=self.lines[row].rfind("|", 0, start) < 0)
                yield from self._inline(token.content, container, self.offsets[row] + start, self.offsets[row] + column)
            elif opener.markup.startswith("#"):
                line = re.sub(r"[ \t]#+[ \t]*$", "", self.lines[row])
                start = self.offsets[row] + line.rfind(token.content)
                content = _HEADING_ID.sub("", token.content).rstrip(" \t")
                yield from self._inline(content, Container("atx", starts_line=False), start, start + len(content))
            else:
                yield from self._paragraph(row, token.content, opener, tokens[index - 2].type == "list_item_open")

    def _paragraph(self, row: int, content: str, opener: Token, opens_item: bool) -> Iterator[_Region]:
        content = "\n".join(line.lstrip(" \t") for line in content.split("\n"))
        box = TASK_BOX.match(content) if opens_item else None
        edges = [0, *(edge for match in DIRECTIVE.finditer(content) for edge in match.span()), len(content)]
        position = 0
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            skipped = box.end() if box and not start else 0
            run = content[start + skipped : end].lstrip("\n")
            row += content.count("\n", position, end - len(run))
            position = end - len(run)
            lines = run.rstrip(" \t\n").split("\n")
            column, last = self.lines[row].rfind(lines[0]), row + len(lines) - 1
            wrapped = any(not line.endswith(("  ", "\\")) for line in lines[:-1])
            width = max(_MIN_WIDTH, *map(len, lines)) if wrapped else 0
            yield from self._inline(
                "\n".join(lines),
                Container("paragraph" if opener.type == "paragraph_open" else "setext", starts_line=True, width=width),
                self.offsets[row] + column,
                self.offsets[last] + self.lines[last].rfind(lines[-1]) + len(lines[-1]),
                self._newline(row, column if position > skipped else column - skipped),
            )

    def _inline(self, content: str, container: Container, start: int, end: int, newline: str = "") -> Iterator[_Region]:
        block = read_inline(content, self.env)
        if has_prose(block):
            yield _Region(start, end, newline, [block], lambda blocks: write_inline(blocks[0], container, self.env))

    def _html(self, row: int, content: str) -> Iterator[_Region]:
        if _OPAQUE_HTML.match(content):
            return
        document = parse_html(content)
        lines = content.split("\n")
        first, last = lines[0].lstrip(" \t"), row + len(lines) - 1
        column = self.lines[row].rfind(first)
        yield _Region(
            self.offsets[row] + column,
            self.offsets[last] + len(self.lines[last]),
            self._newline(row, max(0, column - (len(lines[0]) - len(first)))),
            document.blocks,
            lambda blocks: _as_html_block(document.render(blocks, Outcome())),
        )

    def _newline(self, row: int, column: int) -> str:
        ending = self.endings[min(row, len(self.endings) - 1)] if self.endings else "\n"
        prefix = re.sub(r"\[\^[^\]]*\]:[ \t]*", "    ", self.lines[row][:column])
        return ending + re.sub(r"[^>\t]", " ", prefix)


def _translatable(tokens: list[Token]) -> Iterator[int]:
    """The indices of the tokens to translate.

    Blank lines split a `translate="no"` element into several Markdown blocks, so it is tracked across tokens here.
    """
    name, depth = "", 0
    for index, token in enumerate(tokens):
        if not depth and token.type in ("inline", "html_block"):
            yield index
        if token.type == "html_block" and not _OPAQUE_HTML.match(token.content):
            for tag in re.finditer(r"<(/?)(div|details|section|table|blockquote)\b[^<>]*>", token.content, re.I):
                if depth and tag[2].lower() == name:
                    depth += -1 if tag[1] else 1
                elif not depth and NO_TRANSLATE.search(tag[0]):
                    name, depth = tag[2].lower(), 1


def _as_html_block(html: str) -> str:
    """Make sure that Markdown still reads the translated HTML as one HTML block.

    A blank line would end the block, and an inline tag starts one only if it is alone on its line.
    """
    html = re.sub(r"\n\s*\n", "\n", html).lstrip(" \t\n")
    if not _OPAQUE_HTML.match(html) and [token.type for token in block_tokens(html, {})] == ["html_block"]:
        return html
    tag = re.match(r"""</?[a-zA-Z](?:[^<>"'\n]|"[^"\n]*"|'[^'\n]*')*>""", html)
    return f"{tag[0]}\n{html[tag.end() :].lstrip()}" if tag else f"<wbr>\n{html}"
