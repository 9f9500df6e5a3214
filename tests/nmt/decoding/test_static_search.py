"""The search and scoring for GPUs. `imitated` runs them on a CPU, through graphs that `tests/fake_cuda.py` replays."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from nmt.checkpoints.checkpoint import load_checkpoint
from nmt.checkpoints.location import Location
from nmt.decoding import static_beams, static_buckets, static_search
from nmt.decoding.inputs import ModelInput
from nmt.decoding.loading import eager_engine
from nmt.decoding.search import Goal
from nmt.decoding.static_beams import top_k
from nmt.decoding.static_buckets import BatchShape, ScoreBucket, ScoreShape, SearchBucket, SearchShape
from nmt.decoding.static_model import StaticModel
from nmt.errors import LimitError, ModelError
from nmt.model.config import MASKED
from nmt.pipeline.translator import Translator
from nmt.results import Options
from nmt.runtime import device as devices
from nmt.runtime.modules import Encode, Step
from nmt.runtime.placement import Placement
from nmt.search_options import SearchOptions
from tests import fake_cuda, tiny
from tests.nmt.decoding.test_search import search, talkative

FAMILIES = ["sentence", "outside", "ssru"]  # like T5, Marian and a Firefox model
on_both = pytest.mark.parametrize("device", ["imitated", "cuda"])


def static(model, device="cpu", precision="fp32"):
    return eager_engine(model, Placement("torch", device, precision, 1), static=True)


def scores(engine, inputs, outputs, task="translate"):
    return [future.result() for future in engine.score(list(zip(inputs, outputs, strict=True)), task)]


def assert_same(found, expected):
    assert [(h.tokens, h.cut, h.alignment) for h in found] == [(h.tokens, h.cut, h.alignment) for h in expected]
    for ours, theirs in zip(found, expected, strict=True):
        numbers = [theirs.score, theirs.confidence, *theirs.log_probs]
        assert [ours.score, ours.confidence, *ours.log_probs] == pytest.approx(numbers, abs=2e-3)


def assert_same_scores(found, expected):
    assert [(s.likeliest, s.alignment) for s in found] == [(s.likeliest, s.alignment) for s in expected]
    for ours, theirs in zip(found, expected, strict=True):
        numbers = [*theirs.log_probs, *theirs.likeliest_log_probs]
        assert [*ours.log_probs, *ours.likeliest_log_probs] == pytest.approx(numbers, abs=2e-3)


@on_both
@pytest.mark.parametrize("system", tiny.SYSTEMS)
def test_the_static_search_equals_the_plain_one(monkeypatch, system, device):
    plain, inputs = tiny.engine(talkative(system)), tiny.inputs(talkative(system))
    [[first, *_], *_] = (h.tokens for h in search(plain, inputs, [2] * 5, SearchOptions()))
    inputs[0] = inputs[0]._replace(avoided=[first])
    inputs[2] = inputs[2]._replace(prefix=[7, 8, 9], begun=True)
    batches = [  # The same bucket twice, and then others in the same memory.
        (inputs, [17, 3, 14, 9, 12], SearchOptions()),
        (inputs[::-1], [2, 20, 14, 0, 12], SearchOptions(length_penalty=2, prune=False)),
        (inputs[:1], [15], SearchOptions(beam_size=1)),
        (inputs[1:4], [9, 5, 7], SearchOptions(beam_size=1)),
        (inputs[:2], [18, 9], SearchOptions(beam_size=6, length_penalty=3)),
    ]
    cases = [(*batch, task) for batch in batches for task in plain.manifest.tasks]
    expected = [search(plain, *case) for case in cases]
    fixed = static(talkative(system), fake_cuda.device_or_fake(monkeypatch, device))
    for case, hypotheses in zip(cases, expected, strict=True):
        assert_same(search(fixed, *case), hypotheses)


@on_both
@pytest.mark.parametrize("system", tiny.SYSTEMS)
def test_static_scores_equal_the_plain_ones(monkeypatch, system, device):
    monkeypatch.setattr(static_buckets, "MAX_PREDICTIONS", 100)
    inputs, outputs = tiny.inputs(talkative(system)), [list(range(20, 20 + count)) for count in (9, 0, 18, 1, 4)]
    inputs[2] = inputs[2]._replace(prefix=[7, 8, 9])
    expected = scores(tiny.engine(talkative(system)), inputs, outputs)
    fixed = static(talkative(system), fake_cuda.device_or_fake(monkeypatch, device))
    for order in (1, -1, 1):
        assert_same_scores(scores(fixed, inputs[::order], outputs[::order]), expected[::order])


def test_a_real_firefox_model_translates_alike_with_joined_context(firefox_models):
    text = ["My sister is a teacher.", "She is tired.", "I bought a table.", "It is very old, and I sold it."]

    def segments(make_engine):
        engine = make_engine(load_checkpoint(Location(firefox_models / "en-pt")))
        translator = Translator("en-pt", engine, engine.manifest.directions[0])
        return [translator.translate(text, Options(beam_size=beams)).segments for beams in (1, 3)]

    for found, expected in zip(segments(static), segments(tiny.engine), strict=True):
        assert [s.model_dump(exclude={"score"}) for s in found] == [s.model_dump(exclude={"score"}) for s in expected]
        assert [s.score for s in found] == pytest.approx([s.score for s in expected], abs=1e-3)
        assert any(s.context for s in found)


@on_both
@pytest.mark.parametrize(("overflows", "precision"), [(False, "fp16"), (True, "bf16")])
@pytest.mark.parametrize("system", ["inside-gate", "concat", "cascade", "ssru"])
def test_half_precision_scores_like_fp32(monkeypatch, device, overflows, precision, system):
    full, half = (tiny.checkpoint(**tiny.SYSTEMS[system], overflows_fp16=overflows) for _ in range(2))
    inputs, options = tiny.inputs(full), SearchOptions(length_penalty=0)
    with monkeypatch.context() as patch:
        engine = static(half, fake_cuda.device_or_fake(patch, device), "fp16")
        found = search(engine, inputs, [6] * 5, options)
        forced = scores(engine, inputs, outputs := [hypothesis.tokens for hypothesis in found])
    assert engine.placement.precision == precision or device == "cuda"
    expected = [sum(own.log_probs) for own in scores(tiny.engine(full), inputs, outputs)]
    assert [hypothesis.score for hypothesis in found] == pytest.approx(expected, rel=0.02)
    assert [sum(own.log_probs) for own in forced] == pytest.approx(expected, rel=0.02)


def test_an_overflow_is_an_error_and_no_empty_translation():
    model = tiny.checkpoint()
    model.model.decoder.layers[0].feed_forward.down.weight.data *= 1e5
    engine, given = static(model, precision="fp16"), tiny.inputs(model)[0]
    for [future] in (engine.search([given], SearchOptions()), engine.score([(given, [9])])):
        with pytest.raises(ModelError, match="--precision fp32"):
            future.result()


def test_padding_stays_within_the_models_positions():
    def model():
        return tiny.checkpoint(positions="learned", max_positions=35)

    inputs = [ModelInput([9] * 35, [], [8] * 33, []), ModelInput([9] * 30, [], [], [])]
    found, expected = ([f.result() for f in e(model()).search(inputs, SearchOptions())] for e in (static, tiny.engine))
    assert_same(found, expected)
    outputs = [hypothesis.tokens for hypothesis in found]
    assert_same_scores(scores(static(model()), inputs, outputs), scores(tiny.engine(model()), inputs, outputs))


def test_no_index_is_out_of_range(monkeypatch):
    """On a GPU that is no error of one batch: it makes all later work in the process fail."""

    def ties_go_last(values, count):
        best, ids = top_k(values, count)
        return best, ids.masked_fill(best < MASKED / 2, values.shape[-1] - 1)

    model = tiny.checkpoint(max_positions=35, vocab_size=403)
    engine, given = static(model), ModelInput([9] * 35, [], [], [])
    fitting, too_long = engine.search([given, given._replace(source=[9] * 36)], SearchOptions())
    assert fitting.result().tokens and isinstance(too_long.exception(), LimitError)
    # Beams that outnumber the shortlist take masked ids, which include those that pad the vocabulary.
    monkeypatch.setattr(static_beams, "top_k", ties_go_last)
    goal = Goal([2], 6, [], np.array([model.subwords.target.eos, 9]))
    *_, last = engine.steps("translate", [given], [goal], SearchOptions())
    assert set(last[0].tokens) <= {9}


def test_a_batch_of_too_many_beams_runs_in_parts(monkeypatch):
    monkeypatch.setattr(static_search, "MAX_PREDICTIONS", 8)
    case = tiny.inputs(talkative("ssru")), [5] * 5, SearchOptions()
    assert_same(search(static(talkative("ssru")), *case), search(tiny.engine(talkative("ssru")), *case))


@pytest.mark.parametrize("count", [1, 5, 20])
def test_top_k_by_blocks_is_exact(count):
    values = torch.randn(3, 2, 1280)
    values[0, :, 300:330] += 9  # all in one block
    assert all(map(torch.equal, top_k(values, count), values.topk(count)))


@on_both
def test_a_batch_can_be_set_aside_for_another_or_outlast_the_graphs(monkeypatch, device):
    where, model = fake_cuda.device_or_fake(monkeypatch, device), tiny.checkpoint(output_bias=True)
    model.model.embedding.bias.data[model.subwords.target.eos] = -50
    engine, inputs, options = static(model, where), tiny.inputs(model), SearchOptions()
    expected = search(engine, inputs, [14] * 5, options)
    goals = [engine.goal("translate", given)._replace(limit=14) for given in inputs]
    steps = engine.steps("translate", inputs, goals, options)
    assert next(steps) == {}
    assert_same(search(engine, inputs[::-1], [14] * 5, options), expected[::-1])
    assert next(steps) == {}
    static(tiny.checkpoint(), where).close()
    assert_same(list([*steps][-1].values()), expected)


@on_both
def test_models_run_load_and_leave_in_several_threads(monkeypatch, device):
    cases = {system: (tiny.inputs(talkative(system)), [9, 3, 7, 9, 5], SearchOptions()) for system in FAMILIES}
    expected = {system: search(tiny.engine(talkative(system)), *case) for system, case in cases.items()}
    models, where = [(s, talkative(s)) for s in FAMILIES * 2], fake_cuda.device_or_fake(monkeypatch, device)

    def serve(system, model):
        engine = static(model, where)
        for _ in range(2):
            assert_same(search(engine, *cases[system]), expected[system])
        engine.close()

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(serve, *zip(*models, strict=True)))


def test_after_two_batches_all_work_is_replayed_in_one_block_for_all_models(monkeypatch):
    runtime = fake_cuda.graphs(monkeypatch)
    engines = [(static(talkative(system)), tiny.inputs(talkative(system))) for system in FAMILIES]

    def work():
        for engine, inputs in engines:
            search(engine, inputs, [3] * 5, SearchOptions())
            scores(engine, inputs, [[9]] * 5)

    work(), work()
    for name in ("encode", "decode", "step", "log_probs"):
        monkeypatch.delattr(StaticModel, name)
    work()
    assert (runtime.captures, len(runtime.device._idle), runtime.emptied) == (3 * len(FAMILIES), 1, 0)


@pytest.mark.parametrize("limit", ["graphs", "bytes"])
def test_graphs_and_idle_memory_are_bounded(monkeypatch, limit):
    runtime = fake_cuda.graphs(monkeypatch, idle_bytes=1000 if limit == "bytes" else 10**9)
    monkeypatch.setattr(devices, "MAX_GRAPHS", 2)
    engine, inputs = static(talkative("ssru")), tiny.inputs(talkative("ssru"))
    for beams in (1, 2, 3, 1):
        search(engine, inputs, [3] * 5, SearchOptions(beam_size=beams))
        assert len(runtime.live) <= (2 if limit == "graphs" else 0)
    assert runtime.captures == 4


def test_a_lack_of_memory_during_a_capture_frees_all_and_the_halves_succeed(monkeypatch):
    inputs, options = tiny.inputs(talkative("ssru")), SearchOptions()
    expected = [future.result() for future in tiny.engine(talkative("ssru")).search(inputs, options)]
    runtime, log_probs = fake_cuda.graphs(monkeypatch), StaticModel.log_probs

    def tight(self, states, unlisted):
        if runtime.capturing and len(states) > 4:
            raise torch.OutOfMemoryError
        return log_probs(self, states, unlisted)

    monkeypatch.setattr(StaticModel, "log_probs", tight)
    assert_same([future.result() for future in static(talkative("ssru")).search(inputs, options)], expected)
    assert runtime.emptied == 1 and gc.isenabled()


def test_a_cancelled_batch_gives_its_block_back(monkeypatch):
    runtime, model = fake_cuda.graphs(monkeypatch), tiny.checkpoint()
    engine, inputs = static(model), tiny.inputs(model)
    steps = engine.steps("translate", inputs, [engine.goal("translate", given) for given in inputs], SearchOptions())
    next(steps)
    assert not runtime.device._idle
    steps.close()
    assert len(runtime.device._idle) == 1


def test_a_closed_engine_holds_nothing_on_the_device(monkeypatch):
    runtime, model = fake_cuda.graphs(monkeypatch), talkative("cascade")
    engine, inputs = static(model), tiny.inputs(model)
    search(engine, inputs, [3] * 5, SearchOptions())
    held = [weakref.ref(tensor) for tensor in (*model.model.parameters(), runtime.device._idle[0].bytes)]
    del model
    monkeypatch.setattr(torch.cuda, "empty_cache", lambda: kept.extend(tensor() is not None for tensor in held))
    kept = []
    engine.close()
    assert kept == [False] * len(held)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_models_that_leave_give_their_cuda_memory_back():
    def reserved_after(system):
        engine = static(talkative(system), "cuda", "fp16")
        for _ in range(3):
            search(engine, tiny.inputs(talkative(system)), [9] * 5, SearchOptions())
        running = torch.cuda.memory_reserved()
        engine.close()
        assert torch.cuda.memory_reserved() <= running - devices.MIN_BLOCK_BYTES
        return torch.cuda.memory_reserved()

    first, *_, last = map(reserved_after, FAMILIES * 2)
    assert last <= first  # which has cuBLAS's workspaces


def test_a_model_that_does_not_fit_is_named_as_the_cause(monkeypatch):
    def full(*_):
        raise torch.OutOfMemoryError

    model = tiny.checkpoint()
    monkeypatch.setattr(model.model, "to", full)
    with pytest.raises(ModelError, match="DOCNMT_MAX_MODEL_BYTES"):
        static(model)


class OnlyMeta(TorchDispatchMode):
    def __torch_dispatch__(self, operator, _types, arguments=(), keywords=None):
        result = operator(*arguments, **keywords or {})
        tensors = filter(torch.is_tensor, tree_leaves([arguments, keywords, result]))
        assert all(tensor.is_meta for tensor in tensors), f"{operator} has a tensor on the host"
        return result


@pytest.mark.parametrize("system", ["inside-gate", "outside", "residual", "ssru"])
def test_captured_work_stays_on_its_device_and_reads_no_value(monkeypatch, system):
    """Tensors on the meta device have no values, so whatever reads one raises an error."""
    checkpoint = tiny.checkpoint(**tiny.SYSTEMS[system])
    model = checkpoint.model.to("meta", torch.bfloat16)
    monkeypatch.setattr(torch.Tensor, "is_cuda", True)
    fixed = StaticModel(Encode(model, "translate"), Step(model, "translate", checkpoint.subwords))
    allocate = devices.Allocator(torch.empty(1 << 24, dtype=torch.uint8, device="meta"))
    batch = BatchShape(4, 16, 16, fixed.ids * fixed.signature.shortlist)
    with OnlyMeta(), torch.no_grad():
        bucket = SearchBucket(fixed, SearchShape(batch, 3, 16, 32, 2), 1, allocate)
        bucket.begin()
        bucket.advance(16)
        ScoreBucket(fixed, ScoreShape(batch, 16), allocate).score()
        with pytest.raises(AssertionError, match="on the host"):
            torch.arange(3)
