"""Trains and evaluates each system of a study. Results that are already on disk are reused."""

import hashlib
import json
import logging
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from nmt.atomic_write import write_text
from nmt.checkpoints.checkpoint import load_checkpoint
from nmt.checkpoints.location import Locate, Location
from nmt.decoding.loading import eager_engine
from nmt.errors import InputError, ModelError
from nmt.pipeline.translator import Translator
from nmt.results import Options
from nmt.runtime.cores import usable_cores
from nmt.runtime.placement import Hardware, place
from train.contrastive import contrastive_report, read_items
from train.distributed import find_processes
from train.evaluation import Condition, Evaluation, choose_condition, conditions, read_references
from train.metrics import References
from train.preparation import open_corpora
from train.run import run_training
from train.study.plan import Study, System
from train.study.report import SystemResult, write_report

logger = logging.getLogger(__name__)


def run_study(study: Study, locate: Locate, set_up_worker: Callable[[], None] | None = None) -> dict[str, Any]:
    """Run every system, write the report, and return the content of `results.json`."""
    if find_processes("cpu").count > 1:
        raise InputError("A study does not run under torchrun. Use study.jobs to train several systems at once.")
    recipe = study.systems[0].recipe
    [corpus] = open_corpora(recipe, "test")
    references = read_references(corpus, recipe.data.source_lang, recipe.data.target_lang)
    if study.settings.contrastive:
        read_items(study.settings.contrastive)  # report a faulty file before hours of training
    run = partial(_run_system, study, references, locate)
    if study.settings.jobs == 1:
        return write_report(study.output, references, [run(system) for system in study.systems])

    pool = ProcessPoolExecutor(study.settings.jobs, get_context("spawn"), set_up_worker)
    try:
        futures = {system.name: pool.submit(run, system) for system in study.systems if not system.after}
        for system in study.systems:
            if system.after:
                futures[system.after].result()
                futures[system.name] = pool.submit(run, system)
        system_results = [futures[system.name].result() for system in study.systems]
    except BrokenExecutor as error:
        raise ModelError("A system's process died, perhaps for lack of memory. Lower study.jobs, and rerun.") from error
    finally:
        pool.shutdown(cancel_futures=True)
    return write_report(study.output, references, system_results)


def _run_system(study: Study, references: References, locate: Locate, system: System) -> SystemResult:
    jobs, recipe = study.settings.jobs, system.recipe
    threads = recipe.training.threads or max(1, usable_cores() // jobs)
    recipe = recipe.model_copy(update={"training": recipe.training.model_copy(update={"threads": threads})})
    state = run_training(recipe, locate, resume=True, bar=jobs == 1)

    checkpoint = load_checkpoint(Location(recipe.output / "best"))
    hardware = Hardware(runtime="torch", device=recipe.training.device, precision="fp32", threads=threads)
    translator = Translator(system.name, eager_engine(checkpoint, place(hardware)), checkpoint.manifest.directions[0])
    evaluation = Evaluation(translator, references, Options(safeguards=False))
    trained_with = choose_condition(translator, None)
    items = read_items(study.settings.contrastive) if study.settings.contrastive else None

    def measure(condition: Condition) -> dict[str, Any]:
        logger.info("%s: translating the test corpus with the context %r", system.name, condition)
        reconstruct = condition == trained_with and "reconstruct" in checkpoint.manifest.tasks
        segments = evaluation.translate(condition, reconstruct=reconstruct)
        figures: dict[str, Any] = evaluation.context_use(condition, segments) if condition == trained_with else {}
        if items:
            figures["contrastive_accuracy"] = contrastive_report(translator, items, condition)["contrastive_accuracy"]
        return {"figures": figures, "translations": [segment.translation for segment in segments]}

    inputs = hashlib.sha256(repr((checkpoint.manifest.files, references, items)).encode()).hexdigest()
    wanted = [c for c in conditions(translator) if c in ("real", "oracle", trained_with, *study.settings.probes)]
    measured = {c: _cached_result(recipe.output / "test" / f"{c}.json", inputs, partial(measure, c)) for c in wanted}
    statistics = {
        "parameters": sum(weight.numel() for weight in checkpoint.model.parameters()),
        "steps": state.step,
        "best_step": state.best_step,
        "validation_perplexity": state.best_perplexity,
        "training_seconds": round(state.seconds),
    }
    return SystemResult(system.name, statistics, trained_with, measured)


def _cached_result(path: Path, inputs: str, measure: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The result stored in `path` if it came from the same weights and text; otherwise measure and store it."""
    result: dict[str, Any] = json.loads(path.read_bytes()) if path.is_file() else {}
    if (result.get("format_version"), result.get("inputs")) != (1, inputs):
        result = {"format_version": 1, "inputs": inputs, **measure()}
        write_text(path.with_suffix(".txt"), "".join(f"{line}\n" for line in result["translations"]))
        write_text(path, json.dumps(result, ensure_ascii=False))
    return result
