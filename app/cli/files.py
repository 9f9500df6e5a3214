"""Translating the files of `docnmt translate`, one after another, with a model here or on a server."""

import logging
import sys
from collections.abc import Callable, Sequence
from textwrap import shorten
from typing import Protocol

from app.cli.outputs import PIPE, Task, identity
from app.cli.review import Review
from nmt.atomic_write import write_bytes
from nmt.errors import InputError
from nmt.formats.encoding import BOM
from nmt.formats.registry import MAX_FILE_BYTES, Format, format_of
from nmt.progress import progress_bar
from nmt.results import Translation

logger = logging.getLogger(__name__)


class Translate(Protocol):
    """`ModelPool.translate_file`, with the languages and options filled in."""

    def __call__(
        self, content: bytes, *, format: Format, progress: Callable[[int, int], None]
    ) -> tuple[bytes, Translation]: ...


def translate_files(tasks: Sequence[Task], translate: Translate, review: Review) -> None:
    """A file that fails does not stop the others."""
    failed, written = 0, set[tuple[int, int]]()
    for task in tasks:
        try:
            if task.output.is_file() and identity(task.output) in written:  # where letter case makes no difference
                raise InputError(f"{task.source}: {task.output} is another file's translation. Rename one of them.")
            _translate_file(task, translate, review)
            written |= {identity(task.output)} if task.output != PIPE else set()
        except (InputError, OSError) as error:
            if len(tasks) == 1:
                raise
            logger.error("Error: %s", error)
            failed += 1
    review.finish()
    if failed:
        raise InputError(f"{failed} of {len(tasks)} files could not be translated.")


def _translate_file(task: Task, translate: Translate, review: Review) -> None:
    name = "Standard input" if task.source == PIPE else str(task.source)
    with sys.stdin.buffer if task.source == PIPE else task.source.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    try:
        with progress_bar(name) as progress:
            content, result = translate(content, format=task.format or format_of(name, content), progress=progress)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    for segment in result.segments:
        for warning in segment.warnings:
            logger.warning('%s: "%s": %s', name, shorten(segment.source, 50, placeholder="…"), warning)
    review.add(name, result.segments)
    if task.output == PIPE:
        sys.stdout.buffer.write(content.removeprefix(BOM.encode()))
        sys.stdout.flush()  # before the count, if both streams are one terminal
    else:
        write_bytes(task.output, content)
        logger.info("Wrote %s", task.output)
