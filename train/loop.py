"""The training loop: steps, validation, early stopping and checkpoints."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from nmt.checkpoints.checkpoint import Checkpoint, save_checkpoint
from nmt.model.adapters import weakened
from nmt.progress import Report
from nmt.runtime.graphs import Array
from train.batches import Batches
from train.recipe import Recipe
from train.schedule import learning_rate
from train.state import STATE_FILE, State, save_state
from train.trainer import Trainer

logger = logging.getLogger(__name__)

LogScalar = Callable[[str, float, int], object]  # takes a TensorBoard curve's name, the value and the step


@dataclass
class TrainingLoop:
    recipe: Recipe
    checkpoint: Checkpoint
    trainer: Trainer
    train: Batches
    valid: Batches
    state: State
    log_scalar: LogScalar

    def run(self, report: Report) -> None:
        config, state = self.recipe.training, self.state
        plan, planned_epoch = self.train.plan(state.epoch), state.epoch
        batches_per_step = config.accumulate * self.trainer.processes.count
        rest_of_epoch = math.ceil((len(plan) - state.batch) / batches_per_step)
        whole_epoch = math.ceil(len(plan) / batches_per_step)
        last_step = state.step + rest_of_epoch + (config.max_epochs - state.epoch - 1) * whole_epoch
        last_step = min(last_step, config.max_steps or last_step)

        started = time.monotonic() - state.seconds
        while state.step < last_step and not 0 < config.patience <= state.stale_validations:
            if planned_epoch != state.epoch:
                plan, planned_epoch = self.train.plan(state.epoch), state.epoch
            losses = self._step(plan, batches_per_step, last_step)
            state.seconds = time.monotonic() - started
            report(state.step, last_step, "  ".join(f"{name} {loss:.3f}" for name, loss in losses.items()))

            validation_due = state.step % config.validate_every == 0 if config.validate_every else state.batch == 0
            if validation_due or state.step == last_step:
                self._validate(losses)
            if validation_due or state.step == last_step or state.step % config.save_every == 0:
                self._save()

    def _step(self, plan: list[Array], batches_per_step: int, last_step: int) -> dict[str, float]:
        state, processes = self.state, self.trainer.processes
        batches = []
        for slot in range(processes.rank, batches_per_step, processes.count):
            # An epoch's last step may be short of batches, so it wraps around to the first ones.
            indices = plan[(state.batch + slot) % len(plan)]
            seed = hash((self.recipe.seed, state.step, slot)) % 2**32
            batches.append((self.train.load(indices, state.epoch, processes.device), seed))
        state.step += 1
        rate = learning_rate(self.recipe.training, state.step, last_step, self.checkpoint.model.config.width)
        losses = self.trainer.update(batches, rate)
        state.batch += batches_per_step
        if state.batch >= len(plan):
            state.epoch, state.batch = state.epoch + 1, 0
        self.log_scalar("learning_rate", rate, state.step)
        for name, loss in losses.items():
            self.log_scalar(f"loss/{name}", loss, state.step)
        return losses

    def _validate(self, losses: dict[str, float]) -> None:
        state, processes = self.state, self.trainer.processes
        valid_batches = self.valid.plan(0)[processes.rank :: processes.count]
        perplexities = self.trainer.perplexities(
            self.valid.load(indices, 0, processes.device) for indices in valid_batches
        )
        for name, perplexity in perplexities.items():
            self.log_scalar(f"validation_perplexity/{name}", perplexity, state.step)
        improved = state.best_perplexity is None or perplexities["translation"] < state.best_perplexity
        state.stale_validations = 0 if improved else state.stale_validations + 1
        if improved:
            state.best_step, state.best_perplexity = state.step, perplexities["translation"]
            self._save_bundle("best", validation_perplexity=perplexities["translation"])
        if processes.is_main:
            figures = [f"{n} loss {losses[n]:.3f}, validation perplexity {p:.2f}" for n, p in perplexities.items()]
            mark = " (best)" * improved
            logger.info("%s: step %d: %s%s", self.recipe.output.name, state.step, "; ".join(figures), mark)

    def _save(self) -> None:
        # The state is saved last. A run that is killed before then repeats these steps and writes the bundles again.
        self._save_bundle("last")
        if self.trainer.processes.is_main:
            self.state.loss_scaler = self.trainer.scaler.state_dict()
            save_state(self.recipe.output / STATE_FILE, self.state, self.trainer.weights, self.trainer.optimizer)

    def _save_bundle(self, name: str, **figures: float) -> None:
        if self.trainer.processes.is_main:
            origin = {"step": self.state.step, **figures, "recipe": self.state.recipe}
            manifest = self.checkpoint.manifest.model_copy(update={"origin": origin})
            model = weakened(self.checkpoint.model, self.recipe.base.adapter_share if self.recipe.base else 1)
            save_checkpoint(replace(self.checkpoint, model=model, manifest=manifest), self.recipe.output / name)
