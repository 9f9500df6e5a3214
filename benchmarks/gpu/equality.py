"""Compares the static search and scoring on the device with the plain ones on the CPU in fp32."""

import copy
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.gpu.models import FAMILIES, passages, trained_model
from nmt.checkpoints.catalogue import locate
from nmt.checkpoints.checkpoint import Checkpoint, load_checkpoint
from nmt.decoding.engine import Engine
from nmt.decoding.inputs import ContextBuilder, ModelInput
from nmt.decoding.loading import eager_engine
from nmt.decoding.search import Hypothesis, Scores
from nmt.runtime.placement import Placement
from nmt.search_options import SearchOptions
from nmt.text_model import Context

REAL_TEXT = Path(__file__).parents[2] / "train" / "text" / "valid.tsv"  # English, and then German
ROUNDS = 3  # a GPU runs the first plainly, captures its graphs in the second, and only replays them in the third


class Tolerance(NamedTuple):
    equal: float  # the least share of searches whose tokens, and of scored tokens whose alignment, are the same
    nats: float  # the most by which a token's log-probability differs on average


FULL, HALF = Tolerance(1, 1e-4), Tolerance(0.9, 0.02)


class Results(NamedTuple):
    greedy: list[Hypothesis]
    beam: list[Hypothesis]
    prefixed: list[Hypothesis]  # with a forced prefix, as for joined or target context
    scores: list[Scores]


def compare_translations(placement: Placement, real_models: Sequence[str], *, small: bool) -> bool:
    count, steps = (4, 2) if small else (100, 400)
    generated = [source for source, _ in passages(count, seed=-(10**6))]
    makers = {family: partial(trained_model, family, steps, placement.device) for family in FAMILIES}
    print(
        f"Translations that equal the CPU's in fp32, of {count}, and the mean difference of a token's log-probability\n"
    )
    print("| Model | Precision | Greedy | Beam 4 | Forced prefix | Search, nats | Scoring, nats | Alignment | |")
    print("|---|---|--:|--:|--:|--:|--:|--:|---|")
    passed = [_compare(name, make, lambda _: generated, placement, small) for name, make in makers.items()]
    for name in real_models:
        load = partial(lambda name: load_checkpoint(locate(name)), name)
        passed.append(_compare(name, load, partial(_real_text, count), placement, small))
    return all(passed)


def _real_text(count: int, language: str) -> list[str]:
    rows = [line.split("\t") for line in REAL_TEXT.read_text(encoding="utf-8").splitlines() if "\t" in line]
    return [row[language == "de"] for row in rows[:count]]


def _compare(
    name: str, make: Callable[[], Checkpoint], text: Callable[[str], list[str]], placement: Placement, small: bool
) -> bool:
    """Print a row for each precision. A model that fails does not keep the next from running."""
    try:
        checkpoint = make()
        direction, subwords = checkpoint.manifest.directions[0], checkpoint.subwords
        builder = ContextBuilder.of(checkpoint.manifest, subwords, direction)
        inputs = [builder.build(subwords.source.encode(own), Context(None)) for own in text(direction.source_lang)]
        plain = eager_engine(checkpoint, Placement("torch", "cpu", "fp32", 1))
        outputs = [future.result().tokens for future in plain.search(inputs, SearchOptions(beam_size=1))]
        expected, passed = _run(plain, inputs, outputs), []
        for at in (replace(placement, precision="fp32"), replace(placement, precision="fp16")):
            engine = eager_engine(_with_own_weights(checkpoint), at, static=True)
            rounds = [_run(engine, inputs, outputs) for _ in range(1 if small else ROUNDS)]
            engine.close()
            passed.append(_report(name, engine.placement.precision, rounds, expected))
    except Exception:
        print(f"| {name} | failed |\n{traceback.format_exc(limit=-6)}")
        return False
    return all(passed)


def _with_own_weights(checkpoint: Checkpoint) -> Checkpoint:
    base = checkpoint.base and _with_own_weights(checkpoint.base)
    return replace(checkpoint, model=copy.deepcopy(checkpoint.model), base=base)


def _run(engine: Engine, inputs: Sequence[ModelInput], outputs: Sequence[list[int]]) -> Results:
    pairs = list(zip(inputs, outputs, strict=True))
    begun = [given._replace(prefix=output[: len(output) // 2], begun=True) for given, output in pairs]
    greedy, beam, prefixed = (
        [future.result() for future in engine.search(given, SearchOptions(beam_size=beams))]
        for given, beams in ((inputs, 1), (inputs, 4), (begun, 4))
    )
    return Results(greedy, beam, prefixed, [future.result() for future in engine.score(pairs)])


def _report(name: str, precision: str, rounds: Sequence[Results], expected: Results) -> bool:
    """The counts are those of the worst round."""
    equal, searched, scored, aligned = [], list[float](), list[float](), list[bool]()
    for found in rounds:
        searches = [list(zip(*both, strict=True)) for both in zip(found[:3], expected[:3], strict=True)]
        same = [[(a, b) for a, b in pairs if a.tokens == b.tokens] for pairs in searches]
        equal.append(list(map(len, same)))
        for differences, pairs in (
            (searched, [pair for own in same for pair in own]),
            (scored, list(zip(found.scores, expected.scores, strict=True))),
        ):
            for ours, theirs in pairs:
                differences += np.abs(np.subtract(ours.log_probs, theirs.log_probs)).tolist()
                aligned += np.equal(ours.alignment, theirs.alignment).tolist()
    counts, nats = np.min(equal, 0), [np.mean(own or [np.inf]) for own in (searched, scored)]
    alignment, tolerance = np.mean(aligned or [True]), FULL if precision == "fp32" else HALF
    passed = min(alignment, counts.min() / len(expected.greedy)) >= tolerance.equal and max(nats) <= tolerance.nats
    cells = [*counts, *(f"{own:.0e}" for own in nats), f"{alignment:.1%}" if aligned else ""]
    print(f"| {name} | {precision} |", *(f"{cell} |" for cell in cells), "ok |" if passed else "DIFFERS |", flush=True)
    return bool(passed)
