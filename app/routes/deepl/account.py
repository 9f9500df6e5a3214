"""`/languages` and `/usage`."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from app.http.admission import Owner
from app.http.parameters import parameters
from app.logs import key_name
from app.routes.deepl.languages import pairs, supports_formality, target_names
from app.storage.usage import UsageStore
from docnmt import ModelPool
from nmt.languages.codes import language_name, without_script

UNLIMITED = 10**12  # clients would treat a limit of 0 as already reached


class LanguagesQuery(BaseModel):
    type: Literal["source", "target"] = "source"


def add_routes(unqueued: APIRouter, pool: ModelPool, usage: UsageStore) -> None:
    @unqueued.api_route("/languages", methods=["GET", "POST"])
    def languages(query: Annotated[LanguagesQuery, Depends(parameters(LanguagesQuery))]) -> list[dict[str, Any]]:
        sources, targets = (sorted(set(codes)) for codes in zip(*pairs(pool), strict=True))
        if query.type == "source":
            bare = dict.fromkeys(map(without_script, sources))  # DeepL's source languages have no variants
            return [{"language": code.upper(), "name": language_name(code)} for code in bare]
        return [
            {"language": written, "name": name, "supports_formality": supports_formality(code)}
            for code in targets
            for written, name in target_names(code).items()
        ]

    @unqueued.api_route("/usage", methods=["GET", "POST"])
    def get_usage(owner: Owner) -> dict[str, int | str]:
        named = {"key_name": name} if (name := key_name.get()) else {}
        return {"character_count": usage.characters(owner), "character_limit": UNLIMITED, **named}
