"""The commands `adapt`, `train` and `study`."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from app.cli.options import Device, Json, Overrides, Recipe, Threads


def adapt(
    file: Annotated[str, Argument(help="Your translations: TMX, CSV, TSV, or any corpus that training reads.")],
    source: Annotated[str, Option("--from", help="The source language, such as de.")],
    to: Annotated[str, Option(help="The target language.")],
    output: Annotated[Path, Option("--output", "-o", help="A new folder for the model.")],
    model: Annotated[str | None, Option(help="The model to start from. By default, the pair's own.")] = None,
    effort: Annotated[float, Option(help="Scales the limit on training; 1 is about ten minutes of one core.")] = 1.0,
    as_json: Json = False,
    device: Device = None,
    threads: Threads = None,
) -> None:
    """Teach a model your own translations. Run it again to resume."""
    import docnmt
    from app.cli.reports import print_json
    from app.settings import Settings

    hardware = Settings.from_flags(device=device, threads=threads)
    report = docnmt.adapt(
        file, output, source_lang=source, target_lang=to, model=model, effort=effort, hardware=hardware
    )
    (print_json if as_json else _print_adaptation)(report)


def _print_adaptation(report: dict[str, Any]) -> None:
    from app.cli.reports import METRICS, print_table

    rows = [[METRICS[key], *(f"{report[when][key]:.1f}" for when in ("before", "after"))] for key in report["after"]]
    print_table([f"{report['held_out']} held-out pairs", "Before", "After"], rows)
    change, folder = report["after"]["chrf"] - report["before"]["chrf"], Path(report["model"])
    measured = f"{abs(change):.1f} chrF (p = {report['p_value']:.3f})"
    name = str(folder) if folder.parent != Path() else f"./{folder}"  # a model's name would win over a bare folder's
    serving = f"docnmt serve --model {shlex.quote(name)}"
    verdicts = {
        "better": f"Adapting gained {measured}. Serve the model with: {serving}",
        "unclear": f"Adapting did not clearly help: a gain of {measured} may be chance. To try it anyway: {serving}",
        "worse": f"Adapting did not help: the new model lost {measured}. Keep using {report['base']}.",
    }
    print("", verdicts[report["verdict"]], sep="\n")
    print(f"Both models' translations of those pairs are in {report['translations']}.")
    if unread := report["unread"]:
        print(f"Training read {report['trained']:,} pairs. A higher --effort would read more of the other {unread:,}.")


def train(
    recipe: Recipe,
    overrides: Overrides = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the output folder's last checkpoint.")] = False,
) -> None:
    """Train a model. `docnmt train quickstart` needs no data."""
    import docnmt

    best = docnmt.train(recipe, overrides or (), resume=resume)
    if os.environ.get("RANK", "0") == "0":
        print(f"The best model is in {best}. Serve it with: docnmt serve --model {shlex.quote(str(best))}")


def study(recipe: Recipe, overrides: Overrides = None) -> None:
    """Train and evaluate a grid of systems. Run it again to resume."""
    import docnmt

    folder = docnmt.study(recipe, overrides or ())
    print((folder / "results.md").read_text(encoding="utf-8"))
    print(f"The tables, their JSON and the chart are in {folder}.")
