"""Converting a whole model."""

import torch
from torch import nn

from export.calibration import observed_inputs
from export.int8.attention import Int8Attention
from export.int8.feed_forward import Int8FeedForward
from export.int8.linear import Int8Linear
from export.precision import projections, rescale, shrink_tables, smooth, traceable
from nmt.checkpoints.checkpoint import Checkpoint
from nmt.model.architectures import Transformer
from nmt.model.layers import Attention, Embedding
from nmt.model.stack import Layer


@torch.no_grad()
def int8_model(checkpoint: Checkpoint) -> Transformer:
    model, config = traceable(checkpoint), checkpoint.model.config
    shrink_tables(model)
    inputs, parts = observed_inputs(model, checkpoint), list(projections(model))
    for embedding in (module for module in model.modules() if isinstance(module, Embedding)):
        assert embedding.output
        rescale(embedding.output, shift=embedding.bias)
        embedding.bias = None
    factors = {linear: smooth(module, name, inputs) for module, name, linear in parts}
    for layer in [module for module in model.modules() if isinstance(module, Layer)]:
        block = layer.feed_forward
        if block.gain or config.activation == "relu":  # then scaling one projection's outputs scales what `down` reads
            rescale(block.gain or block.up, outputs=factors[block.down])
            factors[block.down] = None
            if not block.gain and block.up in inputs:
                layer.add_module("feed_forward", Int8FeedForward(block, inputs[block.up]))
    for layer in model.decoder.layers:
        for name, part in list(layer.named_children()):
            if isinstance(part, Attention):
                layer.add_module(name, Int8Attention(part, inputs, reads_memory=name != "attention"))

    for module in list(model.modules()):
        for name, part in list(module.named_children()):
            if isinstance(part, nn.Linear) and part in factors:
                module.add_module(name, Int8Linear(part, factors[part]))
    return model
