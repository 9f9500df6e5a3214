"""`/v3/languages`: the languages of each of DeepL's resources, with their features."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from app.http.parameters import parameters
from app.routes.deepl.languages import pairs, supports_formality, target_names
from docnmt import ModelPool
from nmt.languages.codes import language_code, language_name, without_script
from nmt.languages.profile import profile

STABLE = {"status": "stable"}
# The features of every language. The server has none of the other resources, so they have no languages.
FEATURES = {"translate_text": ["glossary", "tag_handling"], "translate_document": ["glossary"], "glossary": []}


class Query(BaseModel):
    resource: Literal[
        "translate_text", "translate_document", "glossary", "voice", "write", "style_rules", "translation_memory"
    ]


def add_routes(unqueued: APIRouter, pool: ModelPool) -> None:
    @unqueued.get("/languages")
    def languages(query: Annotated[Query, Depends(parameters(Query))]) -> list[dict[str, Any]]:
        if query.resource not in FEATURES:
            return []
        served = pairs(pool)
        sources = {without_script(source) for source, _ in served}
        translates, codes = query.resource != "glossary", {target for _, target in served}
        targets = _target_names(codes) if translates else {c: language_name(c) for c in map(without_script, codes)}

        def features(tag: str) -> list[str]:
            detected = translates and tag in sources
            has_formality = translates and tag in targets and supports_formality(language_code(tag, "lang"))
            return FEATURES[query.resource] + ["auto_detection"] * detected + ["formality"] * has_formality

        return [
            {
                "lang": tag,
                "name": targets.get(tag) or language_name(tag),
                "usable_as_source": tag in sources,
                "usable_as_target": tag in targets,
                "features": dict.fromkeys(features(tag), STABLE),
                **STABLE,
            }
            for tag in sorted({*sources, *targets})
        ]


def _target_names(codes: set[str]) -> dict[str, str]:
    """Version 2's targets in BCP 47's letter case, with the bare languages and every variant that we write."""
    names: dict[str, str] = {}
    for code in codes:
        names |= {code: language_name(code)} | {tag: f"{language_name(code)} ({tag})" for tag in profile(code).variants}
        for written, name in target_names(code).items():
            language, dash, subtag = written.partition("-")
            names[f"{language.lower()}{dash}{subtag.title() if len(subtag) == 4 else subtag}"] = name
    return names
