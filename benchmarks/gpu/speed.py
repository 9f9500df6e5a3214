"""Compares the static search with `transformers` in the same precision, on random weights of real models' sizes.

Random weights never end a sentence, so both engines write as many tokens as the source has, and neither prunes.
"""

import gc
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch

from benchmarks.gpu.models import FAMILIES, random_model
from nmt.decoding.engine import CUDA_BATCH_TOKENS
from nmt.decoding.inputs import ModelInput
from nmt.decoding.loading import eager_engine
from nmt.decoding.search import Goal
from nmt.model.config import ModelConfig
from nmt.runtime.placement import Placement
from nmt.search_options import SearchOptions

TARGET = 10  # times the speed of `transformers`, each at its best batch size
FIRST_WORD, SHORTLIST_IDS = 8, 1500  # ids
TOY_SIZE = {"width": 16, "heads": 2, "feed_forward_width": 16, "encoder_layers": 1, "decoder_layers": 1}
Translate = Callable[[list[list[int]]], int]  # takes sources of equal length, returns the number of tokens written


class Case(NamedTuple):
    name: str
    settings: dict[str, Any]  # beyond Transformer-base's
    beams: int
    has_peer: bool  # `transformers` has no cascade and no recurrent decoder


CASES = [
    Case("Marian base, beam 4", FAMILIES["Marian"], 4, has_peer=True),
    Case("T5 small, beam 4", FAMILIES["T5"], 4, has_peer=True),
    Case(
        "Firefox tiny, greedy",
        FAMILIES["Firefox"] | {"width": 256, "feed_forward_width": 1536, "decoder_layers": 2},
        1,
        has_peer=False,
    ),
    Case("Cascade base, beam 4", FAMILIES["Marian"] | {"architecture": "cascade"}, 4, has_peer=False),
]


class Work(NamedTuple):
    batches: Sequence[int]  # sentences
    lengths: Sequence[int]  # tokens; news sentences have about 28
    rounds: int


def compare_speed(placement: Placement, *, small: bool) -> bool:
    work = Work([2], [5], 1) if small else Work([1, 32, 256, 1024], [16, 28, 44], 2)
    print("Sentences a second by batch size, and the GPU's memory at its peak and after the model has left\n")
    print("| Model | Engine |", *(f"{batch} |" for batch in work.batches), "Peak, MB | Left, MB |")
    print("|---|---|" + "--:|" * (len(work.batches) + 2))
    passed = True
    for case in CASES:
        settings = case.settings | ({"vocab_size": 640, **TOY_SIZE} if small else {"vocab_size": 32000})
        config = ModelConfig(**settings, start_id=2)
        at = placement.without_fp16() if config.overflows_fp16 else placement
        ours = _measure(f"{case.name} | docnmt, {at.precision}", _docnmt(settings, case.beams, at), config, work, at)
        passed &= bool(ours)
        if case.has_peer:
            peer = _measure(f"{case.name} | transformers", _transformers(config, case.beams, at), config, work, at)
            passed &= bool(ours and peer) and (_print_ratios(case, ours, peer) >= TARGET or small)
    return passed


def _print_ratios(case: Case, ours: Sequence[float], peer: Sequence[float]) -> float:
    best, ratios = max(ours) / max(peer), (f"{a / b:.1f}x |" for a, b in zip(ours, peer, strict=True))
    print(f"| {case.name} | **{best:.1f}x** at the best of each; the target is {TARGET}x |", *ratios, "| |", flush=True)
    return best


def _measure(
    label: str, engine: AbstractContextManager[Translate], config: ModelConfig, work: Work, placement: Placement
) -> list[float]:
    """Print one row. An engine that fails has no figures, and does not keep the next from running."""
    device, memory = placement.device, [0, 0]
    try:
        if device != "cpu":
            torch.cuda.init()
            torch.cuda.reset_peak_memory_stats(device)
        with engine as translate:
            rates = [_throughput(translate, batch, config.vocab_size, work) for batch in work.batches]
        if device != "cpu":
            memory = [torch.cuda.max_memory_reserved(device), torch.cuda.memory_reserved(device)]
    except Exception:
        print(f"| {label} | failed |\n{traceback.format_exc(limit=-6)}", flush=True)
        return []
    print(f"| {label} |", *(f"{figure:,.0f} |" for figure in [*rates, *(own / 1e6 for own in memory)]), flush=True)
    return rates


