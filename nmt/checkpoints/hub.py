"""Downloading a checkpoint from the Hugging Face hub."""

import logging
import re
from contextlib import suppress
from pathlib import Path

from nmt.checkpoints.downloads import downloading
from nmt.checkpoints.hub_layout import CONFIG, TOKENIZER_CONFIG, WEIGHTS, read_json, tokenizer_settings, weight_files
from nmt.checkpoints.subwords import IDS, SOURCE_MODEL, TARGET_IDS, TARGET_MODEL
from nmt.errors import ModelError

logger = logging.getLogger(__name__)

SMALL_FILES = [CONFIG, TOKENIZER_CONFIG, "spiece.model", SOURCE_MODEL, TARGET_MODEL, IDS, TARGET_IDS]
# Without these, a download is known to be incomplete.
NEEDED_FILES = {"t5": ["spiece.model"], "marian": [SOURCE_MODEL, TARGET_MODEL, IDS]}


def is_hub_id(name: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) is not None


def download(hub_id: str, revision: str | None) -> Path:
    """The checkpoint's folder, which is named after its revision.

    A download that was cut off is completed. Once it is complete, no request is made.
    """
    if folder := downloaded(hub_id, revision):
        return folder
    logger.info("Downloading %s", hub_id)
    for weights in WEIGHTS:
        try:
            with downloading(hub_id):
                folder = _snapshot(hub_id, revision, weights, offline=False)
        except Exception as error:  # the client passes on its HTTP library's errors, which share no base class
            raise ModelError(
                f"Cannot download {hub_id} from the Hugging Face hub: {_first_line(error)} Check the name, "
                "the network and HF_TOKEN, or download it elsewhere and pass its folder as the model."
            ) from error
        if not (missing := _missing_files(folder)):
            return folder
        if WEIGHTS[0] not in missing:  # the other format of weights would not help
            break
    raise ModelError(
        f"The download of {hub_id} lacks {', '.join(missing)}. If it was cut off, check the network and try again. "
        "Otherwise name a T5 or Marian checkpoint that has all its files."
    )


def downloaded(hub_id: str, revision: str | None) -> Path | None:
    """The checkpoint's folder if the hub's local cache has all of it. No request is made."""
    for weights in WEIGHTS:
        with suppress(OSError, ValueError):
            if not _missing_files(folder := _snapshot(hub_id, revision, weights, offline=True)):
                return folder
    return None


def _snapshot(hub_id: str, revision: str | None, weights: str, *, offline: bool) -> Path:
    from huggingface_hub import snapshot_download

    shards = weights.replace(".", "-*-of-*.")
    wanted = [*SMALL_FILES, weights, f"{weights}.index.json", shards]
    return Path(snapshot_download(hub_id, revision=revision, allow_patterns=wanted, local_files_only=offline))


def _missing_files(folder: Path) -> list[str]:
    """The hub's client may return a partial folder, both offline and when the network fails."""
    if not (folder / CONFIG).is_file():
        return [CONFIG]
    try:
        needed = [path.name for path in weight_files(folder)] or [WEIGHTS[0]]
        needed += NEEDED_FILES.get(read_json(folder / CONFIG).get("model_type", ""), [])
        needed += [TARGET_IDS] if tokenizer_settings(folder).get("separate_vocabs") else []
    except (ValueError, KeyError):
        return []  # the files are there but damaged, which the reader reports
    return [name for name in needed if not (folder / name).is_file()]


def _first_line(error: BaseException) -> str:
    line = (str(error.__cause__ or error).strip() or type(error).__name__).splitlines()[0]
    return line.rstrip(".").removesuffix(": None") + "."
