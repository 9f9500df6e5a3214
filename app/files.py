"""`docnmt translate`: from a file or standard input to a file or standard output."""

import logging
import sys
from collections.abc import Callable
from pathlib import Path

from docnmt import InputError, Translation
from nmt.storage import write_text

logger = logging.getLogger(__name__)


def translate_file(path: Path, output: Path | None, translate: Callable[[str], Translation]) -> None:
    piped = str(path) == "-"
    if output and output.is_dir():
        raise InputError(f"{output} is a folder; name a file for the translation.")
    if output and not piped and output.exists() and output.samefile(path):
        raise InputError(f"{output} is the input; name another file for the translation.")
    try:
        text = (sys.stdin.buffer.read() if piped else path.read_bytes()).decode()
    except UnicodeDecodeError as error:
        name = "The input" if piped else path
        raise InputError(f"{name} is not UTF-8 text (see byte {error.start}). Save it as UTF-8.") from error
    result = translate(text)
    for number, segment in enumerate(result.segments, 1):
        for warning in segment.warnings:
            logger.warning("Sentence %d: %s", number, warning)
    if output and str(output) != "-":
        write_text(output, result.translation)
    else:
        sys.stdout.buffer.write(result.translation.removeprefix("\ufeff").encode())
