"""The server's log: one line for each event, as `key=value` text or as JSON. It never holds a document or a key."""

import json
import logging
import os
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

# What a caller is told instead of an unexpected error's own message, which may quote a document.
UNEXPECTED_ERROR = "The server met an unexpected error; its log has the place."

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
key_name: ContextVar[str | None] = ContextVar("key_name", default=None)  # once the request's key has been accepted


def fields(**values: object) -> dict[str, object]:
    """Structured fields for a log line. Pass the result as the logging call's `extra`."""
    return {"fields": values}


def configure(log_format: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=log_format == "json"))
    logging.basicConfig(handlers=[handler], force=True)
    for package in ("app", "docnmt", "export", "nmt"):
        logging.getLogger(package).setLevel(logging.INFO)
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # its warnings quote from damaged uploads
    if log_format == "json":
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


class _Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        values = {"request_id": request_id.get(), "key_name": key_name.get(), **getattr(record, "fields", {})}
        values = {name: value for name, value in values.items() if value is not None}
        trace = _traceback(record.exc_info[1]) if record.exc_info else ""
        if not self._as_json:
            line = " ".join([record.getMessage(), *(f"{name}={value}" for name, value in values.items())])
            return f"{line}\n{trace}".rstrip()
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        entry = {"time": time, "level": record.levelname.lower(), "message": record.getMessage(), **values}
        return json.dumps(entry | ({"traceback": trace} if trace else {}))


def _traceback(error: BaseException | None) -> str:
    """The error's traceback and type. Its message is left out, because it may quote a document."""
    if error is None:
        return ""
    return f"{_traceback(error.__cause__)}{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}\n"
