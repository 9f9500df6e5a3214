"""Files as each format version wrote them. They are never made again: every release must open them as they are."""

import json
import shutil
from pathlib import Path

import pytest

import docnmt
from nmt.checkpoints.bundle import read_manifest
from nmt.checkpoints.manifest import T5_HABITS
from nmt.decoding.inputs import ModelInput
from nmt.search_options import SearchOptions
from tests import tiny

STORED = Path(__file__).parent / "stored" / "v1"
# The recipe `quickstart` with these settings made them.
SETTINGS = [
    *tiny.BRIEF,
    *["data.generated_documents=300", "subwords.size=400", "training.max_steps=700", "training.rate=0.02"],
    *["training.warmup_steps=20", "model.heads=2", "model.max_positions=128"],
]


def outcome(folder):
    runtime = "torch" if read_manifest(folder).format == "safetensors" else "auto"
    pool = docnmt.ModelPool([folder], docnmt.Hardware(runtime=runtime, device="cpu", threads=1))
    result = pool.translate(tiny.SOURCES[:2], "de", options=docnmt.Options(reconstruct=True, safeguards=False))
    return [segment.model_dump(include={"translation", "reconstruction", "score"}) for segment in result.segments]


@pytest.mark.parametrize("path", ["v1/trained", "v1/onnx", "v1/torchscript", "v5/cascade"])
def test_a_bundle_gives_what_it_gave(path):
    folder = STORED.parent / path
    expected = json.loads(folder.with_name("expected.json").read_bytes())[folder.name]
    for found, segment in zip(outcome(folder), expected, strict=True):
        assert found["score"] == pytest.approx(segment["score"], abs=0.05)
        if read_manifest(folder).format != "onnx":  # int8 rounds differently from one processor to the next
            assert found | {"score": 0} == segment | {"score": 0}


@pytest.mark.parametrize("path", ["v2/adapter", "v3/lexicon", "v3/drafts", "v3/onnx", "v3/torchscript"])
def test_a_bundle_from_an_adapter_gives_what_it_gave(monkeypatch, path):
    folder = STORED.parent / path
    monkeypatch.setattr("nmt.checkpoints.hub.download", lambda hub_id, revision: STORED.with_name("v2") / revision)
    expected = json.loads(folder.with_name("expected.json").read_bytes())[folder.name]
    assert outcome(folder) == [own | {"score": pytest.approx(own["score"], abs=0.01)} for own in expected]


def test_a_run_resumes(tmp_path):
    shutil.copy(STORED / "state.safetensors", tmp_path)
    docnmt.train("quickstart", [*SETTINGS, f"output={tmp_path}", "training.max_steps=701"], resume=True)
    assert read_manifest(tmp_path / "last").origin["step"] == 701
    assert outcome(tmp_path / "last")[1]["score"] == pytest.approx(outcome(STORED / "trained")[1]["score"], abs=0.1)


def recurrent_outcome(folder):
    """Greedy and beam results, the second of each after a forced prefix, through the engine itself."""
    runtime = "torch" if read_manifest(folder).format == "safetensors" else "auto"
    engine = docnmt.ModelPool([folder], docnmt.Hardware(runtime=runtime, device="cpu", threads=1)).translator().engine
    source, target = engine.subwords.source, engine.subwords.target
    ids = [*source.encode(tiny.SOURCES[0]), source.eos]
    inputs = [ModelInput(ids, [], target.encode(prefix), []) for prefix in ("", "Ich habe gestern")]
    futures = [future for beams in (1, 3) for future in engine.search(inputs, SearchOptions(beam_size=beams))]
    found = [future.result() for future in futures]
    return [{"text": target.decode(own.tokens), "alignment": own.alignment, "score": own.score} for own in found]


@pytest.mark.parametrize("path", ["v4/ssru", "v4/onnx", "v4/torchscript", "v5/ssru"])
def test_a_recurrent_bundle_gives_what_it_gave(path):
    """A small model in Firefox's shape, trained on the generated documents, with two vocabularies and a shortlist."""
    folder = STORED.parent / path
    expected = json.loads(folder.with_name("expected.json").read_bytes())[folder.name]
    for found, own in zip(recurrent_outcome(folder), expected, strict=True):
        assert (found["text"], found["score"]) == (own["text"], pytest.approx(own["score"], abs=0.05))
        if read_manifest(folder).format != "onnx":  # int8 rounds differently from one processor to the next
            assert found["alignment"] == own["alignment"]
        assert len(found["alignment"]) == len(own["alignment"])
    assert read_manifest(folder).habits.stand_in == "X{}X"


def test_a_bundle_from_before_habits_gets_those_that_it_was_served_with():
    assert read_manifest(STORED / "trained").habits == T5_HABITS
