"""Marian's binary model file: its settings and its named matrices. This module does not import PyTorch.

All integers are little-endian. The file has:

1. Two u64: the format's version and the number of items.
2. Four u64 for each item: the length of its name, its type, its rank and the length of its data.
3. All names, each ending in a NUL, and then all shapes as i32.
4. A u64 that counts the padding after it, and then each item's data, which is padded too.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

VERSION = 1
FLOAT32, INT8 = 0x404, 0x4101  # int8 data is followed by the float32 that it was multiplied by
SETTINGS = "special:model.yml"
ACTIVATION_SCALE = "_QuantMultA"  # ends the names of fixed activation scales, which an export measures for itself
MAX_ITEMS, MAX_SETTINGS_BYTES = 10_000, 65_536
ALIGNMENT = 256  # bytes; an item's data is padded to a multiple of this


@dataclass(frozen=True)
class Matrix:
    stored: NDArray[Any]  # a view of the file's bytes, in the shape that the file declares
    multiplier: float = 1.0

    def values(self) -> NDArray[np.float32]:
        return self.stored.astype(np.float32) / np.float32(self.multiplier)


@dataclass(frozen=True)
class ModelFile:
    settings: dict[str, Any]
    matrices: dict[str, Matrix]


def parse_model(content: bytes) -> ModelFile:
    """Raises a ValueError that says what is wrong with the file."""
    reader = _Reader(content)
    version, count = reader.integers("<u8", 2)
    if version != VERSION or count > MAX_ITEMS:
        raise ValueError("it is not a model in Marian's binary format")
    headers = [reader.integers("<u8", 4) for _ in range(count)]
    names = [bytes(reader.take(length)).rstrip(b"\0").decode("ascii", "replace") for length, *_ in headers]
    shapes = [reader.integers("<i4", rank) for _, _, rank, _ in headers]
    reader.take(*reader.integers("<u8", 1))
    data = {name: reader.take(size) for name, (*_, size) in zip(names, headers, strict=True)}
    if reader.position < len(content):
        raise ValueError(f"it has {len(content) - reader.position:,} bytes after its last item")
    if len(data) < count:
        raise ValueError("two of its items have the same name")
    if SETTINGS not in data:
        raise ValueError(f"it lacks its settings, {SETTINGS}")
    matrices = {
        name: _matrix(name, kind, shape, data[name])
        for name, (_, kind, _, _), shape in zip(names, headers, shapes, strict=True)
        if name != SETTINGS and not name.endswith(ACTIVATION_SCALE)
    }
    return ModelFile(_settings(data[SETTINGS]), matrices)


class _Reader:
    def __init__(self, content: bytes) -> None:
        self._content, self.position = memoryview(content), 0

    def take(self, size: int) -> memoryview:
        start, self.position = self.position, self.position + size
        if self.position > len(self._content):
            raise ValueError(f"it is cut short at {len(self._content):,} bytes")
        return self._content[start : self.position]

    def integers(self, dtype: str, count: int) -> list[int]:
        integers: list[int] = np.frombuffer(self.take(count * np.dtype(dtype).itemsize), dtype).tolist()
        return integers


def _matrix(name: str, kind: int, shape: list[int], data: memoryview) -> Matrix:
    if kind not in (FLOAT32, INT8):
        raise ValueError(f"{name[:80]} has the type {kind:#x}, which is neither float32 nor int8")
    count = math.prod(shape[:2])
    size = 4 * count if kind == FLOAT32 else count + 4
    if len(shape) != 2 or min(shape) < 1 or not size <= len(data) < size + ALIGNMENT:
        raise ValueError(f"{name[:80]} has {len(data):,} bytes, which do not fit its shape {shape[:4]}")
    if kind == FLOAT32:
        matrix = Matrix(np.frombuffer(data, "<f4", count).reshape(shape))
    else:
        integers, multiplier = np.frombuffer(data, np.int8, count), float(np.frombuffer(data, "<f4", 1, count)[0])
        # Quantised projections are stored transposed, and embedding tables are not.
        matrix = Matrix(
            integers.reshape(shape) if name.endswith("Wemb") else integers.reshape(shape[::-1]).T, multiplier
        )
    if not 0 < matrix.multiplier < math.inf or (kind == FLOAT32 and not np.isfinite(matrix.stored).all()):
        raise ValueError(f"{name[:80]} holds values that are not numbers")
    return matrix


def _settings(data: memoryview) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(bytes(data[:MAX_SETTINGS_BYTES]).rstrip(b"\0"))
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError("its settings are not valid YAML") from error
    if not isinstance(settings, dict):
        raise ValueError("its settings are not a YAML mapping")
    return settings
