"""The base of every stored or user-written setting."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Config(BaseModel):
    """Checked, immutable and hashable. An unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def describe(error: ValidationError) -> str:
    """One line that names each faulty key."""
    faults = []
    for fault in error.errors():
        key = ".".join(str(part) for part in fault["loc"])
        reason = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"]
        reason = reason.removeprefix("Value error, ")
        faults.append(f"{key}: {reason}" if key else reason)
    return "; ".join(faults)
