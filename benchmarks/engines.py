"""Compares docnmt with Bergamot and CTranslate2 on the same weights, text and cores. Needs Linux.

python -m benchmarks.engines --firefox models/pten flores-dev --t5 en-de newstest2018/test

A corpus a/test means files such as a/test.de and a/test.en. Its sentences are sent as one document, and then a hundred
to a request. The engines take turns, so that a slow period of the machine affects them all.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import engine_runners
from benchmarks.engine_runners import Running
from benchmarks.server import peak_megabytes
from nmt.checkpoints.catalogue import CATALOGUE, FALLBACKS
from nmt.checkpoints.families.firefox_folder import firefox_pair
from nmt.languages.pairs import Pair
from nmt.runtime.cores import usable_cores
from train.corpus import Corpus
from train.metrics import corpus_bleu

WARM_UP, REQUEST, REQUESTS, SINGLES = 4, 100, 10, 25
FIREFOX_ROUNDS = 5  # each takes only seconds
PLAIN = {"use_context": False, "check": "rules"}
HEADER = """\
| Engine | One document | | 100 a request | | One short sentence | Peak memory | BLEU |
|---|--:|--:|--:|--:|--:|--:|--:|"""


class Comparison(NamedTuple):
    pair: Pair
    corpus: str
    rounds: int
    peers: dict[str, Callable[[], AbstractContextManager[Running]]]  # ratios are to the fastest of these
    ours: dict[str, Callable[[], AbstractContextManager[Running]]]


class Figures(NamedTuple):
    document: float  # sentences a second
    requests: float
    single: float  # seconds
    megabytes: float
    bleu: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--firefox", nargs=2, action="append", default=[], metavar=("FOLDER", "CORPUS"))
    parser.add_argument("--t5", nargs=2, action="append", default=[], metavar=("PAIR", "CORPUS"))
    parser.add_argument("--bergamot", default="python3.10", help="a Python that has the package bergamot 0.4.5")
    parser.add_argument("--batches", nargs="+", type=int, default=[16, 32], help="sizes tried for CTranslate2")
    parser.add_argument("--every", type=int, default=1, help="take every Nth document")
    parser.add_argument("--cores", type=int, default=usable_cores())
    arguments = parser.parse_args()

    print(HEADER)
    for comparison in _comparisons(arguments):
        pairs = [pair for pair in Corpus(comparison.corpus, *comparison.pair) if pair.document % arguments.every == 0]
        sources, references = [pair.source for pair in pairs], [pair.target for pair in pairs]
        rounds = [_measure(comparison, sources, references) for _ in range(comparison.rounds)]
        figures = {name: Figures(*map(median, zip(*(own[name] for own in rounds), strict=True))) for name in rounds[0]}
        best = Figures(*map(max, zip(*(figures[name] for name in comparison.peers), strict=True)))
        for name, own in figures.items():
            speeds = [f"{own[i]:.1f}/s | " + f"{own[i] / best[i]:.2f}x" * (name in comparison.ours) for i in (0, 1)]
            rest = f"{1000 * own.single:.0f} ms | {own.megabytes:,.0f} MB | {own.bleu:.1f}"
            print(f"| {name} | {' | '.join(speeds)} | {rest} |", flush=True)


def _comparisons(arguments: argparse.Namespace) -> Iterator[Comparison]:
    cores = arguments.cores
    for folder, corpus in arguments.firefox:
        pair = firefox_pair(Path(folder))
        ours, name = partial(engine_runners.docnmt, folder, pair, cores), "-".join(pair)
        yield Comparison(
            pair,
            corpus,
            FIREFOX_ROUNDS,
            {f"Bergamot, {name}": partial(engine_runners.bergamot, arguments.bergamot, Path(folder), cores)},
            {f"docnmt, {name}, plain": partial(ours, **PLAIN), f"docnmt, {name}, defaults": ours},
        )
    for name, corpus in arguments.t5:
        entry = CATALOGUE[f"{name}-sentence"]
        peer, ours = partial(engine_runners.ctranslate2, entry, cores), partial(engine_runners.docnmt, cores=cores)
        yield Comparison(
            entry.pair,
            corpus,
            1,
            {f"CTranslate2, {name}, batches of {size}": partial(peer, size) for size in arguments.batches},
            {
                f"docnmt, `{name}-sentence`, plain": partial(ours, f"{name}-sentence", entry.pair, **PLAIN),
                f"docnmt, `{FALLBACKS[name]}`, defaults": partial(ours, FALLBACKS[name], entry.pair),
            },
        )


def _measure(comparison: Comparison, sources: list[str], references: list[str]) -> dict[str, Figures]:
    starts = comparison.peers | comparison.ours
    requests = [sources[start : start + REQUEST] for start in range(0, len(sources), REQUEST)]
    requests = requests[:: max(1, len(requests) // REQUESTS)][:REQUESTS]
    singles = [[source] for source in sorted(sources, key=len)[:SINGLES]]
    figures = {}
    for name, start in starts.items():
        with start() as engine:
            engine.translate(sources[:WARM_UP])
            translations, seconds = engine.translate(sources)
            bleu = corpus_bleu(translations, references)
            figures[name] = Figures(len(sources) / seconds, 0, 0, peak_megabytes(engine.process), bleu)
    with ExitStack() as stack:  # new processes, which have seen none of the text
        engines = {name: stack.enter_context(start()) for name, start in starts.items()}
        _in_turns(engines, [sources[:WARM_UP]])
        alone, together = _in_turns(engines, singles), _in_turns(engines, requests)
    return {
        name: own._replace(requests=sum(map(len, requests)) / sum(together[name]), single=median(alone[name]))
        for name, own in figures.items()
    }


def _in_turns(engines: dict[str, Running], requests: Sequence[Sequence[str]]) -> dict[str, list[float]]:
    turns = [{name: engine.translate(request)[1] for name, engine in engines.items()} for request in requests]
    return {name: [turn[name] for turn in turns] for name in engines}


if __name__ == "__main__":
    main()
