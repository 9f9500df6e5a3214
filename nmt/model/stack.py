"""A stack of layers. It serves as encoder, as decoder, and as the cascade's intermediate decoder."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, cast

import torch
from torch import Tensor, nn

from nmt.model.config import ModelConfig
from nmt.model.layers import Attention, FeedForward, Fusion, KeyValues, Residual, StaticCache, attention_bias, make_norm
from nmt.model.layout import Layout, Packed, arange_like
from nmt.model.positions import make_positions
from nmt.model.ssru import SSRU, Cells

Role = Literal["encoder", "intermediate", "decoder"]
Cache = KeyValues | StaticCache | Cells  # what one layer keeps of earlier tokens


class Encoded(NamedTuple):
    states: Tensor  # [B, T, W]
    bias: Tensor  # [B, 1, 1, T], masks the padding


class Memory(NamedTuple):
    """An encoded sequence, projected to the keys and values of one layer's cross-attention."""

    key_values: KeyValues
    bias: Tensor


class Stepped(NamedTuple):
    states: Tensor  # [B, N, W]
    entries: list[Tensor]  # for the cache: each layer's keys and values, or its cells
    alignment: Tensor | None  # [B, N], source positions; None without an alignment head


class Layer(nn.Module):
    def __init__(self, config: ModelConfig, role: Role) -> None:
        super().__init__()
        self.recurrent = role == "decoder" and config.decoder_layer == "ssru"
        if self.recurrent:
            self.ssru, self.around_ssru = SSRU(config), Residual(config)
        else:
            self.attention, self.around_attention = Attention(config), Residual(config)
        if role != "encoder":
            self.cross, self.around_cross = Attention(config), Residual(config)
        self.reads_context = role == "decoder" and config.architecture == "inside"
        if self.reads_context:
            self.context_cross, self.fusion = Attention(config), Fusion(config)
        self.strength = nn.Parameter(torch.zeros(1)) if role == "intermediate" and config.fade_in else None
        self.feed_forward, self.around_feed_forward = FeedForward(config), Residual(config)

    def forward(
        self, x: Tensor, layout: Layout, bias: Tensor, memories: Sequence[Memory] = (), past: Cache | None = None
    ) -> tuple[Tensor, KeyValues | Cells, Tensor]:
        """The new states, the entry of x for the cache, and the states that went into the cross-attention."""
        if self.recurrent:
            update, entry = self.ssru(self.around_ssru.enter(x), layout, bias, past)
            x = queries = self.around_ssru.leave(x, update)
        else:
            normed = self.around_attention.enter(x)
            entry = self.attention.project(normed, layout)
            x = queries = self.around_attention.leave(x, self.attention(normed, layout, entry, bias, past))
        if memories:
            read = self._read(x, layout, memories)
            x = read if self.strength is None else x + self.strength * (read - x)
        return self.around_feed_forward.leave(x, self.feed_forward(self.around_feed_forward.enter(x))), entry, queries

    def alignment(self, queries: Tensor, layout: Layout, source: Memory) -> Tensor:
        return self.cross.alignment(self.around_cross.enter(queries), layout, *source)

    @property
    def cross_attentions(self) -> list[Attention]:
        return [self.cross, self.context_cross] if self.reads_context else [self.cross]

    def _read(self, x: Tensor, layout: Layout, memories: Sequence[Memory]) -> Tensor:
        q = self.around_cross.enter(x)
        s = self.cross(q, layout, *memories[0])
        if self.reads_context:
            k = self.context_cross(q, layout, *memories[1])
            s = layout.pack(self.fusion(layout.unpack(k), layout.unpack(s), memories[1].bias))
        return self.around_cross.leave(x, s)


class Stack(nn.Module):
    def __init__(self, config: ModelConfig, role: Role, depth: int) -> None:
        super().__init__()
        self.heads, self.zero_start = config.heads, config.zero_start
        self.aligns = role == "decoder" and config.alignment_head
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
        """Run whole embedded sequences x [B, T, W]. The layers `below` are shared with another stack and run first."""
        positions = arange_like(lengths, x.shape[1])
        real = (positions < lengths.unsqueeze(1)).unsqueeze(1)  # [B, 1, T]
        visible = real & (positions.unsqueeze(1) <= positions.unsqueeze(2)) if causal else real
        bias = self.positions.bias(attention_bias(visible, x.dtype), positions, positions)
        padding = attention_bias(real, x.dtype)
        layout, memories = self._layout(padding), self.project_memory(encoded)
        x = self._zeroed_start(x, positions) if causal else x
        x = layout.pack(self.dropout(self.positions.embed(x, positions)))
        for layer in below:
            x, *_ = layer(x, layout, bias)
        for layer, memory in zip(self.layers, memories, strict=True):
            x, *_ = layer(x, layout, bias, memory)
        return Encoded(layout.unpack(self.norm(x)), padding)

    def project_memory(self, encoded: Sequence[Encoded]) -> list[list[Memory]]:
        """For each layer, its cross-attention's keys and values for each encoded sequence."""
        memories: list[list[Memory]] = [[] for _ in self.layers]
        for place, (states, bias) in enumerate(encoded):
            layout = self._layout(bias)
            packed = layout.pack(states)
            for layer, own in zip(self.layers, memories, strict=True):
                own.append(Memory(layer.cross_attentions[place].project(packed, layout), bias))
        return memories

    def step(
        self,
        x: Tensor,
        layout: Layout,
        new: Tensor,
        positions: Tensor,
        visible: Tensor,
        memories: Sequence[Sequence[Memory]],
        cache: Sequence[Cache | None],
    ) -> Stepped:
        """Decode N embedded tokens x [B, N, W] at the positions `new`.

        `positions` [B, T] and the mask `visible` [B, N, T] cover these tokens and the cached ones.
        """
        bias = self.positions.bias(attention_bias(visible, x.dtype), new, positions)
        x = layout.pack(self.positions.embed(self._zeroed_start(x, new), new))
        entries: list[Tensor] = []
        for layer, memory, past in zip(self.layers, memories, cache, strict=True):
            x, entry, queries = layer(x, layout, bias, memory, past)
            entries += entry
        alignment = self.layers[-1].alignment(queries, layout, memories[-1][0]) if self.aligns else None
        return Stepped(layout.unpack(self.norm(x)), entries, alignment)

    def _zeroed_start(self, x: Tensor, positions: Tensor) -> Tensor:
        """A decoder's embeddings, with the start token's zeroed if the model was trained so."""
        return x * (positions > 0).unsqueeze(2).to(x.dtype) if self.zero_start else x

    def _layout(self, padding: Tensor) -> Layout:
        # Packing would make a GPU wait for the token count, and would change the masks that a seed gives dropout.
        if padding.is_cuda or (self.training and self.dropout.p):
            return Layout(self.heads)
        real = padding[:, 0, 0] == 0
        return Packed(self.heads, real | (arange_like(real.long(), real.shape[1]) == 0))  # a sentence may be empty
