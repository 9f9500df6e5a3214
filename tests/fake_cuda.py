"""A GPU's capabilities and CUDA graphs, imitated on the CPU by the rules that PyTorch's sources set for them."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from nmt.runtime import cuda, device
from nmt.runtime.capture import Recorder

BUILT_FOR = "sm_75 sm_80 sm_86 sm_90 sm_100 sm_120"  # PyTorch's wheel for CUDA 13
HOST_TAGS = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}


def card(monkeypatch, capability=(9, 0), built_for=BUILT_FOR, memory=80 * 10**9):
    """Make the machine seem to have one such card. Nothing can run on it."""
    monkeypatch.setattr(cuda, "has_driver", lambda: True)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_arch_list", built_for.split)
    properties = SimpleNamespace(major=capability[0], minor=capability[1], name="Card", total_memory=memory)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _=None: properties)


class _Capture(TorchDispatchMode):
    """Notes each operator with its very tensors and scalars. As in a real capture, no tensor has changed at its end."""

    def __init__(self):
        super().__init__()
        self.calls, self.overwritten = [], []

    def __torch_dispatch__(self, operator, _types, arguments=(), keywords=None):
        keywords, schema = keywords or {}, operator._schema
        if operator is torch.ops.aten.index.Tensor:  # its shape depends on values only for a boolean index
            assert all(index is None or index.dtype == torch.long for index in arguments[1])
        else:
            assert not HOST_TAGS & {*operator.tags}, f"{operator} makes the host wait"
        assert operator is not torch.ops.aten.lift_fresh.default, "a tensor was made on the host"
        given = dict(zip((own.name for own in schema.arguments), arguments, strict=False)) | keywords
        written = [given[own.name] for own in schema.arguments if own.alias_info and own.alias_info.is_write]
        self.overwritten += [(tensor, tensor.clone()) for tensor in written]
        result = operator(*arguments, **keywords)
        inputs = {leaf.untyped_storage().data_ptr() for leaf in tree_leaves(given) if torch.is_tensor(leaf)}
        fresh = [own for own in tree_leaves(result) if own.untyped_storage().data_ptr() not in inputs]
        if written or fresh:
            self.calls.append((operator, arguments, keywords, fresh))
        return result


class Graphs:
    """The state of the CUDA runtime, as far as graphs are concerned."""

    def __init__(self):
        self.live, self.used_pools, self.captures, self.replays, self.emptied = [], set(), 0, 0, 0
        self.capturing = None  # the thread that is
        self.on_side_stream = threading.local()
        self.workspace = None

    def outside_capture(self):
        assert self.capturing is None, "this call would spoil the capture that is under way"

    @contextmanager
    def stream(self, _):
        self.on_side_stream.now = True
        try:
            yield
        finally:
            self.on_side_stream.now = False

    def blas_handle(self):
        self.outside_capture()
        if self.on_side_stream.now:
            self.workspace = self.workspace or object()

    def empty_cache(self):
        self.outside_capture()
        self.emptied += 1


class _Graph:
    def __init__(self, runtime):
        self._runtime = runtime

    def capture_begin(self, pool, capture_error_mode):
        runtime = self._runtime
        runtime.outside_capture()
        assert runtime.on_side_stream.now and capture_error_mode == "thread_local"
        assert runtime.workspace, "cuBLAS's workspace would be allocated in the graphs' pool"
        assert pool not in runtime.used_pools or any(graph.pool is pool for graph in runtime.live), "a dead pool"
        runtime.used_pools.add(pool)
        runtime.capturing, self.pool, self._workspace = threading.get_ident(), pool, runtime.workspace
        self._capture = _Capture()
        self._capture.__enter__()

    def capture_end(self):
        self._capture.__exit__(None, None, None)
        while self._capture.overwritten:
            tensor, before = self._capture.overwritten.pop()
            tensor.copy_(before)
        self._runtime.capturing = None
        self._runtime.captures += 1
        self._runtime.live.append(self)

    def replay(self):
        self._runtime.outside_capture()
        assert self._workspace is self._runtime.workspace, "another graph took cuBLAS's workspace with it"
        self._runtime.replays += 1
        for operator, arguments, keywords, fresh in self._capture.calls:
            for own, new in zip(fresh, tree_leaves(operator(*arguments, **keywords)), strict=False):
                own.copy_(new)
        for *_, fresh in self._capture.calls:  # other graphs use the same pool
            for own in fresh:
                own.fill_(torch.nan if own.is_floating_point() else 1)

    def reset(self):
        self._runtime.outside_capture()
        self._runtime.live.remove(self)
        self._runtime.workspace = self._capture = None


def graphs(monkeypatch, idle_bytes=10**9):
    """Make the CPU capture and replay graphs, and the models take their branches for a GPU."""
    runtime = Graphs()
    fakes = {
        "CUDAGraph": lambda: _Graph(runtime),
        "Stream": lambda _: None,
        "stream": runtime.stream,
        "graph_pool_handle": object,
        "current_blas_handle": runtime.blas_handle,
        "synchronize": runtime.outside_capture,
        "empty_cache": runtime.empty_cache,
    }
    for name, fake in fakes.items():
        monkeypatch.setattr(torch.cuda, name, fake)
    monkeypatch.setattr(torch.Tensor, "is_cuda", True)
    cpu = torch.device("cpu")
    runtime.device = device.Device(cpu, Recorder(cpu), idle_bytes)
    monkeypatch.setattr(device, "_device", lambda _: runtime.device)
    return runtime


def device_or_fake(monkeypatch, name):
    """The device for a test's parameter: `cuda`, or the CPU with imitated graphs."""
    if name != "cuda":
        graphs(monkeypatch)
        return "cpu"
    if not torch.cuda.is_available():
        pytest.skip("needs CUDA")
    return name
