"""A stack of layers. Encoders, decoders and the cascade's intermediate decoder are all this one."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, cast

import torch
from torch import Tensor, nn

from nmt.model.config import ModelConfig
from nmt.model.layers import Attention, FeedForward, Fusion, KeyValues, Residual, attention_bias, make_norm
from nmt.model.positions import make_positions

Role = Literal["encoder", "intermediate", "decoder"]


class Encoded(NamedTuple):
    states: Tensor  # [B, T, W]
    bias: Tensor  # [B, 1, 1, T], hides the padding


class Memory(NamedTuple):
    """An `Encoded` as one layer's cross-attention sees it."""

    seen: KeyValues
    bias: Tensor


class Layer(nn.Module):
    def __init__(self, config: ModelConfig, role: Role) -> None:
        super().__init__()
        self.attention, self.around_attention = Attention(config), Residual(config)
        if role != "encoder":
            self.cross, self.around_cross = Attention(config), Residual(config)
        self.reads_context = role == "decoder" and config.architecture == "inside"
        if self.reads_context:
            self.context_cross, self.fusion = Attention(config), Fusion(config)
        self.strength = nn.Parameter(torch.zeros(1)) if role == "intermediate" and config.fade_in else None
        self.feed_forward, self.around_feed_forward = FeedForward(config), Residual(config)

    def remember(self, encoded: Sequence[Encoded]) -> list[Memory]:
        readers = [self.cross, self.context_cross] if self.reads_context else [self.cross]
        return [Memory(reader.project(e.states), e.bias) for reader, e in zip(readers, encoded, strict=True)]

    def forward(
        self, x: Tensor, bias: Tensor, memories: Sequence[Memory] = (), past: KeyValues | None = None
    ) -> tuple[Tensor, KeyValues]:
        """The new states, and the keys and values of x for the cache."""
        normed = self.around_attention.enter(x)
        own = self.attention.project(normed)
        x = self.around_attention.leave(x, self.attention(normed, own, bias, past))
        if memories:
            read = self._read(x, memories)
            x = read if self.strength is None else x + self.strength * (read - x)
        return self.around_feed_forward.leave(x, self.feed_forward(self.around_feed_forward.enter(x))), own

    def _read(self, x: Tensor, memories: Sequence[Memory]) -> Tensor:
        q = self.around_cross.enter(x)
        s = self.cross(q, *memories[0])
        if self.reads_context:
            s = self.fusion(self.context_cross(q, *memories[1]), s, memories[1].bias)
        return self.around_cross.leave(x, s)


class Stack(nn.Module):
    def __init__(self, config: ModelConfig, role: Role, depth: int) -> None:
        super().__init__()
        self.positions = make_positions(config, both_ways=role != "decoder")
        self.dropout = nn.Dropout(config.dropout)
        self.layers = cast(Sequence[Layer], nn.ModuleList(Layer(config, role) for _ in range(depth)))
        self.norm = make_norm(config) if config.norm_position == "pre" else nn.Identity()

    def forward(
        self,
        x: Tensor,
        lengths: Tensor,
        encoded: Sequence[Encoded] = (),
        *,
        causal: bool = False,
        below: Sequence[Layer] = (),
    ) -> Encoded:
        """Whole embedded sequences x [B, T, W] at once, through another stack's layers `below` and then ours."""
        # Not `arange`, which would fix the device in a traced graph.
        positions = (lengths[:1] * 0 + 1).expand(1, x.shape[1]).cumsum(1) - 1
        real = (positions < lengths.unsqueeze(1)).unsqueeze(1)  # [B, 1, T]
        visible = real & (positions.unsqueeze(1) <= positions.unsqueeze(2)) if causal else real
        bias = self.positions.bias(attention_bias(visible, x.dtype), positions, positions)
        x = self.dropout(self.positions.embed(x, positions))
        for layer in [*below, *self.layers]:
            x, _ = layer(x, bias, layer.remember(encoded) if encoded else ())
        return Encoded(self.norm(x), attention_bias(real, x.dtype))

    def step(
        self,
        x: Tensor,
        positions: Tensor,
        visible: Tensor,
        memories: Sequence[Sequence[Memory]],
        cache: Sequence[KeyValues],
    ) -> tuple[Tensor, list[KeyValues]]:
        """N new tokens x [B, N, W] after K cached ones; `positions` is [B, K + N] and `visible` [B, N, K + N]."""
        new = positions[:, cache[0].keys.shape[2] :]
        bias = self.positions.bias(attention_bias(visible, x.dtype), new, positions)
        x = self.positions.embed(x, new)
        entries = []
        for layer, memory, past in zip(self.layers, memories, cache, strict=True):
            x, own = layer(x, bias, memory, past)
            entries.append(own)
        return self.norm(x), entries
