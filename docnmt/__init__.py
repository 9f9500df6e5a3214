"""The Python API. Only the names in `__all__` are public; the packages behind them may change."""

from docnmt import _packages  # noqa: F401 (it must find our `nmt` before anything imports that name)
from docnmt.adaptation import adapt
from docnmt.models.listing import ModelInfo
from docnmt.operations import evaluate, export, score, study, train
from docnmt.pool import ModelPool
from nmt.errors import DocnmtError, InputError, LimitError, ModelError
from nmt.results import CheckedPair, CheckResult, Doubt, Options, Segment, Translation, Usage
from nmt.runtime.placement import Hardware

__all__ = [
    "CheckResult",
    "CheckedPair",
    "DocnmtError",
    "Doubt",
    "Hardware",
    "InputError",
    "LimitError",
    "ModelError",
    "ModelInfo",
    "ModelPool",
    "Options",
    "Segment",
    "Translation",
    "Usage",
    "adapt",
    "evaluate",
    "export",
    "score",
    "study",
    "train",
]
