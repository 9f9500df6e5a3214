"""What a training run is to do: the checked form of a recipe file."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, field_validator, model_validator

from nmt.config import Config
from nmt.model.config import Shape
from nmt.search import SearchOptions
from nmt.text.context import ContextConfig
from nmt.text.languages import language_code

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Data(Config):
    source_lang: str
    target_lang: str
    folder: UserPath = Path()  # what the corpora's paths are relative to
    train: tuple[str, ...] = ()
    valid: tuple[str, ...] = ()
    test: str | None = None  # read by studies only
    generated_documents: NonNegativeInt = 0  # in place of the three above
    max_tokens: int = Field(140, ge=8)
    cache: UserPath | None = None  # None: `cache` in the output folder

    @field_validator("source_lang", "target_lang")
    @classmethod
    def _code(cls, written: str) -> str:
        return language_code(written, "data")

    @field_validator("train", "valid", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if self.generated_documents and (self.train or self.valid or self.test):
            raise ValueError("set generated_documents to 0 to use a corpus")
        if not self.generated_documents and not (self.train and self.valid):
            raise ValueError("train and valid must each name a corpus")
        return self


class SubwordTraining(Config):
    kind: Literal["joint-bpe", "separate-unigram"] = "joint-bpe"
    size: int = Field(32000, ge=300)  # at most; 262 go to bytes and control pieces
    sample_pairs: PositiveInt = 500_000


class Base(Config):
    model: str
    adapter_rank: NonNegativeInt = 0  # 0 trains every weight


class Training(Config):
    batch_tokens: NonNegativeInt = 4096  # 0: no limit
    batch_sentences: NonNegativeInt = 0
    accumulate: PositiveInt = 1

    schedule: Literal["noam", "inverse-sqrt", "linear", "constant"] = "noam"
    rate: float = Field(1.0, gt=0)  # Noam's factor, or the highest learning rate of the others
    warmup_steps: NonNegativeInt = 4000
    betas: tuple[float, float] = (0.9, 0.98)
    clip_norm: float = Field(1.0, ge=0)  # 0: no clipping
    label_smoothing: float = Field(0.1, ge=0, lt=1)
    alpha: float = Field(0.5, gt=0, le=1)  # the translation's share of a cascade's loss

    max_epochs: PositiveInt = 100
    max_steps: NonNegativeInt = 0  # 0: no limit
    validate_every: NonNegativeInt = 0  # steps; 0: after each epoch
    patience: NonNegativeInt = 10  # validations without a new best; 0: never stop early
    save_every: PositiveInt = 1000  # steps, besides each validation

    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    threads: NonNegativeInt = 0  # 0: PyTorch's choice
    tensorboard: bool = True

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.batch_tokens or self.batch_sentences):
            raise ValueError("batch_tokens or batch_sentences must be above 0")
        if not all(0 <= beta < 1 for beta in self.betas):
            raise ValueError("betas must be at least 0 and below 1")
        return self


class Recipe(Config):
    output: UserPath
    seed: NonNegativeInt = 1
    data: Data
    subwords: SubwordTraining = SubwordTraining()
    base: Base | None = None
    model: Shape = Shape()
    context: ContextConfig = ContextConfig()
    training: Training = Training()
    search: SearchOptions | None = None  # None: the base's, or the usual

    @model_validator(mode="before")
    @classmethod
    def _default_window(cls, raw: Any) -> Any:
        """So that changing the architecture alone gives a valid recipe."""
        model, context = raw.get("model", {}), raw.get("context", {})
        if not (isinstance(model, dict) and isinstance(context, dict)):
            return raw
        alone = model.get("architecture", "sentence") == "sentence"
        window = None if alone else context.get("window", "prev2-src") or None
        return {**raw, "context": {**context, "window": window}}

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.context.check(self.model.architecture)
        if self.base is None and self.model.max_positions < 2 * self.data.max_tokens:
            raise ValueError("model.max_positions must be at least twice data.max_tokens")
        return self

    @property
    def cache(self) -> Path:
        return self.data.cache or self.output / "cache"
