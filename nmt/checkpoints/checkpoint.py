"""A model as PyTorch modules: loaded from a bundle, a folder or the hub, and saved as a bundle."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from nmt.atomic_write import replacing_folder
from nmt.checkpoints import hub
from nmt.checkpoints.bundle import DamagedBundle, open_bundle, seal_bundle
from nmt.checkpoints.families.firefox import read_firefox
from nmt.checkpoints.families.firefox_folder import is_firefox_folder
from nmt.checkpoints.families.reader import read_pretrained
from nmt.checkpoints.location import Location
from nmt.checkpoints.manifest import Manifest, Task
from nmt.checkpoints.subwords import Subwords
from nmt.errors import ModelError
from nmt.model.adapters import adapter_weights, add_adapters, merged, trainable_weights
from nmt.model.architectures import Transformer, build_model
from nmt.model.warm_start import warm_start

WEIGHTS = "weights.safetensors"


@dataclass(frozen=True)
class Checkpoint:
    model: Transformer
    manifest: Manifest
    subwords: Subwords
    base: "Checkpoint | None" = None  # the model without its adapters, if that one writes the drafts
    # The stored weights of the adapters that have been merged into `model`. Further adapters are saved on top of them.
    merged_adapters: Mapping[str, torch.Tensor] = field(default_factory=dict)

    def for_task(self, task: Task) -> "Checkpoint":
        return self.base if self.base and task == "draft" else self


def load_checkpoint(location: Location) -> Checkpoint:
    """The model comes in evaluation mode and in fp32 on the CPU, with any adapters merged in."""
    if location.bundle:
        return _load_bundle(location.bundle)
    address = location.address
    folder = address if isinstance(address, Path) else hub.download(address, location.revision)
    read = read_firefox if is_firefox_folder(folder) else read_pretrained
    model, manifest, subwords = read(folder, location.pair)
    origin = {"base": folder.resolve().name} if folder == address else {"base": address, "revision": folder.name}
    return Checkpoint(model, manifest.model_copy(update={"origin": origin}), subwords)


def save_checkpoint(checkpoint: Checkpoint, folder: Path) -> None:
    """If the manifest names an adapter's base, only the weights that differ from that base's are stored."""
    model, adapter = checkpoint.model, checkpoint.manifest.adapter
    weights = (
        adapter_weights(model, adapter.rank, checkpoint.merged_adapters) if adapter else merged(model).state_dict()
    )
    dtype = torch.float16 if checkpoint.manifest.precision == "fp16" else None
    with replacing_folder(folder) as new:
        save_file(
            {name: weight.detach().to("cpu", dtype).contiguous() for name, weight in weights.items()}, new / WEIGHTS
        )
        seal_bundle(new, checkpoint.manifest, checkpoint.subwords)


def _load_bundle(folder: Path) -> Checkpoint:
    bundle = open_bundle(folder)
    manifest = bundle.manifest
    if manifest.format != "safetensors":
        raise ModelError(
            f"{folder} was exported to {manifest.format} and holds no PyTorch weights. "
            "Name the model that it was exported from."
        )
    base = None
    if adapter := manifest.adapter:
        direction = manifest.directions[0]  # the base itself may name no pair
        base = load_checkpoint(Location(adapter.base, adapter.revision, (direction.source_lang, direction.target_lang)))
        model, fresh = warm_start(base.model, manifest.model)
        add_adapters(model, adapter.rank, fresh)
    else:
        with torch.device("meta"):
            model = build_model(manifest.model)
    weights = {name: weight.float() for name, weight in load_file(folder / WEIGHTS).items()}
    shapes = {name: weight.shape for name, weight in weights.items()}
    if shapes != {name: weight.shape for name, weight in trainable_weights(model).items()}:
        raise DamagedBundle(folder, "its weights do not fit the model that its manifest describes")
    model.load_state_dict(weights, strict=False, assign=True)
    model = merged(model) if manifest.adapter else model
    if base and manifest.base_drafts:
        base = replace(base, manifest=base.manifest.model_copy(update={"directions": manifest.directions}))
    whole = manifest.model_copy(update={"adapter": None, "precision": "fp32"})
    drafter = base if manifest.base_drafts else None
    return Checkpoint(model.eval(), whole, bundle.subwords, drafter, weights if adapter else {})
