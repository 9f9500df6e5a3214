"""Converts a PDF in a process of its own.

PDFium is not thread-safe, and a small file can make it unpack gigabytes or work for hours. Neither may harm a server.
"""

import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path
from threading import BoundedSemaphore

from nmt.errors import InputError, LimitError
from nmt.formats.pdf.elements import Content

MAX_MEMORY_BYTES = 2**30
MAX_PAGE_SECONDS, MAX_SECONDS = 15.0, 300  # of CPU time, so that a busy machine refuses nothing more

_running = BoundedSemaphore(2)


def converted(content: bytes) -> Content:
    # -P keeps a user's own nmt.py, in the working folder, from hiding ours.
    limits = map(str, (MAX_MEMORY_BYTES, MAX_PAGE_SECONDS, MAX_SECONDS))
    command = [sys.executable, "-P", "-m", "nmt.formats.pdf", *limits]
    paths = os.pathsep.join(filter(None, [str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH")]))
    variables = os.environ | {"PYTHONPATH": paths}
    with _running:  # in a session of its own, or the Ctrl+C that drains a server would fail the PDFs in flight
        ended = subprocess.run(command, input=content, capture_output=True, env=variables, start_new_session=True)
    remedy = "Split it up, or translate the file that it was made from."
    if ended.returncode == -signal.SIGPROF:
        raise LimitError(f"A page of the PDF takes more than the limit of {MAX_PAGE_SECONDS:g} s to read. {remedy}")
    if ended.returncode == -signal.SIGXCPU:
        raise LimitError(f"The PDF takes more than the limit of {MAX_SECONDS} s to read. {remedy}")
    if ended.returncode < 0:
        raise LimitError(
            f"The PDF needs more than the limit of {MAX_MEMORY_BYTES >> 20:,} MB of memory, or is damaged. {remedy}"
        )
    if ended.returncode:
        raise RuntimeError(f"Converting a PDF failed:\n{ended.stderr.decode(errors='replace')[-2000:]}")
    result: Content | InputError = pickle.loads(ended.stdout)
    if isinstance(result, InputError):
        raise result
    return result
