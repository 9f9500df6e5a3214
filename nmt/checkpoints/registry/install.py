"""Firefox models in the cache: downloading one, checking it, and finding it again."""

import hashlib
import logging
import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from nmt.atomic_write import remove_partial, replacing_folder
from nmt.checkpoints.bundle import digest
from nmt.checkpoints.cache import cache_folder
from nmt.checkpoints.downloads import downloading
from nmt.checkpoints.families.firefox_folder import read_firefox_files
from nmt.checkpoints.registry.client import AHEAD_OF_TIME, ON_DEMAND, VARIABLE, Patience, Registry
from nmt.checkpoints.registry.index import File, Files, Index, ModelFile, Release
from nmt.checkpoints.registry.transfer import Deadline, RegistryError, unpacked_chunks
from nmt.config import Config
from nmt.errors import ModelError
from nmt.languages.pairs import Pair, pair_name, parse_pair
from nmt.progress import progress_bar

logger = logging.getLogger(__name__)

SUFFIX = "-firefox"
RECEIPT = "receipt.json"
# The registry gives no size for these. Mozilla's are about 5 MB and 1 MB.
MAX_SHORTLIST_BYTES = 64 * 2**20
MAX_VOCABULARY_BYTES = 16 * 2**20


class NotReleased(RegistryError):
    """The registry was read, and has no model for the pair."""


class Receipt(Config):
    """What was downloaded into a folder."""

    release: Release
    digests: dict[str, str]  # file name -> SHA-256


def firefox_name(pair: Pair) -> str:
    return pair_name(pair) + SUFFIX


def parse_firefox_name(name: str) -> Pair | None:
    """The pair of the name `SOURCE-TARGET-firefox`, in any letter case. None for any other name."""
    return parse_pair(name[: -len(SUFFIX)]) if name.lower().endswith(SUFFIX) else None


def installed_releases() -> dict[Pair, Release]:
    receipts = {
        parse_firefox_name(folder.name): _receipt(folder) for folder in sorted(_models_folder().glob(f"*{SUFFIX}"))
    }
    return {pair: receipt.release for pair, receipt in receipts.items() if pair and receipt}


def installed_hash(pair: Pair) -> str | None:
    """One hash for all the files of a pair's installed model, as they were downloaded."""
    receipt = _receipt(_models_folder() / firefox_name(pair))
    return hashlib.sha256(" ".join(sorted(receipt.digests.values())).encode()).hexdigest() if receipt else None


def install(pair: Pair, patience: Patience = ON_DEMAND) -> Path:
    """The folder of a pair's Firefox model. It is downloaded only if the cache has no intact copy."""
    folder = _models_folder() / firefox_name(pair)
    return folder if _intact_release(folder) else _fetch(pair, patience)


def pull(pair: Pair) -> Path:
    """Like `install`, but it waits longer, ignores remembered failures, and replaces a model that has a new release."""
    return install(pair) if Registry().is_off else _fetch(pair, AHEAD_OF_TIME)


def _fetch(pair: Pair, patience: Patience) -> Path:
    name, registry = firefox_name(pair), Registry()
    folder = _models_folder() / name
    try:
        registry.check_failures(name, patience)
        deadline = Deadline(patience.start_seconds)
        index = registry.read_index(deadline, patience)
        seconds_left = deadline.seconds_left  # waiting for another process's download does not count
        release = _release_of(pair, index)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f".{name}.lock")):
            remove_partial(folder)
            if _intact_release(folder) != release:
                with registry.attempt(name, patience), replacing_folder(folder) as new:
                    _download(pair, index, release, new, Deadline(seconds_left, patience.stall_seconds))
    except NotReleased:
        raise
    except RegistryError as error:
        remedy = "Unset it or name a mirror" if registry.is_off else f"Check the network and {VARIABLE}"
        raise RegistryError(
            f"Cannot get {name}: {error}. {remedy}, and run `docnmt pull {pair_name(pair)}`."
        ) from error
    except OSError as error:
        raise RegistryError(
            f"Cannot store {name} in {folder.parent}: {error.strerror}. "
            "Set DOCNMT_CACHE_DIR to a writable folder with room for it."
        ) from error
    return folder


def _release_of(pair: Pair, index: Index) -> Release:
    if pair in index.releases:
        return index.releases[pair]
    if pair in index.faults:
        raise RegistryError(f"its entry in the registry is faulty ({index.faults[pair]})")
    raise NotReleased(f"The registry has no released model for {pair_name(pair)}. `docnmt models` lists those it has.")


def _download(pair: Pair, index: Index, release: Release, folder: Path, deadline: Deadline) -> None:
    name, model, files = firefox_name(pair), release.files.model, _local_files(release.files, pair_name(pair))
    megabytes = -(-model.uncompressed_size // 10**6)
    logger.info("Downloading %s (%d MB)", name, megabytes)
    with progress_bar(f"Downloading {name}") as report, downloading(name, model.uncompressed_size) as download:
        for file_name, (file, max_bytes) in files.items():
            with (folder / file_name).open("wb") as written:
                for chunk in unpacked_chunks(index.url(file), max_bytes, deadline):
                    written.write(chunk)
                    download.done = written.tell() if file is model else model.uncompressed_size
                    report(download.done // 10**6 if file is model else megabytes, megabytes, "MB")
            if file is model:
                _check_model(folder / file_name, model)
    try:
        read_firefox_files(folder)
    except ModelError as error:
        cause = str(error).replace(f"{folder.resolve()}{os.sep}", "").removesuffix(". Download the model again.")
        raise RegistryError(f"its files do not make a model ({cause})") from error
    receipt = Receipt(release=release, digests={file_name: digest(folder / file_name) for file_name in files})
    (folder / RECEIPT).write_text(receipt.model_dump_json(by_alias=True, indent=2) + "\n", encoding="utf-8")


def _local_files(files: Files, pair: str) -> dict[str, tuple[File, int]]:
    """Each file with its largest size, under a name of ours, so that a registry never decides where we write."""
    local: dict[str, tuple[File, int]] = {
        f"model.{pair}.intgemm.alphas.bin": (files.model, files.model.uncompressed_size),
        f"lex.{pair}.s2t.bin": (files.lexical_shortlist, MAX_SHORTLIST_BYTES),
    }
    separate = {"srcvocab": files.src_vocab, "trgvocab": files.trg_vocab}
    vocabularies = separate if all(separate.values()) else {"vocab": files.vocab}
    return local | {f"{kind}.{pair}.spm": (file, MAX_VOCABULARY_BYTES) for kind, file in vocabularies.items() if file}


def _check_model(path: Path, expected: ModelFile) -> None:
    if (size := path.stat().st_size) != expected.uncompressed_size:
        raise RegistryError(f"{expected.path} has {size:,} bytes, and the registry says {expected.uncompressed_size:,}")
    if digest(path) != expected.uncompressed_hash.lower():
        raise RegistryError(f"{expected.path} does not have the SHA-256 hash that the registry gives")


def _models_folder() -> Path:
    return cache_folder() / "firefox"


def _receipt(folder: Path) -> Receipt | None:
    try:
        return Receipt.model_validate_json((folder / RECEIPT).read_bytes())
    except (OSError, ValueError):
        return None


def _intact_release(folder: Path) -> Release | None:
    """The release in a folder, unless a file of it has been changed or lost."""
    receipt = _receipt(folder)
    with suppress(OSError):
        if receipt and all(digest(folder / name) == expected for name, expected in receipt.digests.items()):
            return receipt.release
    return None
