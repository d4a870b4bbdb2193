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

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gec_core.runtime import kernels
from gec_core.runtime.packing import Layout

# From queries and a store to [tokens, width].
Attend = Callable[[Tensor, Tensor], Tensor]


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
    counts = np.array([len(own) for own in slots], np.int64)
    table = np.zeros((len(slots), counts.max()), np.int64)
    for row, own in zip(table, slots, strict=True):
        row[: len(own)] = own
    distances = torch.arange(1 - table.shape[1], table.shape[1], device=device)
    bias = heads.bias(distances) if heads.bias else (0.0 * distances).repeat(heads.count, 1)
    if device.type == "cpu" and not torch.is_grad_enabled():
        return _compiled(heads, np.array(lengths, np.int64), table, counts, bias)
    tensors = (torch.from_numpy(array).to(device) for array in (table, counts))
    return _padded(heads, Layout(lengths, device), *tensors, bias=bias)


def _compiled(
    heads: Heads, lengths: kernels.Array, table: kernels.Array, counts: kernels.Array, bias: Tensor
) -> Attend:
    loop, scores = kernels.attention(heads.size), np.zeros(table.shape[1] + 16, np.float32)
    fixed = table, counts, lengths, bias.contiguous().numpy(), heads.causal, heads.scale, scores

    def attend(queries: Tensor, store: Tensor) -> Tensor:
        out = queries.new_empty(queries.shape[0], heads.count * heads.size)
        loop(queries.numpy(), store.numpy(), *fixed, out.numpy())
        return out

    return attend


def _padded(heads: Heads, layout: Layout, table: Tensor, counts: Tensor, *, bias: Tensor) -> Attend:
    """All rows in one call, for a GPU and for training."""
    width, places = heads.count * heads.size, torch.arange(table.shape[1], device=table.device)
    positions = (counts - layout.real.sum(1))[:, None] + layout.real.cumsum(1) - 1
    ahead = places - positions.clamp_min(0)[..., None]
    hidden = (places >= counts[:, None, None]) | (ahead > 0) & heads.causal
    mask = bias[:, ahead + len(places) - 1].masked_fill(hidden, -1e9).transpose(0, 1).contiguous()

    def attend(queries: Tensor, store: Tensor) -> Tensor:
        own = layout.pad(queries[:, :width]).unflatten(2, (heads.count, -1)).transpose(1, 2)
        seen = store[:, -2 * width :].index_select(0, table.flatten())
        keys, values = seen.view(*table.shape, 2, heads.count, -1).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(own, keys, values, mask, scale=heads.scale)
        return layout.pack(mixed.transpose(1, 2).flatten(2))

    return attend
