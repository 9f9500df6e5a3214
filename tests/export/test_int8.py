from dataclasses import replace

import numpy as np
import pytest
import torch

import docnmt
from export.int8.fixed import FixedFeedForward, FixedLinear, is_steady
from export.int8.linear import Int8Linear
from export.int8.model import int8_model
from export.int8.output import top_k_by_blocks
from export.int8.shortlist import with_common_ids
from nmt.checkpoints.catalogue import CATALOGUE, listed_pieces
from nmt.checkpoints.checkpoint import save_checkpoint
from nmt.checkpoints.location import Location
from nmt.search_options import SearchOptions
from tests import tiny
from tests.nmt.decoding.test_search import search, talkative


def exported(model, tmp_path):
    save_checkpoint(model, tmp_path / "eager")
    difference = docnmt.export(tmp_path / "eager", tmp_path / "out", format="onnx", precision="int8")
    pool = docnmt.ModelPool([tmp_path / "out"], docnmt.Hardware(device="cpu", threads=1))
    return pool.translator().engine, difference


def stored_in_int8():
    """A model whose matrices have one step each, as those of a Firefox model do."""
    model = talkative("ssru")
    for weight in (weight.data for weight in model.model.parameters() if weight.dim() == 2):
        step = weight.abs().max() / 127
        weight.copy_((weight / step).round() * step)
    return model


@pytest.mark.parametrize("system", ["concat", "inside-gate", "outside", "cascade-full", "ssru", "ssru-cascade", "int8"])
def test_an_export_is_close_to_its_model_and_the_same_in_any_batch(tmp_path, monkeypatch, system):
    model = stored_in_int8() if system == "int8" else talkative(system)
    engine, difference = exported(model, tmp_path)
    assert difference < 0.03
    inputs, limits = tiny.inputs(model), [17, 3, 14, 9, 12]
    monkeypatch.setattr("nmt.runtime.onnx_cpu.GROUP_TOKENS", 30)
    for options in (SearchOptions(beam_size=1), SearchOptions(beam_size=4)):
        alone = [search(engine, [given], [limit], options)[0] for given, limit in zip(inputs, limits, strict=True)]
        together = search(engine, inputs, limits, options)
        assert [(own.tokens, own.alignment) for own in together] == [(own.tokens, own.alignment) for own in alone]
        assert [own.score for own in together] == pytest.approx([own.score for own in alone], abs=1e-4)


def test_tokens_are_scored_whether_they_are_common_or_a_sentences_own_or_not_listed(tmp_path):
    model = talkative("ssru")
    engine, _ = exported(model, tmp_path)
    given, common = tiny.inputs(model)[0], engine.subwords.always_listed()
    listed = engine.subwords.shortlist(given.source)
    unlisted = np.setdiff1d(engine.subwords.target.words, listed)
    tokens = [int(ids[-1]) for ids in (common, np.setdiff1d(listed, common), unlisted)]
    plain = tiny.engine(replace(model, subwords=engine.subwords))
    ours, theirs = (own.score([(given, tokens)])[0].result() for own in (engine, plain))
    assert ours.log_probs == pytest.approx(theirs.log_probs, abs=0.1)
    assert set(ours.likeliest) <= {*listed, *tokens}


def test_a_shortlist_only_gains_ids():
    before = tiny.checkpoint(shortlist=True).subwords
    after, source = with_common_ids(before, None), [*before.source.encode(tiny.SOURCES[2]), before.source.eos]
    assert len(after.always_listed()) > len(before.always_listed()) + 20
    assert set(after.shortlist(source)) == {*before.shortlist(source), *after.always_listed()}


def test_a_list_of_pieces_becomes_a_shortlist_that_also_allows_the_source(tmp_path):
    (tmp_path / "pieces").write_text("# a note\n300 301 305\n")
    plain = tiny.subwords()
    assert with_common_ids(plain, None) is plain
    eos = plain.target.eos
    assert set(with_common_ids(plain, tmp_path / "pieces").shortlist([310, eos])) == {300, 301, 305, 310, eos}


def test_a_list_of_pieces_may_allow_the_unknown_token_and_marians_list_does_not(tmp_path):
    plain, marian = tiny.subwords(), tiny.checkpoint(shortlist=True).subwords
    (tmp_path / "pieces").write_text(f"{plain.target.unknown} 300\n")
    assert plain.target.unknown in with_common_ids(plain, tmp_path / "pieces").always_listed()
    assert marian.target.unknown not in with_common_ids(marian, None).shortlist([marian.source.unknown])


def test_only_the_catalogues_own_models_get_a_list_of_pieces(tmp_path):
    assert listed_pieces(CATALOGUE["en-de-concat"].location).is_file()
    assert listed_pieces(CATALOGUE["de-en-cascade"].location) is listed_pieces(Location(tmp_path)) is None


@pytest.mark.parametrize(("count", "blocks"), [(1, 251), (5, 251), (20, 251), (20, 3)])
def test_the_top_k_by_blocks_are_the_likeliest(count, blocks):
    log_probs = torch.randn(1, 7, blocks * 64, generator=torch.Generator().manual_seed(count))
    log_probs[0, 0, 70:100] += 10  # all in one block
    assert all(map(torch.equal, top_k_by_blocks(log_probs, count), log_probs.topk(count)))


def test_a_banned_token_is_never_written(tmp_path):
    engine, _ = exported(tiny.checkpoint(), tmp_path)
    banned = engine.subwords.target.banned_ids(engine.manifest.model.vocab_size)
    for given in (tiny.inputs(tiny.checkpoint())[:1], tiny.inputs(tiny.checkpoint())):
        scores = [future.result() for future in engine.score([(own, banned[:3]) for own in given])]
        assert max(log_prob for own in scores for log_prob in own.log_probs[:-1]) < -1e4


def test_only_a_model_that_came_in_int8_gets_fixed_scales():
    fixed = {FixedLinear, FixedFeedForward}
    assert fixed <= {type(module) for module in int8_model(stored_in_int8()).modules()}
    assert not fixed & {type(module) for module in int8_model(talkative("ssru")).modules()}


def test_one_outsized_token_rules_out_a_fixed_scale():
    seen = torch.randn(200, 64, generator=torch.Generator().manual_seed(0))
    assert is_steady(seen)
    seen[7] *= 10
    assert not is_steady(seen)


def test_weights_that_were_int8_before_are_kept_exactly():
    linear = torch.nn.Linear(16, 4)
    integers = torch.randint(-50, 50, (4, 16), generator=torch.Generator().manual_seed(0))
    integers[0, 0] = 127  # so the first output does not fit seven bits
    linear.weight.data = integers / 93.7
    assert torch.equal(Int8Linear(linear).weight.T[1:], integers[1:])
