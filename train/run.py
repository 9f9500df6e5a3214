"""Sets up a training run: locks the output folder, prepares the data, and starts or resumes the loop."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from nmt.atomic_write import remove_partial
from nmt.checkpoints.bundle import check_replaceable
from nmt.checkpoints.checkpoint import Checkpoint
from nmt.checkpoints.location import Locate
from nmt.decoding.inputs import ContextBuilder
from nmt.errors import InputError
from nmt.progress import progress_bar
from train.batches import Batches
from train.corpus import Corpus
from train.distributed import Processes, find_processes
from train.encoded import SIDES
from train.loop import LogScalar, TrainingLoop
from train.metrics.tagger import require_german_tagger
from train.objective import Objective
from train.preparation import back_translated, encode, open_corpora
from train.recipe import Recipe
from train.start import starting_point
from train.state import STATE_FILE, State, check_same_run, read_state, restore_tensors, save_state
from train.trainer import Trainer

logger = logging.getLogger(__name__)

BUNDLES = ("best", "last")


def run_training(recipe: Recipe, locate: Locate, *, resume: bool = False, bar: bool = True) -> State:
    """Train, and leave the bundles `best` and `last` in the output folder.

    With `resume`, a run continues from its saved state, or starts afresh if there is none.
    """
    config, state_file = recipe.training, recipe.output / STATE_FILE
    for split in ("train", "mined", "valid"):  # report a wrong path before the slow steps
        open_corpora(recipe, split)
    if recipe.examples.needs_tagger:
        require_german_tagger()
    processes = find_processes(config.device)
    if config.threads:
        torch.set_num_threads(config.threads)

    with ExitStack() as stack:
        if processes.is_main:
            stack.enter_context(_lock_output(recipe.output))
        earlier = _earlier_state(recipe.output, resume=resume)
        checkpoint, anchor = starting_point(recipe, locate)
        train = _batches(recipe, "train", checkpoint, processes, back_translated(recipe, locate))
        valid = _batches(recipe, "valid", checkpoint, processes)
        base_digest = checkpoint.manifest.origin.get("base_digest")
        state = State(recipe.model_dump(mode="json"), _digest(train, valid), base_digest)
        if earlier:
            check_same_run(earlier, state, recipe.output)
            state = replace(earlier, recipe=state.recipe)

        stack.enter_context(processes.process_group())
        if not processes.all_equal(state.step):
            raise InputError(f"The processes found different states in {recipe.output}. They must share that folder.")
        objective = Objective(checkpoint.model, config, len(train.builder.prompt), anchor)
        trainer = Trainer(objective, config, processes)
        if earlier:
            restore_tensors(state_file, trainer.weights, trainer.optimizer)
            if state.loss_scaler:
                trainer.scaler.load_state_dict(state.loss_scaler)
        elif processes.is_main:  # a bundle without a state could not be resumed
            save_state(state_file, state, {}, trainer.optimizer)
        if processes.is_main:
            count = sum(weight.numel() for weight in trainer.weights.values())
            logger.info(f"Training {count:,} parameters on {processes.device}, from step {state.step}")

        log_scalar = stack.enter_context(_tensorboard(recipe, state.step, processes))
        report = stack.enter_context(progress_bar("Training", shown=bar and processes.is_main, logged=True))
        TrainingLoop(recipe, checkpoint, trainer, train, valid, state, log_scalar).run(report)
    return state


def _earlier_state(output: Path, *, resume: bool) -> State | None:
    state = read_state(output / STATE_FILE) if (output / STATE_FILE).exists() else None
    if not (state and state.step) and not any((output / name).exists() for name in BUNDLES):
        return None
    if state is None:
        raise InputError(f"{output} holds a model but no {STATE_FILE} to resume from. Choose another output.")
    if not resume:
        raise InputError(f"{output} holds a run already. Pass --resume, or --set output=ANOTHER_FOLDER.")
    return state


@contextmanager
def _lock_output(output: Path) -> Iterator[None]:
    """Keep other runs out of the folder, and remove what a killed run left half written."""
    output.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(output / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another process is training in {output}. Stop it, or choose another output.") from error
    with lock:
        for name in (*BUNDLES, STATE_FILE):
            remove_partial(output / name)
        for name in BUNDLES:
            check_replaceable(output / name)
        yield


def _batches(
    recipe: Recipe, split: str, checkpoint: Checkpoint, processes: Processes, added: Sequence[Corpus] = ()
) -> Batches:
    corpus, manifest = encode(recipe, split, checkpoint.subwords, added), checkpoint.manifest
    builder = ContextBuilder.of(manifest, checkpoint.subwords, manifest.directions[0])
    batches = Batches(corpus, builder, recipe.training, recipe.seed, teaches_hints=bool(recipe.examples.hinted))
    skipped = corpus.skipped + Counter({f"over {manifest.max_tokens} tokens": len(corpus.learnt) - len(batches.usable)})
    if processes.is_main:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items()) or "none"
        documents = len(corpus.boundaries) - 1
        logger.info(f"{split}: {len(batches.usable):,} pairs in {documents:,} documents; skipped: {reasons}")
    return batches


def _digest(*splits: Batches) -> str:
    """A fingerprint of the data. Sentence lengths suffice: they change with the text and with the subwords."""
    digest = hashlib.sha256()
    for corpus in (split.corpus for split in splits):
        for array in (corpus.boundaries, *map(corpus.lengths, SIDES)):
            digest.update(array.tobytes())
    return digest.hexdigest()


@contextmanager
def _tensorboard(recipe: Recipe, step: int, processes: Processes) -> Iterator[LogScalar]:
    if not (processes.is_main and recipe.training.tensorboard):
        yield lambda name, value, step: None
        return
    from torch.utils.tensorboard import SummaryWriter

    with SummaryWriter(str(recipe.output / "tensorboard"), purge_step=step + 1, flush_secs=10) as writer:
        yield writer.add_scalar
