"""Which files `docnmt translate` takes, and where each translation goes. None overwrites an input or another one."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nmt.errors import InputError
from nmt.formats.registry import FORMATS, SUFFIXES, Format
from nmt.languages.codes import language_code

logger = logging.getLogger(__name__)

PIPE = Path("-")
ON_REQUEST = "json"  # most JSON files are not text for people, so a folder's are taken only with --format
PROSE = ("text", "markdown", "html", "srt", "vtt")  # in a folder, --format reads any of these as another
MAX_NAMED = 50  # skipped files


class Task(NamedTuple):
    source: Path
    output: Path
    format: Format | None  # None if the extension is not one of ours


def plan_tasks(inputs: Sequence[Path], output: Path | None, format: Format | None, target_lang: str) -> list[Task]:
    """All that can be wrong with the paths is refused here, before the first file is translated."""
    inputs = list({path.resolve(): path for path in inputs}.values())
    several, language = len(inputs) > 1, language_code(target_lang, "--to")
    if several and PIPE in inputs:
        raise InputError("Standard input (-) cannot be translated together with other inputs.")
    for path in set(inputs) - {PIPE}:
        path.stat()
    first = inputs[0]
    if several or (first != PIPE and first.is_dir()):
        if output and (output == PIPE or output.is_file()):
            what = "There are several inputs" if several else f"{first} is a folder"
            raise InputError(f"{what}, so -o must name a folder.")
    elif first == PIPE or output == PIPE or not (output.is_dir() if output else _is_binary(first, format)):
        return [_single_task(first, output or PIPE, format)]

    tasks, unnamed = [], []  # `unnamed` outputs must not exist, since -o did not name them
    for path in inputs:
        if path.is_dir():
            if output:
                folder = output / path.resolve().name if several else output
            else:
                unnamed.append(folder := Path(f"{path.resolve()}.{language}"))
            names = _names_in(path, output or folder, format)
            tasks += [Task(path / name, folder / name, _format_in_folder(name, format)) for name in names]
        else:
            beside = path.with_suffix(f".{language}{path.suffix}")
            tasks.append(Task(path, output / path.name if output else beside, format or _format_by_name(path)))
    tasks = _with_result_suffixes(tasks, language, beside_sources=not output)
    for path in [] if output else [*unnamed, *(task.output for task in tasks if task.format)]:
        if path.exists():
            raise InputError(f"{path} exists already. To replace it, name {'its folder' if several else 'it'} with -o.")
    _refuse_overwriting(tasks)
    return tasks


def identity(path: Path) -> tuple[int, int]:
    """A file's device and inode. Links and letter case can give one file two names."""
    return path.stat().st_dev, path.stat().st_ino


def _format_by_name(path: Path) -> Format | None:
    return SUFFIXES.get(path.suffix.lower()) if path.suffix else "text"


def _is_binary(path: Path, format: Format | None) -> bool:
    return FORMATS[format or _format_by_name(path) or "text"].binary


def _single_task(source: Path, output: Path, format: Format | None) -> Task:
    task = Task(source, output, format or _format_by_name(source))
    row = FORMATS[task.format or "text"]
    if row.binary and row.result_suffix and output.suffix.lower() in row.suffixes:
        name = output.with_suffix(row.result_suffix)
        raise InputError(f"A {output.suffix} file comes back as {row.result_suffix}, so write -o {name}.")
    if PIPE not in (source, output):
        _refuse_overwriting([task])
    return task


def _format_in_folder(name: Path, format: Format | None) -> Format | None:
    """None for a file that is skipped."""
    own = SUFFIXES.get(name.suffix.lower())
    if format and format not in PROSE:
        return own if own == format else None
    if own == ON_REQUEST:
        return None
    return format if format and own in PROSE else own


def _names_in(folder: Path, output: Path, format: Format | None) -> list[Path]:
    """The folder's files that are translated. The others are named in the log, apart from hidden ones."""
    names = list(_visible_files(folder, output))
    taken = [name for name in names if _format_in_folder(name, format)]
    if skipped := sorted(set(names) - set(taken)):
        more = f" and {len(skipped) - MAX_NAMED:,} more" if len(skipped) > MAX_NAMED else ""
        logger.info("Skipped in %s: %s%s", folder, ", ".join(map(str, skipped[:MAX_NAMED])), more)
    if any(SUFFIXES.get(name.suffix.lower()) == ON_REQUEST for name in skipped):
        logger.info("To translate JSON files, name them, or add --format %s.", ON_REQUEST)
    if not taken:
        suffixes = (suffix for suffix in SUFFIXES if _format_in_folder(Path(f"name{suffix}"), format))
        raise InputError(f"{folder} holds no file of a supported type: {', '.join(suffixes)}.")
    return taken


def _visible_files(folder: Path, output: Path) -> Iterator[Path]:
    """Without hidden files, Office's lock files, and earlier translations in an `output` inside the folder."""
    nested = folder.resolve() in output.resolve().parents
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        hidden = any(part.startswith((".", "~$")) for part in name.parts)
        if path.is_file() and not hidden and not (nested and path.resolve().is_relative_to(output.resolve())):
            yield name


def _with_result_suffixes(tasks: list[Task], language: str, *, beside_sources: bool) -> list[Task]:
    """`a.pdf` gives `a.docx`, or `a.pdf.docx` if that name belongs to another translation or to a file beside it."""

    def converted(task: Task) -> Path:
        suffix = FORMATS[task.format or "text"].result_suffix
        if not suffix or task.source.suffix.lower() == suffix:
            return task.output
        return task.output.with_suffix(suffix) if task.source.suffix else Path(f"{task.output}{suffix}")

    wanted, renamed = Counter(str(converted(task)).casefold() for task in tasks), []
    for task in tasks:
        output = converted(task)
        is_neighbour = not beside_sources and output.exists() and output.parent.samefile(task.source.parent)
        if output != task.output and (wanted[str(output).casefold()] > 1 or is_neighbour):
            marker = f".{language}" if task.output.name != task.source.name else ""
            output = output.with_name(f"{task.source.name}{marker}{output.suffix}")
        renamed.append(task._replace(output=output))
    return renamed


def _refuse_overwriting(tasks: Sequence[Task]) -> None:
    inputs, sources = {identity(task.source) for task in tasks}, dict[Path, Path]()
    for source, output, _ in tasks:
        if output.is_file() and identity(output) in inputs:
            raise InputError(f"{output} is part of the input, which is never overwritten. Name another output.")
        if (other := sources.setdefault(output.resolve(), source)) != source:
            raise InputError(f"{other} and {source} would both be written to {output}. Translate them separately.")
