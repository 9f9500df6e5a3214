"""The losses: the translation's, and in a cascade the reconstruction's."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.model.architectures import Cascade, Prediction, Transformer
from train.batches import Batch

LOSSES = ("translation", "reconstruction")


class Objective(nn.Module):
    """Holds all use of the weights in one `forward`, as DistributedDataParallel needs."""

    def __init__(self, model: Transformer, label_smoothing: float, alpha: float, prompt_tokens: int) -> None:
        super().__init__()
        self.model, self.label_smoothing = model, label_smoothing
        self.shares = [alpha, 1 - alpha] if isinstance(model, Cascade) else [1.0]
        self.prompt_tokens = 0 if model.config.variant == "re-context" else prompt_tokens

    def counts(self, batch: Batch) -> Tensor:
        """The number of tokens in each loss. Forced prefixes and prompts are given, so they are in none."""
        counts = [(batch.target.lengths - batch.forced).sum()]
        if isinstance(self.model, Cascade):
            counts.append((self.model.roles(batch.source, batch.context)[1].lengths - self.prompt_tokens).sum())
        return torch.stack(counts)

    def forward(self, batch: Batch) -> Tensor:
        """Each loss summed over its tokens. It is smoothed in training only."""
        predictions = self.model(batch.source, batch.context, batch.target)
        given: list[Tensor | int] = [batch.forced.unsqueeze(1), self.prompt_tokens]
        return torch.stack([self._loss(*both) for both in zip(predictions, given, strict=False)])

    def _loss(self, prediction: Prediction, given: Tensor | int) -> Tensor:
        ids, lengths = prediction.expected
        places = torch.arange(ids.shape[1], device=ids.device)
        counted = (places >= given) & (places < lengths.unsqueeze(1))
        logits = prediction.vocabulary.logits(prediction.decoded.states[counted])
        smoothing = self.label_smoothing if self.training else 0.0
        return functional.cross_entropy(logits.float(), ids[counted], reduction="sum", label_smoothing=smoothing)
