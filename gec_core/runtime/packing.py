"""Batches without padding.

Tokens of all rows lie end to end in one [tokens, width] matrix, so matrix products waste
nothing. The small trained layers need a rectangle, and a `Layout` converts both ways:

    lengths [2, 1]      packed  a b c      padded  a b
                                                   c .
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import torch
from torch import Tensor


class Layout:
    """Where the packed tokens of rows with these `lengths` lie in a padded rectangle."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.lengths = list(lengths)
        self.width = max(lengths)
        self.device = device
        columns = torch.arange(self.width, device=device)
        self.real = columns < torch.tensor(self.lengths, device=device)[:, None]
        self.rows, self.columns = self.real.nonzero(as_tuple=True)
        self._index = self.rows * self.width + self.columns
        self._full = min(lengths) == self.width

    def pad(self, packed: Tensor) -> Tensor:
        """[tokens, ...] to [rows, width, ...], with zeros as padding."""
        if not self._full:
            grid = packed.new_zeros(self.real.numel(), *packed.shape[1:])
            packed = grid.index_copy_(0, self._index, packed)
        return packed.unflatten(0, self.real.shape)

    def pack(self, padded: Tensor) -> Tensor:
        """[rows, width, ...] to [tokens, ...]."""
        flat = padded.flatten(0, 1)
        return flat if self._full else flat.index_select(0, self._index)


def pack_ids(rows: Sequence[Sequence[object]], device: torch.device) -> tuple[Tensor, Layout]:
    ids = torch.tensor(list(chain.from_iterable(rows)), dtype=torch.long, device=device)
    return ids, Layout([len(row) for row in rows], device)


def batch_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indexes, shortest first, so that a group's rectangle holds at most `budget` cells."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
