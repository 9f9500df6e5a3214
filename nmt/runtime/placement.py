"""Choosing the runtime, device and precision that a model runs with."""

import logging
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from pydantic import Field, PositiveInt, field_validator

from nmt.checkpoints.manifest import ExportFormat, Manifest, Precision
from nmt.config import Config
from nmt.errors import ModelError
from nmt.runtime import cuda
from nmt.runtime.cores import usable_cores

logger = logging.getLogger(__name__)

Runtime = Literal["torch"] | ExportFormat
MAX_WORKERS = 8  # more workers would wait for the GIL, so each gets more threads instead


class Hardware(Config):
    """The runtime, device and precision that the user asks for. `auto` leaves the choice to docnmt."""

    runtime: Literal["auto"] | Runtime = "auto"
    device: str = "auto"
    precision: Literal["auto"] | Precision = "auto"
    threads: PositiveInt | None = Field(None, description="CPU threads; by default all cores, within a CPU quota")

    @field_validator("runtime", "device", "precision", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("device")
    @classmethod
    def _known_device(cls, device: str) -> str:
        if device not in ("auto", "cpu", "cuda") and not (device[:5] == "cuda:" and device[5:].isdecimal()):
            raise ValueError("should be auto, cpu, cuda or cuda:N")
        return device


@dataclass(frozen=True)
class Placement:
    """`Hardware` with every choice made."""

    runtime: Runtime
    device: str
    precision: Precision | Literal["bf16"]
    threads: int

    @property
    def workers(self) -> int:
        """On the CPU, ONNX Runtime is fastest with a batch for each core. PyTorch spreads one over all."""
        if (self.runtime, self.device) != ("onnx", "cpu"):
            return 1
        return self.threads // -(-self.threads // MAX_WORKERS)

    def without_fp16(self) -> "Placement":
        """The placement of a model whose activations overflow in fp16."""
        if self.precision != "fp16":
            return self
        return replace(self, precision="bf16" if self.device == "cpu" or cuda.has_bf16(self.device) else "fp32")


def place(wanted: Hardware, stored: Manifest | None = None) -> Placement:
    """Resolve each `auto`. If `stored` describes an exported bundle, that fixes the runtime and the precision."""
    runtime, precision = wanted.runtime, wanted.precision
    if stored and stored.format != "safetensors":
        if runtime not in ("auto", stored.format) or precision not in ("auto", stored.precision):
            raise ModelError(
                f"The bundle was exported to {stored.format} in {stored.precision} and runs only so. Leave out "
                "--runtime and --precision, or name the model that it was exported from."
            )
        runtime, precision = stored.format, stored.precision

    device = wanted.device
    if device != "cpu":
        reason = _why_no_cuda(runtime, precision, "cuda" if device == "auto" else device)
        if device == "auto":
            if reason and precision != "int8" and cuda.has_driver():
                _warn_once(reason)
            device = "cpu" if reason else "cuda"
        elif reason:
            raise ModelError(f"Cannot run on {device}: {reason}. Use --device cpu to run without CUDA.")
    if runtime == "auto":
        runtime = "onnx" if device == "cpu" else "torch"
    if precision == "auto" and device == "cpu":
        precision = "int8" if runtime == "onnx" else "fp32"
    elif precision == "auto":
        precision = "fp16" if cuda.has_fast_fp16(device) else "fp32"
    if (runtime, precision) == ("torch", "int8"):
        raise ModelError("int8 needs --runtime onnx or torchscript.")
    return Placement(runtime, device, precision, wanted.threads or usable_cores())


def _why_no_cuda(runtime: str, precision: str, device: str) -> str | None:
    if not cuda.has_driver():  # Asking this first spares a machine without one the import of PyTorch.
        return "this machine has no NVIDIA driver"
    if precision == "int8":
        return "int8 models run on the CPU only"
    if reason := cuda.why_unusable(device):
        return reason
    if runtime == "onnx":
        import onnxruntime

        from nmt.runtime.onnx import CUDA

        if CUDA not in onnxruntime.get_available_providers():
            return "ONNX Runtime needs the onnxruntime-gpu package in place of onnxruntime (make onnx-gpu)"
    return None


@cache
def _warn_once(reason: str) -> None:
    logger.warning("Running on the CPU and not on the GPU: %s. Use --device cpu to choose that yourself.", reason)
