import pytest
import torch

from nmt.checkpoints import hub
from nmt.checkpoints.bundle import read_manifest
from nmt.checkpoints.catalogue import locate
from nmt.checkpoints.checkpoint import load_checkpoint, save_checkpoint
from nmt.checkpoints.location import Location
from nmt.model.adapters import merged, trainable_weights
from tests import tiny
from train.recipe import Recipe
from train.start import starting_point


@pytest.fixture
def on_hub(tmp_path, monkeypatch):
    tiny.write_marian(tmp_path / "marian")
    monkeypatch.setattr(hub, "download", lambda hub_id, revision: tmp_path / "marian")
    return "someone/opus"


def start(base, **tables):
    data = {"source_lang": "en", "target_lang": "de", "train": "a", "valid": "b", "max_tokens": 48}
    return starting_point(Recipe.model_validate({"output": "out", "data": data, "base": base, **tables}), locate)[0]


@pytest.mark.parametrize("system", ["concat", "inside-gate", "outside", "cascade-full"])
def test_a_context_model_is_a_base_that_keeps_its_parts_and_its_context(tmp_path, system):
    base = tiny.checkpoint(**tiny.SYSTEMS[system])
    save_checkpoint(base, tmp_path / "base")
    started = start({"model": str(tmp_path / "base"), "adapter_rank": 2})
    assert (started.manifest.model, started.manifest.context) == (base.manifest.model, base.manifest.context)
    torch.testing.assert_close(merged(started.model).state_dict(), base.model.state_dict())


def test_adapters_on_an_adapter_bundle_are_stored_with_its_own(tmp_path, on_hub):
    cascade = {"model": {"architecture": "cascade", "fade_in": True}}
    base, rank = on_hub, 0
    for own, decoder_only, tables in [(2, False, cascade), (3, True, {}), (1, False, {})]:
        trained = start({"model": str(base), "adapter_rank": own, "decoder_only": decoder_only}, **tables)
        assert all(name.startswith("decoder.") for name in trainable_weights(trained.model)) == decoder_only
        for weight in trainable_weights(trained.model).values():
            torch.nn.init.normal_(weight)
        base, rank = tmp_path / f"rank-{own}", rank + own
        save_checkpoint(trained, base)
        assert (read_manifest(base).adapter.base, read_manifest(base).adapter.rank) == (on_hub, rank)
        loaded = load_checkpoint(Location(base))
        torch.testing.assert_close(loaded.model.state_dict(), merged(trained.model).state_dict())


@pytest.mark.parametrize("anchor", [0.5, 1])
def test_the_base_drafts_only_if_training_keeps_its_translations(on_hub, anchor, caplog):
    tables = {"model": {"architecture": "concat"}, "context": {"redo_margin": 1}, "examples": {"selected": 1}}
    started = start({"model": on_hub, "adapter_rank": 2}, training={"anchor": anchor}, **tables)
    assert started.manifest.base_drafts == ("run `docnmt adapt`" in caplog.text) == (anchor == 1)
