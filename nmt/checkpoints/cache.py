"""The cache of exported models. A model is exported once, in a separate process, and then found here."""

import hashlib
import logging
import os
import pickle
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nmt.atomic_write import build_once
from nmt.checkpoints.bundle import Bundle, DamagedBundle, digest, open_bundle
from nmt.checkpoints.cache_cleanup import mark_in_use, remove_obsolete_exports
from nmt.checkpoints.families.firefox_folder import firefox_paths, is_firefox_folder
from nmt.checkpoints.location import Location
from nmt.checkpoints.manifest import Direction, ExportFormat, Precision
from nmt.errors import ModelError

logger = logging.getLogger(__name__)

EXPORTER_VERSION = 11  # raise it when the same model would give a different export
LOGGED = "log: "  # marks the exporting process's log lines; the rest of its output is an error message


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "docnmt"
    return Path(os.environ.get("DOCNMT_CACHE_DIR") or usual).expanduser()


def cached_export(
    location: Location, source: Bundle | None, runtime: ExportFormat, precision: Precision, threads: int
) -> Bundle:
    """The export of a model, made now if the cache lacks it. `source` is the model's bundle, if it is one."""
    firefox_files = _firefox_files(location) if source is None else []
    label = "firefox" if firefox_files else re.sub(r"[^\w.-]", "_", Path(location.address).name)
    fingerprint = _fingerprint(location, source, firefox_files)
    folder = cache_folder() / f"{label}-{runtime}-{precision}-v{EXPORTER_VERSION}-{fingerprint}"
    address = location.address.resolve() if isinstance(location.address, Path) else location.address
    origin = ascii((str(address), location.revision, location.pair, runtime, precision))
    mark_in_use(folder, origin)

    def build(new: Path) -> None:
        _export_in_subprocess(location, new, runtime, precision, threads)

    try:
        bundle = open_bundle(build_once(folder, build))
    except DamagedBundle:
        logger.warning("The cached export %s is damaged; making it again", folder)
        shutil.rmtree(folder, ignore_errors=True)
        bundle = open_bundle(build_once(folder, build))
    remove_obsolete_exports(folder, origin, EXPORTER_VERSION)
    if firefox_files and location.pair:  # the export may have been made for another pair
        directions = (Direction(source_lang=location.pair[0], target_lang=location.pair[1]),)
        return replace(bundle, manifest=bundle.manifest.model_copy(update={"directions": directions}))
    return bundle


def _firefox_files(location: Location) -> list[Path]:
    address = location.address
    return firefox_paths(address) if isinstance(address, Path) and is_firefox_folder(address) else []


def _fingerprint(location: Location, source: Bundle | None, firefox_files: list[Path]) -> str:
    """It changes with the model. That of a hub id needs no network, so the export stays at its first revision."""
    identity: object = location
    if source:
        identity = source.manifest
    elif firefox_files:  # they are small, and one model may serve several pairs
        identity = list(map(digest, firefox_files))
    elif isinstance(location.address, Path):
        files = sorted(path for path in location.address.resolve().iterdir() if path.is_file())
        identity = location.pair, [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def _export_in_subprocess(
    location: Location, folder: Path, runtime: ExportFormat, precision: Precision, threads: int
) -> None:
    """A separate process exports, so that the server keeps neither PyTorch nor the memory that exporting takes."""
    arguments = (logger.getEffectiveLevel(), location, folder, runtime, precision)
    # -P keeps a user's own export.py or nmt.py, in the working folder, from hiding ours.
    paths = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    own = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONIOENCODING": "utf-8", "OMP_NUM_THREADS": str(threads)}
    command, error = [sys.executable, "-P", "-m", "export"], ""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | own) as process:
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(pickle.dumps(arguments))
        for line in map(bytes.decode, process.stdout):
            if line.startswith(LOGGED):
                logger.log(max(logging.INFO, logger.getEffectiveLevel()), "%s", line.removeprefix(LOGGED).rstrip())
            else:
                error += line
    if process.returncode:
        died = f"Exporting {location.address} ended with status {process.returncode}. Is there memory enough?"
        raise ModelError(error.strip() or died)
