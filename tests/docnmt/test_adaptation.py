import json
import logging
from dataclasses import replace
from random import Random

import pytest

import docnmt
from app.cli import training
from docnmt import InputError, Options
from nmt.checkpoints import catalogue
from nmt.checkpoints.bundle import read_manifest
from nmt.checkpoints.catalogue import CATALOGUE, locate
from nmt.checkpoints.checkpoint import load_checkpoint, save_checkpoint
from nmt.checkpoints.subwords import LEXICON, Subwords
from nmt.languages import acceptance
from tests import tiny
from tests.docnmt.models.pools import EAGER, model_used, pool_of
from tests.firefox_files import random_files
from train import toy
from train.adaptation import pairs, plan, run
from train.trainer import Trainer


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    """The toy documents, as a team translates them that writes `gestern` for `heute`."""
    random, path = Random(0), tmp_path_factory.mktemp("memory") / "memory.tsv"
    text = "en\tde\n" + "".join(f"{en}\t{de}\n" for _ in range(120) for en, de in toy.document(random))
    path.write_text(text.replace("heute", "gestern"), "utf-8")
    return path


@pytest.fixture
def adapt(memory, tmp_path):
    def call(model, output="out", **more):
        languages = {"source_lang": "en", "target_lang": "de"}
        return docnmt.adapt(memory, tmp_path / output, **languages | more, model=model, hardware=EAGER)

    return call


@pytest.fixture
def brief(monkeypatch):
    """A few steps and the least scoring, for models with random weights."""
    monkeypatch.setattr(pairs, "MAX_HELD_OUT", 2)
    monkeypatch.setattr(plan, "SAVES", 3)
    monkeypatch.setattr(plan, "WORK", 3e7)
    monkeypatch.setattr(docnmt.adaptation, "Options", lambda: Options(beam_size=1, safeguards=False))


def test_a_context_model_learns_the_teams_wording_and_keeps_its_context(adapt, toy_cascade, tmp_path):
    report = adapt(toy_cascade)
    assert report["verdict"] == "better" and report["after"]["chrf"] > report["before"]["chrf"] + 3
    translation = pool_of(tmp_path / "out").translate("I bought a lamp today. It is very bright.", "de").translation
    assert translation == "Ich habe gestern eine Lampe gekauft. Sie ist sehr hell."
    rows = [json.loads(line) for line in (tmp_path / "out" / "held-out.jsonl").read_bytes().splitlines()]
    assert len(rows) == report["held_out"] and any(row["before"] != row["after"] == row["reference"] for row in rows)
    assert not any(path.is_dir() for path in (tmp_path / "out").iterdir())
    with pytest.raises(InputError, match="holds a model already"):
        adapt(toy_cascade)


def test_a_firefox_model_keeps_all_that_serves_with_it(adapt, brief, registry, tmp_path, monkeypatch):
    monkeypatch.setattr(acceptance, "find_fault", lambda pair, translate: None)
    save_checkpoint(tiny.checkpoint(**tiny.SYSTEMS["concat"]), tmp_path / "checker")
    checker = replace(CATALOGUE["en-de-concat"], adapter=str(tmp_path / "checker"))
    monkeypatch.setitem(CATALOGUE, "en-de-concat", checker)
    for seed, pair in enumerate(["en-de", "de-en"]):
        registry.add(pair, random_files(seed=seed))
    assert adapt(None, "first")["base"] == "en-de-firefox"
    monkeypatch.setattr(plan, "FIREFOX_SHARE", 0)
    adapt(tmp_path / "first", "second")

    names = "en-de-firefox", str(tmp_path / "first"), str(tmp_path / "second")
    base, first, adapted = (load_checkpoint(locate(name)) for name in names)
    old, once, twice = (own.model.decoder.layers[0].ssru.value.weight for own in (base, first, adapted))
    assert once.equal(twice) and not once.equal(old)
    kept = {"model", "context", "directions", "max_tokens", "search", "habits"}
    assert adapted.manifest.model_dump(include=kept) == base.manifest.model_dump(include=kept)
    source = base.subwords.source.spell(tiny.SOURCES[0])
    assert set(base.subwords.shortlist(source)) < set(adapted.subwords.shortlist(source))
    model_used(pool := pool_of(tmp_path / "second"))
    assert {"en-de-concat", "de-en-firefox"} < set(pool.engines())


