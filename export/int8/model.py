"""Converting a whole model."""

import torch
from torch import nn

from export.calibration import observed_inputs
from export.int8.attention import Int8Attention
from export.int8.feed_forward import Int8FeedForward
from export.int8.fixed import FixedFeedForward, FixedLinear, is_steady
from export.int8.linear import Int8Linear
from export.precision import grid_step, projections, rescale, shrink_tables, smooth, traceable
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
    was_int8 = all(grid_step(linear.weight) is not None for _, _, linear in parts)
    fixed = {linear for _, _, linear in parts if was_int8 and linear in inputs and is_steady(inputs[linear])}
    for layer in [module for module in model.modules() if isinstance(module, Layer)]:
        block = layer.feed_forward
        if {block.up, block.down} <= fixed and config.activation == "relu" and config.bias and not block.gain:
            layer.add_module("feed_forward", FixedFeedForward(block, inputs[block.up], inputs[block.down]))
        elif block.gain or config.activation == "relu":  # scaling one projection's outputs scales what `down` reads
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
                converted = FixedLinear(part, inputs[part]) if part in fixed else Int8Linear(part, factors[part])
                module.add_module(name, converted)
    return model
