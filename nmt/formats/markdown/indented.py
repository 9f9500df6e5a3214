"""Block rules for indented text that is prose: under a marker line of MkDocs or Hugo, and anywhere in MDX."""

import re

from markdown_it.rules_block import StateBlock

from nmt.formats.markdown.tags import Tags

MKDOCS_MARKER = r"""(?:(?:!!!|\?\?\?\+?) ++\S|===[!+]{0,2} ++")"""
_MKDOCS_MARKER = re.compile(MKDOCS_MARKER)


def marker_line(state: StateBlock, row: int, end: int, silent: bool) -> bool:
    """Reads a marker, or a line of tags, as a paragraph of its own, and then its indented body."""
    tags: Tags | None = state.env.get("tags")
    line = state.src[state.bMarks[row] + state.tShift[row] : state.eMarks[row]]
    alone = tags.alone_on(line) if tags else []
    is_admonition = bool(_MKDOCS_MARKER.match(line))
    if state.is_code_block(row) or not (is_admonition or any(tag.role != "word" for tag in alone)):
        return False
    if silent:  # a shortcode does not end the list item that it stands in, even if it is not indented
        return is_admonition or bool(tags and tags.is_mdx)
    state.push("paragraph_open", "p", 1).map = [row, row + 1]
    token = state.push("inline", "", 0)
    token.map, token.content, token.children = [row, row + 1], line.strip(), []
    state.push("paragraph_close", "p", -1)
    state.line = row + 1
    if is_admonition:
        _read_body(state, row + 1, end, state.sCount[row] + 4)
    elif alone[-1].role == "opens" and alone[-1].name.startswith("{{") and row + 1 < end and not state.isEmpty(row + 1):
        _read_body(state, row + 1, end, max(state.sCount[row + 1], state.sCount[row] + 4))
    return True


def mdx_indentation(state: StateBlock, row: int, end: int, silent: bool) -> bool:
    tags: Tags | None = state.env.get("tags")
    if not (tags and tags.is_mdx and state.is_code_block(row)):
        return False
    _read_body(state, row, end, state.sCount[row])
    return True


def _read_body(state: StateBlock, first: int, end: int, indent: int) -> None:
    """Reads the lines from `first` on that have this indentation, as if they had none."""
    last = next((row for row in range(first, end) if not state.isEmpty(row) and state.sCount[row] < indent), end)
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, last
    state.push("body_open", "div", 1)
    state.md.block.tokenize(state, first, last)
    state.push("body_close", "div", -1)
    (state.blkIndent, state.lineMax), state.line = outer, last
