"""The training losses: translation, and for a cascade also reconstruction."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.model.architectures import Cascade, Prediction, Tokens, Transformer
from train.batches import Batch
from train.recipe import Training

LOSSES = ("translation", "reconstruction")


class Objective(nn.Module):
    """Computes the losses in a single `forward`, because DistributedDataParallel tracks only that call.

    `anchor` is the frozen base model, whose distribution the translation is distilled from.
    """

    def __init__(
        self, model: Transformer, config: Training, prompt_tokens: int, anchor: Transformer | None = None
    ) -> None:
        super().__init__()
        self.model, self.config = model, config
        self.anchor = anchor.requires_grad_(False) if anchor else None
        reconstructs = isinstance(model, Cascade) and config.reconstructed
        self.loss_weights = [config.alpha, 1 - config.alpha] if reconstructs else [1.0]
        self.prompt_tokens = 0 if model.config.variant == "re-context" else prompt_tokens

    def counts(self, batch: Batch) -> Tensor:
        """The number of tokens in each loss. Forced prefixes and prompts are inputs, so they do not count."""
        counts = [(batch.target.lengths - batch.forced).sum()]
        if isinstance(self.model, Cascade) and self.config.reconstructed:
            subset = self._rows_to_reconstruct(batch)
            counts.append((self.model.roles(subset.source, subset.context)[1].lengths - self.prompt_tokens).sum())
        return torch.stack(counts)

    def forward(self, batch: Batch) -> Tensor:
        """Each loss, summed over its tokens. Label smoothing applies in training only."""
        subset = self._rows_to_reconstruct(batch)
        if isinstance(self.model, Cascade) and subset is not batch:
            translation = self.model.translation(batch.source, batch.context, batch.target)
            reconstructions = [self.model.reconstruction(subset.source, subset.context)] if len(subset.forced) else []
        else:
            translation, *reconstructions = self.model(batch.source, batch.context, batch.target)
        others = [self._cross_entropy(*_scored_tokens(r, self.prompt_tokens)[:2]).sum() for r in reconstructions]
        return torch.stack([self._translation_loss(translation, batch), *others])

    def _rows_to_reconstruct(self, batch: Batch) -> Batch:
        if self.config.reconstructed == 1:
            return batch
        return batch.rows(slice(math.ceil(self.config.reconstructed * len(batch.forced))))

    def _translation_loss(self, prediction: Prediction, batch: Batch) -> Tensor:
        logits, expected, scored = _scored_tokens(prediction, batch.forced.unsqueeze(1))
        losses = unfocused = self._cross_entropy(logits, expected)
        if self.anchor:
            base = _base_log_probs(self.anchor, batch)
            divergence = functional.kl_div(logits.log_softmax(-1), base, reduction="none", log_target=True).sum(-1)
            unfocused = torch.lerp(losses, divergence, self.config.anchor)
        return torch.where(batch.focus[scored], self.config.focus_weight * losses, unfocused).sum()

    def _cross_entropy(self, logits: Tensor, expected: Tensor) -> Tensor:
        smoothing = self.config.label_smoothing if self.training else 0.0
        return functional.cross_entropy(logits, expected, reduction="none", label_smoothing=smoothing)


def _scored_tokens(prediction: Prediction, skipped: Tensor | int) -> tuple[Tensor, Tensor, Tensor]:
    """The logits and ids of the tokens after the first `skipped`, and the [B, T] mask that selects them."""
    ids, lengths = prediction.expected
    places = torch.arange(ids.shape[1], device=ids.device)
    scored = (places >= skipped) & (places < lengths.unsqueeze(1))
    return prediction.vocabulary.logits(prediction.decoded.states[scored]).float(), ids[scored], scored


@torch.no_grad()
def _base_log_probs(base: Transformer, batch: Batch) -> Tensor:
    """The base model's log-probabilities at each scored token, given the sentence without context."""
    lengths = batch.target.lengths - batch.forced
    places = batch.forced.unsqueeze(1) + torch.arange(int(lengths.max()), device=lengths.device)
    target = Tokens(batch.target.ids.gather(1, places.clamp(max=batch.target.ids.shape[1] - 1)), lengths)
    return _scored_tokens(base.eval().translation(batch.alone, batch.context, target), 0)[0].log_softmax(-1)
