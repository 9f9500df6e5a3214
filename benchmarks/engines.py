"""Compares docnmt, CTranslate2 and transformers on the same weights, text, beam and cores. Needs Linux.

python -m benchmarks.engines --model en-de-sentence --corpus newstest2018/test

The selected documents are joined into one. docnmt also translates it with the pair's default model, which uses context.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import TypeVar

from benchmarks import engine_runners
from benchmarks.engine_runners import Result, Task
from nmt.checkpoints import hub
from nmt.checkpoints.catalogue import CATALOGUE, FALLBACKS
from nmt.checkpoints.families.t5 import prompt
from nmt.runtime.cores import usable_cores
from train.corpus import Corpus
from train.metrics import corpus_bleu

ENGINES = ["docnmt", "ctranslate2", "transformers"]
T = TypeVar("T")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", choices=["en-de-sentence", "de-en-sentence"], default="en-de-sentence")
    parser.add_argument("--corpus", required=True, help="a/test means a/test.de and a/test.en")
    parser.add_argument("--every", type=int, default=10, help="take every Nth document")
    parser.add_argument("--beam-size", type=int, default=4)
    parser.add_argument("--cores", type=int, default=usable_cores())
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    parser.add_argument("--batches", nargs="+", type=int, default=[16, 32], help="sizes tried for CTranslate2")
    parser.add_argument("--singles", type=int, default=12, help="sentences timed alone")
    parser.add_argument("--rounds", type=int, default=1, help="report the fastest of this many rounds")
    arguments = parser.parse_args()

    entry = CATALOGUE[arguments.model]
    pairs = [pair for pair in Corpus(arguments.corpus, *entry.pair) if pair.document % arguments.every == 0]
    folder, sentences = hub.download(entry.hub_id, entry.revision), [pair.source for pair in pairs]
    cores = arguments.cores
    task = Task(folder, prompt(*entry.pair), entry.pair[1], sentences, arguments.beam_size, cores, arguments.singles)

    runs: dict[str, Callable[[Task], Result]] = {}
    if "docnmt" in arguments.engines:
        for model in (arguments.model, FALLBACKS["-".join(entry.pair)]):
            runs[f"docnmt, `{model}`"] = partial(engine_runners.docnmt_over_http, model=model)
    if "ctranslate2" in arguments.engines:
        _in_new_process(engine_runners.convert_for_ctranslate2, task)
        settings = [*((cores, size) for size in arguments.batches), (1, max(arguments.batches))]
        for workers, size in settings:
            name = f"CTranslate2 int8, {workers} × {cores // workers} threads, batches of {size}"
            runs[name] = partial(engine_runners.ctranslate2_int8, workers=workers, batch_sentences=size)
    if "transformers" in arguments.engines:
        runs["transformers fp32, batches of 16"] = partial(engine_runners.transformers_fp32, batch_sentences=16)

    print(f"{entry.hub_id}, {len(pairs)} sentences, beam {task.beam_size}, {cores} cores\n")
    print("| Engine | Sentences/s | One sentence (ms) | Peak memory (MB) | BLEU |\n|---|--:|--:|--:|--:|")
    # The engines alternate within each round, so a slow period of the machine affects them all.
    rounds = [{name: _in_new_process(run, task) for name, run in runs.items()} for _ in range(arguments.rounds)]
    for name in runs:
        result = min((results[name] for results in rounds), key=lambda result: result.seconds)
        bleu = corpus_bleu(result.translations, [pair.target for pair in pairs])
        speed = f"{len(pairs) / result.seconds:.1f} | {1000 * min(results[name].latency for results in rounds):.0f}"
        print(f"| {name} | {speed} | {result.peak_megabytes:,.0f} | {bleu:.1f} |")


def _in_new_process(run: Callable[[Task], T], task: Task) -> T:
    """Run an engine in a new process, so that the peak memory is that engine's alone."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(run, task).result()


if __name__ == "__main__":
    main()
