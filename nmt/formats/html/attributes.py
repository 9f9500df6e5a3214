"""The attributes that a translation changes: those that hold text for people, and those that name its language."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape, unescape
from typing import NamedTuple

from nmt.formats.document import Outcome
from nmt.languages.codes import is_right_to_left

SPACE = " \t\n\r\f"  # the white space that browsers collapse; no-break spaces are not part of it
SPACES = re.compile(f"[{SPACE}]+")
ATTRIBUTE = re.compile(r"""([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")

ANYWHERE = {"title", "aria-label", "aria-description", "aria-placeholder", "aria-roledescription", "aria-valuetext"}
BY_ELEMENT = {
    "area": {"alt"},
    "img": {"alt"},
    "input": {"alt", "placeholder"},
    "optgroup": {"label"},
    "option": {"label"},
    "table": {"summary"},
    "textarea": {"placeholder"},
    "th": {"abbr"},
    "track": {"label"},
}
DESCRIPTIONS = {"description", "keywords"} | {
    f"{site}:{name}" for site in ("og", "twitter") for name in ("title", "description", "image:alt")
}


class Edit(NamedTuple):
    """A replacement for a range of the source."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class StartTag:
    name: str
    start: int
    source: str
    attributes: Mapping[str, str | None]
    is_block: bool

    @property
    def end(self) -> int:
        return self.start + len(self.source)

    def get(self, name: str) -> str:
        """A keyword's value, in lower case."""
        return (self.attributes.get(name) or "").strip().lower()

    def texts(self) -> Iterator[tuple[str, str]]:
        """The name and text of each attribute that people read."""
        names = ANYWHERE | BY_ELEMENT.get(self.name, set())
        if self.name == "meta" and {self.get("name"), self.get("property")} & DESCRIPTIONS:
            names = {"content"}
        # A form sends the value of a submit button that has a name, and the server may compare it.
        is_button = self.get("type") in ("button", "reset") or (self.get("type") == "submit" and not self.get("name"))
        if self.name == "input" and is_button:
            names.add("value")
        for name in filter(names.__contains__, self.attributes):
            match = self._find(name)
            # If more follows the closing quote, it was a quote inside a template's expression.
            if match and match[2] and self.source[match.end()] in SPACE + "/>":
                value = match[2][1:-1] if match[2][0] in "\"'" else match[2]
                if any(map(str.isalpha, text := unescape(SPACES.sub(" ", value)).strip())):
                    yield name, text.replace("\xad", "")

    def edit(self, name: str, value: str) -> Edit:
        """The edit that gives an attribute this value, and adds the attribute if need be."""
        match = self._find(name)
        quote = "'" if match and (match[2] or "").startswith("'") else '"'
        escaped = escape(value, quote=False).replace(quote, escape(quote))
        quoted = quote + escaped.replace("\n", "&#10;") + quote
        if not match:
            return Edit(place := self.start + 1 + len(self.name), place, f" {name}={quoted}")
        if match[2] is None:
            return Edit(place := self.start + match.end(), place, f"={quoted}")
        return Edit(self.start + match.start(2), self.start + match.end(2), quoted)

    def _find(self, name: str) -> re.Match[str] | None:
        matches = ATTRIBUTE.finditer(self.source, 1 + len(self.name))
        return next((match for match in matches if match[1].lower() == name), None)


def language_edits(tags: list[StartTag], outcome: Outcome, *, xml: bool) -> Iterator[Edit]:
    """Give the page, and each element that is marked as the source language, the target's language and direction."""
    direction = "rtl" if outcome.right_to_left else "ltr"
    turned = outcome.right_to_left != is_right_to_left(outcome.source_lang)
    for tag in tags if outcome.target_lang else ():
        declared = [name for name in ("lang", "xml:lang") if name in tag.attributes]
        is_page = tag.name in ("html", "body")
        if tag.name == "meta" and tag.get("http-equiv") == "content-language":
            yield tag.edit("content", outcome.target_lang)
        if declared and not is_page and _primary(tag.get(declared[0])) != _primary(outcome.source_lang):
            continue  # a quotation in a third language, or a link to another edition
        if tag.name == "html" and not declared:
            declared = ["xml:lang" if xml else "lang"]
        yield from (tag.edit(name, outcome.target_lang) for name in declared)
        if tag.get("dir") in ("ltr", "rtl"):
            if tag.get("dir") != direction and (is_page or (turned and (tag.is_block or declared))):
                yield tag.edit("dir", direction)
        elif outcome.right_to_left and declared and "dir" not in tag.attributes:
            yield tag.edit("dir", direction)


def _primary(tag: str) -> str:
    return re.split("[-_]", tag)[0].lower()
