"""The part of a profile that knows how a language addresses the reader, formally or informally."""

from dataclasses import dataclass
from typing import Literal

Register = Literal["formal", "informal"]


@dataclass(frozen=True)
class Cues:
    """Patterns that show one register in a source. They match in any letter case, unless they say otherwise."""

    pronouns: str = "(?!)"  # the language's own pronouns and verb forms for it
    salutation: str = "(?!)"  # matches at a sentence's start; its group `name`, if any, must be a given name
    wording: str = "(?!)"  # closings, pet names, chat style or the phrases of trade: hints, which are counted


@dataclass(frozen=True)
class Addressing:
    formal: Cues = Cues()
    informal: Cues = Cues()
    group: str = "(?!)"  # shows that several people are addressed
