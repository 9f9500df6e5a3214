"""The command line. Each command imports its heavy dependencies when it runs, so that `--help` answers at once."""

import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer
from pydantic import ValidationError

from app.cli import check, evaluation, models, serve, training, translate
from nmt.config import describe
from nmt.errors import DocnmtError

COMMANDS = (
    serve.serve,
    translate.translate,
    check.check,
    models.models,
    models.pull,
    models.export,
    training.adapt,
    training.train,
    evaluation.evaluate,
    evaluation.score,
    training.study,
)

cli = typer.Typer(
    help="Translate whole documents, each sentence with its neighbours in view.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in COMMANDS:
    cli.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        print("docnmt", version("docnmt"))
        raise typer.Exit


@cli.callback()
def _shared_options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command line. An error that the user can fix is shown as one line, without a traceback."""
    # The standard library's fallback handler looks up `sys.stderr` for each line. A progress bar relies on that: it
    # replaces the stream, to keep log lines above itself.
    assert logging.lastResort
    logging.lastResort.setLevel(logging.NOTSET)
    logging.basicConfig(format="%(message)s", handlers=[logging.lastResort])
    for package in ("app", "docnmt", "export", "nmt", "train"):
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        cli(prog_name="docnmt")
    except DocnmtError as error:
        sys.exit(f"Error: {error}")
    except ValidationError as error:
        sys.exit(f"Error: {describe(error)}")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
