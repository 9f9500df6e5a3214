"""Time and memory for reading and writing an office file, at one size and at ten times that size. No model runs.

python -m benchmarks.office_files
"""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from nmt.formats.document import Outcome
from nmt.formats.registry import FORMATS
from tests.nmt.formats.docx import word_files
from tests.nmt.formats.odt import text_files
from tests.nmt.formats.pptx import slide_files
from tests.nmt.formats.scrambling import rewritten
from tests.nmt.formats.xlsx import excel_files

SENTENCE = "The parts for order {} leave the warehouse on "


def docx(count: int) -> Any:
    bold = word_files.run("Monday.", "<w:b/>")
    return word_files.docx_bytes(
        "".join(word_files.paragraph(word_files.run(SENTENCE.format(n)), bold) for n in range(count))
    )


def odt(count: int) -> Any:
    bold = text_files.span("Monday.", "Strong")
    return text_files.odt_bytes("".join(text_files.paragraph(SENTENCE.format(n), bold) for n in range(count)))


def pptx(count: int) -> Any:
    bold = slide_files.run("Monday.", 'b="1"')
    shapes = [slide_files.shape(slide_files.run(SENTENCE.format(n)) + bold, size=(480, 30)) for n in range(10 * count)]
    return slide_files.pptx_bytes(*("".join(shapes[start : start + 10]) for start in range(0, len(shapes), 10)))


def xlsx(count: int) -> Any:
    """Each row has a text, twenty numbers and a formula."""
    cells: dict[str, str | int] = {}
    for row in range(1, count + 1):
        cells |= {f"{column}{row}": row for column in "BCDEFGHIJKLMNOPQRSTU"}
        cells |= {f"A{row}": SENTENCE.format(row), f"V{row}": f'=IF(A{row}="","",SUM(B{row}:U{row}))'}
    return excel_files.xlsx_bytes(cells)


FILES: list[tuple[Callable[[int], bytes], int, str]] = [
    (docx, 1000, "paragraphs"),
    (odt, 1000, "paragraphs"),
    (pptx, 30, "slides"),
    (xlsx, 5000, "rows"),
]


def measure(format: str, content: bytes) -> tuple[float, float]:
    """CPU seconds, and the process's peak memory in MB (on Linux)."""
    start, document = time.process_time(), FORMATS[format].parser(content)
    document.render([rewritten(block, str.upper) for block in document.blocks], Outcome("en", "de"))
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def main() -> None:
    # A fork server's children do not inherit the memory that building the files takes.
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        pool.submit(int).result()
        for build, usual, unit in FILES:
            for count in (usual, 10 * usual):
                seconds, megabytes = pool.submit(measure, build.__name__, build(count)).result()
                print(f"{build.__name__} {count:7,} {unit:10} {seconds:6.2f} s {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
