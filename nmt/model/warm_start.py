"""Initialising any architecture from the weights of a sentence-level model, or of one of its own kind.

Adapter bundles store only what training changed, so this mapping is part of their format.
"""

import re

from nmt.model.architectures import Transformer, build_model
from nmt.model.config import Arrangement, ModelConfig


def warm_start(base: Transformer, arrangement: Arrangement) -> tuple[Transformer, set[str]]:
    """The new model, and the names of the weights that had no counterpart in the base."""
    chosen = arrangement.model_dump(include=set(Arrangement.model_fields))
    if arrangement.architecture != "sentence":  # the decoder will attend to more than the source's own tokens
        chosen["alignment_head"] = False
    model = build_model(ModelConfig(**base.config.model_dump() | chosen))
    known, weights = base.state_dict(), model.state_dict()
    fresh = set()
    for name, weight in weights.items():
        counterpart = name if name in known else _counterpart(name, model.config)
        if counterpart in known:
            weight.copy_(known[counterpart])
        else:
            fresh.add(name)
    return model, fresh


def _counterpart(name: str, config: ModelConfig) -> str:
    """Added stacks copy the encoder, and added attention copies the decoder's cross-attention."""
    if name.startswith("context_cross."):
        return name.replace("context_cross.", "decoder.layers.0.cross.")
    if cross := re.fullmatch(r"intermediate\.layers\.(\d+)\.((?:around_)?cross\..*)", name):
        return f"decoder.layers.{int(cross[1]) % config.decoder_layers}.{cross[2]}"
    if config.share_encoder:
        name = name.replace("context_encoder.layers.0.", f"encoder.layers.{config.encoder_layers - 1}.")
    return re.sub(r"^(context_encoder|intermediate)\.", "encoder.", name).replace(".context_cross.", ".cross.")
