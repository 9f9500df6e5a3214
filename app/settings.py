"""Settings from flags, or else from `DOCNMT_*` variables."""

from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from docnmt import Hardware, InputError
from nmt.config import describe_faults


class Settings(BaseSettings, Hardware):
    model_config = SettingsConfigDict(env_prefix="DOCNMT_", env_ignore_empty=True)

    model: Annotated[tuple[str, ...], NoDecode] = ()

    @field_validator("model", mode="before")
    @classmethod
    def _comma_separated(cls, value: Any) -> Any:
        return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value

    @classmethod
    def from_flags(cls, **flags: Any) -> Self:
        given = {name: value for name, value in flags.items() if value is not None}
        try:
            return cls(**given)
        except ValidationError as error:
            faults = [(str(fault["loc"][0]), fault) for fault in error.errors()]
            named = [{**f, "loc": [f"--{name}" if name in given else f"DOCNMT_{name.upper()}"]} for name, f in faults]
            raise InputError(describe_faults(named)) from error


class ServerSettings(Settings):
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
