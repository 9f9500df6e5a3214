import logging
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import docnmt
from docnmt import InputError
from nmt.checkpoints import hub
from nmt.checkpoints.bundle import read_manifest
from nmt.checkpoints.checkpoint import load_checkpoint, save_checkpoint
from nmt.checkpoints.location import Location
from nmt.results import Options
from tests import tiny
from train import loop, toy
from train.trainer import Trainer


def settings(output, *more):
    return [*tiny.BRIEF, f"output={output}", *more]


def train(output, *more, resume=False):
    return docnmt.train("quickstart", settings(output, *more), resume=resume)


def command(output, *more):
    return ["-m", "docnmt", "train", "quickstart", *(f"--set={setting}" for setting in settings(output, *more))]


def weights(output, bundle="last"):
    return load_file(output / bundle / "weights.safetensors")


def test_a_killed_run_resumes_to_the_same_weights(tmp_path):
    long = ["training.max_steps=60", "training.save_every=3", "context.probe=random-sentences"]
    train(tmp_path / "whole", *long)
    with subprocess.Popen([sys.executable, *command(tmp_path / "killed", *long)]) as process:
        while not (tmp_path / "killed" / "best").exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -9
    train(tmp_path / "killed", *long, resume=True)
    for bundle in ("best", "last"):
        torch.testing.assert_close(
            weights(tmp_path / "killed", bundle), weights(tmp_path / "whole", bundle), atol=0, rtol=0
        )


def test_two_processes_equal_one(tmp_path):
    # RMSNorm and no biases: Adam would turn the rounding noise in a key bias's zero gradient into whole steps.
    shared = ["training.warmup_steps=2", "model.bias=false", "model.norm=rms"]
    train(tmp_path / "one", *shared, "training.accumulate=4")
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    launcher += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    subprocess.run([*launcher, *command(tmp_path / "two", *shared, "training.accumulate=2")], check=True, timeout=300)
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"), atol=1e-4, rtol=0)
    one, two = (read_manifest(tmp_path / name / "best").origin["validation_perplexity"] for name in ("one", "two"))
    assert two == pytest.approx(one, rel=1e-4)


def test_early_stopping_keeps_the_best(tmp_path, monkeypatch):
    perplexities = iter([9.0, 5.0, 6.0, 4.0, 7.0, 8.0, 1.0])
    monkeypatch.setattr(Trainer, "perplexities", lambda *_: {"translation": next(perplexities)})
    stopping = ["training.max_steps=50", "training.validate_every=2", "training.patience=2"]
    train(tmp_path, *stopping)
    train(tmp_path, *stopping, resume=True)  # a finished run stays finished
    assert [read_manifest(tmp_path / name).origin["step"] for name in ("best", "last")] == [8, 12]


def test_a_run_is_neither_overwritten_nor_resumed_with_other_settings(tmp_path):
    train(tmp_path)
    with pytest.raises(InputError, match="--resume"):
        train(tmp_path)
    with pytest.raises(InputError, match=r"had model\.width=16"):
        train(tmp_path, "model.width=32", resume=True)
    train(tmp_path, "training.max_steps=8", resume=True)
    assert read_manifest(tmp_path / "last").origin["step"] == 8
    (tmp_path / "state.safetensors").unlink()
    with pytest.raises(InputError, match="no state"):
        train(tmp_path, resume=True)


def test_a_run_is_not_resumed_on_another_base(tmp_path):
    save_checkpoint(tiny.checkpoint(), tmp_path / "base")
    train(tmp_path / "run", f"base.model={tmp_path / 'base'}", "base.adapter_rank=1")
    save_checkpoint(tiny.checkpoint(output_bias=True), tmp_path / "base")
    with pytest.raises(InputError, match="base differs"):
        train(tmp_path / "run", f"base.model={tmp_path / 'base'}", "base.adapter_rank=1", resume=True)


