"""What a server with its default settings does at its limits: refusals, a backlog and an overload. Needs Linux.

python -m benchmarks.limits --model en-de --target de

The model must translate from English.
"""

import argparse
import json
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.load import timed
from benchmarks.server import Refused, Server, megabytes, peak_megabytes, serving
from nmt.runtime.cores import usable_cores
from tests.nmt.formats.docx.word_files import docx_bytes, paragraph, run
from tests.nmt.formats.pdf.pdf_files import lines, pdf
from tests.nmt.formats.xlsx.excel_files import xlsx_bytes

SENTENCE = "The parts for order {} leave the warehouse on Monday, and the driver calls you before he arrives. "
CUE = "1\n00:00:01,000 --> 00:00:02,000\nIt is new.\n\n"
TOO_LARGE: dict[str, Callable[[], str | bytes]] = {
    "200,001 sentences.txt": lambda: "It is new. " * 200_001,
    "5,000,001 characters.txt": lambda: "a" * 5_000_001,
    "200,001 list items.md": lambda: "- New\n" * 200_001,
    "a million empty cells.md": lambda: ("|a" * 100 + "|\n" + "|-" * 100 + "|\n" + "|\n" * 100 + "\n") * 100,
    "200,001 paragraphs.html": lambda: "<p>It is new</p>" * 200_001,
    "110,000 cues.srt": lambda: CUE * 110_000,
    "200,001 paragraphs.docx": lambda: docx_bytes(paragraph(run("It is new")) * 200_001),
    "5,100,000 characters.docx": lambda: docx_bytes(paragraph(run(SENTENCE)) * 53_000),
    "500,001 runs.docx": lambda: docx_bytes(paragraph(run("a") * 100) * 5001),
    "2,000,000 empty paragraphs.docx": lambda: docx_bytes("<w:p/>" * 2_000_000),
    "210,000 cells.xlsx": lambda: xlsx_bytes({f"A{row}": f"Item {row}" for row in range(1, 210_001)}, inline=True),
    "5,400,000 characters.pdf": lambda: pdf(*[lines(40, 40, [SENTENCE] * 60)] * 900),
    "100,001 messages.json": lambda: json.dumps([f"It is new {number}" for number in range(100_001)]),
}


def prose(sentences: int) -> str:
    return "".join(SENTENCE.format(number) + "\n\n" * (number % 5 == 4) for number in range(sentences))


def status_of(request: Callable[[], object]) -> int:
    try:
        request()
    except Refused as refused:
        return int(refused.args[0])
    return 200


def cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measured(server: Server, work: Callable[[], object]) -> str:
    Path(f"/proc/{server.process}/clear_refs").write_text("5")  # resets the peak
    memory, cpu = megabytes(server.process, "VmRSS"), cpu_seconds(server)
    outcome, seconds = timed(work)
    growth = peak_megabytes(server.process) - memory
    return f"{outcome} | {seconds:.1f} | {cpu_seconds(server) - cpu:.1f} | {growth:.0f}"


def refusals(server: Server, target: str) -> Iterator[tuple[str, str]]:
    for name, make in TOO_LARGE.items():
        content = file.encode() if isinstance(file := make(), str) else file
        request = partial(server.upload, "/translate_file", name, content, target_lang=target)
        yield name, measured(server, partial(status_of, request))


def backlog(server: Server, target: str) -> Iterator[tuple[str, str]]:
    def submit(text: str) -> bytes:
        return server.send("/jobs", {"text": text, "source_lang": "en", "target_lang": target})

    jobs = [submit(prose(size)) for size in [3000] * 3 + [300] * 5 + [30] * 20 + [1] * 100]
    yield "A job of one sentence behind 128 others", measured(server, lambda: bool(server.finished(submit(prose(1)))))
    for job in reversed(jobs):
        server.send(f"/jobs/{json.loads(job)['id']}", method="DELETE")


def overload(server: Server, target: str) -> Iterator[tuple[str, str]]:
    files = [("a.txt", prose(45_000).encode()), ("a.docx", docx_bytes("<w:p/>" * 1_400_000))] * 64

    def submit(name: str, content: bytes) -> None:
        job = server.upload("/jobs", name, content, source_lang="en", target_lang=target)
        time.sleep(5)
        server.send(f"/jobs/{json.loads(job)['id']}", method="DELETE")

    def flood() -> dict[int, int]:
        with ThreadPoolExecutor(len(files)) as threads:
            return dict(Counter(threads.map(status_of, (partial(submit, *file) for file in files))))

    yield "128 of the largest documents at once", measured(server, flood)


def main() -> None:
    parts = {part.__name__: part for part in (refusals, backlog, overload)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="en-de")
    parser.add_argument("--target", default="de")
    parser.add_argument("--part", action="append", choices=parts, help="repeatable; all by default")
    parser.add_argument("--cores", type=int, default=usable_cores())
    arguments = parser.parse_args()

    print("| Request | Answer | Seconds | CPU seconds | Peak MB more |\n|---|--:|--:|--:|--:|")
    with serving([arguments.model], arguments.cores) as server:
        server.translate([SENTENCE], arguments.target)
        for part in arguments.part or parts:
            for name, figures in parts[part](server, arguments.target):
                print(f"| {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
