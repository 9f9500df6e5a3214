"""Low-rank adapters (Hu et al. 2021) on every attention, recurrent and feed-forward projection."""

import copy
from collections.abc import Iterator, Mapping

import torch
from torch import Tensor, nn

from nmt.model.architectures import Transformer
from nmt.model.layers import Attention, FeedForward
from nmt.model.ssru import SSRU


class Adapted(nn.Module):
    """A frozen projection plus a trainable low-rank one, which starts at zero."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.narrow = nn.Linear(frozen.in_features, rank, bias=False)
        self.widen = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.widen.weight)

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.frozen(x) + self.widen(self.narrow(x))
        return output


def add_adapters(model: Transformer, rank: int, trained: set[str], *, decoder_only: bool = False) -> None:
    """Freeze all but the weights named in `trained`, and put an adapter beside each projection."""
    for name, weight in model.named_parameters():
        weight.requires_grad_(name in trained)
    for name, projection in list(_projections(model)):
        if isinstance(projection, nn.Linear) and (name.startswith("decoder.") or not decoder_only):
            model.set_submodule(name, Adapted(projection, rank))


def weakened(model: Transformer, share: float) -> Transformer:
    """A copy of the model whose adapters have only this share of their effect. It shares all other weights."""
    model = copy.deepcopy(model, {id(weight): weight for weight in model.parameters()})
    for module in model.modules():
        if isinstance(module, Adapted):
            module.widen.weight = nn.Parameter(module.widen.weight.detach() * share)
    return model


def trainable_weights(model: Transformer) -> dict[str, Tensor]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


@torch.no_grad()
def adapter_weights(model: Transformer, rank: int, earlier: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """All that sets the model apart from its base, with one adapter of this rank for each projection.

    `earlier` holds the weights of adapters that were merged into the model before its own were added. The sum of two
    adapters is one adapter whose factors are theirs side by side. Zeros fill up the rank where a projection has none.
    """
    own = {name: weight.cpu() for name, weight in trainable_weights(model).items()}
    weights = {**earlier, **own}
    for name, projection in _projections(model):
        outputs, inputs = (projection.frozen if isinstance(projection, Adapted) else projection).weight.shape
        for key, axis, shape in (
            (f"{name}.narrow.weight", 0, (rank, inputs)),
            (f"{name}.widen.weight", 1, (outputs, rank)),
        ):
            factors = [part[key] for part in (earlier, own) if key in part]
            weights[key] = torch.cat([*factors, torch.zeros(shape)], axis).narrow(axis, 0, rank)
    return weights


def _projections(model: Transformer) -> Iterator[tuple[str, nn.Linear | Adapted]]:
    for name, module in model.named_modules():
        if isinstance(module, Attention | FeedForward | SSRU):
            children = module.named_children()
            yield from ((f"{name}.{key}", child) for key, child in children if isinstance(child, nn.Linear | Adapted))


@torch.no_grad()
def merged(model: Transformer) -> Transformer:
    """A copy of the model with each adapter added into its projection, so that it costs nothing extra to run."""
    if not any(isinstance(module, Adapted) for module in model.modules()):
        return model
    model = copy.deepcopy(model)
    for module in list(model.modules()):
        for name, child in list(module.named_children()):
            if isinstance(child, Adapted):
                child.frozen.weight += child.widen.weight @ child.narrow.weight
                setattr(module, name, child.frozen)
    return model.requires_grad_(True)