def test_a_batch_that_is_run_in_parts_gives_the_same_weights(tmp_path, monkeypatch):
    shared = ["model.dropout=0", "model.bias=false", "model.norm=rms", "training.batch_tokens=0"]
    train(tmp_path / "whole", *shared)
    monkeypatch.setattr("train.trainer.MIN_PART_TOKENS", 50)
    train(tmp_path / "parts", *shared)
    torch.testing.assert_close(weights(tmp_path / "parts"), weights(tmp_path / "whole"), atol=1e-5, rtol=0)


def test_skipped_pairs_are_reported_and_a_changed_corpus_is_noticed(tmp_path, caplog):
    toy.write_corpus(tmp_path / "text", 20)
    lines = (tmp_path / "text.en").read_text().splitlines()
    (tmp_path / "text.en").write_text("\n".join(["It is " * 100, "", *lines[2:]]))
    own = ["data.generated_documents=0", f"data.folder={tmp_path}", "data.train=text", "data.valid=text"]
    with caplog.at_level(logging.INFO):
        train(tmp_path / "run", *own)
    assert "skipped: 1 empty source, 1 over 64 tokens" in caplog.text
    (tmp_path / "text.en").write_text("\n".join(lines))
    with pytest.raises(InputError, match="corpora differ"):
        train(tmp_path / "run", *own, resume=True)


def test_both_losses_are_shown_and_logged(tmp_path, monkeypatch):
    notes, run = [], loop.TrainingLoop.run
    monkeypatch.setattr(loop.TrainingLoop, "run", lambda self, _: run(self, lambda *report: notes.append(report)))
    train(tmp_path, "training.tensorboard=true")
    assert notes[-1][:2] == (6, 6)
    assert notes[-1][2].split()[::2] == ["translation", "reconstruction"]
    curves = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.step for event in curves.Scalars("loss/reconstruction")] == [1, 2, 3, 4, 5, 6]
    assert curves.Scalars("validation_perplexity/translation")


@pytest.mark.parametrize(
    "more",
    [
        "training.precision=bf16",
        "training.precision=fp16",
        "training.alpha=1 model.variant=residual subwords.kind=separate-unigram model.tie_output=false",
        "model.variant=re-context context.window=prev2-tgt subwords.kind=separate-unigram",
        "model.architecture=outside model.share_encoder=true model.encoder_layers=2 context.probe=random-words",
        "model.architecture=inside context.probe=none context.window=prev-next-src",
        "model.architecture=concat context.probe=fixed context.target_prefix=2",
        "context.probe=self model.encoder_noise=0.3 training.batch_sentences=0 training.batch_tokens=150",
    ],
)
def test_each_setting_learns(tmp_path, more):
    best = train(tmp_path, "training.max_steps=20", "training.warmup_steps=2", "training.rate=0.02", *more.split())
    manifest = read_manifest(best)
    assert manifest.origin["validation_perplexity"] < manifest.model.vocab_size / 5


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_training_on_cuda(tmp_path, precision):
    best = tiny.quick_training(tmp_path, "training.device=cuda", f"training.precision={precision}")
    assert read_manifest(best).origin["validation_perplexity"] < 1.5


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bases")
    save_checkpoint(tiny.checkpoint(), folder / "bundle")
    tiny.write_marian(folder / "marian")
    return folder


@pytest.mark.parametrize("rank", [0, 2])
@pytest.mark.parametrize("base", ["bundle", "marian"])
@pytest.mark.parametrize("architecture", ["sentence", "concat", "inside", "outside", "cascade"])
def test_each_architecture_starts_from_a_base(tmp_path, bases, architecture, base, rank):
    start = [f"base.model={bases / base}", f"base.adapter_rank={rank}", "training.max_steps=2"]
    trained = load_checkpoint(Location(train(tmp_path, f"model.architecture={architecture}", *start)))
    before = load_checkpoint(Location(bases / base)).model
    query = "decoder.layers.0.cross.query.weight"
    assert 0 < (trained.model.state_dict()[query] - before.state_dict()[query]).abs().max() < 1e-3
    assert torch.equal(trained.model.embedding.table.weight, before.embedding.table.weight) == bool(rank)
    assert tiny.translator(trained).translate(tiny.SOURCES[:2], Options(beam_size=1)).translation


