"""Measures the server with many clients, with short requests during a long one, and on long documents. Needs Linux.

python -m benchmarks.load --model en-de --corpus newstest2018/test [--parts clients fairness scale start]
"""

import argparse
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from statistics import fmean, median
from typing import TypeVar

from benchmarks.server import peak_megabytes, serving
from nmt.checkpoints.catalogue import CATALOGUE, FALLBACKS, catalogue_name
from nmt.runtime.cores import usable_cores
from train.corpus import Corpus

CLIENTS = 16
SHORT = 3  # the sentences in a short document
ROUNDS = 5  # `clients` alternates its two timings, so that a slow period of the machine affects both
Figures = Iterator[tuple[str, str]]
T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    model: str
    target_lang: str
    sentences: list[str]
    references: list[str]
    count: int  # how many of the sentences `clients` and `fairness` use
    cores: int

    @property
    def short_documents(self) -> list[list[str]]:
        """Short documents, taken at even intervals from the corpus."""
        starts = range(0, len(self.sentences) - SHORT, max(SHORT, SHORT * len(self.sentences) // self.count))
        return [self.sentences[start : start + SHORT] for start in starts]


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def clients(setup: Setup) -> Figures:
    documents = setup.short_documents
    with serving([setup.model], setup.cores) as server, ThreadPoolExecutor(CLIENTS) as threads:
        translate = partial(server.translate, target_lang=setup.target_lang)
        alone = [text for document in documents for text in translate(document)]
        whole = [text for document in documents for text in document]

        def together() -> list[str]:
            return [text for answer in threads.map(translate, documents) for text in answer]

        rounds = [(timed(partial(translate, whole))[1], *timed(together)) for _ in range(ROUNDS)]
    bulk_times, answers, loaded_times = zip(*rounds, strict=True)
    bulk, seconds = fmean(bulk_times), fmean(loaded_times)
    identical = min(sum(map(str.__eq__, alone, loaded)) for loaded in answers)
    yield f"Sentences/s as one document of {len(alone)}", f"{len(alone) / bulk:.1f}"
    yield f"Sentences/s from {CLIENTS} clients", f"{len(alone) / seconds:.1f} ({bulk / seconds:.0%})"
    yield "Segments identical alone and under load, in the worst round", f"{identical} of {len(alone)}"


def fairness(setup: Setup) -> Figures:
    documents = setup.short_documents[::8]
    with serving([setup.model], setup.cores) as server, ThreadPoolExecutor(1) as thread:
        translate = partial(server.translate, target_lang=setup.target_lang)
        idle = [timed(partial(translate, document))[1] for document in documents]
        long_request, busy = thread.submit(translate, setup.sentences[: setup.count]), list[float]()
        for document in documents:
            time.sleep(0.5)
            seconds = timed(partial(translate, document))[1]
            busy += [] if long_request.done() else [seconds]
    yield "Seconds for three sentences when idle, median", f"{median(idle):.2f}"
    yield f"The same beside a long document, {len(busy)} requests", f"{median(busy):.2f}"
    excess = max(beside - 2 * alone for alone, beside in zip(idle, busy, strict=False))
    yield "The most that one took over twice its idle time", f"{excess:.2f}"


def scale(setup: Setup) -> Figures:
    """Time the same thousand sentences once and ten times over. They are the corpus's shortest, to save time."""
    thousand = sorted(setup.sentences, key=len)[:1000]
    thousand.sort(key=setup.sentences.index)
    with serving([setup.model], setup.cores) as server:
        for count in (1000, 10_000):
            _, seconds = timed(partial(server.translate, list(islice(cycle(thousand), count)), setup.target_lang))
            yield f"{count:,} short sentences", f"{seconds:.0f} s, peak {peak_megabytes(server.process):,.0f} MB"


def start(setup: Setup) -> Figures:
    with serving([], setup.cores):
        pass  # fills the cache
    with serving([], setup.cores) as server, ThreadPoolExecutor(len(FALLBACKS)) as threads:
        yield "Seconds until both defaults are ready", f"{server.seconds_to_ready:.1f}"
        targets = [pair.partition("-")[2] for pair in FALLBACKS]
        texts = [(setup.sentences if target == setup.target_lang else setup.references)[:150] for target in targets]
        list(threads.map(server.translate, texts, targets))
        yield "Peak MB with both at work", f"{peak_megabytes(server.process):,.0f}"


def main() -> None:
    parts = {part.__name__: part for part in (clients, fairness, scale, start)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", type=catalogue_name, choices=CATALOGUE, default="en-de")
    parser.add_argument("--corpus", required=True, help="a/test means a/test.de and a/test.en")
    parser.add_argument("--sentences", type=int, default=480)
    parser.add_argument("--cores", type=int, default=usable_cores())
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()

    pair = CATALOGUE[arguments.model].pair
    corpus = list(Corpus(arguments.corpus, *pair))
    sides = [both.source for both in corpus], [both.target for both in corpus]
    setup = Setup(arguments.model, pair[1], *sides, arguments.sentences, arguments.cores)
    for part in arguments.parts:
        for name, figure in parts[part](setup):
            print(f"| {name} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
