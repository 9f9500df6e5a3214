"""All that a run needs to go on exactly where it was, in one file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.optim import Optimizer

from nmt.errors import InputError
from nmt.storage import replacing_file
from train.recipe import Recipe
from train.recipe_files import flatten

STATE_FILE = "state.safetensors"
STATE_VERSION = 1
# What may differ when a run is resumed. The data is compared by its content instead of its place.
FREE_KEYS = {
    "output",
    "base.model",
    *(f"data.{key}" for key in ("folder", "train", "valid", "test", "cache")),
    *(f"training.{key}" for key in ("max_epochs", "max_steps", "patience", "save_every", "accumulate")),
    *(f"training.{key}" for key in ("device", "precision", "threads", "tensorboard")),
}


@dataclass
class State:
    recipe: dict[str, Any]
    data_digest: str
    step: int = 0
    epoch: int = 0
    batch: int = 0  # of this epoch's, how many are done
    best_step: int = 0
    best_perplexity: float | None = None
    stale_validations: int = 0
    seconds: float = 0.0
    loss_scaler: dict[str, Any] = field(default_factory=dict)


def save_state(path: Path, state: State, weights: dict[str, Tensor], optimizer: Optimizer) -> None:
    tensors = {f"weight/{name}": weight for name, weight in weights.items()}
    for name, weight in weights.items():
        tensors |= {f"{kind}/{name}": value for kind, value in optimizer.state.get(weight, {}).items()}
    metadata = {"format_version": str(STATE_VERSION), "state": json.dumps(asdict(state))}
    with replacing_file(path) as new:
        save_file({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, new, metadata)


def read_state(path: Path, recipe: Recipe) -> State:
    """Refuses the state of a run that had other settings."""
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
        if int(metadata["format_version"]) > STATE_VERSION:
            raise InputError(f"{path} was written by a newer docnmt. Upgrade docnmt.")
        state = State(**json.loads(metadata["state"]))
    except (SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path} is damaged ({error}). Restore it, or train into a new folder.") from error
    # Checking the stored recipe again gives keys that are newer than it their defaults.
    before = flatten(Recipe.model_validate(state.recipe).model_dump(mode="json"))
    now = flatten(recipe.model_dump(mode="json"))
    if changed := sorted(key for key in {*before, *now} - FREE_KEYS if before.get(key) != now.get(key)):
        was = ", ".join(f"{key}={before.get(key)}" for key in changed)
        raise InputError(f"The run in {path.parent} had {was}. Resume it so, or train into a new folder.")
    return state


def restore_tensors(path: Path, weights: dict[str, Tensor], optimizer: Optimizer) -> None:
    """The optimizer was given the weights in this order."""
    places = {name: place for place, name in enumerate(weights)}
    moments: dict[int, dict[str, Tensor]] = {}
    for key, tensor in load_file(path).items():
        kind, _, name = key.partition("/")
        if kind == "weight":
            weights[name].detach().copy_(tensor)
        else:
            moments.setdefault(places[name], {})[kind] = tensor.clone()
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