def test_an_adapter_bundle_holds_only_what_differs_from_its_base_on_the_hub(tmp_path, bases, monkeypatch):
    monkeypatch.setattr(hub, "download", lambda hub_id, revision: bases / (revision or "marian"))
    adapting = ["base.adapter_rank=2", "model.fade_in=true", "training.warmup_steps=1"]
    small = train(tmp_path / "hub", "base.model=someone/opus", *adapting)
    whole = train(tmp_path / "folder", f"base.model={bases / 'marian'}", *adapting)
    assert read_manifest(small).adapter.model_dump() == {"base": "someone/opus", "revision": "marian", "rank": 2}
    assert all(name.endswith(("narrow.weight", "widen.weight", "strength")) for name in weights(small.parent))
    torch.testing.assert_close(*(load_checkpoint(Location(best)).model.state_dict() for best in (small, whole)))


@pytest.mark.parametrize("format", [None, "onnx", "torchscript"])
def test_the_base_makes_the_drafts_of_an_anchored_adapter_only(tmp_path, bases, monkeypatch, format):
    def score(model, **options):
        hardware = docnmt.Hardware(runtime=format if model == out else "torch", device="cpu", threads=1)
        chosen = Options(safeguards=False, **options)
        return docnmt.ModelPool([model], hardware).translate(tiny.SOURCES[:1], "de", options=chosen).segments[0].score

    monkeypatch.setattr(hub, "download", lambda hub_id, revision: bases / (revision or "marian"))
    adapting = ["base.model=someone/opus", "base.adapter_rank=2", "training.warmup_steps=1", "training.rate=0.05"]
    drafting, out = train(tmp_path / "drafting", *adapting, "context.redo_margin=1"), tmp_path / "out"
    expected = pytest.approx(score(bases / "marian"), abs=0.01)
    assert score(drafting) == score(drafting, use_context=False) != expected  # what was learnt is not bypassed
    anchored = read_manifest(drafting).model_copy(update={"base_drafts": True})
    (drafting / "manifest.json").write_text(anchored.model_dump_json())
    if format:
        docnmt.export(drafting, drafting := out, format=format)
    assert score(drafting) == score(drafting, use_context=False) == expected


def test_a_cascade_adapted_from_t5_begins_as_t5(tmp_path, from_hub):
    from_hub("google-t5/t5-small")
    cascade = ["model.source_attention=full", "model.fade_in=true", "base.model=en-de", "base.adapter_rank=4"]
    toy.write_corpus(tmp_path / "text", 1)
    own = ["data.generated_documents=0", f"data.train={tmp_path}/text", f"data.valid={tmp_path}/text"]
    best = train(tmp_path / "run", *cascade, *own, "training.max_steps=1")
    assert sum(path.stat().st_size for path in best.iterdir()) < 5e6
    result = tiny.translator(load_checkpoint(Location(best))).translate("Hello. The house is wonderful.", Options())
    assert result.segments[1].translation == "Das Haus ist wunderbar."


def test_a_base_must_fit_the_recipe(tmp_path, bases):
    save_checkpoint(tiny.checkpoint(**tiny.SYSTEMS["concat"]), tmp_path / "concat")
    with pytest.raises(InputError, match=r"a concat model, which keeps its model\.architecture"):
        train(tmp_path, f"base.model={tmp_path / 'concat'}")
    with pytest.raises(InputError, match="does not translate de-en"):
        train(tmp_path, f"base.model={bases / 'bundle'}", "data.source_lang=de", "data.target_lang=en")
