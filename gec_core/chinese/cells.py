"""The three kinds of decoder core: one layer each, of the same width.

`start` makes a state from the encoder's output. Calling a cell reads inputs of
[rows, steps, width]: all steps at once in training, and one at a time in search.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

_HEADS = 4


@dataclass(frozen=True)
class CellState:
    past: tuple[Tensor, ...]  # What each row has read so far, with rows first.
    source: tuple[Tensor, ...] = ()  # What it attends to, which is fixed for a sentence.

    def select(self, rows: Tensor, *, same_sentences: bool) -> "CellState":
        source = self.source if same_sentences else tuple(part[rows] for part in self.source)
        return CellState(tuple(part[rows] for part in self.past), source)


class RecurrentCell(nn.Module):
    """A GRU or an LSTM, started from the mean of the encoder's output."""

    def __init__(self, kind: type[nn.LSTM | nn.GRU], width: int) -> None:
        super().__init__()
        self.network = kind(width, width, batch_first=True)
        self.parts = 2 if kind is nn.LSTM else 1

    def start(self, memory: Tensor, real: Tensor) -> CellState:
        mean = (memory * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True)
        return CellState((mean.tanh(),) * self.parts)

    def forward(self, x: Tensor, state: CellState) -> tuple[Tensor, CellState]:
        hidden = tuple(part[None] for part in state.past)
        output, after = self.network(x, hidden if self.parts == 2 else hidden[0])
        past = tuple(part[0] for part in after) if self.parts == 2 else (after[0],)
        return x + output, CellState(past)


class TransformerCell(nn.Module):
    """A Transformer decoder layer, with a key/value cache."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.own, self.own_output = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.query, self.memory = nn.Linear(width, width), nn.Linear(width, 2 * width)
        self.cross_output = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def start(self, memory: Tensor, real: Tensor) -> CellState:
        keys, values = _heads(self.memory(memory), 2)
        return CellState((keys[:, :, :0], values[:, :, :0]), (keys, values, real[:, None, None]))

    def forward(self, x: Tensor, state: CellState) -> tuple[Tensor, CellState]:
        seen = state.past[0].shape[2]
        x = x + _positions(seen, x)
        queries, *fresh = _heads(self.own(self.norms[0](x)), 3)
        keys, values = (torch.cat(pair, dim=2) for pair in zip(state.past, fresh, strict=True))
        attended = functional.scaled_dot_product_attention(
            queries, keys, values, is_causal=not seen
        )
        x = x + self.own_output(attended.transpose(1, 2).flatten(2))
        (queries,) = _heads(self.query(self.norms[1](x)), 1)
        source_keys, source_values, real = state.source
        attended = functional.scaled_dot_product_attention(
            queries, source_keys, source_values, real
        )
        x = x + self.cross_output(attended.transpose(1, 2).flatten(2))
        return x + self.feed_forward(self.norms[2](x)), replace(state, past=(keys, values))


def _heads(x: Tensor, parts: int) -> tuple[Tensor, ...]:
    return x.unflatten(2, (parts, _HEADS, -1)).permute(2, 0, 3, 1, 4).unbind()


def _positions(first: int, x: Tensor) -> Tensor:
    _, steps, width = x.shape
    rates = 1e-4 ** torch.linspace(0, 1, width // 2, device=x.device)
    angles = torch.arange(first, first + steps, device=x.device)[:, None] * rates
    return 0.3 * torch.cat([angles.sin(), angles.cos()], dim=1)


def make_cell(kind: str, width: int) -> RecurrentCell | TransformerCell:
    if kind == "trans":
        return TransformerCell(width)
    return RecurrentCell(nn.GRU if kind == "gru" else nn.LSTM, width)
