"""A progress bar on standard error. It is drawn only on a terminal; elsewhere, long work can log its progress."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

logger = logging.getLogger(__name__)

LOG_SECONDS = 60


class Report(Protocol):
    def __call__(self, done: int, total: int, note: str = "") -> None: ...


@contextmanager
def progress_bar(title: str, *, shown: bool = True, logged: bool = False) -> Iterator[Report]:
    """With `logged`, a line a minute takes the bar's place if there is no terminal."""
    console = Console(stderr=True)
    if shown and logged and not console.is_terminal:
        yield _LoggedProgress(title)
        return
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("left  {task.fields[note]}", markup=False),
    )
    hidden = not (shown and console.is_terminal)
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden)
    task = bar.add_task(title, note="")

    def report(done: int, total: int, note: str = "") -> None:
        bar.update(task, completed=done, total=total, note=note)
        bar.start()  # started only now, because a download may show its own bar first

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


class _LoggedProgress:
    def __init__(self, title: str) -> None:
        self._title = title
        self._first: tuple[float, int] | None = None  # the first report's time and count, which is high if resumed
        self._due = 0.0

    def __call__(self, done: int, total: int, note: str = "") -> None:
        now = time.monotonic()
        if self._first is None:
            self._first, self._due = (now, done), now + LOG_SECONDS / 6
        elif now >= self._due and self._first[1] < done < total:
            minutes = math.ceil((total - done) * (now - self._first[0]) / (done - self._first[1]) / 60)
            logger.info(f"{self._title}: {done:,} of {total:,}, about {minutes:,} min left  {note}".rstrip())
            self._due = now + LOG_SECONDS
