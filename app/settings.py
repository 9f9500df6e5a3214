"""Settings from flags, or else from `DOCNMT_*` variables."""

from typing import Annotated, Any

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from docnmt import Hardware


class Settings(BaseSettings, Hardware):
    model_config = SettingsConfigDict(env_prefix="DOCNMT_", env_ignore_empty=True)

    model: Annotated[tuple[str, ...], NoDecode] = ()
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)

    @field_validator("model", mode="before")
    @classmethod
    def _comma_separated(cls, value: Any) -> Any:
        return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value

    @classmethod
    def from_flags(cls, **flags: Any) -> "Settings":
        return cls(**{name: value for name, value in flags.items() if value is not None})
