"""Marian's lexical shortlist: for each source token, the target tokens that may translate it.

The file starts with six little-endian u64: a magic number, a checksum, how many of the first target ids are always
allowed, the most candidates that a source token has, and the lengths of two arrays. The arrays follow: u64 offsets
by source id, which point into the u32 target ids.
"""

import struct
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

MAGIC = 0xF11A48D5013417F5
HEADER = struct.Struct("<6Q")


class Shortlist:
    def __init__(self, content: bytes, source_size: int, target_size: int) -> None:
        """The sizes are the vocabularies'. Raises a ValueError that says what is wrong with the file."""
        if len(content) < HEADER.size or HEADER.unpack_from(content)[0] != MAGIC:
            raise ValueError("it is not a shortlist in Marian's binary format")
        _, _, frequent, _, offsets, targets = HEADER.unpack_from(content)
        if len(content) != (size := HEADER.size + 8 * offsets + 4 * targets):
            raise ValueError(f"it has {len(content):,} bytes, and its header says {size:,}")
        if offsets != source_size + 1:
            raise ValueError(f"it is for a vocabulary of {offsets - 1:,} pieces, and the model's has {source_size:,}")
        self._offsets = np.frombuffer(content, "<u8", offsets, HEADER.size)
        self._targets = np.frombuffer(content, "<u4", targets, HEADER.size + 8 * offsets)
        self._frequent = np.arange(target_size) < min(frequent, target_size)
        if self._offsets[-1] != targets or (self._offsets[1:] < self._offsets[:-1]).any():
            raise ValueError("its offsets are out of order")
        if self._targets.max(initial=0) >= target_size:
            raise ValueError(f"it names pieces beyond the target vocabulary's {target_size:,}")

    def allowed(self, source: Iterable[int]) -> NDArray[np.bool_]:
        """A mask over the target vocabulary: its most frequent tokens, and each source token's candidates."""
        mask = self._frequent.copy()
        ids = np.fromiter(source, np.intp)
        spans = zip(self._offsets[ids].tolist(), self._offsets[ids + 1].tolist(), strict=True)
        mask[np.concatenate([self._targets[:0], *(self._targets[start:end] for start, end in spans)])] = True
        return mask


def empty(source_size: int, frequent: int = 0) -> bytes:
    """A file without candidates, to be extended. It always allows the first `frequent` target ids."""
    return HEADER.pack(MAGIC, 0, frequent, 0, source_size + 1, 0) + bytes(8 * (source_size + 1))


def links(content: bytes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The source id and the target id of each candidate."""
    *_, count, size = HEADER.unpack_from(content)
    counts = np.diff(np.frombuffer(content, "<u8", count, HEADER.size)).astype(np.int64)
    targets = np.frombuffer(content, "<u4", size, HEADER.size + 8 * count).astype(np.int64)
    return np.repeat(np.arange(count - 1), counts), targets


def extended(content: bytes, more: Iterable[tuple[int, int]]) -> bytes:
    """The file with more candidates, each a source id and a target id."""
    _, _, frequent, _, count, _ = HEADER.unpack_from(content)
    sources, candidates = links(content)
    both = np.union1d(sources << 32 | candidates, np.array([a << 32 | b for a, b in more], np.int64))
    offsets, targets = np.searchsorted(both >> 32, np.arange(count)), both & 0xFFFF_FFFF
    arrays = offsets.astype("<u8").tobytes() + targets.astype("<u4").tobytes()
    sizes = frequent, int(np.diff(offsets).max()), count, len(targets)
    return HEADER.pack(MAGIC, checksum(HEADER.pack(0, 0, *sizes) + arrays), *sizes) + arrays


def checksum(content: bytes) -> int:
    """Marian's hash of the whole 64-bit words that follow the checksum in the header."""
    state = 0
    for word in np.frombuffer(content, "<u8", len(content) // 8)[2:].tolist():
        state ^= (word + 0x9E3779B9 + (state << 6) + (state >> 2)) & 0xFFFF_FFFF_FFFF_FFFF
    return state


def verify_checksum(content: bytes) -> None:
    if checksum(content) != HEADER.unpack_from(content)[1]:
        raise ValueError("its checksum does not match its content")
