"""Having glibc give freed memory back to the system. With another C library, these functions do nothing."""

import ctypes
import sys

from nmt.runtime.cores import usable_cores

_M_ARENA_MAX = -8


def return_freed_memory() -> None:
    """Without this, about half of an unloaded model or of a finished document would stay resident."""
    _call("malloc_trim", 0)


def limit_arenas() -> None:
    """Allow one heap for each core, and not eight. Each keeps up to 64 MB at its end, which trimming does not reach."""
    _call("mallopt", _M_ARENA_MAX, usable_cores())


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