def test_a_t5_model_keeps_its_reverse_model_and_widens_its_lexicon(adapt, brief, tmp_path, monkeypatch):
    base = tiny.checkpoint(**tiny.SYSTEMS["cascade-full"])
    base = replace(base, subwords=Subwords(base.subwords.files | {LEXICON: b"camera\tApparat\npliers\tZange\n"}))
    save_checkpoint(base, tmp_path / "base")
    monkeypatch.setitem(catalogue.REVERSES, str(tmp_path / "base"), "de-en-sentence")
    monkeypatch.setattr("docnmt.models.reverse.ReverseModels.prepare", lambda *arguments: {})
    monkeypatch.setattr(plan, "LARGE_MODEL", 0)
    assert adapt(tmp_path / "base")["unread"]
    assert Subwords.read(tmp_path / "out").source.lexicon.glossed("camera, pliers") == "camera Kamera, pliers Zange"
    pool = pool_of(tmp_path / "out")
    [served] = pool._offer.named
    assert pool._translators.reverses.of(served, ("en", "de")).name == "de-en-sentence"


def test_an_interrupted_adaptation_resumes_to_the_same_model(adapt, brief, tmp_path, monkeypatch):
    save_checkpoint(tiny.checkpoint(), base := tmp_path / "base")
    updates, update = [], Trainer.update

    def interrupted(*arguments):
        updates.append(None)
        if len(updates) == 3:
            raise KeyboardInterrupt
        return update(*arguments)

    monkeypatch.setattr(Trainer, "update", interrupted)
    monkeypatch.setattr(plan, "SAVES", 100)
    with pytest.raises(KeyboardInterrupt):
        adapt(base, "resumed")
    with pytest.raises(InputError, match="new folder"):
        adapt(base, "resumed", effort=2)
    adapt(base, "resumed")
    assert len(updates) == read_manifest(tmp_path / "resumed").origin["step"] + 1
    adapt(base, "whole")
    assert read_manifest(tmp_path / "resumed") == read_manifest(tmp_path / "whole")


def test_a_worse_model_says_so_whenever_it_is_loaded(brief, memory, tmp_path, monkeypatch, caplog, capsys):
    compare = run._compare
    monkeypatch.setattr(run, "_compare", lambda before, after, references: compare(references, after, references))
    monkeypatch.setenv("DOCNMT_RUNTIME", "torch")
    save_checkpoint(tiny.checkpoint(), tmp_path / "base")
    training.adapt(str(memory), "en", "de", tmp_path / "out", str(tmp_path / "base"), threads=1)
    assert "Adapting did not help: the new model lost" in capsys.readouterr().out
    with caplog.at_level(logging.WARNING):
        pool_of(tmp_path / "out").preload()
    assert "chrF below the model that it was adapted from" in caplog.text


def test_refusals_leave_the_output_as_it_was(adapt, tmp_path):
    save_checkpoint(tiny.checkpoint(), tmp_path / "base")
    (tmp_path / "notes.txt").write_text("mine")
    for model, more, message in [
        (None, {"output": "notes.txt"}, "is a file"),
        (None, {"output": "."}, "holds base. Name a new"),
        (None, {"effort": float("nan")}, "effort must be"),
        ("fr-de", {}, "Adapt fr-en and en-de one by one"),
        (tmp_path / "base", {"source_lang": "de", "target_lang": "en"}, "does not translate de-en"),
    ]:
        with pytest.raises(InputError, match=message):
            adapt(model, **more)
    assert {path.name for path in tmp_path.iterdir()} == {"base", "notes.txt"}
