"""The bodies of requests and answers, with their examples."""

from typing import Annotated, Any, Literal, Self

from fastapi import UploadFile
from fastapi.openapi.models import Example
from pydantic import BaseModel, Field, field_validator, model_validator
from pydantic_core import from_json

from docnmt import ModelInfo, Options, Translation
from nmt.formats.registry import Format, TextFormat


class Request(Options):
    target_lang: str = Field(description="Such as `en`, in any letter case; a region such as `EN-US` is accepted.")
    source_lang: str | None = Field(None, description="Detected among the served pairs when absent.")
    model: str | None = Field(None, description="A name from `/models`. By default the pair's, or its cascade.")

    @field_validator("format", mode="before", check_fields=False)
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value


class DocumentRequest(Request):
    text: str | None = Field(None, description="The document. Give this or `sentences`.")
    sentences: Annotated[list[str], Field(fail_fast=True)] | None = Field(
        None, description="Its sentences; `segments` answers them one to one."
    )
    format: TextFormat = "text"
    stream: bool = Field(False, description="Answer in NDJSON: each segment in order when ready, then the summary.")

    @model_validator(mode="after")
    def _one_document(self) -> Self:
        if (self.text is None) == (self.sentences is None):
            raise ValueError("Give exactly one of text and sentences.")
        return self


class FileRequest(Request):
    file: UploadFile
    format: Format | None = Field(None, description="By default, what the file's extension says.")
    encoding: str = Field("UTF-8", description="Of a text file. The translation is in UTF-8.")
    details: bool = Field(False, description="Answer with JSON that has the segments, and the file in Base64.")

    @field_validator("glossary", mode="before")
    @classmethod
    def _from_json(cls, value: Any) -> Any:
        return from_json(value) if isinstance(value, str) else value


class FileDetails(Translation):
    file: str = Field(description="The translated file in Base64.")


class Models(BaseModel):
    models: list[ModelInfo]


class Status(BaseModel):
    status: Literal["ok", "ready"]


REQUEST_EXAMPLES = {
    "text": Example(
        summary="A document",
        value={"text": "Der Zug kommt am 3. Mai an.\n\nWir holen dich ab.", "target_lang": "en"},
    ),
    "markup": Example(
        summary="HTML, with a glossary",
        value={
            "text": "<p>Das <b>Steuergerät</b> meldet einen Fehler.</p>",
            "format": "html",
            "target_lang": "en",
            "glossary": {"Steuergerät": "control unit"},
        },
    ),
    "sentences": Example(
        summary="Sentences already split, with greedy search",
        value={
            "sentences": ["The train is late.", "We will wait."],
            "source_lang": "en",
            "target_lang": "de",
            "beam_size": 1,
        },
    ),
}
ANSWER_EXAMPLE: dict[str, Any] = {
    "translation": "Der Zug ist verspätet.",
    "source_lang": "en",
    "target_lang": "de",
    "model": "en-de-sentence",
    "segments": [
        {
            "source": "The train is late.",
            "translation": "Der Zug ist verspätet.",
            "context": [],
            "score": -0.9,
            "reconstruction": None,
            "warnings": [],
        }
    ],
    "usage": {"source_tokens": 5, "target_tokens": 7, "seconds": 0.06},
}
