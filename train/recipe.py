"""The schema of a recipe: every setting of a training run, with its default and its checks."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    field_validator,
    model_validator,
)

from nmt.config import Config
from nmt.context.windows import ContextConfig
from nmt.habits import MeaningLimits
from nmt.languages.codes import corpus_code
from nmt.model.config import Shape
from nmt.search_options import SearchOptions

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_one_or_many)]


class BackTranslation(Config):
    model: str  # a model that translates from the target language into the source language
    text: Names = Field(min_length=1)  # files in the target language, with one sentence per line


class Data(Config):
    source_lang: str
    target_lang: str
    folder: UserPath = Path()  # the paths of the corpora are relative to this folder
    train: Names = ()
    valid: Names = ()
    test: str | None = None  # read by studies only
    generated_documents: NonNegativeInt = 0  # generate this many toy documents in place of train, valid and test
    mined: Names = ()  # further corpora, used for selected, synthetic and hinted examples only
    back_translation: BackTranslation | None = None  # its sentence pairs are added to `train`
    lexicon: str | None = None  # a file of source words and their translations, which the model gets as hints
    max_tokens: int = Field(140, ge=8)
    cache: UserPath | None = None  # None: `cache` in the output folder

    @field_validator("source_lang", "target_lang")
    @classmethod
    def _code(cls, written: str) -> str:
        return corpus_code(written, "data")

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if self.generated_documents and (self.train or self.valid or self.test):
            raise ValueError("set generated_documents to 0 to use a corpus")
        if not self.generated_documents and not (self.train and self.valid):
            raise ValueError("train and valid must each name a corpus")
        return self


class Examples(Config):
    """How many examples of each kind make up an epoch. If all are 0, an epoch is the corpus unchanged."""

    selected: NonNegativeInt = 0  # sentences that need their context, with their real context
    synthetic: NonNegativeInt = 0  # such sentences, with their pronouns rewritten to fit another context sentence
    plain: NonNegativeInt = 0  # any sentence, with its real context
    empty: NonNegativeInt = 0  # any sentence, without context
    unrelated: NonNegativeInt = 0  # any sentence, with random sentences as its context
    hinted: NonNegativeInt = 0  # a sentence alone whose translation follows the lexicon's hints, or one of its entries

    @property
    def enabled(self) -> bool:
        return any(self.model_dump().values())

    @property
    def needs_tagger(self) -> bool:
        return bool(self.selected or self.synthetic)


class SubwordTraining(Config):
    kind: Literal["joint-bpe", "separate-unigram"] = "joint-bpe"
    size: int = Field(32000, ge=300)  # an upper bound; bytes and control symbols take 262 pieces
    sample_pairs: PositiveInt = 500_000


class Base(Config):
    model: str
    adapter_rank: NonNegativeInt = 0  # 0 trains every weight
    adapter_share: float = Field(1.0, ge=0, le=1)  # of the new adapters' effect, which the saved bundles keep
    decoder_only: bool = False  # adapt only the final decoder, so that no gradient is computed for the other stacks
    half_precision: bool = False  # store the adapters in 16 bits
    meaning: MeaningLimits | None = None  # in place of the base's, since training can make a model surer of itself


class Training(Config):
    batch_tokens: NonNegativeInt = 4096  # 0: no limit
    batch_sentences: NonNegativeInt = 0
    accumulate: PositiveInt = 1

    schedule: Literal["noam", "inverse-sqrt", "linear", "constant"] = "noam"
    rate: float = Field(1.0, gt=0)  # Noam's factor, or the highest learning rate of the others
    relative_rate: bool = False  # scale each adapter's rate by the magnitude of the weights that it adapts
    warmup_steps: NonNegativeInt = 4000
    betas: tuple[float, float] = (0.9, 0.98)
    clip_norm: float = Field(1.0, ge=0)  # 0: no clipping
    label_smoothing: float = Field(0.1, ge=0, lt=1)
    alpha: float = Field(0.5, gt=0, le=1)  # the weight of translation in a cascade's loss
    reconstructed: float = Field(1.0, ge=0, le=1)  # the share of a batch that a cascade reconstructs
    anchor: float = Field(0.0, ge=0, le=1)  # the weight of distillation from the base; the reference gets the rest
    # The loss weight of the tokens that depend on context. These are always trained on the reference.
    focus_weight: float = Field(1.0, gt=0)

    max_epochs: PositiveInt = 100
    max_steps: NonNegativeInt = 0  # 0: no limit
    validate_every: NonNegativeInt = 0  # steps; 0: after each epoch
    patience: NonNegativeInt = 10  # validations without a new best; 0: never stop early
    save_every: PositiveInt = 1000  # steps; the run is also saved at each validation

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
    examples: Examples = Examples()
    subwords: SubwordTraining = SubwordTraining()
    base: Base | None = None
    model: Shape = Shape()
    context: ContextConfig = ContextConfig()
    training: Training = Training()
    search: SearchOptions | None = None  # None: the base model's settings, or else the defaults

    @model_validator(mode="before")
    @classmethod
    def _default_window(cls, raw: Any) -> Any:
        """Choose a context window that fits the architecture, so that a recipe can change the architecture alone."""
        model, context = raw.get("model", {}), raw.get("context", {})
        if not (isinstance(model, dict) and isinstance(context, dict)):
            return raw
        no_context = model.get("architecture", "sentence") == "sentence"
        window = None if no_context else context.get("window", "prev2-src") or None
        return {**raw, "context": {**context, "window": window}}

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.context.check(self.model.architecture)
        if self.base is None and self.model.max_positions < 2 * self.data.max_tokens:
            raise ValueError("model.max_positions must be at least twice data.max_tokens")
        if self.training.anchor == 1 and not self.examples.needs_tagger:
            raise ValueError(
                "without selected or synthetic examples, training.anchor = 1 only copies the base; lower it"
            )
        if self.data.mined and not (self.examples.needs_tagger or self.examples.hinted):
            raise ValueError("data.mined needs examples.selected or examples.synthetic, or examples.hinted")
        if self.base and self.base.decoder_only and not self.base.adapter_rank:
            raise ValueError("base.decoder_only needs a base.adapter_rank above 0")
        if self.model.readout and not self.training.reconstructed:
            raise ValueError("model.readout needs a training.reconstructed above 0")
        if self.examples.hinted and not self.data.lexicon:
            raise ValueError("examples.hinted needs a data.lexicon")
        if self.training.anchor and self.base is None:
            raise ValueError("training.anchor needs a base.model")
        if self.examples.needs_tagger and {self.data.source_lang, self.data.target_lang} != {"de", "en"}:
            raise ValueError("examples.selected and examples.synthetic are for de and en only; set them to 0")
        return self

    @property
    def cache(self) -> Path:
        return self.data.cache or self.output / "cache"
