import pytest
import torch

import docnmt
from nmt.checkpoints import hub
from nmt.checkpoints.bundle import read_manifest
from nmt.checkpoints.checkpoint import load_checkpoint
from nmt.checkpoints.location import Location
from tests import tiny


def trained(base, output, share=1.0):
    corpus = output.with_name("pairs.tsv")
    corpus.write_text("The lamp is bright.\tDie Lampe ist hell.\nIt is new.\tSie ist neu.\n")
    settings = {"base.model": base, "base.adapter_rank": 2, "base.adapter_share": share, "base.half_precision": "false"}
    settings |= {"data.train": corpus, "data.valid": corpus, "data.max_tokens": 48, "output": output}
    settings |= {"training.max_steps": 2, "training.rate": 0.1, "training.warmup_steps": 1}
    docnmt.train("adapter", [f"{key}={value}" for key, value in settings.items()])
    return output / "last"


@pytest.mark.parametrize("on_hub", [True, False])
def test_a_bundle_lies_between_its_base_and_the_trained_model_and_keeps_the_bases_adapters(
    tmp_path, monkeypatch, on_hub
):
    tiny.write_marian(tmp_path / "marian")
    monkeypatch.setattr(hub, "download", lambda hub_id, revision: tmp_path / "marian")
    base = trained("someone/opus" if on_hub else tmp_path / "marian", tmp_path / "base")
    folders = base, trained(base, tmp_path / "whole"), trained(base, tmp_path / "part", 0.7)
    old, new, between = (load_checkpoint(Location(folder)).model.state_dict() for folder in folders)
    assert any(not torch.allclose(old[name], new[name], atol=1e-3) for name in old)
    torch.testing.assert_close(between, {name: old[name].lerp(new[name], 0.7) for name in old})
    assert bool(read_manifest(folders[2]).adapter) == on_hub
