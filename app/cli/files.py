"""Translating files and folders for `docnmt translate`. An input file is never overwritten."""

import json
import logging
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import Any

from app.cli.review import Review
from docnmt import InputError, ModelPool, Options
from nmt.atomic_write import write_bytes
from nmt.formats.registry import BOM, FORMATS, MAX_FILE_BYTES, SUFFIXES, Format, format_of
from nmt.languages.codes import language_code
from nmt.progress import progress_bar

logger = logging.getLogger(__name__)

PIPE = Path("-")


def read_glossary(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f'{path} is not a glossary in JSON, such as {{"Auftrag": "work order"}}: {error}') from error


@dataclass(frozen=True)
class FileTranslator:
    pool: ModelPool
    target_lang: str
    source_lang: str | None
    options: Options
    format: Format | None
    encoding: str
    review: Review

    def run(self, path: Path, output: Path | None) -> None:
        if path != PIPE and path.is_dir():
            self._translate_folder(path, output or self._default_output(path))
            return
        if output is None and path != PIPE and FORMATS[self.format or format_of(path.name)].binary:
            output = self._default_output(path)
        elif output and output.is_dir() and path != PIPE:
            output /= path.name
        if output and output != PIPE and path != PIPE:
            _refuse_overwriting([path], [output])
        self._translate_file(path, output or PIPE)
        self.review.finish()

    def _default_output(self, path: Path) -> Path:
        """`report.en.docx` for `report.docx`, or `manual.en` for the folder `manual`."""
        path, language = path.resolve(), language_code(self.target_lang, "--to")
        output = path.with_suffix(f"{path.suffix}.{language}" if path.is_dir() else f".{language}{path.suffix}")
        if output.exists():
            raise InputError(f"{output} exists already. To replace it, name it with -o.")
        return output

    def _translate_folder(self, folder: Path, output: Path) -> None:
        """Translate each supported file, even after a failure. Hidden files and Word's lock files are skipped."""
        if output == PIPE or output.is_file():
            raise InputError(f"{folder} is a folder, so -o must name a folder too.")
        nested = output.resolve() != folder.resolve() and output.resolve().is_relative_to(folder.resolve())
        names = [
            path.relative_to(folder)
            for path in sorted(folder.rglob("*"))
            if path.is_file() and not (nested and path.resolve().is_relative_to(output.resolve()))
        ]
        names = [name for name in names if not any(part.startswith((".", "~$")) for part in name.parts)]
        supported = [name for name in names if name.suffix.lower() in SUFFIXES]
        if not supported:
            raise InputError(f"{folder} holds no file of a supported type: {', '.join(SUFFIXES)}.")
        _refuse_overwriting([folder / name for name in supported], [output / name for name in supported])
        failed = 0
        for name in supported:
            try:
                self._translate_file(folder / name, output / name)
            except (InputError, OSError) as error:
                logger.error("Error: %s", error)
                failed += 1
        if len(supported) < len(names):
            logger.info("Left out %d files of other types", len(names) - len(supported))
        self.review.finish()
        if failed:
            raise InputError(f"{failed} of {len(supported)} files could not be translated.")

    def _translate_file(self, path: Path, output: Path) -> None:
        name = "Standard input" if path == PIPE else str(path)
        with sys.stdin.buffer if path == PIPE else path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        try:
            with progress_bar(name) as progress:
                content, result = self.pool.translate_file(
                    content,
                    self.target_lang,
                    format=self.format or format_of(path.name),
                    encoding=self.encoding,
                    source_lang=self.source_lang,
                    options=self.options,
                    progress=progress,
                )
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        for segment in result.segments:
            for warning in segment.warnings:
                logger.warning('%s: "%s": %s', name, shorten(segment.source, 50, placeholder="…"), warning)
        self.review.add(name, result.segments)
        if output == PIPE:
            sys.stdout.buffer.write(content.removeprefix(BOM.encode()))
            sys.stdout.flush()  # before the count, if both streams are one terminal
        else:
            write_bytes(output, content)
            logger.info("Wrote %s", output)


def _refuse_overwriting(inputs: list[Path], outputs: list[Path]) -> None:
    """Compare files by device and inode, because links and letter case can give one file two names."""

    def identity(path: Path) -> tuple[int, int]:
        return path.stat().st_dev, path.stat().st_ino

    input_ids = set(map(identity, inputs))
    for output in outputs:
        if output.is_file() and identity(output) in input_ids:
            raise InputError(f"{output} is part of the input, which is never overwritten. Name another output.")
