"""A loaded model: it turns model inputs into hypotheses and scores, in batches, for any number of callers."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from nmt.checkpoints.manifest import Manifest, Task
from nmt.checkpoints.subwords import Subwords
from nmt.decoding.inputs import ModelInput
from nmt.decoding.kv_cache import DecoderState
from nmt.decoding.scheduler import Scheduler
from nmt.decoding.search import Goal, Hypothesis, Scores, Steps, beam_search, forced_scores, greedy_search
from nmt.runtime.graphs import Graphs, Signature
from nmt.runtime.placement import Placement
from nmt.search_options import SearchOptions

# The most that a batch holds, counted as source tokens times the beam size.
CPU_BATCH_TOKENS, CUDA_BATCH_TOKENS = 4096, 32768


class Static(Protocol):
    """What replaces the plain search and scoring on a GPU."""

    def search(self, inputs: Sequence[ModelInput], goals: Sequence[Goal], options: SearchOptions) -> Steps: ...

    def score(
        self, inputs: Sequence[ModelInput], goals: Sequence[Goal], outputs: Sequence[list[int]]
    ) -> list[Scores]: ...


class LoadedTask(NamedTuple):
    graphs: Graphs
    static: Static | None = None


class Engine:
    def __init__(
        self, manifest: Manifest, subwords: Subwords, placement: Placement, load: Callable[[Task], LoadedTask]
    ) -> None:
        self.manifest, self.subwords, self.placement = manifest, subwords, placement
        self._load, self._loading = load, threading.Lock()
        self._tasks: dict[Task, LoadedTask] = {task: load(task) for task in manifest.tasks if task != "reconstruct"}
        batch_tokens = CPU_BATCH_TOKENS if placement.device == "cpu" else CUDA_BATCH_TOKENS
        self.scheduler = Scheduler(placement.workers, batch_tokens)

    def close(self) -> None:
        """End the threads and free the graphs, even if something still refers to the engine."""
        self.scheduler.close()
        self._tasks.clear()

    def search(
        self, inputs: Sequence[ModelInput], options: SearchOptions, task: Task = "translate", caller: object = None
    ) -> list[Future[Hypothesis]]:
        """Queue the inputs. Those of one `caller` join the batches of its earlier ones."""
        jobs = [(model_input, _size(model_input) * options.beam_size) for model_input in inputs]
        return self.scheduler.submit(_Search(self, task, options), jobs, caller)

    def score(self, pairs: Sequence[tuple[ModelInput, list[int]]], task: Task = "translate") -> list[Future[Scores]]:
        """Forced decoding: score each token of each output, and the EOS after it."""
        # All of a batch's tokens pass through at once, and their logits are held, so these batches are smaller.
        jobs = [((model_input, output), 8 * (_size(model_input) + len(output))) for model_input, output in pairs]
        return self.scheduler.submit(_Score(self, task), jobs)

    def steps(self, task: Task, inputs: Sequence[ModelInput], goals: Sequence[Goal], options: SearchOptions) -> Steps:
        """Search one batch in the caller's thread, without the scheduler."""
        if static := self._loaded(task).static:
            return static.search(inputs, goals, options)
        plain = greedy_search if options.beam_size == 1 else beam_search
        return plain(self.decoding(task, inputs, goals), goals, self.subwords.written(task).eos, options)

    def decoding(self, task: Task, inputs: Sequence[ModelInput], goals: Sequence[Goal]) -> DecoderState:
        signature = Signature.of(self.manifest.model, self.subwords, task)
        shortlists = [goal.shortlist for goal in goals if goal.shortlist is not None]
        return DecoderState(self._loaded(task).graphs, signature, inputs, shortlists)

    def goal(self, task: Task, model_input: ModelInput, scored: Sequence[int] = ()) -> Goal:
        """The tokens that are to be `scored` join the shortlist, so that each has a probability."""
        config = self.manifest.model
        rebuilds_context = task == "reconstruct" and config.variant == "re-context"
        limit = min(
            10 + 5 * len(model_input.context if rebuilds_context else model_input.source) // 2,
            self.output_room(model_input),
        )
        never_empty = [] if model_input.begun else [self.subwords.written(task).eos]
        shortlist = (
            None
            if task == "reconstruct"
            else self.subwords.shortlist(model_input.source, [*model_input.prefix, *scored])
        )
        return Goal([config.start_id, *model_input.prefix], limit, [*model_input.avoided, *never_empty], shortlist)

    def output_room(self, model_input: ModelInput) -> int:
        """How many output tokens the decoder has positions for, after the start token and the prefix."""
        return self.manifest.model.max_positions - len(model_input.prefix) - 1

    def _loaded(self, task: Task) -> LoadedTask:
        if task not in self._tasks:
            with self._loading:
                self._tasks[task] = self._tasks.get(task) or self._load(task)
        return self._tasks[task]


@dataclass(frozen=True)
class _Search:
    """The scheduler's runner for a search. Equal options make equal runners, so callers can share a batch."""

    engine: Engine
    task: Task
    options: SearchOptions

    def __call__(self, inputs: list[ModelInput]) -> Steps:
        goals = [self.engine.goal(self.task, model_input) for model_input in inputs]
        return self.engine.steps(self.task, inputs, goals, self.options)


@dataclass(frozen=True)
class _Score:
    """The scheduler's runner for forced decoding."""

    engine: Engine
    task: Task

    def __call__(self, pairs: list[tuple[ModelInput, list[int]]]) -> Iterator[dict[int, Scores]]:
        goals = [self.engine.goal(self.task, model_input, output) for model_input, output in pairs]
        inputs = [model_input for model_input, _ in pairs]
        outputs = [[*output, self.engine.subwords.target.eos] for _, output in pairs]
        if static := self.engine._loaded(self.task).static:
            yield {}
            yield dict(enumerate(static.score(inputs, goals, outputs)))
            return
        decoding = self.engine.decoding(self.task, inputs, goals)
        yield {}
        beginnings = [goal.beginning for goal in goals]
        yield dict(enumerate(forced_scores(decoding, beginnings, outputs)))


def _size(model_input: ModelInput) -> int:
    # Each output token costs a decoder step, and the source's length estimates their number. Context costs one pass.
    return len(model_input.source) + (len(model_input.context) + len(model_input.prefix)) // 4
