"""The target language as office programs want it for spelling, hyphenation and the direction of text."""

from dataclasses import dataclass
from typing import Literal

from babel.core import get_global

from nmt.formats.document import Outcome
from nmt.languages.codes import is_right_to_left

ScriptClass = Literal["western", "asian", "complex"]  # a run has a language and a font for each of the three

_ASIAN = frozenset({"Hans", "Hant", "Jpan", "Kore"})
_COMPLEX = frozenset(
    {"Beng", "Deva", "Gujr", "Guru", "Khmr", "Knda", "Laoo", "Mlym", "Mymr", "Orya", "Sinh", "Taml", "Telu", "Thai"}
)
_NO_LANGUAGE = "zxx"  # marks text that is never checked, such as code


@dataclass(frozen=True)
class Proofing:
    language: str
    region: str  # without one, no dictionary is found
    script_class: ScriptClass
    right_to_left: bool
    turns: bool  # the source ran in the other direction
    source_language: str

    @staticmethod
    def of(outcome: Outcome) -> "Proofing | None":
        if not outcome.target_lang:
            return None
        language, *subtags = outcome.target_lang.split("-")
        likely = get_global("likely_subtags")
        _, script, region = likely.get("_".join([language, *subtags]), likely.get(language, "__")).split("_")
        region = next((subtag for subtag in subtags if len(subtag) == 2), region if region.isalpha() else "")
        is_complex = outcome.right_to_left or script in _COMPLEX
        script_class: ScriptClass = "complex" if is_complex else "asian" if script in _ASIAN else "western"
        turns, source = is_right_to_left(outcome.source_lang) != outcome.right_to_left, outcome.source_lang
        return Proofing(language, region, script_class, outcome.right_to_left, turns, source.partition("-")[0])

    @property
    def tag(self) -> str:
        return f"{self.language}-{self.region}".rstrip("-")

    def replaces(self, tag: str | None, *, translated: bool) -> bool:
        """Whether text that is marked with `tag` gets the target language. Text left in a third language does not."""
        language = (tag or "").partition("-")[0].lower()
        return language != _NO_LANGUAGE and (translated or language == self.source_language != "")
