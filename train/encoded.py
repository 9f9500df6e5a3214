"""A corpus as token ids in memory-mapped files, so that its size does not count against memory."""

import json
from array import array
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from nmt.runtime.graphs import Array
from nmt.text.context import Sentence, Side
from nmt.text.subwords import Subwords
from train.corpus import Corpus

SIDES: tuple[Side, ...] = get_args(Side)


class EncodedCorpus:
    def __init__(self, folder: Path) -> None:
        self._ids = {side: np.asarray(np.memmap(folder / f"{side}.ids", np.int32, "r")) for side in SIDES}
        self._offsets = {side: np.load(folder / f"{side}.npy") for side in SIDES}
        self.boundaries: Array = np.load(folder / "documents.npy")  # each document's first pair, then the count
        self.skipped = Counter[str](json.loads((folder / "skipped.json").read_bytes()))

    def __len__(self) -> int:
        return int(self.boundaries[-1])

    def lengths(self, side: Side) -> Array:
        lengths: Array = np.diff(self._offsets[side])
        return lengths

    def look_up(self, side: Side, index: int) -> Sentence:
        start, stop = self._offsets[side][index : index + 2]
        return Sentence("", self._ids[side][start:stop].tolist())

    def document_of(self, index: int) -> range:
        number = self.boundaries.searchsorted(index, "right")
        return range(self.boundaries[number - 1], self.boundaries[number])


def encode_corpora(corpora: Sequence[Corpus], subwords: Subwords, folder: Path) -> None:
    offsets = {side: array("q", [0]) for side in SIDES}
    boundaries, skipped, count = array("q"), Counter[str](), 0
    with (folder / "source.ids").open("wb") as source, (folder / "target.ids").open("wb") as target:
        for corpus in corpora:
            document = None
            for pair in corpus:
                if pair.document != document:
                    document = pair.document
                    boundaries.append(count)
                both = subwords.source.encode(pair.source), subwords.target.encode(pair.target)
                for side, file, ids in zip(SIDES, (source, target), both, strict=True):
                    array("i", ids).tofile(file)
                    offsets[side].append(offsets[side][-1] + len(ids))
                count += 1
            skipped += corpus.skipped
    for side in SIDES:
        np.save(folder / f"{side}.npy", offsets[side])
    np.save(folder / "documents.npy", [*boundaries, count])
    (folder / "skipped.json").write_text(json.dumps(skipped), encoding="utf-8")
