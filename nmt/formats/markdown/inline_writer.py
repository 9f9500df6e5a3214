"""Writes a block as inline Markdown, with the least escaping that still parses back to the same block."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it.common.utils import isMdAsciiPunct, isPunctChar
from markdown_it.token import Token
from markdown_it.utils import EnvType

from nmt.formats.document import Block
from nmt.formats.markdown.inline_reader import source_of
from nmt.formats.markdown.syntax import DIRECTIVE, TASK_BOX, URL_TAIL, block_tokens, inline_tokens

_WRAP_POINT = "\0"  # marks a space at which a line may be wrapped; parsed text never contains NUL
_SEPARATOR = "<!---->"  # an empty comment, which separates two pieces of markup invisibly
_PLACEHOLDER = r"\{\{[^{}]*\}\}|\{%[^{}]*%\}"

_NOTHING = re.compile(r"(?P<mark>(?!))")
_LIKELY_MARKUP = re.compile(
    rf"{_PLACEHOLDER}|{URL_TAIL.pattern}|[^\W_]_+(?=[^\W_])| [*_~<]+(?= )"
    r"|(?P<mark>[*_~`\[\]]|\$(?!\d)|\\(?![^\W_])|<|&(?=#?\w+;)|!$|^\()"
)
_ALL_MARKUP = re.compile(r"(?P<mark>[*_~`\[\]$\\<&!(:])")
# A backslash before a bracket may be read as the edge of a formula, so the last resort is to write these as entities.
_ALL_AS_ENTITIES = re.compile(r"(?P<mark>[*_~`$<&!:])|(?P<entity>[\[\]\\(])")
# The attempts in order: which characters to escape, and whether emphasis may use delimiters instead of HTML.
_ESCAPE_LEVELS = [
    (_NOTHING, True),
    (_LIKELY_MARKUP, True),
    (_LIKELY_MARKUP, False),
    (_ALL_MARKUP, False),
    (_ALL_AS_ENTITIES, False),
]
_ENTITIES = {ord("\n"): "&#10;", ord("\r"): "&#13;", ord("\xa0"): "&nbsp;"}


@dataclass(frozen=True)
class Container:
    """The kind of element that a block is written into, which decides how it is escaped and wrapped."""

    kind: Literal["paragraph", "atx", "setext", "cell", "title"]
    starts_line: bool
    width: int = 0  # in characters; 0 for no wrapping
    spelling: tuple[tuple[str, str], ...] = ()  # characters that are always escaped, each with its escape


@dataclass
class _Piece:
    kind: Literal["text", "fixed", "markup", "open", "close", "break"]  # "open" and "close" are emphasis
    source: str
    element: str = ""


def write_inline(block: Block, container: Container, env: EnvType) -> str:
    """Write a block, escaping more on each attempt until the parser reads it back correctly.

    Whether a character counts as markup can depend on the whole paragraph, so only the parser can decide.
    """
    for escaped, delimiters in _ESCAPE_LEVELS:
        pieces = _flatten(block)
        _resolve_breaks(pieces)
        _choose_delimiters(pieces, delimiters)
        lines = _wrap("".join(_escape(pieces, escaped, container)), container.width)
        text = "\n".join(map(_escape_line_start, lines) if container.starts_line else lines)
        if container.kind == "atx":
            text = re.sub(r"(?<![^ \t])#+$", r"\\\g<0>", text)
        if _without_spaces(_parsed_text(inline_tokens(text, env))) == _without_spaces(_expected_text(pieces, env)):
            break
    if container.kind == "cell":  # a trailing backslash would escape the `|` that ends the cell
        return text.replace("|", "\\|") + " " * text.endswith("\\")
    return text


def _flatten(block: Block) -> list[_Piece]:
    pieces: list[_Piece] = []
    for node in block:
        if isinstance(node, str):
            pieces.append(_Piece("text", node.replace(_WRAP_POINT, "\ufffd")))
        elif node.fixed:
            pieces.append(_Piece("break" if node.tag.opening.endswith("\n") else "fixed", node.tag.opening))
        elif node.tag.element:
            # Delimiters must touch their text, so spaces move outside them. Empty emphasis is dropped.
            inner = _flatten(node.children)
            before, after = _take_space(inner, 0), _take_space(inner, -1)
            if any(piece.source for piece in inner):
                element = node.tag.element
                inner = [_Piece("open", node.tag.opening, element), *inner, _Piece("close", node.tag.closing, element)]
            pieces += [before, *inner, after]
        else:
            pieces += [_Piece("markup", node.tag.opening), *_flatten(node.children), _Piece("markup", node.tag.closing)]
    joined: list[_Piece] = []
    for piece in pieces:
        if joined and joined[-1].kind == piece.kind == "text":
            joined[-1].source += piece.source
        elif piece.source:
            joined.append(piece)
    return joined


def _take_space(pieces: list[_Piece], side: int) -> _Piece:
    if not pieces or pieces[side].kind != "text":
        return _Piece("text", "")
    text = pieces[side].source
    rest = pieces[side].source = text.rstrip() if side else text.lstrip()
    return _Piece("text", text.removeprefix(rest) if side else text.removesuffix(rest))


def _resolve_breaks(pieces: list[_Piece]) -> None:
    """Use `<br>` where a Markdown hard break would not parse: it needs content before it and text after it."""
    visible = [piece for piece in pieces if piece.kind == "break" or piece.source.strip()]
    for index, piece in enumerate(visible):
        if piece.kind == "break" and (index in (0, len(visible) - 1) or visible[index + 1].kind in ("break", "close")):
            piece.kind, piece.source = "fixed", "<br>"


def _choose_delimiters(pieces: list[_Piece], delimiters: bool) -> None:
    """Keep each emphasis delimiter if it parses in its new position. Otherwise swap `*` and `_`, or use HTML."""
    padded = [_Piece("text", " "), *pieces, _Piece("text", " ")]
    stack = []
    for last, closer in enumerate(padded):
        if closer.kind == "open":
            stack.append(last)
        elif closer.kind == "close":
            first = stack.pop()
            opener, previous = padded[first], padded[first - 1]
            other = opener.source.translate(str.maketrans("*_", "_*"))
            opener.source, closer.source = next(
                (
                    (mark, mark)
                    for mark in (opener.source, other)
                    if delimiters
                    and not (previous.kind == "close" and previous.source[0] == mark[0])
                    and _flanks(mark, _neighbour(padded, first, -1, mark), _neighbour(padded, first, 1, mark))
                    and _flanks(mark, _neighbour(padded, last, 1, mark), _neighbour(padded, last, -1, mark))
                ),
                (f"<{opener.element}>", f"</{opener.element}>"),
            )


def _neighbour(pieces: list[_Piece], index: int, step: int, mark: str) -> str:
    """The character beside the run of delimiters that `mark` would be part of."""
    kind = pieces[index].kind
    index += step
    while pieces[index].kind == kind and pieces[index].source[0] == mark[0]:
        index += step
    return pieces[index].source[-1 if step < 0 else 0]


def _flanks(mark: str, outside: str, inside: str) -> bool:
    """Whether CommonMark's flanking rules allow the delimiter between these two characters."""
    apart = outside.isspace() or _is_punctuation(outside)
    return not inside.isspace() and (apart or not (mark[0] == "_" or _is_punctuation(inside)))


