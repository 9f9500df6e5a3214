"""`/translate`: translating a list of texts."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends
from pydantic import Field, field_validator

from app.http.admission import Owner
from app.http.disconnect import CancelOnDisconnect
from app.http.memory import Room
from app.http.parameters import parameters
from app.routes.deepl.options import SharedOptions
from app.routes.deepl.splitting import SplittingOptions
from app.state import AppState
from app.storage.glossaries import GlossaryStore
from app.storage.usage import UsageStore
from app.submission import TranslationRequest
from app.translation_service import TranslationService
from docnmt import InputError
from docnmt.plan import Plan
from nmt.document.lines import block_sentences
from nmt.formats.registry import checked
from nmt.languages.codes import without_script

MAX_TEXTS = 1000
CONTEXT_CHARACTERS = 4000  # only the end of `context` is read; this is more than any model's window


class TextRequest(SharedOptions, SplittingOptions):
    text: list[str] = Field(min_length=1, max_length=MAX_TEXTS, fail_fast=True)
    context: str = ""
    preserve_formatting: bool = False  # has no effect, since we never correct formatting
    show_billed_characters: bool = False
    tag_handling_version: Literal["v1", "v2"] = "v1"
    model_type: Literal["quality_optimized", "prefer_quality_optimized", "latency_optimized"] | None = None

    @field_validator("text", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


def add_routes(queued: APIRouter, state: AppState, glossary_store: GlossaryStore, usage: UsageStore) -> None:
    @queued.api_route("/translate", methods=["GET", "POST"])
    def translate(
        params: Annotated[TextRequest, Depends(parameters(TextRequest))],
        owner: Owner,
        room: Room,
        progress: CancelOnDisconnect,
    ) -> dict[str, list[dict[str, Any]]]:
        text = checked("text", "".join(params.text))
        request = params.request(state.pool, glossary_store, owner)
        state.service.admit(params.text, "html" if params.tag_handling else "text", room, request.glossary)
        if params.model_type == "latency_optimized":
            request = request.model_copy(update={"beam_size": 1})
        plans = [_plan(params, number, state.service, request) for number in range(len(params.text))]
        sources = [plan.source_lang if request.source_lang else plan.detected_language for plan in plans]
        wanted = {n: plan for n, plan in enumerate(plans) if sources[n] != plan.target_lang and not plan.is_in_target}
        context, results = _context_sentences(params.context, plans), list(params.text)
        for n, result in zip(wanted, state.service.translate_each([*wanted.values()], progress, context), strict=True):
            results[n] = params.restore_whitespace(result, params.text[n], plans[n])
        usage.add(owner, len(text))
        items = zip(params.text, sources, results, strict=True)
        return {"translations": [_translation_json(params, *item) for item in items]}


def _plan(params: TextRequest, number: int, service: TranslationService, request: TranslationRequest) -> Plan[str]:
    try:
        return params.plan(params.text[number], service, request)
    except InputError as error:
        raise type(error)(f"Text {number + 1}: {error}") from error


def _context_sentences(context: str, plans: list[Plan[str]]) -> list[str]:
    if not (end := checked("context", context).strip()[-CONTEXT_CHARACTERS:]):
        return []
    return [end[start:stop] for start, stop in block_sentences(end, plans[0].source_lang, None)]


def _translation_json(params: TextRequest, text: str, source: str, translation: str) -> dict[str, Any]:
    """One item of `translations`. Fields without a value are left out, because clients do not expect null."""
    fields = {
        "detected_source_language": without_script(source).upper(),
        "text": translation,
        "billed_characters": len(text) if params.show_billed_characters else None,
        "model_type_used": params.model_type and params.model_type.removeprefix("prefer_"),
        "tag_handling_version": params.tag_handling and params.tag_handling_version,
    }
    return {name: value for name, value in fields.items() if value is not None}
