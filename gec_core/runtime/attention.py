"""Attention over packed tokens, row by row, so that no work goes on padding."""

from collections.abc import Sequence

import torch
from torch import Tensor

KeysValues = tuple[
    Tensor, Tensor
]  # One row's [heads, size, positions] and [heads, positions, size].


def split_heads(projected: Tensor, parts: int, heads: int) -> Tensor:
    """A fused projection as [parts, heads, tokens, head size]."""
    return projected.unflatten(1, (parts, heads, -1)).permute(1, 2, 0, 3)


def by_row(keys: Tensor, values: Tensor, lengths: list[int]) -> list[KeysValues]:
    return list(zip(keys.mT.split(lengths, 2), values.split(lengths, 1), strict=True))


def attend(
    queries: Tensor,
    lengths: list[int],
    rows: Sequence[KeysValues],
    biases: Sequence[Tensor] | None = None,
) -> Tensor:
    """Queries [heads, tokens, head size] to [tokens, width]. Scores are not scaled."""
    attended = []
    for row, (own, (keys, values)) in enumerate(zip(queries.split(lengths, 1), rows, strict=True)):
        scores = biases[row].baddbmm(own, keys) if biases else own.bmm(keys)
        attended.append(scores.softmax(-1).bmm(values))
    return torch.cat(attended, 1).transpose(0, 1).flatten(1)
