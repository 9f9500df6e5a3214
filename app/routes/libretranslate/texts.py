"""`/translate` and `/detect`."""

import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends
from pydantic import BaseModel, BeforeValidator, NonNegativeInt, field_validator

from app.http.disconnect import CancelOnDisconnect
from app.http.memory import Room
from app.http.parameters import RawParameters, parameters
from app.routes.libretranslate.languages import DetectedLanguage, Direction, Languages, detected_in
from app.state import AppState
from docnmt.plan import prose
from nmt.formats.registry import checked, parse
from nmt.languages.codes import language_code


class Texts(BaseModel):
    q: str | list[str]

    @field_validator("q", mode="before")
    @classmethod
    def _strings(cls, value: Any) -> Any:
        """Report one error. Left to itself, pydantic would report one for each type in the union."""
        if not value or not all(isinstance(text, str) for text in _listed(value)):
            raise ValueError("Input should be a string or a list of strings, and not empty")
        return value

    def texts(self) -> list[str]:
        """The texts as a list. They share one text's size limit, so that a list cannot multiply the work."""
        checked("q", "".join(self.q) if isinstance(self.q, list) else self.q)
        return _listed(self.q)


class TextsRequest(Texts, Direction):
    format: Annotated[Literal["text", "html"], BeforeValidator(lambda value: str(value).lower() or "text")] = "text"
    alternatives: NonNegativeInt = 0


def routes(state: AppState) -> APIRouter:
    router, service = state.admission.router(None, queued=True), state.service

    @router.post("/translate")
    def translate(
        params: Annotated[TextsRequest, Depends(parameters(TextsRequest))],
        raw: RawParameters,
        room: Room,
        progress: CancelOnDisconnect,
    ) -> dict[str, Any]:
        texts = params.texts()
        if not raw.json:  # browsers send a form's line breaks as CRLF
            texts = [re.sub(r"\r\n?", "\n", text) for text in texts]
        service.admit(texts, params.format, room)
        documents = [parse(text, params.format, language_code(params.target, "target")) for text in texts]
        languages = Languages(state.pool)
        choice = languages.choose(params, "\n".join(map(prose, documents)))
        plans = {n: plan for n, document in enumerate(documents) if (plan := languages.plan(service, document, choice))}
        count = params.alternatives if params.format == "text" else 0  # LibreTranslate has none for HTML
        translated = dict(zip(plans, service.versions_of_each([*plans.values()], progress, count), strict=True))
        versions = [translated.get(n, [text]) for n, text in enumerate(texts)]
        response: dict[str, list[Any]] = {"translatedText": [own[0] for own in versions]}
        if choice.detection:
            own = {n: detected_in(plan) for n, plan in plans.items() if plan.source_lang != choice.source}
            response["detectedLanguage"] = [own.get(n, choice.detection) for n in range(len(texts))]
        if params.alternatives:
            response["alternatives"] = [own[1:] for own in versions]
        return response if isinstance(params.q, list) else {name: values[0] for name, values in response.items()}

    @router.post("/detect")
    def detect(params: Annotated[Texts, Depends(parameters(Texts))]) -> list[DetectedLanguage]:
        return Languages(state.pool).detect("\n".join(params.texts()))

    return router


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
