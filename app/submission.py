"""A document to translate, with its options. Routes build submissions, and jobs store them."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field, field_validator

from docnmt import Options
from nmt.config import Config
from nmt.document.split import Source
from nmt.formats.registry import Format, checked, parse_file, read_text
from nmt.formats.survey import Survey, survey_file, survey_text
from nmt.results import CheckLevel


class TranslationRequest(Options):
    """The translation options, together with the languages and the model."""

    target_lang: str = Field(
        description="Such as `en`, in any letter case; `en-GB`, `en-US` and `de-CH` set the spelling."
    )
    source_lang: str | None = Field(None, description="Detected among the served pairs when absent.")
    model: str | None = Field(None, description="A name from `/models`. By default the pair's, or its cascade.")

    @field_validator("format", mode="before", check_fields=False)  # subclasses declare the field
    @classmethod
    def _lower_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value


class SubmissionOptions(TranslationRequest):
    """Jobs store this as JSON. A new field needs a default, so that jobs from earlier releases still load."""

    kind: Literal["text", "sentences", "file"]
    format: Format = "text"
    encoding: str = ""
    filename: str = "document"
    details: bool = False


class SentencePair(Config):
    source: str
    translation: str


class CheckRequest(Config):
    """Anyone's translations, to be checked."""

    pairs: list[SentencePair] = Field(fail_fast=True, description="Sentences or paragraphs, each with its translation.")
    target_lang: str = Field(description="The language of the translations, such as `en`.")
    source_lang: str | None = Field(None, description="Detected among the served pairs when absent.")
    model: str | None = Field(None, description="The model that judges the meaning. By default the pair's.")
    check: CheckLevel = Field("full", description="`rules` skips the check of meaning, and needs no model.")


@dataclass(frozen=True)
class Submission:
    options: SubmissionOptions
    content: bytes  # depending on `options.kind`: a text in UTF-8, a JSON list of sentences, or a file

    def survey(self) -> Survey:
        options = self.options
        if options.kind == "file":
            return survey_file(self.content, options.format, options.encoding)
        if options.kind == "text":
            return survey_text(self.content.decode(), options.format)
        sentences = json.loads(self.content)
        return Survey(characters=len(checked("sentences", "\n".join(sentences))), ends=len(sentences))

    def parse(self) -> Source[Any]:
        options = self.options
        if options.kind == "file":
            return parse_file(self.content, options.format, options.encoding, options.target_lang)
        document = self.content.decode() if options.kind == "text" else json.loads(self.content)
        return read_text(document, options.format, options.target_lang)
