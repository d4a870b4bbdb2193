"""Attention over packed tokens.

Keys and values lie in a store, one token to a slot, and each row lists the slots that it sees.
So rows can share tokens, and dropping or repeating a row moves no tensor. A row's queries are
its last tokens:

    slots  [0, 1, 2]  [0, 1, 3, 4]      two endings of the stem in slots 0 and 1
    lengths        1          2

Queries are the first columns of their matrix, and keys and values the last of the store's. So a
fused projection can be both.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gec_core.runtime import kernels
from gec_core.runtime.kernels import Array


class Attend(Protocol):
    def __call__(self, queries: Tensor, store: Tensor) -> Tensor:
        """Gives [tokens, width]."""


@dataclass(frozen=True)
class Heads:
    count: int
    size: int
    scale: float = 1.0
    causal: bool = False
    # Gives [heads, distances] for these distances from a query to a key.
    bias: Callable[[Tensor], Tensor] | None = None


def own_slots(lengths: Sequence[int], first: int = 0) -> list[range]:
    """The slots of rows that lie end to end."""
    ends = accumulate(lengths, initial=first)
    return [range(start, start + n) for start, n in zip(ends, lengths, strict=False)]


def attention(
    heads: Heads, lengths: Sequence[int], slots: Sequence[Sequence[int]], device: torch.device
) -> Attend:
    """Attention for one pass, which all its layers share."""
    sizes, counts = np.array(lengths, np.int64), np.array(list(map(len, slots)), np.int64)
    table = np.zeros((len(slots), counts.max()), np.int64)
    for row, own in zip(table, slots, strict=True):
        row[: len(own)] = own
    distances = torch.arange(1 - table.shape[1], table.shape[1], device=device)
    bias = heads.bias(distances) if heads.bias else distances.new_zeros(1).float()
    bias = bias.expand(heads.count, len(distances)).contiguous()
    if device.type == "cpu" and not torch.is_grad_enabled():
        return _compiled(heads, sizes, table, counts, bias)
    return _Padded.of(heads, sizes, table, counts, bias)


def _compiled(heads: Heads, lengths: Array, table: Array, counts: Array, bias: Tensor) -> Attend:
    loop, scores = kernels.attention(heads.size), np.zeros(table.shape[1] + 16, np.float32)
    fixed = table, counts, lengths, bias.numpy(), heads.causal, heads.scale, scores

    def attend(queries: Tensor, store: Tensor) -> Tensor:
        out = queries.new_empty(queries.shape[0], heads.count * heads.size)
        loop(queries.numpy(), store.numpy(), *fixed, out.numpy())
        return out

    return attend


class _Padded(NamedTuple):
    """All rows in one rectangle, for a GPU and for training."""

    heads: Heads
    tokens: Tensor  # [rows, queries]
    table: Tensor  # [rows, keys]
    mask: Tensor  # [rows, heads, queries, keys]
    cells: Tensor  # Where each token lies in `tokens`.

    @classmethod
    def of(
        cls, heads: Heads, lengths: Array, table: Array, counts: Array, bias: Tensor
    ) -> "_Padded":
        columns = np.arange(lengths.max())
        real = columns < lengths[:, None]
        arrays = (
            real * ((lengths.cumsum() - lengths)[:, None] + columns),
            real * ((counts - lengths)[:, None] + columns).clip(0),
            np.flatnonzero(real),
            counts[:, None, None],
            table,
        )
        tokens, positions, cells, ends, slots = (
            torch.from_numpy(a).to(bias.device) for a in arrays
        )
        places = torch.arange(table.shape[1], device=bias.device)
        ahead = places - positions[..., None]
        hidden = (places >= ends) | ((ahead > 0) & heads.causal)
        mask = bias[:, ahead + len(places) - 1].masked_fill(hidden, -1e9)
        return cls(heads, tokens, slots, mask.transpose(0, 1).contiguous(), cells)

    def __call__(self, queries: Tensor, store: Tensor) -> Tensor:
        count, size, scale = self.heads.count, self.heads.size, self.heads.scale
        own = queries[:, : count * size].index_select(0, self.tokens.flatten())
        own = own.view(*self.tokens.shape, count, size).transpose(1, 2)
        seen = store[:, -2 * count * size :].index_select(0, self.table.flatten())
        keys, values = seen.view(*self.table.shape, 2, count, size).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(own, keys, values, self.mask, scale=scale)
        return mixed.transpose(1, 2).reshape(-1, count * size).index_select(0, self.cells)
