"""The served language pairs, and DeepL's codes for them."""

from contextlib import suppress

from docnmt import InputError, ModelPool
from nmt.languages.codes import is_auto, language_code, language_name, served_code, without_script
from nmt.languages.profile import profile

# DeepL's clients refuse to send these target languages without a region.
REGIONS = {"en": {"GB": "British", "US": "American"}, "pt": {"BR": "Brazilian", "PT": "European"}}


def pairs(pool: ModelPool) -> list[tuple[str, str]]:
    if not pool.knows_its_pairs():
        pool.preload()
    return pool.pairs()


def checked_pair(
    pool: ModelPool, source_lang: str | None, target_lang: str, *, any_script: bool = False
) -> tuple[str | None, str]:
    """Validate a request's languages, and return their codes without regions. A source to be detected is None."""
    offered = pairs(pool)
    target = _one_of({pair[1] for pair in offered}, target_lang, "target_lang", any_script)
    if source_lang is None or not source_lang.strip() or is_auto(source_lang):
        return None, target
    sources = {pair[0] for pair in offered if pair[1] == target}
    return _one_of(sources, source_lang, "source_lang", True, f" for translating into {target.upper()}"), target


def target_names(code: str) -> dict[str, str]:
    name = language_name(code)
    regional = {f"{code.upper()}-{region}": f"{name} ({kind})" for region, kind in REGIONS.get(code, {}).items()}
    bare = without_script(code)  # it stands for the usual script
    usual = {bare.upper(): name} if served_code(language_code(bare, "target_lang"), [code]) else {}
    return regional or usual | {code.upper(): name}


def supports_formality(code: str) -> bool:
    return profile(code).addressing.rewrite is not None


def glossary_pair(source: str, target: str) -> tuple[str, str]:
    """A glossary serves every script of its languages, as DeepL's serve every region."""
    return without_script(source), without_script(target)


def _one_of(codes: set[str], written: str, field: str, any_script: bool, purpose: str = "") -> str:
    with suppress(InputError):
        if code := served_code(language_code(written, field), codes, any_script=any_script):
            return code
    raise InputError(f"Value for '{field}' not supported{purpose}. Choose from {', '.join(sorted(codes)).upper()}.")
