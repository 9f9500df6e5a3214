"""A model that has a full name, whether or not it has been downloaded or loaded."""

import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from nmt.checkpoints import hub
from nmt.checkpoints.bundle import Bundle, read_manifest
from nmt.checkpoints.catalogue import CHECKERS, locate
from nmt.checkpoints.families.firefox_folder import is_firefox_folder, read_firefox_files
from nmt.checkpoints.location import Location
from nmt.checkpoints.manifest import ADAPTED_FROM, LOST_CHRF
from nmt.checkpoints.registry.install import parse_firefox_name
from nmt.decoding.engine import Engine
from nmt.decoding.loading import exported_bundle, exported_engine, load_engine
from nmt.languages.pairs import Pair
from nmt.pipeline.translator import Translator
from nmt.runtime import cuda
from nmt.runtime.placement import Hardware, place

logger = logging.getLogger(__name__)

# A loaded model's memory, from the size of its weights. docs/serving.md has the measurements.
MEMORY_PER_WEIGHT_BYTE, MEMORY_PER_MODEL = 1.25, 80 * 10**6
WEIGHT_SUFFIXES = (".safetensors", ".bin")


class Prepared(NamedTuple):
    """A model whose files are on disk, in the form that it runs in."""

    memory_bytes: int
    load: Callable[[], Engine]


class ServedModel:
    def __init__(self, name: str, hardware: Hardware) -> None:
        """No request is made. It is an error if the name can stand for no model."""
        self.name, self._hardware = name, hardware
        self.engine: Engine | None = None
        # The folder of a Firefox model that has a name is known only once it is downloaded.
        pair = parse_firefox_name(name)
        self._location = location = None if pair else locate(name)
        manifest = read_manifest(location.bundle) if location and location.bundle else None
        self.placement = place(hardware, manifest)
        self.architecture = manifest.model.architecture if manifest else "sentence"
        self.checks_meaning = not manifest or manifest.habits.meaning is not None  # as far as is known before loading
        self.is_firefox = not location or (not manifest and _is_firefox(location))
        origin = manifest.origin if manifest else {}
        self.ancestor, self._lost_chrf = str(origin.get(ADAPTED_FROM, name)), origin.get(LOST_CHRF)
        self._adapts_firefox = bool(manifest and ADAPTED_FROM in origin and manifest.model.decoder_layer == "ssru")
        pair = location.pair if location else pair
        self.pairs: list[Pair] = [pair] if pair else []  # empty for a checkpoint, until it has been loaded
        if manifest:
            self.pairs = [(direction.source_lang, direction.target_lang) for direction in manifest.directions]

    @property
    def checker(self) -> str | None:
        """The name of the model that checks this one's pronouns."""
        return CHECKERS.get(self.pairs[0]) if self.is_firefox or self._adapts_firefox else None

    def check_files(self) -> None:
        """Raise an error if a Firefox model's folder is damaged. This is much faster than exporting it."""
        if self.is_firefox and self._location:
            read_firefox_files(Path(self._location.address))

    def prepare(self) -> Prepared:
        """Download and export the model, unless that has been done. This process holds none of its weights yet."""
        location = self._location or locate(self.name)
        if bundle := exported_bundle(location, self._hardware):
            return _prepared(_file_bytes(bundle), lambda: exported_engine(bundle, self.placement))
        # Only a loaded model is known not to overflow in fp16, unless it is a Firefox model.
        is_half = (self.placement if self.is_firefox else self.placement.without_fp16()).precision != "fp32"
        weight_bytes = _eager_weight_bytes(location) // (2 if is_half else 1)
        return _prepared(weight_bytes, lambda: load_engine(location, self._hardware))

    @property
    def device_bytes(self) -> float:
        """The memory of the GPU that the model runs on. For a CPU, no limit is known."""
        return math.inf if self.placement.device == "cpu" else cuda.total_memory(self.placement.device)

    def load(self, prepared: Prepared) -> None:
        engine = prepared.load()
        self.placement = placement = engine.placement
        self.pairs = [(direction.source_lang, direction.target_lang) for direction in engine.manifest.directions]
        self.checks_meaning, self.engine = engine.manifest.habits.meaning is not None, engine
        logger.info("Loaded %s: %s, %s, %s", self.name, placement.runtime, placement.device, placement.precision)
        if self._lost_chrf is not None:
            lost = f"{self._lost_chrf} chrF below the model that it was adapted from"
            logger.warning("On its held-out pairs, %s scored %s. Use that one instead.", self.name, lost)

    def unload(self) -> None:
        engine, self.engine = self.engine, None
        if engine:
            engine.close()
            logger.info("Unloaded %s", self.name)

    def translator(
        self, pair: Pair, checker: Translator | None = None, reverse: Translator | None = None
    ) -> Translator:
        assert self.engine, "the caller holds the model in memory"
        direction = self.engine.manifest.directions[self.pairs.index(pair)]
        return Translator(self.name, self.engine, direction, checker, reverse)


def _prepared(weight_bytes: int, load: Callable[[], Engine]) -> Prepared:
    return Prepared(int(MEMORY_PER_WEIGHT_BYTE * weight_bytes) + MEMORY_PER_MODEL, load)


def _is_firefox(location: Location) -> bool:
    return isinstance(location.address, Path) and is_firefox_folder(location.address)


def _file_bytes(bundle: Bundle) -> int:
    return sum((bundle.folder / name).stat().st_size for name in bundle.manifest.files)


def _eager_weight_bytes(location: Location) -> int:
    """What PyTorch holds of a model, in fp32."""
    if location.bundle:
        manifest = read_manifest(location.bundle)
        if adapter := manifest.adapter:  # each task has a copy of the base
            return len(manifest.tasks) * _eager_weight_bytes(Location(adapter.base, adapter.revision))
        stored = sum(path.stat().st_size for path in location.bundle.iterdir())
        return stored * (2 if manifest.precision == "fp16" else 1)
    address = location.address
    folder = address if isinstance(address, Path) else hub.download(address, location.revision)
    if _is_firefox(location):  # int8
        return 4 * sum(path.stat().st_size for path in folder.glob("model.*"))
    # A folder may have the same weights in both formats.
    return max(sum(path.stat().st_size for path in folder.glob(f"*{suffix}")) for suffix in WEIGHT_SUFFIXES)
