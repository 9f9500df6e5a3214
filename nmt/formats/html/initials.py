"""Drop caps. An element around a paragraph's first letter belongs on the first letter of the translation."""

import re
from dataclasses import replace

from nmt.formats.document import Block, Span, plain_text

_FIRST_LETTER = re.compile(r"[\"'“„‘«»¿¡(]?\w")


def without_initial(block: Block) -> tuple[Span | None, Block]:
    """The drop cap, if the block begins with one, and the block with that letter as plain text."""
    match block:
        case (Span(fixed=False) as first, *rest) if _holds_only_text(first):
            letter = plain_text(first.children)
            if _FIRST_LETTER.fullmatch(letter) and letter.isupper() and plain_text(tuple(rest))[:1].isalpha():
                return first, (letter + rest[0], *rest[1:]) if isinstance(rest[0], str) else (letter, *rest)
    return None, block


def with_initial(initial: Span, block: Block) -> Block:
    letter, rest = _cut(block)
    return (_holding(initial, letter), *rest)


def _holds_only_text(span: Span) -> bool:
    match span.children:
        case (Span(fixed=False) as inner,):
            return _holds_only_text(inner)
    return len(span.children) == 1 and isinstance(span.children[0], str)


def _holding(span: Span, letter: str) -> Span:
    inner = span.children[0]
    return replace(span, children=(_holding(inner, letter) if isinstance(inner, Span) else letter,))


def _cut(block: Block) -> tuple[str, Block]:
    """The first letter, and the block without it."""
    match block:
        case (str(text), *rest) if found := _FIRST_LETTER.match(text):
            return found[0], (text[found.end() :], *rest)
        case (Span(fixed=False) as span, *rest):
            letter, children = _cut(span.children)
            return letter, (replace(span, children=children), *rest)
    return "", block
