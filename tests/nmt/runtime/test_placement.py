import pytest
import torch

from nmt.errors import ModelError
from nmt.runtime import cuda, placement
from nmt.runtime.placement import Hardware, place
from tests import fake_cuda, tiny
from train.distributed import find_processes

OLDER_BUILD = "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90"  # PyTorch's wheel for CUDA 12.6
ON_THE_CPU = ("onnx", "cpu", "int8")


@pytest.fixture(autouse=True)
def nothing_said_yet():
    placement._warn_once.cache_clear()


def chosen(stored=None, **wanted):
    at = place(Hardware(**wanted), stored)
    return at.runtime, at.device, at.precision


def test_without_a_gpu(monkeypatch, caplog):
    monkeypatch.setattr(cuda, "has_driver", lambda: False)
    assert chosen() == ON_THE_CPU
    assert chosen(runtime="Torch") == ("torch", "cpu", "fp32")
    assert not caplog.text
    with pytest.raises(ModelError, match=r"Cannot run on cuda.*--device cpu"):
        chosen(device="CUDA")


def test_with_a_gpu(monkeypatch, caplog):
    fake_cuda.card(monkeypatch)
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    assert chosen() == ("torch", "cuda", "fp16")
    assert chosen(precision="int8") == ON_THE_CPU
    assert not caplog.text
    assert chosen(runtime="onnx") == ON_THE_CPU
    with pytest.raises(ModelError, match="onnxruntime-gpu"):
        chosen(runtime="onnx", device="cuda")
    with pytest.raises(ModelError, match="finds 1 CUDA"):
        chosen(device="cuda:1")


@pytest.mark.parametrize(
    ("capability", "built_for", "usable"),
    [
        ((7, 0), fake_cuda.BUILT_FOR, False),  # V100
        ((7, 5), fake_cuda.BUILT_FOR, True),  # T4
        ((8, 9), fake_cuda.BUILT_FOR, True),  # L4
        ((8, 7), fake_cuda.BUILT_FOR, False),  # Jetson Orin
        ((6, 1), OLDER_BUILD, True),  # GTX 1080
        ((12, 0), OLDER_BUILD, False),  # RTX 5090
        ((12, 0), "sm_90 compute_90", True),
        ((10, 0), "sm_90a compute_90a", False),
        ((10, 3), "sm_100f", True),
        ((10, 3), "sm_100a", False),
    ],
)
def test_a_card_that_pytorch_was_not_built_for_is_not_taken(monkeypatch, caplog, capability, built_for, usable):
    fake_cuda.card(monkeypatch, capability, built_for)
    assert chosen()[1] == chosen()[1] == ("cuda" if usable else "cpu")
    assert len(caplog.records) == (not usable)
    if not usable:
        reason = f"built for {built_for.split()[0]}.*the Card is sm_{capability[0]}{capability[1]}"
        with pytest.raises(ModelError, match=reason) as refusal:
            chosen(device="cuda")
        assert caplog.records[0].args[0] in str(refusal.value)
        assert find_processes("auto").device.type == "cpu"
        with pytest.raises(ModelError, match=reason):
            find_processes("cuda")


def test_a_driver_that_is_too_old_or_a_build_without_cuda_is_named(monkeypatch, caplog):
    def too_old(_):
        raise RuntimeError("The NVIDIA driver on your system is too old")

    fake_cuda.card(monkeypatch)
    monkeypatch.setattr(torch.cuda, "get_device_properties", too_old)
    assert chosen() == ON_THE_CPU and "too old" in caplog.text
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: False)
    assert chosen() == ON_THE_CPU and "built without CUDA" in caplog.text


@pytest.mark.parametrize(
    ("capability", "usual", "for_t5"),
    [((6, 1), "fp32", "fp32"), ((7, 0), "fp16", "fp32"), ((7, 5), "fp16", "fp32"), ((8, 0), "fp16", "bf16")],
)
def test_a_card_gets_no_precision_that_it_only_emulates(monkeypatch, capability, usual, for_t5):
    fake_cuda.card(monkeypatch, capability, OLDER_BUILD)
    at = place(Hardware())
    assert (at.precision, at.without_fp16().precision) == (usual, for_t5)


@pytest.mark.filterwarnings("ignore:Warning only once")
def test_no_operator_is_left_to_a_compiler():
    registry = pytest.importorskip("torch._native.registry")  # PyTorch 2.11 compiles none
    compiled, column, row = [], torch.ones(1, 2, 1), torch.ones(1, 1, 2)
    torch.backends.python_native.triton.enable()
    # PyTorch does this for CUDA, where the product of a column and a row is a recurrent decoder's greedy step.
    registry.register_op_override(
        "triton", "aten", "bmm", "CPU", lambda a, b: True, lambda a, b: compiled.append(a) or a * b
    )
    registry._register_all_overrides()
    try:
        column.bmm(row)
    finally:
        cuda.use_prebuilt_kernels.__wrapped__()
    assert column.bmm(row).sum() == 4
    assert len(compiled) == 1


def test_an_exported_bundle_keeps_its_runtime():
    stored = tiny.checkpoint().manifest.model_copy(update={"format": "torchscript"})
    assert chosen(stored, device="cpu") == ("torchscript", "cpu", "fp32")
    with pytest.raises(ModelError, match="exported to torchscript"):
        chosen(stored, runtime="onnx")
