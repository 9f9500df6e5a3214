"""What a caller asks for, and what comes back."""

from pydantic import BaseModel, Field

from nmt.config import Config
from nmt.search import MAX_BEAM_SIZE, MAX_LENGTH_PENALTY


class Options(Config):
    use_context: bool = Field(True, description="False translates each sentence alone.")
    reconstruct: bool = Field(False, description="Add the greedy output of a cascade's intermediate decoder.")
    beam_size: int | None = Field(
        None, ge=1, le=MAX_BEAM_SIZE, description="1 is greedy. By default 4, unless the model sets its own."
    )
    length_penalty: float | None = Field(
        None, ge=0, le=MAX_LENGTH_PENALTY, description="By default 0.6, unless the model sets its own."
    )


class Segment(BaseModel):
    source: str
    translation: str
    context: list[str] = Field(default_factory=list, description="The sentences that the model was given.")
    score: float = Field(0.0, description="Log-probability divided by the length penalty; 0 if passed through.")
    reconstruction: str | None = None
    warnings: list[str] = Field(default_factory=list, description="What a reader should check.")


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
