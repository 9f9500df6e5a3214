"""The command `serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from app.cli.options import MODEL_HELP, Device, Memory, Precision, Runtime, Threads


def serve(
    model: Annotated[
        list[str] | None, Option(help=f"{MODEL_HELP} Repeatable; by default, all that can be had.")
    ] = None,
    host: Annotated[str | None, Option(help="127.0.0.1 by default.")] = None,
    port: Annotated[int | None, Option(help="8000 by default.")] = None,
    memory: Memory = None,
    runtime: Runtime = None,
    device: Device = None,
    precision: Precision = None,
    threads: Threads = None,
    data_dir: Annotated[Path | None, Option(help="For the jobs' database; ~/.local/share/docnmt by default.")] = None,
    log_format: Annotated[str | None, Option(help="text or json.")] = None,
) -> None:
    """Run the HTTP service. Each flag is also a DOCNMT_* variable, and DOCNMT_API_KEYS turns on keys."""
    from app.cli.uvicorn_server import run_server
    from app.settings import ServerSettings

    hardware = {"runtime": runtime, "device": device, "precision": precision, "threads": threads}
    service = {"host": host, "port": port, "data_dir": data_dir, "log_format": log_format}
    run_server(ServerSettings.from_flags(model=model or None, memory=memory or None, **service, **hardware))
