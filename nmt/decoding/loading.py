"""Building an engine on each runtime. PyTorch and ONNX Runtime are imported only when they are needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from nmt.checkpoints.bundle import Bundle, open_bundle
from nmt.checkpoints.cache import cached_export
from nmt.checkpoints.location import Location
from nmt.checkpoints.manifest import Task
from nmt.decoding.engine import Engine, LoadedTask
from nmt.errors import ModelError
from nmt.runtime.graphs import Signature
from nmt.runtime.placement import Hardware, Placement, place

if TYPE_CHECKING:
    from nmt.checkpoints.checkpoint import Checkpoint
    from nmt.runtime.device import Device


def load_engine(location: Location, hardware: Hardware) -> Engine:
    if bundle := exported_bundle(location, hardware):
        return exported_engine(bundle, place(hardware, bundle.manifest))
    from nmt.checkpoints.checkpoint import load_checkpoint

    return eager_engine(load_checkpoint(location), place(hardware))


def exported_bundle(location: Location, hardware: Hardware) -> Bundle | None:
    """The graphs that the model runs from, exported now if the cache lacks them. None if it runs on PyTorch."""
    bundle = open_bundle(location.bundle) if location.bundle else None
    placement = place(hardware, bundle.manifest if bundle else None)
    if placement.runtime == "torch":
        return None
    if bundle is None or bundle.manifest.format == "safetensors":
        assert placement.precision != "bf16"  # only PyTorch runs in it
        bundle = cached_export(location, bundle, placement.runtime, placement.precision, placement.threads)
    return bundle


def exported_engine(bundle: Bundle, placement: Placement) -> Engine:
    folder, device = bundle.folder, placement.device

    def load(task: Task) -> LoadedTask:
        # The reconstruction's graphs are loaded on first use, which may be long after the bundle was checked.
        if task == "reconstruct" and open_bundle(folder).manifest != bundle.manifest:
            raise ModelError(f"The bundle {folder} has changed since it was loaded. Restart the server.")
        signature = Signature.of(bundle.manifest.model, bundle.subwords, task)
        if bundle.manifest.format == "torchscript":
            from nmt.runtime.torchscript import load_traced

            with _loading_onto(placement):
                return LoadedTask(load_traced(folder, task, signature, device, bundle.manifest.format_version))
        if device == "cpu":
            from nmt.runtime.onnx_cpu import CpuOnnxGraphs

            threads = placement.threads // placement.workers
            return LoadedTask(CpuOnnxGraphs(folder, task, signature, bundle.subwords, threads))
        from nmt.runtime.onnx_bound import BoundOnnxGraphs

        with _loading_onto(placement):
            return LoadedTask(BoundOnnxGraphs(folder, task, signature, device, placement.threads))

    return (Engine if device == "cpu" else _DeviceEngine)(bundle.manifest, bundle.subwords, placement, load)


def eager_engine(checkpoint: "Checkpoint", placement: Placement, *, static: bool | None = None) -> Engine:
    """An engine on PyTorch. It moves the checkpoint's model to the device and the precision.

    `static` forces the static search on or off; by default only a GPU uses it.
    """
    import torch

    from nmt.decoding.static_model import StaticModel
    from nmt.decoding.static_search import StaticSearch
    from nmt.runtime.eager import ModuleGraphs
    from nmt.runtime.modules import Encode, Step

    manifest, subwords = checkpoint.manifest, checkpoint.subwords
    placement = placement.without_fp16() if manifest.model.overflows_fp16 else placement
    dtype = {"fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}[placement.precision]
    static = placement.device != "cpu" if static is None else static
    tasks: dict[Task, LoadedTask] = {}
    with _loading_onto(placement) as device:
        for task in manifest.tasks:
            model = checkpoint.for_task(task).model.to(device.where, dtype).eval()
            encode, step = Encode(model, task), Step(model, task, subwords)
            search = StaticSearch(StaticModel(encode, step), subwords.written(task).eos, device) if static else None
            tasks[task] = LoadedTask(ModuleGraphs(encode, step, step.signature, placement.device), search)
    return (_DeviceEngine if static or placement.device != "cpu" else Engine)(
        manifest, subwords, placement, tasks.__getitem__
    )


class _DeviceEngine(Engine):
    def close(self) -> None:
        """Also give the model's memory back to the driver, which PyTorch would keep for itself."""
        from nmt.runtime.device import device_named

        self.scheduler.close()  # its batches need turns of their own
        device = device_named(self.placement.device)
        with device.turn():
            super().close()
            self._load = _unloaded  # the loader refers to the weights too
            device.clear()


def _unloaded(task: Task) -> LoadedTask:
    raise ModelError("The model has been unloaded.")


@contextmanager
def _loading_onto(placement: Placement) -> Iterator["Device"]:
    import torch

    from nmt.runtime.device import device_named

    torch.set_num_threads(placement.threads)
    device = device_named(placement.device)
    try:
        with device.turn():
            yield device
    except torch.OutOfMemoryError as error:
        raise ModelError(
            f"The model does not fit into the free memory of {placement.device}. Lower DOCNMT_MAX_MODEL_BYTES, so that "
            "idle models leave sooner, or use --device cpu."
        ) from error
