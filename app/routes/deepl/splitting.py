"""Parsing and splitting a text according to `tag_handling`, `split_sentences` and the lists of tags."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from app.routes.deepl.options import Names
from app.submission import TranslationRequest
from app.translation_service import TranslationService
from docnmt import InputError
from docnmt.plan import Plan
from nmt.document.sentences import sentence_spans
from nmt.document.split import Split
from nmt.formats.document import Block, Document, plain_text
from nmt.formats.html import parse_html
from nmt.formats.messages.icu import CHOICE
from nmt.formats.text import parse_text
from nmt.formats.xml import Outline, parse_xml
from nmt.languages.codes import language_code

MAX_TAGS = 1000
SPACE = re.compile(r"\s+")


class SplittingOptions(BaseModel):
    tag_handling: Literal["xml", "html"] | None = None
    split_sentences: Literal["0", "1", "nonewlines"] | None = None
    outline_detection: bool = True
    ignore_tags: Names = Field(default_factory=list, max_length=MAX_TAGS)
    splitting_tags: Names = Field(default_factory=list, max_length=MAX_TAGS)
    non_splitting_tags: Names = Field(default_factory=list, max_length=MAX_TAGS)

    @field_validator("tag_handling", "split_sentences", mode="before")
    @classmethod
    def _as_in_a_form(cls, value: Any) -> Any:
        return str(int(value)) if isinstance(value, int) else None if value == "" else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.tag_handling and (self.ignore_tags or self.splitting_tags or self.non_splitting_tags):
            raise ValueError("ignore_tags, splitting_tags and non_splitting_tags need tag_handling.")
        if set(self.splitting_tags) & set(self.non_splitting_tags):
            raise ValueError("A tag cannot be in both splitting_tags and non_splitting_tags.")
        if self.tag_handling == "html" and not self.outline_detection:
            raise ValueError("outline_detection can be turned off only with tag_handling=xml.")
        return self

    def plan(self, text: str, service: TranslationService, request: TranslationRequest) -> Plan[str]:
        target = language_code(request.target_lang, "target_lang")
        if self.split_sentences == "0" and not self.tag_handling:
            line = SPACE.sub(_without_break, text.strip())
            return service.plan(
                replace(parse_text(line, target), presplit=True) if CHOICE.search(line) else [line], request
            )
        document = replace(self._parsed(text, target), presplit=self.split_sentences == "0")
        plan = service.plan(document, request)
        if self.split_sentences in ("0", "nonewlines") and self.tag_handling != "html":
            blocks = [_unwrap_lines(block, plan.source_lang) for block in document.blocks]
            plan = service.plan(replace(document, blocks=blocks), request) if blocks != document.blocks else plan
        return plan

    def restore_whitespace(self, translation: str, text: str, plan: Plan[str]) -> str:
        """Put back the white space around a text that was one sentence, and the line breaks of kept sentences."""
        if self.split_sentences not in ("0", "nonewlines") or self.tag_handling:
            return translation
        if self.split_sentences == "nonewlines":
            return _with_line_breaks(translation, text, plan.split)
        return text.replace(text.strip(), translation, 1)

    def _parsed(self, text: str, target: str) -> Document[str]:
        ignored, splitting, non_splitting = map(set, (self.ignore_tags, self.splitting_tags, self.non_splitting_tags))
        if self.tag_handling == "xml":
            return parse_xml(text, Outline(ignored, splitting, non_splitting, self.outline_detection))
        if self.tag_handling is None:
            return replace(parse_text(text, target), wrapped=False)
        if self.split_sentences == "1" and "\n" in text.strip():
            raise InputError("split_sentences=1 is not supported for HTML of several lines. Use nonewlines, and <br>.")
        return parse_html(text, ignored=ignored, splitting=splitting, non_splitting=non_splitting)


def _unwrap_lines(block: Block, language: str) -> Block:
    """Replace the line breaks inside sentences by spaces, and keep those between sentences."""
    text = plain_text(block)
    if "\n" not in text:
        return block
    characters = list(text)
    for start, end in sentence_spans(re.sub(r"\s", " ", text), language):
        for space in SPACE.finditer(text, start, end):
            if "\n" in space[0]:
                characters[space.start() : space.end()] = [" ", *[""] * (len(space[0]) - 1)]
    return _replace_characters(block, iter(characters))


def _with_line_breaks(translation: str, text: str, split: Split[str]) -> str:
    """The translation, with each sentence that was kept for its language laid out as it is in the text."""
    words, pieces, position = re.finditer(r"\S+", text), list[str](), 0
    for number, sentence in enumerate(split.sentences if split.mixture.others else ()):
        own = list(islice(words, len(sentence.split())))
        if [word[0] for word in own] != sentence.split():
            break  # a sentence ends without a space, so the words can no longer be counted off
        if number in split.mixture.others and (start := translation.find(sentence, position)) >= 0:
            pieces += [translation[position:start], text[own[0].start() : own[-1].end()]]
            position = start + len(sentence)
    return "".join([*pieces, translation[position:]])


def _replace_characters(block: Block, characters: Iterator[str]) -> Block:
    """Rebuild a block with the same markup, taking the next item of `characters` for each character of its text."""
    nodes = (
        "".join(islice(characters, len(node)))
        if isinstance(node, str)
        else replace(node, children=_replace_characters(node.children, characters))
        for node in block
    )
    return tuple(node for node in nodes if node != "")


def _without_break(space: re.Match[str]) -> str:
    return " " if "\n" in space[0] else space[0]
