"""The process that converts one PDF. It reads the file from standard input, and writes the pickled result."""

import pickle
import resource
import signal
import sys
from contextlib import suppress

from nmt.errors import InputError
from nmt.formats.pdf.conversion import convert
from nmt.formats.pdf.elements import Content


def main(memory_bytes: int, page_seconds: float, total_seconds: int) -> None:
    """The kernel ends the process at a limit, since PDFium cannot be interrupted."""
    limits = {resource.RLIMIT_AS: memory_bytes, resource.RLIMIT_CPU: total_seconds, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with suppress(ValueError):  # a lower limit holds already
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))
    result: Content | InputError
    try:
        result = convert(sys.stdin.buffer.read(), lambda: signal.setitimer(signal.ITIMER_PROF, page_seconds))
    except InputError as error:
        result = error
    except MemoryError:
        signal.raise_signal(signal.SIGABRT)  # as PDFium does
    signal.setitimer(signal.ITIMER_PROF, 0)
    pickle.dump(result, sys.stdout.buffer)


main(int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]))
