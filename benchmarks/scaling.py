"""Measures how time and memory grow with a document's length, through the command, the Python API and a job.

python -m benchmarks.scaling --model pt-en-firefox --text flores-dev.pt --to en [--counts 1000 10000 100000]

The sentences are random runs of the text's words. They are short, so that 100,000 of them stay within the limit on a
document's characters, and they differ, so that no cache helps. Each count gets a new process. Needs Linux.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import NamedTuple

from benchmarks.server import peak_megabytes, serving
from nmt.runtime.cores import usable_cores

SENTENCE_CHARACTERS = 46
FEW = 10  # sentences of a run whose time counts as that of starting
PROGRAM = """
import pathlib, sys, docnmt
model, path, source, target, cores = sys.argv[1:]
pool = docnmt.ModelPool([model], docnmt.Hardware(device="cpu", threads=int(cores)))
pool.translate(pathlib.Path(path).read_text(encoding="utf-8"), target, source_lang=source)
"""


class Setup(NamedTuple):
    model: str
    path: Path  # of the document
    source_lang: str
    target_lang: str
    cores: int


def command(setup: Setup) -> float:
    """Each of these three translates the document, and returns the peak of its process in megabytes."""
    languages = [f"--from={setup.source_lang}", f"--to={setup.target_lang}"]
    flags = [f"--model={setup.model}", "--device=cpu", f"--threads={setup.cores}"]
    return _peak_of(["-m", "docnmt", "translate", str(setup.path), *languages, *flags])


def python(setup: Setup) -> float:
    return _peak_of(["-c", PROGRAM, *map(str, setup)])


def job(setup: Setup) -> float:
    with serving([setup.model], setup.cores) as server:
        languages = {"source_lang": setup.source_lang, "target_lang": setup.target_lang}
        server.finished(server.upload("/jobs", setup.path.name, setup.path.read_bytes(), **languages))
        return peak_megabytes(server.process)


def _peak_of(arguments: list[str]) -> float:
    with Popen([sys.executable, *arguments], stdout=DEVNULL, stderr=DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"This failed: python {' '.join(arguments)}")
    return usage.ru_maxrss / 1024


def document(text: str, count: int) -> str:
    """Paragraphs of five sentences."""
    words, random = [word for word in text.split() if word.isalnum()], Random(0)
    starts = (random.randrange(len(words)) for _ in range(count))
    runs = (shorten(" ".join(words[start : start + 12]), SENTENCE_CHARACTERS, placeholder="") for start in starts)
    return "".join(f"{run[:1].upper()}{run[1:]}.{chr(10) if n % 5 == 4 else ' '}" for n, run in enumerate(runs))


def main() -> None:
    ways = {way.__name__: way for way in (command, python, job)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", required=True)
    parser.add_argument("--text", type=Path, required=True, help="its extension is its language")
    parser.add_argument("--to", required=True)
    parser.add_argument("--counts", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--ways", nargs="+", choices=ways, default=list(ways))
    parser.add_argument("--cores", type=int, default=usable_cores())
    arguments = parser.parse_args()

    def measured(way: Callable[[Setup], float], count: int) -> tuple[float, float]:
        with TemporaryDirectory() as folder:
            path = Path(folder, "document.txt")
            path.write_text(document(arguments.text.read_text(encoding="utf-8"), count), encoding="utf-8")
            started = time.perf_counter()
            peak = way(Setup(arguments.model, path, arguments.text.suffix[1:], arguments.to, arguments.cores))
            return time.perf_counter() - started, peak

    measured(python, FEW)  # fills the cache
    print("| Way | Sentences | Seconds, without starting | Milliseconds a sentence | Peak MB |\n|---|--:|--:|--:|--:|")
    for name in arguments.ways:
        starting, _ = measured(ways[name], FEW)
        for count in arguments.counts:
            seconds, peak = measured(ways[name], count)
            seconds -= starting
            print(f"| {name} | {count:,} | {seconds:.1f} | {1000 * seconds / count:.2f} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
