"""Language codes, and telling which of a few languages a text is in."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from nmt.errors import InputError

SAMPLE_CHARACTERS = 2000


def language_code(written: str, field: str) -> str:
    """`en` for `EN`, `en-US` or `en_GB`."""
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*", written.strip().lower())
    if not match:
        raise InputError(f"{field}: {written[:40]!r} is not a language code such as 'de' or 'en-US'.")
    return match[1]


def detect_language(text: str, candidates: Sequence[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    ranking = [language for language, _ in _identifier().rank(text.strip()[:SAMPLE_CHARACTERS])]
    if unknown := set(candidates) - set(ranking):
        raise InputError(f"source_lang is needed, since {', '.join(sorted(unknown))} cannot be detected.")
    return min(candidates, key=ranking.index)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
