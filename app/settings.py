"""Settings from command-line flags, which override the `DOCNMT_*` environment variables."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from docnmt import Hardware, InputError, ModelPool
from docnmt.models.memory import MAX_MODEL_BYTES
from nmt.config import describe_faults
from nmt.formats.registry import MAX_FILE_BYTES

ADDRESS = re.compile(r"(?P<scheme>[a-z][a-z\d+.-]*://)?(?P<name>\w[\w.-]*|\[[\da-f:.]+\])(?P<port>:\d+)?(?:/(?!/).*)?")
DEFAULT_PORTS = {"http://": ":80", "https://": ":443"}


class Settings(BaseSettings, Hardware):
    model_config = SettingsConfigDict(env_prefix="DOCNMT_", env_ignore_empty=True)

    model: Annotated[tuple[str, ...], NoDecode] = ()
    max_model_bytes: PositiveInt = MAX_MODEL_BYTES
    memory: Annotated[tuple[Path, ...], NoDecode] = ()

    def pool(self) -> ModelPool:
        return ModelPool(self.model, self, max_model_bytes=self.max_model_bytes, memory=self.memory)

    @field_validator("model", "memory", mode="before")
    @classmethod
    def _comma_separated(cls, value: Any) -> Any:
        return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value

    @classmethod
    def from_flags(cls, **flags: Any) -> Self:
        """Read the settings, ignoring flags that are None. An error names the flag or variable that is at fault."""
        values = {name: value for name, value in flags.items() if value is not None}
        try:
            return cls(**values)
        except ValidationError as error:
            faults = [(str(fault["loc"][0]), fault) for fault in error.errors()]
            flags = {name: f"--{name.replace('_', '-')}" for name in values}
            named = [{**fault, "loc": [flags.get(name, f"DOCNMT_{name.upper()}")]} for name, fault in faults]
            raise InputError(describe_faults(named)) from error


class ServerSettings(Settings):
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    api_keys: Annotated[tuple[SecretStr, ...], NoDecode] = ()
    api_key: Annotated[
        tuple[SecretStr, ...], NoDecode
    ] = ()  # a likely misspelling, which must not leave the server open
    api_keys_file: Path | None = None
    api_key_file: Path | None = None  # another such misspelling
    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    allowed_origins: Annotated[tuple[str, ...], NoDecode] = ()
    log_format: Annotated[Literal["text", "json"], BeforeValidator(lambda value: str(value).strip().lower())] = "text"
    drain_seconds: PositiveInt = 60

    max_body_bytes: PositiveInt = 32_000_000  # fits the longest document, even with every character escaped
    max_upload_bytes: PositiveInt = MAX_FILE_BYTES
    max_sentences: PositiveInt = 200_000
    max_requests: PositiveInt = 128
    max_working_bytes: PositiveInt = 3_000_000_000
    max_jobs: PositiveInt = 1000
    max_stored_bytes: PositiveInt = 5_000_000_000
    stall_seconds: PositiveFloat = 60

    data_dir: Path | None = None
    database_url: SecretStr | None = None
    job_workers: NonNegativeInt = 2
    job_lease_seconds: PositiveFloat = 15
    job_ttl_seconds: float = Field(24 * 3600, gt=0, le=1e9)

    @field_validator("api_keys", "api_key", mode="before")
    @classmethod
    def _keys(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        keys = value.replace(",", " ").split()
        if not keys or not all(key.isascii() and key.isprintable() for key in keys):
            raise ValueError("should be one or more keys in ASCII, separated by commas")
        return keys

    @field_validator("allowed_hosts", "allowed_origins", mode="before")
    @classmethod
    def _addresses(cls, value: Any, info: ValidationInfo) -> list[str]:
        listed = re.findall(r"""[^\s,;"']+""", value) if isinstance(value, str) else value
        return [_address(written, is_origin=info.field_name == "allowed_origins") for written in listed]

    @property
    def has_keys(self) -> bool:
        return bool(self.keys or self.keys_file)

    @property
    def keys_file(self) -> Path | None:
        return self.api_keys_file or self.api_key_file

    @property
    def keys(self) -> list[str]:
        return [key.get_secret_value() for key in (*self.api_keys, *self.api_key)]

    @property
    def data_folder(self) -> Path:
        default = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "docnmt"
        return (self.data_dir or default).expanduser()


def _address(written: str, *, is_origin: bool) -> str:
    """A host or an origin as a browser sends it: in lower case and ASCII, and without a path or a default port."""
    if written == "*":
        return written
    parts = ADDRESS.fullmatch(written.lower())
    if not parts or (is_origin and not parts["scheme"]):
        example = "an origin such as https://wiki.example.org" if is_origin else "a name such as translate.example.org"
        raise ValueError(f"{written!r} should be {example}, or * alone for any")
    port = "" if parts["port"] == DEFAULT_PORTS.get(parts["scheme"]) else parts["port"] or ""
    return f"{parts['scheme'] if is_origin else ''}{parts['name'].encode('idna').decode()}{port}"
