"""The Python API for exporting, training and evaluating. The commands of the same names call these functions.

Each function imports `train` or `export` only when it is called, so that translating needs neither.
"""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from docnmt._packages import internal_package, take_name
from docnmt.models.offer import direct_pairs
from docnmt.pool import ModelPool
from nmt.atomic_write import write_text
from nmt.checkpoints.catalogue import locate, locate_base, named_pair
from nmt.checkpoints.manifest import ExportFormat, Precision
from nmt.errors import InputError
from nmt.languages.codes import corpus_code, without_script
from nmt.languages.pairs import pair_name
from nmt.progress import progress_bar
from nmt.results import Options
from nmt.runtime.placement import Hardware

if TYPE_CHECKING:
    from train.evaluation import Condition

Report = dict[str, Any]


@internal_package("export")
def export(model: str | Path, output: str | Path, *, format: ExportFormat, precision: Precision = "fp32") -> float:
    """Write a bundle to `output`, and check it against the model.

    Returns the mean difference between the bundle's and the model's log-probability of a token.
    """
    from export.exporter import export_bundle

    if format not in get_args(ExportFormat) or precision not in get_args(Precision):
        raise InputError("format is onnx or torchscript, and precision is fp32, fp16 or int8.")
    return export_bundle(locate(single_model(model, "Export")), Path(output), format, precision)


@internal_package("train")
def train(recipe: str | Path, settings: Sequence[str] = (), *, resume: bool = False) -> Path:
    """Train a model, and return the folder of its best bundle. `settings` are `KEY=VALUE` changes to the recipe."""
    from train.recipe import Recipe
    from train.recipe_files import check, read_table

    checked = check(Recipe, read_table(recipe, settings), recipe)
    from train.run import run_training  # only now, so that a faulty recipe is reported before PyTorch loads

    run_training(checked, locate_base, resume=resume)
    return checked.output / "best"


@internal_package("train")
def study(recipe: str | Path, settings: Sequence[str] = ()) -> Path:
    """Run or resume a study. Returns the folder with `results.md`, `results.json` and `probes.png`."""
    from train.study.plan import read_study

    plan = read_study(recipe, settings)
    from train.study.runner import run_study

    run_study(plan, locate_base, partial(_set_up_worker, logging.getLogger("train").getEffectiveLevel()))
    return plan.output


@internal_package("train")
def evaluate(
    model: str | Path,
    *,
    corpus: str | Path | None = None,
    contrastive: str | Path | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    context: "Condition | None" = None,
    options: Options | None = None,
    hardware: Hardware | None = None,
    output: str | Path | None = None,
    generate: bool = True,
) -> Report:
    """Run a model on a corpus, a contrastive set, or both. `output` receives the corpus's translations.

    With `generate`, contrastive items that name a pronoun are also translated.
    """
    from train.contrastive import contrastive_report, generated_report, read_items
    from train.corpus import Corpus
    from train.evaluation import Evaluation, choose_condition, read_references

    if corpus is None and (contrastive is None or output is not None):
        raise InputError("Name a --corpus, or a --contrastive file without --output.")
    items = read_items(Path(contrastive)) if contrastive else None
    options = options or Options()
    if isinstance(model, str) and (pair := named_pair(model)):
        source_lang, target_lang = source_lang or pair[0], target_lang or pair[1]
    translator = ModelPool([model], hardware).translator(source_lang, target_lang, use_context=options.use_context)
    languages = translator.direction.source_lang, translator.direction.target_lang
    condition = choose_condition(translator, context if options.use_context else "none")
    report: Report = {"model": translator.name, "source_lang": languages[0], "target_lang": languages[1]}
    report |= {"context": condition, "notes": []}
    if corpus is not None:
        pairs = Corpus(str(corpus), without_script(languages[0]), without_script(languages[1]))
        inputs = [path.resolve() for path in (*pairs.files, Path(contrastive or pairs.files[0]))]
        if output and (Path(output).resolve() in inputs or Path(output).is_dir() or output == Path("-")):
            raise InputError(f"{output} is an input, or no file. Name another file for the translations.")
        references = read_references(pairs, *languages)
        with progress_bar("Translating") as progress:
            scores, translations = Evaluation(translator, references, options, progress).report(condition)
        report |= scores | {"sentences": len(translations), "skipped": dict(pairs.skipped)}
        if output:
            write_text(Path(output), "".join(f"{line}\n" for line in translations))
    if translator.builder.config.reads_target and condition == "real":
        report["notes"].append("CXMI and contrastive accuracy take the reference as target context (an oracle).")
    if items:
        found = contrastive_report(translator, items, condition)
        report |= found | {"notes": report["notes"] + found["notes"]}
        if generate:
            with progress_bar("Translating") as progress:
                report |= generated_report(translator, items, condition, options, progress)
    return report


@internal_package("train")
def score(corpus: str | Path, hypotheses: Sequence[str | Path], *, source_lang: str, target_lang: str) -> Report:
    """Score the output of any systems. Several are reported under `systems`, each tested against the first."""
    from train.corpus import Corpus
    from train.evaluation import read_references
    from train.metrics import score_systems

    languages = corpus_code(source_lang, "source_lang"), corpus_code(target_lang, "target_lang")
    if not hypotheses:
        raise InputError("Name at least one hypothesis file.")
    pairs = Corpus(str(corpus), *languages)
    references = read_references(pairs, *languages)
    outputs: dict[str, list[str]] = {}
    for place, path in enumerate(hypotheses, 1):
        outputs[f"{path} ({place})" if str(path) in outputs else str(path)] = pairs.align(Path(path))
    systems = score_systems(references, outputs)
    counts = {"sentences": len(references.targets), "skipped": dict(pairs.skipped)}
    return (systems.popitem()[1] if len(systems) == 1 else {"systems": systems}) | counts


def single_model(model: str | Path, verb: str, hardware: Hardware | None = None) -> str:
    """The full name of the model that a pair's name stands for. Any other name stays as it is."""
    if isinstance(model, Path):
        return str(model.absolute())
    if not (pair := named_pair(model)):
        return model
    if len(legs := direct_pairs(pair)) > 1:
        raise InputError(f"{model} needs two models. {verb} {' and '.join(map(pair_name, legs))} one by one.")
    pool = ModelPool([model], hardware)
    try:
        return pool.default_model(pair)
    finally:
        pool.close()


def _set_up_worker(level: int) -> None:
    """Prepare a study's worker process, which starts without logging and has just re-imported the user's script."""
    take_name("train")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("train").setLevel(level)
