"""Runs the server with 32 clients for ten minutes, after sending it one oversized body. Needs Linux.

python -m benchmarks.soak --model en-de --corpus newstest2018/test

Each document is first translated on the idle server. An answer under load that differs counts as a mismatch.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from random import Random
from statistics import median, quantiles
from typing import Any, TypeVar

from benchmarks.load import timed
from benchmarks.server import Refused, Server, megabytes, peak_megabytes, serving
from nmt.checkpoints.catalogue import CATALOGUE, catalogue_name
from nmt.runtime.cores import usable_cores
from train.corpus import Corpus

SIZES = [1] * 24 + [3] * 24 + [10] * 12 + [40] * 3 + [150]  # the number of sentences in each document
Body = dict[str, Any]
T = TypeVar("T")


def as_request(server: Server, body: Body) -> list[Body]:
    return list(json.loads(server.send("/translate_document", body))["segments"])


def as_stream(server: Server, body: Body) -> list[Body]:
    return [json.loads(line) for line in server.send("/translate_document", body | {"stream": True}).splitlines()[:-1]]


def as_job(server: Server, body: Body) -> list[Body]:
    path = f"/jobs/{json.loads(server.send('/jobs', body))['id']}"
    while json.loads(server.send(path))["status"] in ("queued", "running"):
        time.sleep(1)
    return list(json.loads(server.send(f"{path}/result"))["segments"])


def texts(segments: list[Body]) -> list[tuple[str, str]]:
    return [(segment["source"], segment["translation"]) for segment in segments]


def client(server: Server, documents: Sequence[tuple[Body, list[Body]]], seed: int, end: float) -> Counter[str]:
    random, counts = Random(seed), Counter[str]()
    while time.monotonic() < end:
        body, expected = random.choice(documents)
        [send] = random.choices([as_request, as_stream, as_job], [12, 6, 1])
        counts["requests"] += 1
        try:
            counts["mismatched"] += texts(send(server, body)) != texts(expected)
            counts["sentences"] += len(expected)
        except (OSError, HTTPException):
            counts["lost"] += 1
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
    parser.add_argument("--model", type=catalogue_name, choices=CATALOGUE, default="en-de")
    parser.add_argument("--corpus", required=True, help="a/test means a/test.de and a/test.en")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--cores", type=int, default=usable_cores())
    arguments = parser.parse_args()

    pair = CATALOGUE[arguments.model].pair
    sentences = (both.source for both in Corpus(arguments.corpus, *pair))
    bodies = [{"sentences": [next(sentences) for _ in range(size)], "target_lang": pair[1]} for size in SIZES]
    with serving([arguments.model], arguments.cores) as server, ThreadPoolExecutor(arguments.clients + 2) as threads:
        print(f"| A body of 100 MB | {oversized(server)} |", flush=True)
        documents = [(body, as_request(server, body)) for body in bodies]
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
    print(f"| Answers lost, and mismatched | {counts['lost']}, and {counts['mismatched']} |")
    print(f"| Median MB in the second fifth, and the last | {early:.0f}, and {late:.0f} ({late / early - 1:+.1%}) |")
    spread = f"{median(waits):.0f}, {quantiles(waits, n=100)[-1]:.0f} and {max(waits):.0f}"
    print(f"| Milliseconds for `/healthz`: median, 99th percentile and worst | {spread} |")


if __name__ == "__main__":
    main()
