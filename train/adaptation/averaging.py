"""Takes a trained model part of the way back to its base, and gives it the base's shortlist.

Training makes a small model forget other text. Weights between the base's and the trained ones keep most of the gain,
and undo much of that (Wortsman et al. 2022).
"""

from dataclasses import replace
from pathlib import Path

from safetensors.torch import load_file, save_file

from nmt.atomic_write import replacing_folder
from nmt.checkpoints.bundle import Bundle, open_bundle, seal_bundle
from nmt.checkpoints.catalogue import locate
from nmt.checkpoints.checkpoint import WEIGHTS, load_checkpoint, save_checkpoint
from nmt.checkpoints.location import Location
from nmt.checkpoints.subwords import SHORTLIST, Subwords
from train.adaptation.plan import Plan
from train.adaptation.words import shortlist_with

SHARE, FIREFOX_SHARE = 0.7, 0.5  # of the way from the base's weights to the trained ones


def averaged(trained: Bundle, plan: Plan) -> Bundle:
    """A large model, which has adapted only its decoder, stays as it was trained."""
    base, folder = plan.recipe.base, trained.folder.with_name("averaged")
    assert base is not None
    if base.decoder_only:
        return trained
    if trained.manifest.adapter:
        _scale_adapters(trained, base.adapter_rank, folder)
    else:
        _average(trained, locate(base.model), plan, folder)
    return open_bundle(folder)


def _scale_adapters(trained: Bundle, rank: int, folder: Path) -> None:
    """The new adapters are the last `rank` columns. Any before them are the base's own."""
    weights = load_file(trained.folder / WEIGHTS)
    for name, weight in weights.items():
        if name.endswith(".widen.weight"):
            weight[:, -rank:] *= SHARE
    with replacing_folder(folder) as new:
        save_file(weights, new / WEIGHTS)
        seal_bundle(new, trained.manifest, trained.subwords)


def _average(trained: Bundle, location: Location, plan: Plan, folder: Path) -> None:
    base, new = load_checkpoint(location), load_checkpoint(Location(trained.folder))
    old, share = base.model.state_dict(), FIREFOX_SHARE if base.manifest.model.decoder_layer == "ssru" else SHARE
    new.model.load_state_dict({name: old[name].lerp(weight, share) for name, weight in new.model.state_dict().items()})
    if SHORTLIST in base.subwords.files:
        shortlist = {SHORTLIST: shortlist_with(plan.learnt, base.subwords)}
        new = replace(new, subwords=Subwords(new.subwords.files | shortlist))
    save_checkpoint(new, folder)