def _throughput(translate: Translate, batch: int, vocabulary: int, work: Work) -> float:
    """After two rounds to warm up, in which the CUDA graphs are captured."""
    batches = [torch.randint(FIRST_WORD, vocabulary, (batch, length)).tolist() for length in work.lengths]
    if (written := sum(map(translate, 2 * batches))) != (due := 2 * batch * sum(work.lengths)):
        raise RuntimeError(f"It wrote {written} tokens and not {due}, so the work would differ.")
    started = time.perf_counter()
    for sources in batches * work.rounds:
        translate(sources)
    return batch * len(batches) * work.rounds / (time.perf_counter() - started)


@contextmanager
def _docnmt(settings: dict[str, Any], beams: int, placement: Placement) -> Iterator[Translate]:
    checkpoint = random_model(**settings | {"output_bias": True})
    config, eos, bias = checkpoint.manifest.model, checkpoint.subwords.target.eos, checkpoint.model.embedding.bias
    assert bias is not None
    bias.data[eos] = -1000
    engine, options = eager_engine(checkpoint, placement, static=True), SearchOptions(beam_size=beams, prune=False)
    del checkpoint, bias  # so that only the engine holds the weights
    shortlist = np.arange(min(SHORTLIST_IDS, config.vocab_size)) if config.decoder_layer == "ssru" else None

    def translate(sources: list[list[int]]) -> int:
        """In batches no larger than the scheduler would make."""
        length, written = len(sources[0]), 0
        count = CUDA_BATCH_TOKENS // (beams * length)
        inputs = [ModelInput(ids, 2 * ids if config.architecture == "cascade" else [], [], []) for ids in sources]
        for batch in (inputs[first : first + count] for first in range(0, len(inputs), count)):
            steps = engine.steps("translate", batch, [Goal([2], length, [eos], shortlist)] * len(batch), options)
            written += sum(len(hypothesis.tokens) for step in steps for hypothesis in step.values())
        return written

    try:
        yield translate
    finally:
        engine.close()


@contextmanager
def _transformers(config: ModelConfig, beams: int, placement: Placement) -> Iterator[Translate]:
    import transformers

    common: dict[str, Any] = {"vocab_size": config.vocab_size, "d_model": config.width, "decoder_start_token_id": 2}
    layers, heads, inner = config.decoder_layers, config.heads, config.feed_forward_width
    model: Any
    if config.positions == "relative":
        sizes: dict[str, Any] = {"num_layers": layers, "num_heads": heads, "d_ff": inner, "d_kv": config.key_width}
        model = transformers.T5ForConditionalGeneration(transformers.T5Config(**common, **sizes))
    else:
        each = {"layers": layers, "attention_heads": heads, "ffn_dim": inner}
        sizes = {f"{stack}_{key}": size for stack in ("encoder", "decoder") for key, size in each.items()}
        model = transformers.MarianMTModel(
            transformers.MarianConfig(**common, **sizes, pad_token_id=1, activation_function="relu")
        )
    dtype = {"fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}[placement.precision]
    model.to(placement.device, dtype).eval()

    def translate(sources: list[list[int]]) -> int:
        ids, length = torch.tensor(sources, device=placement.device), len(sources[0])
        written = model.generate(
            ids, attention_mask=torch.ones_like(ids), num_beams=beams, min_new_tokens=length, max_new_tokens=length
        )
        return sum(len(row) - 1 for row in written.tolist())

    try:
        yield translate
    finally:
        model = None
        gc.collect()
        torch.cuda.empty_cache()
