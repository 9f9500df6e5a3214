"""The parameters that `/translate` and `/document` share, including the unsupported ones that are refused."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, field_validator, model_validator

from app.routes.deepl.dictionaries import in_words
from app.routes.deepl.languages import checked_pair, glossary_pair, supports_formality
from app.storage.glossaries import GlossaryStore
from app.submission import TranslationRequest
from docnmt import InputError, ModelPool
from nmt.languages.codes import variant_tag
from nmt.results import MAX_TERMS, Formality

FORMALITIES: dict[str, Formality] = {"default": "auto", "more": "formal", "less": "informal"}


def _comma_separated(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
        return value
    return [name.strip() for item in items for name in item.split(",") if name.strip()]


Names = Annotated[list[str], Field(fail_fast=True), BeforeValidator(_comma_separated)]


class SharedOptions(BaseModel):
    target_lang: str
    source_lang: str | None = None
    formality: Literal["default", "more", "less", "prefer_more", "prefer_less"] = "default"
    glossary_id: str = ""
    glossary_ids: Names = Field(default_factory=list, max_length=5)
    style_id: Any = None
    translation_memory_id: Any = None
    translation_memory_threshold: Any = None
    custom_instructions: Any = None

    @field_validator("style_id", "translation_memory_id", "translation_memory_threshold", "custom_instructions")
    @classmethod
    def _unsupported(cls, value: Any) -> None:
        if value not in ("", []):
            raise ValueError("not supported by this server. Leave it out.")

    @model_validator(mode="after")
    def _one_way_to_name_glossaries(self) -> Self:
        if self.glossary_id and self.glossary_ids:
            raise ValueError("Give glossary_id or glossary_ids, but not both.")
        return self

    def request(self, pool: ModelPool, glossary_store: GlossaryStore, owner: str) -> TranslationRequest:
        """Convert these parameters to our own request. If several glossaries have a term, the first one wins."""
        source, target = checked_pair(pool, self.source_lang, self.target_lang)
        terms: dict[str, str] = {}
        for id in [self.glossary_id] if self.glossary_id else self.glossary_ids:
            if source is None:
                raise InputError("source_lang is needed with a glossary.")
            glossary, pair = glossary_store.get(owner, id), glossary_pair(source, target)
            if pair not in glossary.entry_counts:
                raise InputError(f"{in_words(glossary)} source_lang and target_lang must match.")
            terms = glossary_store.entries(glossary, pair) | terms
        if len(terms) > MAX_TERMS:
            raise InputError(f"glossary_ids: they have {len(terms):,} terms together, and the limit is {MAX_TERMS:,}.")
        languages = {"source_lang": source, "target_lang": variant_tag(self.target_lang, target) or target}
        return TranslationRequest.model_validate({**languages, "glossary": terms, "formality": self._formality(target)})

    def _formality(self, target: str) -> Formality:
        """As at DeepL, `more` and `less` are refused even for a language that has no registers."""
        if supports_formality(target):
            return FORMALITIES[self.formality.removeprefix("prefer_")]
        if self.formality in ("more", "less"):
            raise InputError(
                f"'formality' is not supported for target_lang {target.upper()}. Send prefer_{self.formality}."
            )
        return "auto"
