"""Reads the inline Markdown of one paragraph, heading or cell as a block."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from markdown_it.token import Token
from markdown_it.utils import EnvType

from nmt.errors import LimitError
from nmt.formats.document import MAX_NESTING, Block, Span, plain_text
from nmt.formats.markdown.syntax import inline_tokens
from nmt.formats.markdown.tags import NO_TRANSLATE

_TAG = re.compile(r"<(/?)([a-z][a-z0-9-]*)", re.I)
_CODE_ELEMENTS = {"code", "kbd", "samp", "var", "tt", "pre", "script", "style", "math", "svg"}


@dataclass(frozen=True)
class Markup:
    """The source before and after a span's text. For a fixed span, `opening` holds the whole source."""

    opening: str
    closing: str = ""
    element: str = ""  # for emphasis: the HTML element to use where delimiters would not parse


def read_inline(text: str, env: EnvType) -> Block:
    tokens = inline_tokens(text, env)
    return _Reader(text, tokens).block(0, len(tokens), 0)


def has_prose(block: Block) -> bool:
    return any(node.strip() if isinstance(node, str) else not node.fixed and has_prose(node.children) for node in block)


def source_of(token: Token) -> str:
    if "source" in token.meta:
        return str(token.meta["source"])
    if token.type == "link_open":
        return "" if token.markup == "autolink" else "["
    return {"softbreak": " ", "hardbreak": "<br>"}.get(token.type) or token.markup or token.content


def _partners(tokens: list[Token]) -> dict[int, int]:
    """Map the index of each opening token to that of its closing token.

    HTML tags are paired only if both are inside the same emphasis or link.
    """
    partners = {}
    stack: list[tuple[str, int]] = []  # Markdown's own pairs have the name ""
    open_tags = [Counter[str]()]
    for index, token in enumerate(tokens):
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        name = tag[2].lower() if tag else ""
        if token.nesting > 0:
            stack.append(("", index))
            open_tags.append(Counter())
        elif tag and not tag[1]:
            stack.append((name, index))
            open_tags[-1][name] += 1
        elif token.nesting < 0 or (tag and open_tags[-1][name]):
            while stack[-1][0] != name:
                open_tags[-1][stack.pop()[0]] -= 1
            partners[stack.pop()[1]] = index
            open_tags[-1][name] -= 1
            if not tag:
                open_tags.pop()
    return partners


class _Reader:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.partners = _partners(tokens)
        self.hard_break = Markup("\\\n" if "\\\n" in text else "  \n")

    def block(self, index: int, end: int, depth: int) -> Block:
        if depth > MAX_NESTING:
            raise LimitError(f"The Markdown nests inline markup over {MAX_NESTING} deep. Flatten it and try again.")
        nodes = []
        while index < end:
            last = self.partners.get(index, index)
            nodes.append(self._leaf(self.tokens[index]) if last == index else self._pair(index, last, depth))
            index = last + 1
        joined: list[str | Span] = []
        for is_text, run in groupby(filter(None, nodes), lambda node: isinstance(node, str)):
            members = tuple(run)
            joined += [re.sub(r"[ \t\r\n]+", " ", plain_text(members))] if is_text else members
        return tuple(joined)

    def _leaf(self, token: Token) -> str | Span:
        if token.type in ("text", "text_special"):
            return token.content
        if token.type == "softbreak":
            return " "
        if token.type == "hardbreak":
            return Span(self.hard_break, ("\n",), fixed=True)
        markup = Markup(source_of(token))
        if token.type == "html_inline" and re.match(r"<br[\s/>]", token.content, re.I):
            return Span(markup, ("\n",), fixed=True)
        has_text = token.type in ("code_inline", "verbatim") and token.content
        return Span(markup, (token.content.replace("\n", " "),) if has_text else (), fixed=True)

    def _pair(self, first: int, last: int, depth: int) -> Span:
        opener, closer = self.tokens[first], self.tokens[last]
        children = self.block(first + 1, last, depth + 1)
        opening, closing = source_of(opener), source_of(closer)
        if opener.markup == "autolink":
            self.tokens[first + 1].content = ""  # the closing token holds all of the source
            return Span(Markup(closing), children, fixed=True)
        if opener.type == "link_open":
            fixed = not has_prose(children)
            if closing in ("]", "][]"):  # the link text is also its label, so the label must now be spelled out
                closing = f"][{closer.meta['label']}]"
        elif tag := _TAG.match(opening):
            fixed = tag[2].lower() in _CODE_ELEMENTS or bool(NO_TRANSLATE.search(opening))
        else:
            return Span(Markup(opening, closing, "del" if opener.tag == "s" else opener.tag), children)
        if not fixed:
            return Span(Markup(opening, closing), children)
        text = plain_text(children)
        return Span(Markup("".join(map(source_of, self.tokens[first : last + 1]))), (text,) if text else (), fixed=True)
