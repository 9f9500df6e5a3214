import pytest
import torch

import docnmt
from docnmt import Hardware, InputError, ModelError, ModelPool, Options
from export import exporter
from nmt.checkpoints.checkpoint import load_checkpoint, save_checkpoint
from nmt.checkpoints.location import Location
from nmt.decoding.loading import load_engine
from nmt.runtime.onnx import OnnxGraphs
from nmt.runtime.onnx_bound import BoundOnnxGraphs
from tests import tiny

FORMATS = ["onnx", "torchscript"]
CPU = Hardware(device="cpu", threads=1)


def saved(tmp_path, **shape):
    save_checkpoint(tiny.checkpoint(**shape), tmp_path / "eager")
    return tmp_path / "eager"


def segments(folder, options, hardware=CPU):
    return ModelPool([folder], hardware).translate(tiny.SOURCES, "de", options=options).segments


def assert_like_eager(folder, eager, options, hardware=CPU):
    expected = tiny.translator(load_checkpoint(Location(eager))).translate(tiny.SOURCES, options).segments
    for ours, theirs in zip(segments(folder, options, hardware), expected, strict=True):
        assert ours.model_dump(exclude={"score"}) == theirs.model_dump(exclude={"score"})
        assert ours.score == pytest.approx(theirs.score, abs=2e-3)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("system", tiny.SYSTEMS)
def test_exported_equals_eager(tmp_path, system, format):
    eager = saved(tmp_path, **tiny.SYSTEMS[system])
    assert docnmt.export(eager, tmp_path / "out", format=format) < 1e-4
    cascade = tiny.SYSTEMS[system].get("architecture") == "cascade"
    assert_like_eager(tmp_path / "out", eager, Options(reconstruct=cascade, beam_size=3))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("precision", ["fp16", "int8"])
def test_lower_precision_keeps_the_translation(toy_cascade, tmp_path, format, precision):
    docnmt.export(toy_cascade, tmp_path, format=format, precision=precision)
    found = segments(tmp_path, Options(reconstruct=True))
    assert [segment.translation for segment in found[:2]] == [target for _, target in tiny.DOCUMENT[:2]]
    assert found[1].reconstruction.startswith("It is")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("format", FORMATS)
def test_exports_run_on_cuda(toy_cascade, tmp_path, format):
    if format == "onnx" and "CUDAExecutionProvider" not in pytest.importorskip("onnxruntime").get_available_providers():
        pytest.skip("needs onnxruntime-gpu")
    docnmt.export(toy_cascade, tmp_path, format=format, precision="fp16")
    engine = load_engine(Location(tmp_path), Hardware(device="cuda"))
    found = engine.search(tiny.inputs(engine), engine.manifest.search)[1].result()
    assert engine.subwords.target.decode(found.tokens) == "Sie ist sehr hell."


@pytest.mark.parametrize("system", ["concat", "ssru"])
def test_binding_device_tensors_changes_nothing(tmp_path, monkeypatch, system):
    eager = saved(tmp_path, **tiny.SYSTEMS[system])
    docnmt.export(eager, tmp_path / "out", format="onnx")
    monkeypatch.setattr(OnnxGraphs, "_run", BoundOnnxGraphs._run)
    monkeypatch.delattr("onnxruntime.OrtValue.__dlpack__", raising=False)  # as in the lowest release that is allowed
    monkeypatch.delattr(torch.Tensor, "__array__")  # NumPy cannot read a tensor on a GPU
    assert_like_eager(tmp_path / "out", eager, Options())


@pytest.mark.parametrize("system", ["inside-gate", "cascade"])
def test_encoding_in_groups_changes_nothing(tmp_path, monkeypatch, system):
    eager = saved(tmp_path, **tiny.SYSTEMS[system])
    docnmt.export(eager, tmp_path / "out", format="onnx")
    monkeypatch.setattr("nmt.runtime.onnx_cpu.GROUP_TOKENS", 20)
    assert_like_eager(tmp_path / "out", eager, Options(reconstruct=system == "cascade"))


@pytest.mark.parametrize("system", ["cascade-full", "ssru-cascade"])
def test_torchscript_names_no_device(tmp_path, system):
    docnmt.export(saved(tmp_path, **tiny.SYSTEMS[system]), tmp_path / "out", format="torchscript")
    graphs = [str(torch.jit.load(path).inlined_graph) for path in (tmp_path / "out").glob("*.pt")]
    assert len(graphs) == 4
    assert not any("Device = prim::Constant[value=" in graph for graph in graphs)


def test_marian_exports(tmp_path):
    tiny.write_marian(tmp_path / "marian")
    docnmt.export(tmp_path / "marian", tmp_path / "out", format="onnx")
    assert_like_eager(tmp_path / "out", tmp_path / "marian", Options())


@pytest.mark.parametrize("precision", ["fp32", "int8"])
def test_an_export_that_differs_is_not_kept(tmp_path, monkeypatch, precision):
    write = exporter.write_graphs
    other = tiny.checkpoint(norm_position="post")
    monkeypatch.setattr(exporter, "write_graphs", lambda _, *rest: write(other, *rest))
    with pytest.raises(ModelError, match="differs from the model"):
        docnmt.export(saved(tmp_path), tmp_path / "out", format="onnx", precision=precision)
    assert [path.name for path in tmp_path.iterdir()] == ["eager"]


def test_an_export_replaces_only_an_export(tmp_path):
    eager, out = saved(tmp_path), tmp_path / "out"
    with pytest.raises(InputError, match="trained weights"):
        docnmt.export(eager, eager, format="onnx")
    for format in FORMATS:
        docnmt.export(eager, out, format=format)
    assert not list(out.glob("*.onnx"))
    with pytest.raises(ModelError, match="holds no PyTorch weights"):
        docnmt.export(out, tmp_path / "again", format="onnx")
    (out / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes\.txt"):
        docnmt.export(eager, out, format="onnx")
