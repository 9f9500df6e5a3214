"""What a caller asks for, and what comes back."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, StringConstraints, model_validator

from nmt.config import Config
from nmt.search_options import MAX_BEAM_SIZE, MAX_LENGTH_PENALTY

MAX_TERMS, MAX_TERM_CHARACTERS = 10_000, 200
Term = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TERM_CHARACTERS)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
CheckLevel = Literal["full", "rules"]
Formality = Literal["auto", "formal", "informal"]


class Options(Config):
    use_context: bool = Field(True, description="False translates each sentence alone.")
    reconstruct: bool = Field(False, description="Add the greedy output of a cascade's intermediate decoder.")
    beam_size: int | None = Field(
        None, ge=1, le=MAX_BEAM_SIZE, description="1 is greedy. By default 4, unless the model sets its own."
    )
    length_penalty: float | None = Field(
        None, ge=0, le=MAX_LENGTH_PENALTY, description="By default 0.6, unless the model sets its own."
    )
    prune: bool | None = Field(
        None, description="False keeps all beams, however unlikely, which is slower. By default the model decides."
    )
    glossary: dict[Term, Term] = Field(
        default_factory=dict, max_length=MAX_TERMS, description="Source term -> the target term to use for it."
    )
    memory: dict[Text, Text] = Field(
        default_factory=dict, fail_fast=True, description="Source sentence -> its translation, which is used as it is."
    )
    corrections: dict[NonNegativeInt, str] = Field(
        default_factory=dict, fail_fast=True, description="A segment's index -> its final text. No other one changes."
    )
    separate_repeats: bool = Field(
        False, description="Give each copy of a repeated label or message its own segment, to correct it alone."
    )
    formality: Formality = Field("auto", description="How the reader is addressed. `auto` follows the document's cues.")
    check: CheckLevel = Field("full", description="`rules` skips the check of meaning, which costs a model pass.")
    safeguards: bool = Field(
        True, description="False gives the bare model's output: nothing protected, checked or retried. For research."
    )

    @model_validator(mode="after")
    def _needs_safeguards(self) -> Self:
        if (self.glossary or self.memory) and not self.safeguards:
            raise ValueError(f"A {'glossary' if self.glossary else 'memory'} cannot be used without safeguards.")
        if self.formality != "auto" and not self.safeguards:
            raise ValueError("formality cannot be chosen without safeguards.")
        return self


DoubtKind = Literal[
    "amount",
    "date",
    "name",
    "logic",
    "protected",
    "meaning",
    "length",
    "untranslated",
    "characters",
    "markup",
    "language",
    "formality",
]
Ranges = tuple[tuple[int, int], ...]


class Doubt(BaseModel):
    """Something that a reader should check, and where."""

    model_config = ConfigDict(frozen=True)

    kind: DoubtKind
    message: str
    source: Ranges = Field((), description="`[start, end]` in code points of the source; none for the whole sentence.")
    translation: Ranges = Field((), description="The same for the translation.")

    def moved(self, in_source: Callable[[int], int], in_translation: Callable[[int], int]) -> Self:
        """For texts that have been edited. Each function gives the new offset for an old one."""
        source = tuple((in_source(start), in_source(end)) for start, end in self.source)
        translation = tuple((in_translation(start), in_translation(end)) for start, end in self.translation)
        return self.model_copy(update={"source": source, "translation": translation})


class Segment(BaseModel):
    source: str
    translation: str
    context: list[str] = Field(default_factory=list, description="The sentences that the model was given.")
    score: float = Field(0.0, description="Log-probability divided by the length penalty; 0 if passed through.")
    reconstruction: str | None = None
    intermediate: str | None = Field(
        None,
        exclude_if=lambda text: text is None,
        description="The sentence in the language that it went through. Only a pair without a direct model has one.",
    )
    warnings: list[str] = Field(default_factory=list, description="What a reader should check.")
    doubts: list[Doubt] = Field(default_factory=list, description="For each warning, its kind and its words.")
    origin: Literal["model", "memory", "correction", "source"] = Field(
        "model", description="What wrote the translation; `source` for text that was left as it is."
    )

    def with_doubts(self, doubts: Iterable[Doubt]) -> Self:
        """A copy with these doubts in place of its own, and their messages as its warnings."""
        distinct = list(dict.fromkeys(doubts))
        return self.model_copy(update={"doubts": distinct, "warnings": [doubt.message for doubt in distinct]})

    @model_validator(mode="after")
    def _doubts_of_stored_warnings(self) -> Self:
        """A job that an earlier release began has stored segments with warnings only."""
        if self.warnings and not self.doubts:
            self.doubts = [Doubt(kind="meaning", message=warning) for warning in self.warnings]
        return self


class CheckedPair(BaseModel):
    source: str
    translation: str
    warnings: list[str] = Field(description="What a reader should check.")
    doubts: list[Doubt] = Field(description="For each warning, its kind and its words.")


class CheckResult(BaseModel):
    source_lang: str
    target_lang: str
    model: str | None = Field(description="The model that judged the meaning, if one did.")
    segments: list[CheckedPair] = Field(description="One for each pair, in order.")


class Usage(BaseModel):
    source_tokens: int = 0
    target_tokens: int = 0
    seconds: float = 0.0


class Translation(BaseModel):
    translation: str = Field(description="The whole document with its layout; for `sentences`, one a line.")
    source_lang: str
    target_lang: str
    model: str
    segments: list[Segment]
    usage: Usage
