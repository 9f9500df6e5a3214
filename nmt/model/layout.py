"""Padded and packed layouts of a batch's hidden states.

Attention needs a padded batch of B sentences by N positions. The projections are most of the work and do not need it,
so a packed layout lets them skip the padding and the beams that were pruned.
"""

from torch import Tensor
from torch.nn import functional


class Layout:
    """The padded layout, [B, N, W]."""

    def __init__(self, heads: int) -> None:
        self._heads = heads

    def pack(self, x: Tensor) -> Tensor:
        """Convert from the padded layout."""
        return x

    def unpack(self, x: Tensor) -> Tensor:
        """Convert to the padded layout."""
        return x

    def split_heads(self, x: Tensor, width: int) -> Tensor:
        """To [B, H, N, D], where D is `width`."""
        return x.reshape(x.shape[0], -1, self._heads, width).transpose(1, 2)

    def join_heads(self, x: Tensor, width: int) -> Tensor:
        return x.transpose(1, 2).reshape(x.shape[0], -1, self._heads * width)


class Packed(Layout):
    """Keeps only the M positions that are `filled` [B, N], as [1, M, W].

    Unpacking fills each other position with a neighbour's value, which the attention mask then hides.
    """

    def __init__(self, heads: int, filled: Tensor) -> None:
        super().__init__(heads)
        flat, count = filled.reshape(-1), filled.shape[1]
        self._filled = flat.nonzero().reshape(1, -1)  # [1, M]
        self._places = (flat.long().cumsum(0) - 1).clamp(min=0).reshape(-1, count)  # [B, N]
        # With a row for each head of each token, one look-up both moves the tokens and transposes them.
        head = arange_like(self._filled, heads)  # [1, H]
        self._split = (self._places * heads).unsqueeze(1) + head.unsqueeze(2)  # [B, H, N]
        self.sentences = self._filled.div(count, rounding_mode="trunc")  # [1, M], each token's row in the batch
        self._joined = (self._filled + self.sentences * count * (heads - 1)).unsqueeze(2) + head * count  # [1, M, H]

    def pack(self, x: Tensor) -> Tensor:
        return functional.embedding(self._filled, x.flatten(0, 1))

    def unpack(self, x: Tensor) -> Tensor:
        return functional.embedding(self._places, x.flatten(0, 1))

    def split_heads(self, x: Tensor, width: int) -> Tensor:
        return functional.embedding(self._split, x.reshape(-1, width))

    def join_heads(self, x: Tensor, width: int) -> Tensor:
        return functional.embedding(self._joined, x.reshape(-1, width)).reshape(1, -1, self._heads * width)


def arange_like(like: Tensor, count: int) -> Tensor:
    """`arange(count)` as [1, count], on the device of the integers `like`. A traced `arange` would fix the device."""
    return (like.reshape(-1)[:1] * 0 + 1).expand(1, count).cumsum(1) - 1
