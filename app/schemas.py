"""The bodies of requests and answers, with their examples."""

from typing import Any, Literal, Self

from fastapi.openapi.models import Example
from pydantic import BaseModel, Field, model_validator

from docnmt import ModelInfo, Options


class DocumentRequest(Options):
    text: str | None = Field(None, description="The document. Give this or `sentences`.")
    sentences: list[str] | None = Field(None, description="Its sentences; `segments` answers them one to one.")
    target_lang: str = Field(description="Such as `en`, in any letter case; a region such as `EN-US` is accepted.")
    source_lang: str | None = Field(None, description="Detected among the served pairs when absent.")
    model: str | None = Field(None, description="A name from `/models`. By default the pair's, or its cascade.")
    format: Literal["text"] = "text"

    @model_validator(mode="after")
    def _one_document(self) -> Self:
        if (self.text is None) == (self.sentences is None):
            raise ValueError("Give exactly one of text and sentences.")
        return self


class Models(BaseModel):
    models: list[ModelInfo]


class Status(BaseModel):
    status: Literal["ok", "ready"]


REQUEST_EXAMPLES = {
    "text": Example(
        summary="A document",
        value={"text": "Der Zug kommt am 3. Mai an.\n\nWir holen dich ab.", "target_lang": "en"},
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
