"""What a decoder remembers between passes: keys and values, in `runtime.attention`'s slots."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from gec_core.runtime.attention import own_slots

# Enough for a long essay. A larger batch frees what it adds.
_SLOTS = 4096


class Stores:
    """A store for each layer. Its slots fill in order, and are never given up."""

    def __init__(self, spare: list[Tensor], layers: int, width: int, like: Tensor) -> None:
        """Fresh memory is slow to touch, so a block is borrowed from `spare` and then returned."""
        self.width, self.used = width, 0
        if torch.is_grad_enabled():
            self.layers = [like.new_empty(0, width)] * layers
            return
        with torch.inference_mode(False):
            block = spare.pop() if spare else like.new_empty(layers, _SLOTS, width)
        weakref.finalize(self, spare.append, block)
        self.layers = list(block)

    def reserve(self, lengths: Sequence[int]) -> list[range]:
        slots = own_slots(lengths, self.used)
        self.used += sum(lengths)
        return slots

    def keep(self, layer: int, projected: Tensor) -> Tensor:
        """Fill the slots that were last reserved, and give the layer's store."""
        store, new = self.layers[layer], projected[:, -self.width :]
        first = self.used - new.shape[0]
        if store.shape[0] >= self.used:
            store[first : self.used] = new
        else:
            room = new.new_empty(0 if torch.is_grad_enabled() else self.used // 2, self.width)
            store = self.layers[layer] = torch.cat([store[:first], new, room])
        return store


@dataclass
class DecoderState:
    """The slots that each row sees: its source's, and those of the tokens that it was fed."""

    stores: Stores
    sources: list[range]
    fed: list[list[int]]

    def select(self, rows: Sequence[int]) -> "DecoderState":
        """These rows, which may repeat."""
        sources, fed = [self.sources[row] for row in rows], [self.fed[row] for row in rows]
        return replace(self, sources=sources, fed=fed)

    def extend(self, lengths: Sequence[int], kept: Sequence[int]) -> None:
        """Give each row slots for so many new tokens, after those of its own that are `kept`."""
        rows = zip(self.fed, kept, self.stores.reserve(lengths), strict=True)
        self.fed = [[*old[:count], *new] for old, count, new in rows]
