"""A bundle's `manifest.json`: everything about a model except its weights and subwords."""

from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from nmt.config import Config
from nmt.context.windows import ContextConfig
from nmt.habits import Habits, MeaningLimits
from nmt.languages.codes import without_script
from nmt.model.config import ModelConfig
from nmt.search_options import SearchOptions

FORMAT_VERSION = 5  # earlier ones lack some keys, which read as their defaults

# Measured on T5. They also serve every model whose own habits are not known, such as a bundle before version 4.
T5_HABITS = Habits(
    stand_in="Q{}Z",
    min_confidence=-0.95,
    min_confidence_if_short=-0.8,
    short_words=6,
    usual_growth=1.5,
    no_copy_margin=1.5,
    no_copy_margin_per_word=0.2,
    missing_capitals="ÄÖ",
)

# These hold only for T5's own weights. A model that was trained in another way has other probabilities altogether.
T5_MEANING = MeaningLimits(hesitation=1.65, gap=14, loss=4, sure=0.75)
T5_VOCABULARY = 32128

# Keys in the `origin` of an adapted model: the model that was first adapted, whose checker and reverse model it
# shares, and by how much it scored below its base, if it did.
ADAPTED_FROM, LOST_CHRF = "adapted_from", "lost_chrf"

ExportFormat = Literal["onnx", "torchscript"]
Precision = Literal["fp32", "fp16", "int8"]
Task = Literal["translate", "reconstruct", "draft"]


def _usual_habits(fields: dict[str, Any]) -> Habits:
    model = fields.get("model")
    is_t5 = model is not None and model.positions == "relative" and model.vocab_size == T5_VOCABULARY
    return T5_HABITS.model_copy(update={"meaning": T5_MEANING}) if is_t5 else T5_HABITS


class Direction(Config):
    source_lang: str
    target_lang: str
    prompt: str = ""  # put before each source sentence

    @property
    def pair(self) -> str:
        """Without scripts, as a recipe and its corpora name it."""
        return f"{without_script(self.source_lang)}-{without_script(self.target_lang)}"


class Adapter(Config):
    base: str  # a hub id
    revision: str
    rank: PositiveInt


class Manifest(Config):
    format_version: int = FORMAT_VERSION
    format: Literal["safetensors"] | ExportFormat = "safetensors"
    precision: Precision = "fp32"
    model: ModelConfig
    adapter: Adapter | None = None
    base_drafts: bool = False  # the adapter's base translates whatever has no context
    context: ContextConfig = ContextConfig()
    directions: tuple[Direction, ...] = Field(min_length=1)
    max_tokens: int = Field(ge=8)  # of a source sentence with its EOS; a longer one is split
    search: SearchOptions = SearchOptions()
    habits: Habits = Field(default_factory=_usual_habits)
    origin: dict[str, Any] = Field(default_factory=dict)  # how it was made; any key may be missing
    files: dict[str, str] = Field(default_factory=dict)  # name -> SHA-256

    @model_validator(mode="after")
    def _check_context(self) -> Self:
        self.context.check(self.model.architecture)
        return self

    @property
    def tasks(self) -> tuple[Task, ...]:
        has: dict[Task, bool] = {
            "translate": True,
            "reconstruct": self.model.architecture == "cascade",
            "draft": self.base_drafts,
        }
        return tuple(task for task, present in has.items() if present)

    @property
    def task_alone(self) -> Task:
        """The task that translates a sentence without its context."""
        return "draft" if self.base_drafts else "translate"
