"""The base class of all settings, whether stored or written by users, and the wording of their validation errors."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

MAX_FAULTS, MAX_FIELDS = 8, 1000


class Config(BaseModel):
    """A validated, immutable group of settings. An unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, value: Any) -> Any:
        """Each unknown key would get an error of its own, which takes long for a flood of them."""
        if isinstance(value, dict) and len(value) > MAX_FIELDS:
            raise ValueError("There are too many fields.")
        return value


def describe(error: ValidationError) -> str:
    """One line that names each faulty key."""
    return describe_faults(error.errors())


def describe_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    lines = []
    for fault in faults[:MAX_FAULTS]:
        key = ".".join(str(part)[:80] for part in fault["loc"])
        reason = "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"]
        reason = reason.removeprefix("Value error, ")
        lines.append(f"{key}: {reason}" if key else reason)
    return "; ".join(lines) + (f"; and {len(faults) - MAX_FAULTS} more" if len(faults) > MAX_FAULTS else "")
