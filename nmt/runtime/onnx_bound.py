"""Graphs on ONNX Runtime whose memory and cache stay on the device, as PyTorch tensors bound by address."""

from collections.abc import Mapping

import numpy as np
import onnxruntime
import torch
from torch.utils.dlpack import from_dlpack

from nmt.runtime.device import device_named
from nmt.runtime.graphs import Array, DeviceArray
from nmt.runtime.onnx import OnnxGraphs


class BoundOnnxGraphs(OnnxGraphs):
    """For CUDA. It runs on a CPU too, for tests."""

    def _run(
        self, session: onnxruntime.InferenceSession, inputs: Mapping[str, Array | DeviceArray], to_host: int
    ) -> list[DeviceArray]:
        where = torch.device(self._device)
        place = where.type, where.index or 0
        with device_named(self._device).turn():  # binding copies to the device, and running waits for all of it
            binding = session.io_binding()
            held = {
                name: given.contiguous() if isinstance(given, torch.Tensor) else np.ascontiguousarray(given)
                for name, given in inputs.items()
            }
            for name, given in held.items():
                if isinstance(given, torch.Tensor):  # the memory and cache are fp32 at every precision of CUDA
                    binding.bind_input(name, *place, np.float32, tuple(given.shape), given.data_ptr())
                else:
                    binding.bind_cpu_input(name, given)
            for number, output in enumerate(session.get_outputs()):
                binding.bind_output(output.name, *(("cpu", 0) if number < to_host else place))
            if where.type == "cuda":  # PyTorch writes the cache on a stream that ONNX Runtime does not wait for
                torch.cuda.current_stream(where).synchronize()
            session.run_with_iobinding(binding)
            binding.synchronize_outputs()
            # In ONNX Runtime 1.23, a single `OrtValue` has no `__dlpack__`.
            outputs = binding.get_outputs_as_ortvaluevector().to_dlpacks(from_dlpack)
            return [*(output.numpy().copy() for output in outputs[:to_host]), *outputs[to_host:]]
