"""Runs the server with 32 clients for ten minutes, after sending it one oversized body. Needs Linux.

python -m benchmarks.soak --model en-de --model de-en --corpus newstest2018/test

The corpus gives the sentences for the first model's pair. For any other pair they are translated into its source.
Each document is first translated on the idle server. An answer under load that differs counts as a mismatch.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from html import escape
from http.client import HTTPException
from itertools import islice
from random import Random
from statistics import median, quantiles
from typing import NamedTuple, TypeVar

from benchmarks.load import timed
from benchmarks.server import Refused, Server, megabytes, peak_megabytes, serving
from nmt.runtime.cores import usable_cores
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run, unzipped, zipped
from train.corpus import Corpus

SIZES = [1] * 12 + [3] * 12 + [10] * 6 + [40, 40, 150]  # the number of sentences in each document
FILES = [(20, 1_000_000, 2000), (20, 20_000_000, 50_000)]  # sentences, bytes of a picture, and empty paragraphs
FILE_SHARE = 0.05  # of the requests
T = TypeVar("T")


class Document(NamedTuple):
    fields: dict[str, str]
    sentences: list[str]
    file: bytes = b""

    def translated(self, server: Server, way: str) -> list[tuple[str, str]]:
        """`way` is `request`, `stream` or `job`."""
        if self.file:
            path = "/jobs" if way == "job" else "/translate_file"
            answer = server.upload(path, "soak.docx", self.file, **self.fields, details="true")
        else:
            body = self.fields | {"sentences": self.sentences, "stream": way == "stream"}
            answer = server.send("/jobs" if way == "job" else "/translate_document", body)
        if way == "stream" and not self.file:
            segments = [json.loads(line) for line in answer.splitlines()[:-1]]
        else:
            segments = json.loads(server.finished(answer) if way == "job" else answer)["segments"]
        return [(segment["source"], segment["translation"]) for segment in segments]


def word_file(sentences: Sequence[str], picture_bytes: int, empty_paragraphs: int) -> bytes:
    body = "".join(paragraph(run(escape(sentence))) for sentence in sentences) + "<w:p/>" * empty_paragraphs
    file: bytes = zipped({**unzipped(docx_bytes(body)), "word/media/image1.png": Random(0).randbytes(picture_bytes)})
    return file


def all_documents(server: Server, corpus: str) -> Iterator[Document]:
    rows = json.loads(server.send("/models"))["models"]
    pairs = list(dict.fromkeys((row["source_lang"], row["target_lang"]) for row in rows))
    texts = [both.source for both in islice(Corpus(corpus, *pairs[0]), sum(SIZES))]
    for source, target in pairs:
        own = texts if source == pairs[0][0] else server.translate(texts, source, source_lang=pairs[0][0])
        fields, remaining = {"source_lang": source, "target_lang": target}, iter(own)
        yield from (Document(fields, list(islice(remaining, size))) for size in SIZES)
        yield from (Document(fields, [], word_file(own[:count], *ballast)) for count, *ballast in FILES)


def client(server: Server, expected: Sequence[tuple[Document, object]], seed: int, end: float) -> Counter[str]:
    """A request that gets a 429 is sent again, as clients do."""
    random, counts = Random(seed), Counter[str]()
    weights = [FILE_SHARE / len(FILES) if one.file else (1 - FILE_SHARE) / len(SIZES) for one, _ in expected]
    while time.monotonic() < end:
        [(document, answer)] = random.choices(expected, weights)
        [way] = random.choices(["request", "stream", "job"], [12, 6, 2])
        counts.update(requests=1, files=bool(document.file))
        while True:
            try:
                segments = document.translated(server, way)
                counts.update(mismatched=segments != answer, sentences=len(segments))
            except (OSError, HTTPException) as error:
                if isinstance(error, Refused) and error.args[0] == 429:
                    counts["deferred"] += 1
                    time.sleep(5)
                    continue
                counts["lost"] += 1
            break
    return counts


def sampled(measure: Callable[[], T], end: float) -> list[T]:
    samples = []
    while time.monotonic() < end:
        samples.append(measure())
        time.sleep(0.25)
    return samples


def oversized(server: Server) -> str:
    body, before, status = {"text": "a" * 100_000_000}, peak_megabytes(server.process), 200
    content, started = json.dumps(body).encode(), time.perf_counter()
    try:
        server.send("/translate_document", content)
    except Refused as refused:
        status = refused.args[0]
    seconds = time.perf_counter() - started
    return f"{status} after {seconds:.2f} s, peak memory up {peak_megabytes(server.process) - before:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", action="append", help="repeatable; en-de by default")
    parser.add_argument("--corpus", required=True, help="a/test means a/test.de and a/test.en")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--cores", type=int, default=usable_cores())
    arguments = parser.parse_args()

    models = arguments.model or ["en-de"]
    with serving(models, arguments.cores) as server, ThreadPoolExecutor(arguments.clients + 2) as threads:
        print(f"| A body of 100 MB | {oversized(server)} |", flush=True)
        documents = [(one, one.translated(server, "request")) for one in all_documents(server, arguments.corpus)]
        started = time.monotonic()
        end = started + 60 * arguments.minutes
        memory = threads.submit(sampled, lambda: megabytes(server.process, "VmRSS"), end)
        health = threads.submit(sampled, lambda: 1000 * timed(lambda: server.send("/healthz"))[1], end)
        clients = [threads.submit(client, server, documents, seed, end) for seed in range(arguments.clients)]
        counts = sum((future.result() for future in clients), Counter[str]())
        seconds = time.monotonic() - started
    fifth, waits = len(memory.result()) // 5, health.result()
    early, late = median(memory.result()[fifth : 2 * fifth]), median(memory.result()[-fifth:])
    print(f"| Requests, and sentences a second | {counts['requests']:,}, and {counts['sentences'] / seconds:.1f} |")
    print(f"| Files among them, and requests sent again after a 429 | {counts['files']}, and {counts['deferred']} |")
    print(f"| Answers lost, and mismatched | {counts['lost']}, and {counts['mismatched']} |")
    print(f"| Median MB in the second fifth, and the last | {early:.0f}, and {late:.0f} ({late / early - 1:+.1%}) |")
    print(f"| Most MB | {max(memory.result()):.0f} |")
    spread = f"{median(waits):.0f}, {quantiles(waits, n=100)[-1]:.0f} and {max(waits):.0f}"
    print(f"| Milliseconds for `/healthz`: median, 99th percentile and worst | {spread} |")


if __name__ == "__main__":
    main()