def _is_punctuation(character: str) -> bool:
    return isMdAsciiPunct(ord(character)) or isPunctChar(character)


def _escape(pieces: list[_Piece], escaped: re.Pattern[str], container: Container) -> Iterator[str]:
    previous = _Piece("text", " ")
    for piece in pieces:
        source = piece.source
        if _needs_separator(previous, piece):
            yield _SEPARATOR
        if piece.kind == "text":
            spelling = dict(container.spelling)
            parts = re.split(f"([{''.join(spelling)}\0])", source)
            source = "".join(spelling.get(part) or escaped.sub(_escaped, part) for part in parts).translate(_ENTITIES)
            source = re.sub(rf"({_PLACEHOLDER})| +", lambda match: match[1] or _WRAP_POINT, source)
            if container.kind == "setext":  # even an escaped `|` would turn the heading and its underline into a table
                source = source.replace("|", "&#124;")
        yield source
        previous = piece


def _escaped(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};" if match.lastgroup == "entity" else "\\" * bool(match["mark"]) + match[0]


def _needs_separator(left: _Piece, right: _Piece) -> bool:
    """Whether two pieces would merge: code beside code, math beside a word, or a shortcut reference before a link."""
    end, start = left.source[-1], right.source[0]
    if right.kind == "fixed" and start == "$" and re.match(r"[\w$]", end):
        return True
    if left.kind != "fixed":
        return False
    if end == "]":
        footnotes = left.source[:2] == right.source[:2] == "[^"
        return right.kind != "text" and start == "[" and not footnotes
    return end == start == "`" or (end == "$" and bool(re.match(r"[\w$]", start)))


def _wrap(text: str, width: int) -> list[str]:
    lines = []
    for unwrapped in text.split("\n"):
        first, *words = re.split(f"{_WRAP_POINT}+", unwrapped.lstrip(_WRAP_POINT + " \t").rstrip(_WRAP_POINT + "\t"))
        line = [first]
        length = len(first)
        for word in words:
            length += 1 + len(word)
            if 0 < width < length and re.match(r"[(\[*_`\"]{0,2}[^\W\d_]", word) and not line[-1].endswith("\\"):
                lines.append(" ".join(line))
                line, length = [], len(word)
            line.append(word)
        lines.append(" ".join(line))
    return lines


def _escape_line_start(line: str) -> str:
    """Keep a line from being read as a list item, heading, underline, link definition or other block syntax."""
    if not line or line[0].isalpha():
        return line
    special = (
        re.match(r"[-=:| \t]+$|[:~][ \t]|\[[^\]]*\]:|\$\$(?!.*\$\$)", line)
        or TASK_BOX.match(line)
        or DIRECTIVE.match(line)
    )
    if not special and [token.type for token in block_tokens(line, {})][:1] == ["paragraph_open"]:
        return line
    if line[0] in "<[`$":  # this may be real markup, which a backslash would disable; a leading space is invisible
        return "&#32;" + line
    return line if line[0] == "{" else re.sub(r"^\d*", r"\g<0>\\", line)


def _expected_text(pieces: list[_Piece], env: EnvType) -> Iterator[str]:
    """What `_parsed_text` should give if the pieces were written correctly."""
    for piece in pieces:
        if piece.kind == "text":
            yield piece.source
        elif piece.kind == "fixed":
            yield from _parsed_text(inline_tokens(piece.source, env))
        else:
            yield "\0<br>\0" if piece.kind == "break" else f"\0{piece.source}\0"


def _parsed_text(tokens: list[Token]) -> Iterator[str]:
    """The text that the parser read, with each piece of markup between two NULs."""
    for token in tokens:
        if token.type in ("text", "text_special", "softbreak"):
            yield token.content
        elif (source := source_of(token)) != _SEPARATOR:
            yield f"\0{source}\0"


def _without_spaces(parts: Iterable[str]) -> str:
    return "".join("".join(parts).split())
