"""What a model's projections are given, from which int8 takes its scales."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

import torch
from torch import Tensor, nn

from export.sample_document import as_tokens, sample_pairs
from nmt.checkpoints.checkpoint import Checkpoint
from nmt.decoding.inputs import ModelInput
from nmt.model.architectures import Transformer

Inputs = dict[nn.Module, Tensor]  # [tokens, channels] for each projection
ODD_SENTENCES, ODD_TOKENS = 8, 24


@torch.no_grad()
def observed_inputs(model: Transformer, checkpoint: Checkpoint) -> Inputs:
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)
    watched = [module for module in model.modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(lambda linear, x: seen[linear].append(x[0][0])) for module in watched]
    for given, target in (*sample_pairs(checkpoint), *_odd_pairs(checkpoint)):
        for prediction in model(as_tokens(given.source), as_tokens(given.context), as_tokens(given.prefix + target)):
            prediction.logits()
    for hook in hooks:
        hook.remove()
    return {linear: torch.cat(inputs) for linear, inputs in seen.items()}


def _odd_pairs(checkpoint: Checkpoint) -> Iterator[tuple[ModelInput, list[int]]]:
    """Random tokens. They stand for the rare words that the samples lack, and for a language that has no samples."""
    random, source, target = Random(0), checkpoint.subwords.source, checkpoint.subwords.target
    count = min(ODD_TOKENS, checkpoint.manifest.max_tokens - 1)
    for _ in range(ODD_SENTENCES):
        given, context, written = ([*random.choices(v.words, k=count), v.eos] for v in (source, source, target))
        yield ModelInput(given, context, [], []), written
