"""Words that a model has dropped from a label, found without a reverse model.

A translation that lacks a word is likelier when the source lacks it too (Vamvas and Sennrich 2022). That costs a
scoring pass for each word, so it is asked only of a label that came back shorter than it went in.
"""

import regex

from nmt.safeguards.casing import capitalise

MAX_WORDS = 6  # of a label
_WORD = regex.compile(r"\p{L}{4,}")  # a shorter one is often an article, which a label may lose


def partial_sources(source: str, translation: str) -> list[tuple[str, str]]:
    """Each word that may have been dropped, with the source without it. The whole source comes first, for no word."""
    words = source.split()
    is_shorter = len(translation.split()) < len(words) and len(translation) < len(source)
    if not (is_shorter and 1 < len(words) <= MAX_WORDS and source[-1].isalnum()):
        return []
    rests = ((word, " ".join(words[:i] + words[i + 1 :])) for i, word in enumerate(words) if _WORD.fullmatch(word))
    return [("", source), *((word, capitalise(rest) if source[0].isupper() else rest) for word, rest in rests)]
