from types import SimpleNamespace

import pytest
import torch

from nmt.checkpoints import hub
from nmt.checkpoints.bundle import open_bundle
from nmt.checkpoints.catalogue import locate
from nmt.checkpoints.checkpoint import load_checkpoint, save_checkpoint
from nmt.checkpoints.location import Location
from nmt.model.adapters import trainable_weights
from tests import tiny
from train.adaptation.averaging import SHARE, averaged
from train.recipe import Recipe
from train.start import starting_point


def trained(base, folder):
    data = {"source_lang": "en", "target_lang": "de", "train": "a", "valid": "b", "max_tokens": 48}
    recipe = Recipe.model_validate({"output": "out", "data": data, "base": {"model": str(base), "adapter_rank": 2}})
    checkpoint = starting_point(recipe, locate)[0]
    for weight in trainable_weights(checkpoint.model).values():
        torch.nn.init.normal_(weight)
    save_checkpoint(checkpoint, folder)
    return SimpleNamespace(recipe=recipe, learnt=[])


@pytest.mark.parametrize("on_hub", [True, False])
def test_the_model_lies_between_its_base_and_the_trained_one_and_keeps_the_bases_adapters(
    tmp_path, monkeypatch, on_hub
):
    tiny.write_marian(tmp_path / "marian")
    monkeypatch.setattr(hub, "download", lambda hub_id, revision: tmp_path / "marian")
    trained("someone/opus" if on_hub else tmp_path / "marian", tmp_path / "base")
    plan = trained(tmp_path / "base", tmp_path / "last")
    bundle = averaged(open_bundle(tmp_path / "last"), plan)
    folders = tmp_path / "base", tmp_path / "last", bundle.folder
    old, new, between = (load_checkpoint(Location(folder)).model.state_dict() for folder in folders)
    torch.testing.assert_close(between, {name: old[name].lerp(new[name], SHARE) for name in old})
    assert bool(bundle.manifest.adapter) == on_hub
