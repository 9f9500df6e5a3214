"""Locates the text of each block of Markdown in its source."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from markdown_it.token import Token
from markdown_it.utils import EnvType

from nmt.errors import LimitError
from nmt.formats.document import MAX_NESTING, Block, Outcome
from nmt.formats.html import parse_html
from nmt.formats.markdown.inline_writer import Container
from nmt.formats.markdown.regions import Region, enclosed_region, inline_region
from nmt.formats.markdown.syntax import DIRECTIVE, TASK_BOX, block_tokens
from nmt.formats.markdown.tag_spans import with_spans, without_spans
from nmt.formats.markdown.tags import NO_TRANSLATE, PLACEHOLDER, Tags

_OPAQUE_HTML = re.compile(r"\s*<(?:[!?]|(?:pre|script|style|textarea)(?:[\s>]|$))", re.I)
_CELL_END = re.compile(r"\s*(?:\||$)")
_TAG_LINE = re.compile(rf"^(?:{PLACEHOLDER.pattern}[ \t]*)+$", re.M)
_TAGS_AROUND_BREAK = re.compile(rf"{PLACEHOLDER.pattern} *\n(?={PLACEHOLDER.pattern})")
_NOTHING = re.compile("")
_MID_SENTENCE = re.compile(r"(?<=[\w,]\n).*\n(?=[^\W\d_]|[.,;)])")
_MIN_WIDTH = 40  # characters; a shorter line was not wrapped to fit a width


class Body:
    """Finds the regions of a page whose tags are hidden. The parser reports only lines, so columns are searched for."""

    def __init__(self, tags: Tags) -> None:
        parts = re.split(r"(\r\n?|\n)", tags.hidden.replace("\0", "\ufffd"))
        self.lines, self.endings = parts[::2], parts[1::2]
        self.offsets = [0, *accumulate(map(len, parts))][::2]
        self.env: EnvType = {"tags": tags}
        self._tags = tags
        self.headings: list[tuple[int, Region]] = []  # those whose anchor is made of their words, with their levels
        tokens = block_tokens("\n".join(self.lines), self.env)
        indices = list(_translatable(tokens))
        self.regions = list(self._regions(tokens, indices))
        read = [tokens[index].content for index in indices]
        read += ["".join(self.lines[slice(*link["map"])]) for link in self.env.get("references", {}).values()]
        self.without_code = "\n".join(read)
        self.live_tags = list(dict.fromkeys(map(int, PLACEHOLDER.findall(self.without_code))))  # by their numbers

    def _regions(self, tokens: list[Token], indices: Sequence[int]) -> Iterator[Region]:
        if any(token.level >= MAX_NESTING - 1 for token in tokens):  # beyond this depth the parser drops text
            raise LimitError(f"The Markdown nests lists or quotes over {MAX_NESTING} levels deep. Flatten them.")
        column = 0
        for index in indices:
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
                yield from inline_region(
                    token.content, self.offsets[row] + start, self.offsets[row] + column, container, self.env
                )
            elif opener.markup.startswith("#"):
                line = re.sub(r"[ \t]#+[ \t]*$", "", self.lines[row])
                start = self.offsets[row] + line.rfind(token.content)
                container = Container("atx", starts_line=False)
                regions = inline_region(token.content, start, start + len(token.content), container, self.env)
                yield from self._heading(opener, token.content, regions)
            else:
                regions = self._paragraph(row, token.content, opener, tokens[index - 2].type == "list_item_open")
                yield from self._heading(opener, token.content, regions)

    def _heading(self, opener: Token, content: str, regions: Iterator[Region]) -> Iterator[Region]:
        has_id = any(self._tags.of(tag).role in ("attached", "gap") for tag in PLACEHOLDER.finditer(content))
        own = list(regions)
        if opener.type == "heading_open" and not has_id:
            self.headings += [(int(opener.tag[1]), region) for region in own[-1:]]
        yield from own

    def _paragraph(self, row: int, content: str, opener: Token, opens_item: bool) -> Iterator[Region]:
        content = "\n".join(line.lstrip(" \t") for line in content.split("\n"))
        box = TASK_BOX.match(content) if opens_item else None
        cuts = self._kept_lines(content)
        position = 0
        for before, after in zip([None, *cuts], [*cuts, None], strict=True):
            start, end = before.end() if before else 0, after.start() if after else len(content)
            skipped = box.end() if box and not start else 0
            run = content[start + skipped : end].lstrip("\n")
            row += content.count("\n", position, end - len(run))
            position = end - len(run)
            lines = run.rstrip(" \t\n").split("\n")
            column, last = self.lines[row].rfind(lines[0]), row + len(lines) - 1
            wrapped = any(not line.endswith(("  ", "\\")) for line in lines[:-1])
            width = max(_MIN_WIDTH, *(len(self._tags.restored(line)) for line in lines)) if wrapped else 0
            yield from inline_region(
                "\n".join(lines),
                self.offsets[row] + column,
                self.offsets[last] + self.lines[last].rfind(lines[-1]) + len(lines[-1]),
                Container("setext" if opener.type == "heading_open" else "paragraph", starts_line=True, width=width),
                self.env,
                self._newline(row, column if position > skipped else column - skipped),
            )
            if after and (name := after.lastgroup):
                yield from self._title(row + content.count("\n", position, end), after, name)

    def _kept_lines(self, content: str) -> list[re.Match[str]]:
        """Directives, and lines that hold only tags, unless such a tag is a word in the middle of a sentence."""
        directives = list(DIRECTIVE.finditer(content))
        lines = [
            line
            for line in _TAG_LINE.finditer(DIRECTIVE.sub(lambda match: "." * len(match[0]), content))
            if any(tag.role != "word" for tag in self._tags.alone_on(line[0]))
            or not (following := _MID_SENTENCE.match(content, line.start()))
            or content[following.end()].isupper()
        ]
        # Elements that have a line each, like tabs, are no sentence.
        between = [
            _NOTHING.match(content, pair.start(2) - 1)
            for pair in _TAGS_AROUND_BREAK.finditer(content)
            if (self._tags.all[int(pair[1])].role, self._tags.all[int(pair[2])].role) == ("closes", "opens")
        ]
        return sorted([*directives, *lines, *filter(None, between)], key=re.Match.span)

    def _title(self, row: int, directive: re.Match[str], group: str) -> Iterator[Region]:
        column = (
            self.lines[row].rfind(directive[0].partition("\n")[0].rstrip()) + directive.start(group) - directive.start()
        )
        closing = {"quoted": '"', "bracketed": "]"}.get(group, "")
        yield from enclosed_region(directive[group], self.offsets[row] + column, closing, self.env)

    def _html(self, row: int, content: str) -> Iterator[Region]:
        document = parse_html(content)
        lines = content.split("\n")
        first, last = lines[0].lstrip(" \t"), row + len(lines) - 1
        column = self.lines[row].rfind(first)
        blocks = [with_spans(block, self._tags) for block in document.blocks]

        def write(translated: Sequence[Block]) -> str:
            pairs = zip(document.blocks, blocks, translated, strict=True)
            own = [source if new == old else without_spans(new) for source, old, new in pairs]
            return _as_html_block(document.render(own, Outcome()))

        newline = self._newline(row, max(0, column - (len(lines[0]) - len(first))))
        yield Region(self.offsets[row] + column, self.offsets[last] + len(self.lines[last]), blocks, write, newline)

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
        is_html = token.type == "html_block" and not _OPAQUE_HTML.match(token.content)
        if not depth and (token.type == "inline" or is_html):
            yield index
        if is_html:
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
