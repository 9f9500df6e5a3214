"""The training state: one file with everything that a run needs to resume exactly where it stopped."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.optim import Optimizer

from nmt.atomic_write import replacing_file
from nmt.errors import InputError
from train.recipe import Recipe
from train.recipe_files import flatten

STATE_FILE = "state.safetensors"
STATE_VERSION = 1
# The recipe keys that may change when a run is resumed. The data and the base model are compared by their content, so
# their paths may change too.
CHANGEABLE_KEYS = {
    "output",
    "base.model",
    "base.adapter_share",
    "context.redo_margin",
    "context.mended",
    "context.checked_with",
    "context.checked_after",
    "data.back_translation.text",
    *(f"data.{key}" for key in ("folder", "train", "mined", "valid", "test", "cache")),
    *(f"training.{key}" for key in ("max_epochs", "max_steps", "patience", "save_every", "accumulate")),
    *(f"training.{key}" for key in ("device", "precision", "threads", "tensorboard")),
}


@dataclass
class State:
    recipe: dict[str, Any]
    data_digest: str
    base_digest: str | None = None
    step: int = 0
    epoch: int = 0
    batch: int = 0  # the number of batches done in this epoch
    best_step: int = 0
    best_perplexity: float | None = None
    stale_validations: int = 0  # validations since the best one
    seconds: float = 0.0
    loss_scaler: dict[str, Any] = field(default_factory=dict)


def save_state(path: Path, state: State, weights: dict[str, Tensor], optimizer: Optimizer) -> None:
    tensors = {f"weight/{name}": weight for name, weight in weights.items()}
    for name, weight in weights.items():
        tensors |= {f"{kind}/{name}": value for kind, value in optimizer.state.get(weight, {}).items()}
    metadata = {"format_version": str(STATE_VERSION), "state": json.dumps(asdict(state))}
    with replacing_file(path) as new:
        save_file({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, new, metadata)


def read_state(path: Path) -> State:
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
        if int(metadata["format_version"]) > STATE_VERSION:
            raise InputError(f"{path} was written by a newer docnmt. Upgrade docnmt.")
        return State(**json.loads(metadata["state"]))
    except (SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path} is damaged ({error}). Restore it, or train into a new folder.") from error


def check_same_run(earlier: State, fresh: State, folder: Path) -> None:
    # Validating the stored recipe fills in the defaults of keys that were added after it was saved.
    before, now = flatten(Recipe.model_validate(earlier.recipe).model_dump(mode="json")), flatten(fresh.recipe)
    if changed := sorted(key for key in {*before, *now} - CHANGEABLE_KEYS if before.get(key) != now.get(key)):
        was = ", ".join(f"{key}={before.get(key)}" for key in changed)
        raise InputError(f"The run in {folder} had {was}. Resume it so, or train into a new folder.")
    if earlier.data_digest != fresh.data_digest:
        raise InputError(f"The corpora differ from those that the run in {folder} began with. Use a new folder.")
    if earlier.base_digest != fresh.base_digest:
        raise InputError(f"The base differs from the one that the run in {folder} began with. Use a new folder.")


def restore_tensors(path: Path, weights: dict[str, Tensor], optimizer: Optimizer) -> None:
    """Load the weights and Adam's moments. `weights` must be in the order in which the optimizer got them."""
    indices = {name: index for index, name in enumerate(weights)}
    moments: dict[int, dict[str, Tensor]] = {}
    for key, tensor in load_file(path).items():
        kind, _, name = key.partition("/")
        if kind == "weight":
            weights[name].detach().copy_(tensor)
        else:
            moments.setdefault(indices[name], {})[kind] = tensor.clone()
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
