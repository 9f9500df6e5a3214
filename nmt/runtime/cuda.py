"""What a machine's NVIDIA GPU can do with the installed PyTorch, which is imported only if there is a driver."""

import ctypes
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module

JETSONS = {53, 62, 72, 87}  # compute capabilities that run only code which was built for exactly them


def has_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def why_unusable(device: str) -> str | None:
    """Why PyTorch cannot run on `device`, which is `cuda` or `cuda:N`. None if it can."""
    import torch

    name, count = f"PyTorch {torch.__version__}", torch.cuda.device_count()
    if not torch.backends.cuda.is_built():
        return f"{name} was built without CUDA"
    if int(device.partition(":")[2] or 0) >= count:
        return f"{name} finds {count} CUDA devices"
    try:  # Devices are counted without starting CUDA, so a driver that is too old shows only now.
        own = capability(device)
    except RuntimeError as error:
        return f"{name} cannot start CUDA ({' '.join(str(error).split())})"
    built = torch.cuda.get_arch_list()
    if any(_runs(code, own) for code in built):
        return None
    return f"{name} was built for {', '.join(built)}, and the {torch.cuda.get_device_name(device)} is sm_{own}"


def capability(device: str) -> int:
    """The compute capability without its point, such as 75 for a T4."""
    import torch

    major, minor = torch.cuda.get_device_capability(device)
    return 10 * major + minor


def has_fast_fp16(device: str) -> bool:
    return capability(device) >= 70


def has_bf16(device: str) -> bool:
    """Older cards only emulate it, and have no fused attention in it."""
    return capability(device) >= 80


def total_memory(device: str) -> int:
    import torch

    return int(torch.cuda.get_device_properties(device).total_memory)


@cache
def use_prebuilt_kernels() -> None:
    """Recent PyTorch compiles some operators with Triton on first use, which fails without a C compiler."""
    with suppress(ImportError):  # PyTorch 2.11 has no such operators
        native = import_module("torch.backends.python_native")
        for language in native.all_dsls:
            getattr(native, language).disable()


def _runs(code: str, own: int) -> bool:
    """Machine code (`sm_80`) serves the rest of its generation, and PTX (`compute_80`) all later ones too."""
    kind, number = code.split("_")
    built = int(number.rstrip("af"))
    if number.endswith("a") or (kind == "sm" and {own, built} & JETSONS):
        return own == built
    return built <= own and (own // 10 == built // 10 or (kind == "compute" and number.isdecimal()))
