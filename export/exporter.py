"""The steps of an export: load the checkpoint, write its graphs, and verify them."""

import logging
from dataclasses import replace
from pathlib import Path

from export.graphs import write_graphs
from export.int8.shortlist import with_common_ids
from export.verification import verify
from nmt.atomic_write import replacing_folder
from nmt.checkpoints.bundle import check_replaceable, is_bundle, read_manifest, seal_bundle
from nmt.checkpoints.catalogue import listed_pieces
from nmt.checkpoints.checkpoint import load_checkpoint
from nmt.checkpoints.location import Location
from nmt.checkpoints.manifest import ExportFormat, Precision
from nmt.errors import InputError

logger = logging.getLogger(__name__)


def export_bundle(location: Location, folder: Path, to: ExportFormat, precision: Precision) -> float:
    """`folder` changes only if the export passes `verify`. Returns the difference that `verify` found."""
    check_replaceable(folder)
    if is_bundle(folder) and read_manifest(folder).format == "safetensors":
        raise InputError(f"{folder} holds trained weights, which the export would replace. Name another folder.")
    with replacing_folder(folder) as new:
        return write_bundle(location, new, to, precision)


def write_bundle(location: Location, folder: Path, to: ExportFormat, precision: Precision) -> float:
    checkpoint = load_checkpoint(location)
    if (to, precision) == ("onnx", "int8"):
        checkpoint = replace(checkpoint, subwords=with_common_ids(checkpoint.subwords, listed_pieces(location)))
    logger.info("Exporting %s to %s in %s", location.address, to, precision)
    write_graphs(checkpoint, folder, to, precision)
    manifest = checkpoint.manifest.model_copy(update={"format": to, "precision": precision})
    logger.info("Checking the export against the model")
    return verify(seal_bundle(folder, manifest, checkpoint.subwords), checkpoint)
