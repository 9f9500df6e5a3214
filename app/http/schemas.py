"""The request and response bodies of the server's own API, with examples for OpenAPI."""

import json
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal, Self

from fastapi import UploadFile
from fastapi.openapi.models import Example
from pydantic import BaseModel, Field, field_validator, model_validator
from pydantic_core import from_json

from app.submission import Submission, SubmissionOptions, TranslationRequest
from docnmt import ModelInfo, Translation
from nmt.checkpoints.downloads import Download
from nmt.formats.registry import MAX_FILE_BYTES, Format, TextFormat, checked, format_of
from nmt.languages.codes import is_right_to_left, language_name
from nmt.languages.pairs import Pair
from nmt.languages.profile import profile


class DocumentRequest(TranslationRequest):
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

    def submission(self) -> Submission:
        fields = self.model_dump(include=set(SubmissionOptions.model_fields))
        if self.text is None:
            return Submission(SubmissionOptions(**fields, kind="sentences"), json.dumps(self.sentences).encode())
        return Submission(SubmissionOptions(**fields, kind="text"), checked("text", self.text).encode())


class FileRequest(TranslationRequest):
    file: UploadFile
    format: Format | None = Field(None, description="By default, what the file's extension says.")
    encoding: str = Field(
        "", description="Of a text file; by default what it declares, or UTF-8. The translation is in UTF-8."
    )
    details: bool = Field(False, description="Answer with JSON that has the segments, and the file in Base64.")

    @field_validator("glossary", "memory", "corrections", mode="before")
    @classmethod
    def _from_json(cls, value: Any) -> Any:
        return from_json(value) if isinstance(value, str) else value

    def submission(self) -> Submission:
        name = PureWindowsPath(self.file.filename or "document").name  # Windows paths split at both kinds of slash
        fields = self.model_dump(include=set(SubmissionOptions.model_fields))
        content = self.file.file.read(MAX_FILE_BYTES + 1)
        fields |= {"format": self.format or format_of(name, content), "kind": "file", "filename": name}
        return Submission(SubmissionOptions(**fields), content)


class FileDetails(Translation):
    file: str = Field(description="The translated file in Base64.")


class LanguageInfo(BaseModel):
    code: str
    name: str
    targets: list[str] = Field(description="The languages that it can be translated into, directly or through English.")

    @classmethod
    def of_pairs(cls, pairs: list[Pair]) -> list[Self]:
        targets: dict[str, list[str]] = {code: [] for pair in pairs for code in pair}
        for source, target in sorted(pairs):
            targets[source].append(target)
        return [cls(code=code, name=language_name(code), targets=targets[code]) for code in sorted(targets)]


class LanguageFeatures(BaseModel):
    formality: bool = Field(description="Whether `formality` changes a translation into it.")
    variants: list[str] = Field(description="The values of `target_lang` that choose one of its spellings.")
    right_to_left: bool

    @classmethod
    def of(cls, code: str) -> Self:
        language = profile(code)
        has_formality = language.addressing.rewrite is not None
        return cls(formality=has_formality, variants=list(language.variants), right_to_left=is_right_to_left(code))


class Models(BaseModel):
    models: list[ModelInfo]
    languages: list[LanguageInfo]
    features: dict[str, LanguageFeatures] = Field(description="By a language's code.")
    downloads: list[Download] = Field(description="The models that this server is downloading now.")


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
_WRONG_WORD = "Check that “Läufer” is the right word."
RESPONSE_EXAMPLE: dict[str, Any] = {
    "translation": "Der Läufer ist spülmaschinensicher.",
    "source_lang": "en",
    "target_lang": "de",
    "model": "en-de-concat",
    "segments": [
        {
            "source": "The strainer is dishwasher safe.",
            "translation": "Der Läufer ist spülmaschinensicher.",
            "context": [],
            "score": -4.032,
            "reconstruction": None,
            "warnings": [_WRONG_WORD],
            "doubts": [{"kind": "meaning", "message": _WRONG_WORD, "source": [], "translation": [[4, 10]]}],
            "origin": "model",
        }
    ],
    "usage": {"source_tokens": 7, "target_tokens": 12, "seconds": 0.09},
}
_RIGHT_PAIR = {"source": "Wir holen dich ab.", "translation": "We will pick you up."}
_WRONG_PAIR = {"source": "Die Miete beträgt 850 Euro.", "translation": "The rent is 580 euros."}
_WRONG_NUMBER = "These numbers or units are missing or changed in the translation: 850"
CHECK_EXAMPLES = {
    "pairs": Example(
        summary="A right translation and a wrong one",
        value={"source_lang": "de", "target_lang": "en", "pairs": [_RIGHT_PAIR, _WRONG_PAIR]},
    )
}
CHECK_RESPONSE_EXAMPLE: dict[str, Any] = {
    "source_lang": "de",
    "target_lang": "en",
    "model": "de-en-cascade",
    "segments": [
        {**_RIGHT_PAIR, "warnings": [], "doubts": []},
        {
            **_WRONG_PAIR,
            "warnings": [_WRONG_NUMBER],
            "doubts": [{"kind": "amount", "message": _WRONG_NUMBER, "source": [[18, 21]], "translation": [[12, 15]]}],
        },
    ],
}
