"""Finding a glossary's terms in a sentence. The model reads the target term in the source term's place."""

import unicodedata
from collections.abc import Mapping

import regex

from nmt.text.protected import Found, Kept

ENDINGS = {"de": ("", "s", "es", "e", "en", "n", "er"), "en": ("", "s", "es")}
MIN_INFLECTED = 4  # letters; a shorter term with an ending is likely another word
_TOKEN = regex.compile(r"[\w\p{M}]+|\S")


class Glossary:
    """Terms match whole words in any letter case, the longest first. A term in capitals matches only those."""

    def __init__(self, terms: Mapping[str, str], language: str) -> None:
        self._terms: dict[tuple[str, ...], str] = {}
        for ending in reversed(ENDINGS.get(language, ("",))):  # so that a term as written wins
            for source, target in terms.items():
                if not ending or len(source) >= MIN_INFLECTED:
                    words = _TOKEN.findall(unicodedata.normalize("NFC", source))
                    words = words if source.isupper() else [word.lower() for word in words]
                    self._terms[(*words[:-1], words[-1] + ending)] = " ".join(target.split())
        self._lengths = sorted({len(words) for words in self._terms}, reverse=True)

    def find(self, text: str) -> Found:
        tokens = list(_TOKEN.finditer(text)) if self._terms else []
        start = 0
        while start < len(tokens):
            for length in self._lengths:
                run = tokens[start : start + length]
                words = tuple(token[0] for token in run)
                if target := self._terms.get(words) or self._terms.get(tuple(word.lower() for word in words)):
                    pattern = rf"(?<!\w){regex.escape(target)}(?=\w{{0,2}}(?!\w))"  # it may be inflected
                    yield run[0].start(), run[-1].end(), Kept(target, target, pattern, "at least once")
                    start += len(run) - 1
                    break
            start += 1
