import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from docnmt import Hardware, ModelError, Options
from docnmt.models import memory, served
from nmt.checkpoints.checkpoint import save_checkpoint
from tests import fake_cuda, tiny
from tests.docnmt.models.pools import folders, model_used, pool_of

PAIRS = ["en-fr", "en-es", "it-en"]
ROOM_FOR_TWO = int(2.9 * served.MEMORY_PER_MODEL)  # a random model's weights are tiny


@pytest.fixture
def names(tmp_path):
    return dict(zip(PAIRS, folders(tmp_path, *PAIRS), strict=True))


def loaded(pool):
    return {name.rpartition(":")[2] for name in pool.engines()}


def held(pool, pair):
    source, target = pair.split("-")
    return pool.plan(["It is."], target, source, None, Options()).begin(None)


def test_the_least_recently_used_model_leaves_with_its_threads(names):
    pool = pool_of(*names.values(), max_model_bytes=ROOM_FOR_TWO)
    model_used(pool, "en-fr")
    before = set(threading.enumerate())
    model_used(pool, "en-es")
    engine, threads = weakref.ref(pool.engines()[names["en-es"]]), set(threading.enumerate()) - before
    model_used(pool, "en-fr")
    model_used(pool, "it-en")
    assert loaded(pool) == {"en-fr", "it-en"}
    assert engine() is None
    assert threads and not any(thread.is_alive() for thread in threads)
    assert 0 < pool.model_bytes() <= ROOM_FOR_TWO


@pytest.mark.parametrize(
    ("capability", "halved"), [((9, 0), ["firefox", "other"]), ((7, 5), ["firefox"]), ((6, 1), [])]
)
def test_on_a_gpu_a_model_counts_in_its_precision(names, tmp_path, monkeypatch, capability, halved):
    """A model that is not known to fit into fp16 may need fp32 on a card without bf16."""
    fake_cuda.card(monkeypatch, capability, "sm_60 sm_75 sm_90")
    save_checkpoint(tiny.checkpoint(), tmp_path / "other")
    for kind, name in {"firefox": names["en-fr"], "other": str(tmp_path / "other")}.items():
        full, own = (
            served.ServedModel(name, hardware).prepare().memory_bytes - served.MEMORY_PER_MODEL
            for hardware in (Hardware(runtime="torch", device="cpu"), Hardware())
        )
        assert own / full == pytest.approx(0.5 if kind in halved else 1, abs=0.01)


def test_models_take_at_most_half_of_a_gpu(names, monkeypatch):
    fake_cuda.card(monkeypatch, memory=2 * ROOM_FOR_TWO)
    held_models = memory.ModelMemory(memory.MAX_MODEL_BYTES)
    models = [served.ServedModel(name, Hardware()) for name in names.values()]
    prepared = [(model, held_models.prepare(model)) for model in models]
    assert held_models.can_hold(dict(prepared[:2])) and not held_models.can_hold(dict(prepared))


def test_a_model_in_use_stays(names):
    pool = pool_of(*names.values(), max_model_bytes=ROOM_FOR_TWO)
    with held(pool, "en-fr") as translation_pass:
        model_used(pool, "en-es")
        model_used(pool, "it-en")
        assert loaded(pool) == {"en-fr", "it-en"}
        assert translation_pass.finish()[1].model == names["en-fr"]


def test_a_request_waits_for_room_and_then_gives_up(names, monkeypatch):
    pool, waiting = pool_of(*names.values(), max_model_bytes=ROOM_FOR_TWO), threading.Event()
    with held(pool, "en-fr"), ThreadPoolExecutor(1) as thread:
        with held(pool, "en-es"):
            result = thread.submit(model_used, pool, "it-en", progress=lambda *_: waiting.set())
            assert waiting.wait(60) and loaded(pool) == {"en-fr", "en-es"}
        assert result.result() == names["it-en"]
        monkeypatch.setattr(memory, "WAIT_SECONDS", 0)
        with pytest.raises(ModelError, match="raise DOCNMT_MAX_MODEL_BYTES"):
            model_used(pool, "it-es")


def test_models_that_exceed_the_limit_run_alone_after_one_warning(names, caplog):
    pool = pool_of(*names.values(), max_model_bytes=1)
    for pair in ("it-fr", "en-es", "it-fr"):
        model_used(pool, pair)
    assert loaded(pool) == {"it-en", "en-fr"}
    assert caplog.text.count("too low") == 2  # for the pivot, and for en-es


def test_many_threads_stay_within_the_limit(names):
    pool, used = pool_of(*names.values(), max_model_bytes=ROOM_FOR_TWO), []

    def translate(pair):
        return model_used(pool, pair, progress=lambda *_: used.append(pool.model_bytes()))

    with ThreadPoolExecutor(6) as threads:
        assert len(set(threads.map(translate, [*PAIRS, "it-fr", "it-es"] * 3))) == 5
    assert max(used) <= ROOM_FOR_TWO


def test_a_model_that_fails_to_load_takes_no_room(names, tmp_path):
    pool = pool_of(*names.values())
    next((tmp_path / "model").glob("lex.*")).write_bytes(b"damaged")
    with pytest.raises(ModelError, match="lex"):
        model_used(pool, "en-fr")
    assert pool.model_bytes() == 0
