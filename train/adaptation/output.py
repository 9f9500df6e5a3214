"""The output folder of an adaptation: its work in progress, and at the end the bundle and the held-out pairs."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from nmt.atomic_write import replacing_folder, write_text
from nmt.checkpoints.bundle import MANIFEST, Bundle, is_bundle, seal_bundle
from nmt.errors import InputError
from train.adaptation.pairs import Entry

WORK, HELD_OUT = "unfinished-adaptation", "held-out.jsonl"


def check_output(output: Path) -> None:
    """The folder must be new or empty, or hold an adaptation that was interrupted."""
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. Name a new or empty folder for the model.")
    held = sorted(path.name for path in output.glob("[!.]*"))
    if held and WORK not in held:
        what = "a model already" if is_bundle(output) else held[0]
        raise InputError(f"{output} holds {what}. Name a new or empty folder.")


@contextmanager
def work_folder(output: Path) -> Iterator[Path]:
    """A folder inside `output`, which is removed if the block succeeds. Other processes are kept out of it."""
    work = output / WORK
    work.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(work / ".adapting").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another process is adapting a model in {output}. Stop it, or name another.") from error
    with lock:
        yield work
    shutil.rmtree(work)


def publish(trained: Bundle, output: Path) -> None:
    """Write the bundle into `output`. Its manifest goes last, so that the folder is no model until it is whole."""
    staged = output / WORK / "staged"
    with replacing_folder(staged) as new:
        for name in trained.manifest.files:
            shutil.copyfile(trained.folder / name, new / name)
        sealed = seal_bundle(new, trained.manifest, trained.subwords)
    (output / MANIFEST).unlink(missing_ok=True)
    for name in (*sealed.manifest.files, MANIFEST):
        (staged / name).replace(output / name)


def write_held_out(entries: Sequence[Entry], before: Sequence[str], after: Sequence[str], output: Path) -> None:
    rows = (
        {"source": entry.source, "reference": entry.target, "before": old, "after": new}
        for entry, old, new in zip(entries, before, after, strict=True)
    )
    write_text(output / HELD_OUT, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
