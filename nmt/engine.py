"""A loaded model: it turns model inputs into hypotheses and scores, in batches, for any number of callers."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from nmt.bundle import Bundle, open_bundle
from nmt.errors import ModelError
from nmt.manifest import Manifest, Task
from nmt.runtime.decoding import Decoding
from nmt.runtime.graphs import Graphs
from nmt.runtime.placement import Placement
from nmt.scheduler import Scheduler
from nmt.search import Hypothesis, SearchOptions, beam_search, forced_log_probs
from nmt.text.context import ModelInput
from nmt.text.subwords import Subwords

if TYPE_CHECKING:
    from nmt.checkpoint import Checkpoint

# A batch's padded source tokens times its beam size.
CPU_BATCH_TOKENS, CUDA_BATCH_TOKENS = 2048, 32768
MAX_WORKERS = 8  # beyond that they would queue for Python's lock, so each gets more threads instead


class Engine:
    def __init__(
        self, manifest: Manifest, subwords: Subwords, placement: Placement, load: Callable[[Task], Graphs]
    ) -> None:
        self.manifest, self.subwords, self.placement = manifest, subwords, placement
        self._load, self._loading = load, threading.Lock()
        self._graphs: dict[Task, Graphs] = {"translate": load("translate")}
        batch_tokens = CPU_BATCH_TOKENS if placement.device == "cpu" else CUDA_BATCH_TOKENS
        self._scheduler = Scheduler(_workers(placement), batch_tokens)

    def search(
        self, inputs: Sequence[ModelInput], options: SearchOptions, task: Task = "translate", caller: object = None
    ) -> list[Future[Hypothesis]]:
        jobs = [(given, _size(given) * options.beam_size) for given in inputs]
        return self._scheduler.submit(_Search(self, task, options), jobs, caller)

    def score(
        self, pairs: Sequence[tuple[ModelInput, list[int]]], task: Task = "translate"
    ) -> list[Future[list[float]]]:
        """The log-probability of each token of each output, and of the EOS after it."""
        # Logits for every token are held at once, so these batches are smaller.
        jobs = [((given, output), 4 * (_size(given) + len(output))) for given, output in pairs]
        return self._scheduler.submit(partial(self._score, task), jobs)

    def begin(self, task: Task, inputs: Sequence[ModelInput]) -> tuple[Decoding, list[list[int]], int]:
        """An encoded batch, what its decoder begins with, and its EOS."""
        with self._loading:
            if task not in self._graphs:
                self._graphs[task] = self._load(task)
        config, translating = self.manifest.model, task == "translate"
        depth = config.decoder_layers if translating else config.encoder_layers
        eos = (self.subwords.target if translating else self.subwords.source).eos
        return (
            Decoding(self._graphs[task], depth, inputs),
            [[config.start_id, *i.prefix] for i in inputs],
            eos,
        )

    def output_limit(self, task: Task, given: ModelInput) -> int:
        config = self.manifest.model
        rebuilds_context = task == "reconstruct" and config.variant == "re-context"
        limit = 10 + 5 * len(given.context if rebuilds_context else given.source) // 2
        return min(limit, self.output_room(given))

    def output_room(self, given: ModelInput) -> int:
        """The most tokens that the decoder has positions for."""
        return self.manifest.model.max_positions - len(given.prefix) - 1

    def _score(self, task: Task, pairs: list[tuple[ModelInput, list[int]]]) -> list[list[float]]:
        decoding, beginnings, eos = self.begin(task, [given for given, _ in pairs])
        return forced_log_probs(decoding, beginnings, [[*output, eos] for _, output in pairs])


@dataclass(frozen=True)
class _Search:
    """Equal for equal options, so that different callers' sentences can share a batch."""

    engine: Engine
    task: Task
    options: SearchOptions

    def __call__(self, inputs: list[ModelInput]) -> list[Hypothesis]:
        decoding, beginnings, eos = self.engine.begin(self.task, inputs)
        limits = [self.engine.output_limit(self.task, given) for given in inputs]
        return beam_search(decoding, beginnings, limits, eos, self.options, [given.avoided for given in inputs])


def exported_engine(bundle: Bundle, placement: Placement) -> Engine:
    def load(task: Task) -> Graphs:
        # A second task is loaded on first use, which may be long after the bundle was checked.
        if task != "translate" and open_bundle(bundle.folder).manifest != bundle.manifest:
            raise ModelError(f"The bundle {bundle.folder} has changed since it was loaded. Restart the server.")
        if bundle.manifest.format == "onnx":
            from nmt.runtime.onnx import OnnxGraphs

            return OnnxGraphs(bundle.folder, task, placement.device, placement.threads // _workers(placement))
        from nmt.runtime.torchscript import load_traced

        _limit_torch(placement)
        return load_traced(bundle.folder, task, placement.device)

    return Engine(bundle.manifest, bundle.subwords, placement, load)


def eager_engine(checkpoint: "Checkpoint", placement: Placement) -> Engine:
    import torch

    from nmt.runtime.eager import eager_graphs

    if placement.precision == "fp16" and checkpoint.manifest.model.overflows_fp16:
        placement = replace(placement, precision="bf16")
    dtype = {"fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}[placement.precision]
    checkpoint.model.to(placement.device, dtype).eval()
    _limit_torch(placement)
    return Engine(checkpoint.manifest, checkpoint.subwords, placement, partial(eager_graphs, checkpoint))


def _limit_torch(placement: Placement) -> None:
    import torch

    torch.set_num_threads(placement.threads)


def _workers(placement: Placement) -> int:
    """On the CPU, ONNX Runtime is fastest with a batch for each core. PyTorch spreads one over all."""
    if (placement.runtime, placement.device) != ("onnx", "cpu"):
        return 1
    return placement.threads // -(-placement.threads // MAX_WORKERS)


def _size(given: ModelInput) -> int:
    # Context is read once, while the source's length stands for the output's, which costs a step a token.
    return len(given.source) + (len(given.context) + len(given.prefix)) // 4
