"""The losses: the translation's, and in a cascade the reconstruction's."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.model.architectures import Cascade, Prediction, Tokens, Transformer
from train.batches import Batch
from train.recipe import Training

LOSSES = ("translation", "reconstruction")


class Objective(nn.Module):
    """Holds all use of the weights in one `forward`, as DistributedDataParallel needs."""

    def __init__(
        self, model: Transformer, config: Training, prompt_tokens: int, anchor: Transformer | None = None
    ) -> None:
        super().__init__()
        self.model, self.config = model, config
        self.anchor = anchor.requires_grad_(False) if anchor else None
        self.shares = [config.alpha, 1 - config.alpha] if isinstance(model, Cascade) else [1.0]
        self.prompt_tokens = 0 if model.config.variant == "re-context" else prompt_tokens

    def counts(self, batch: Batch) -> Tensor:
        """The number of tokens in each loss. Forced prefixes and prompts are given, so they are in none."""
        counts = [(batch.target.lengths - batch.forced).sum()]
        if isinstance(self.model, Cascade):
            some = self._reconstructed(batch)
            counts.append((self.model.roles(some.source, some.context)[1].lengths - self.prompt_tokens).sum())
        return torch.stack(counts)

    def forward(self, batch: Batch) -> Tensor:
        """Each loss summed over its tokens. It is smoothed in training only."""
        some = self._reconstructed(batch)
        if isinstance(self.model, Cascade) and some is not batch:
            translation = self.model.translation(batch.source, batch.context, batch.target)
            rebuilt = [self.model.reconstruction(some.source, some.context)]
        else:
            translation, *rebuilt = self.model(batch.source, batch.context, batch.target)
        others = [self._cross_entropy(*_counted(one, self.prompt_tokens)[:2]).sum() for one in rebuilt]
        return torch.stack([self._translation_loss(translation, batch), *others])

    def _reconstructed(self, batch: Batch) -> Batch:
        if self.config.reconstructed == 1:
            return batch
        return batch.rows(slice(math.ceil(self.config.reconstructed * len(batch.forced))))

    def _translation_loss(self, prediction: Prediction, batch: Batch) -> Tensor:
        logits, expected, counted = _counted(prediction, batch.forced.unsqueeze(1))
        losses = others = self._cross_entropy(logits, expected)
        if self.anchor:
            base = _base_log_probs(self.anchor, batch)
            divergence = functional.kl_div(logits.log_softmax(-1), base, reduction="none", log_target=True).sum(-1)
            others = torch.lerp(losses, divergence, self.config.anchor)
        return torch.where(batch.focus[counted], self.config.focus_weight * losses, others).sum()

    def _cross_entropy(self, logits: Tensor, expected: Tensor) -> Tensor:
        smoothing = self.config.label_smoothing if self.training else 0.0
        return functional.cross_entropy(logits, expected, reduction="none", label_smoothing=smoothing)


def _counted(prediction: Prediction, given: Tensor | int) -> tuple[Tensor, Tensor, Tensor]:
    """The logits and ids of the tokens after those given, and where they are in [B, T]."""
    ids, lengths = prediction.expected
    places = torch.arange(ids.shape[1], device=ids.device)
    counted = (places >= given) & (places < lengths.unsqueeze(1))
    return prediction.vocabulary.logits(prediction.decoded.states[counted]).float(), ids[counted], counted


@torch.no_grad()
def _base_log_probs(base: Transformer, batch: Batch) -> Tensor:
    """What the base expects at each counted token, when it sees the sentence alone."""
    lengths = batch.target.lengths - batch.forced
    places = batch.forced.unsqueeze(1) + torch.arange(int(lengths.max()), device=lengths.device)
    target = Tokens(batch.target.ids.gather(1, places.clamp(max=batch.target.ids.shape[1] - 1)), lengths)
    return _counted(base.eval().translation(batch.alone, batch.context, target), 0)[0].log_softmax(-1)
