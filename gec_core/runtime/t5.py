"""Flan-T5's layers over packed tokens, with fused projections and optional adapters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_core.runtime.attention import KeysValues, attend, by_row, split_heads
from gec_core.runtime.linear import Linear, OutputLayer
from gec_core.runtime.packing import Layout, pack_ids
from gec_core.runtime.weights import Base

START, END = 0, 1


class _Norm(nn.Module):
    weight: Tensor
    floor: Tensor

    def __init__(self, base: Base, name: str) -> None:
        super().__init__()
        weight = base[f"{name}.weight"]
        floor = torch.tensor(len(weight) * base.config["layer_norm_epsilon"]).sqrt()
        self.register_buffer("weight", weight * len(weight) ** 0.5, persistent=False)
        self.register_buffer("floor", floor, persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        length = torch.linalg.vector_norm(x, dim=-1, keepdim=True)
        return (x / length.hypot(self.floor)).mul_(self.weight)


class _PositionBias(nn.Module):
    """T5's learned bias on attention, by the distance from query to key."""

    table: Tensor

    def __init__(self, base: Base, stack: str) -> None:
        super().__init__()
        weight = base[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        self.reach = base.config["relative_attention_max_distance"]
        ahead = torch.arange(-self.reach, self.reach + 1)
        causal = stack == "decoder"
        count = len(weight) if causal else len(weight) // 2
        exact, distance = count // 2, ahead.abs()
        far = (distance.clamp_min(1) / exact).log() / math.log(self.reach / exact) * (count - exact)
        bucket = torch.where(distance < exact, distance, (exact + far.long()).clamp_max(count - 1))
        if causal:
            table = weight[bucket].masked_fill(ahead[:, None] > 0, -1e9)
        else:
            table = weight[bucket + count * (ahead > 0)]
        self.register_buffer("table", table.T.contiguous(), persistent=False)

    def forward(self, queries: Tensor, keys: Tensor) -> Tensor:
        """The positions of queries and of keys to a bias of [heads, queries, keys]."""
        ahead = (keys - queries[:, None]).clamp(-self.reach, self.reach)
        return self.table[:, ahead + self.reach]

    def square(self, size: int) -> Tensor:
        """The bias among the first `size` positions. Any row's is a corner of it."""
        positions = torch.arange(size, device=self.table.device)
        return self(positions, positions)


class _FeedForward(nn.Module):
    def __init__(self, base: Base, name: str, rank: int) -> None:
        super().__init__()
        self.norm = _Norm(base, f"{name}.layer_norm")
        self.expand = Linear(*base.matrices(f"{name}.DenseReluDense", "wi_0", "wi_1"), rank=rank)
        self.reduce = Linear(*base.matrices(f"{name}.DenseReluDense", "wo"), rank=rank)

    def forward(self, x: Tensor) -> Tensor:
        gate, value = self.expand(self.norm(x)).chunk(2, dim=-1)
        # T5's own form is three times slower, and they differ by far less than int8 rounds.
        gate = functional.gelu(gate, approximate="none" if self.expand.quantised else "tanh")
        return x + self.reduce(gate * value)


class _SelfAttention(nn.Module):
    def __init__(self, base: Base, name: str, rank: int) -> None:
        super().__init__()
        self.heads = base.config["num_heads"]
        self.norm = _Norm(base, f"{name}.layer_norm")
        self.project = Linear(*base.matrices(f"{name}.SelfAttention", "q", "k", "v"), rank=rank)
        self.output = Linear(*base.matrices(f"{name}.SelfAttention", "o"), rank=rank)

    def forward(
        self,
        x: Tensor,
        lengths: list[int],
        biases: Sequence[Tensor],
        earlier: Sequence[KeysValues] = (),
    ) -> tuple[Tensor, list[KeysValues]]:
        """Each row may follow `earlier` tokens. Also returns all its keys and values."""
        queries, keys, values = split_heads(self.project(self.norm(x)), 3, self.heads)
        rows = by_row(keys, values, lengths)
        if earlier:
            rows = [
                (torch.cat((old[0], new[0]), 2), torch.cat((old[1], new[1]), 1))
                for old, new in zip(earlier, rows, strict=True)
            ]
        return x + self.output(attend(queries, lengths, rows, biases)), rows


class _CrossAttention(nn.Module):
    def __init__(self, base: Base, name: str, rank: int) -> None:
        super().__init__()
        self.heads = base.config["num_heads"]
        self.norm = _Norm(base, f"{name}.layer_norm")
        self.query = Linear(*base.matrices(f"{name}.EncDecAttention", "q"), rank=rank)
        self.memory = Linear(*base.matrices(f"{name}.EncDecAttention", "k", "v"), rank=rank)
        self.output = Linear(*base.matrices(f"{name}.EncDecAttention", "o"), rank=rank)

    def read(self, memory: Tensor, lengths: list[int]) -> list[KeysValues]:
        keys, values = split_heads(self.memory(memory), 2, self.heads)
        return by_row(keys, values, lengths)

    def forward(self, x: Tensor, lengths: list[int], memory: Sequence[KeysValues]) -> Tensor:
        queries = split_heads(self.query(self.norm(x)), 1, self.heads)[0]
        return x + self.output(attend(queries, lengths, memory))


class _EncoderLayers(nn.Module):
    def __init__(self, base: Base, layers: range, rank: int) -> None:
        super().__init__()
        names = [f"encoder.block.{layer}.layer" for layer in layers]
        self.bias = _PositionBias(base, "encoder")
        self.attention = nn.ModuleList(_SelfAttention(base, f"{n}.0", rank) for n in names)
        self.feed_forward = nn.ModuleList(_FeedForward(base, f"{n}.1", rank) for n in names)

    def forward(self, x: Tensor, layout: Layout) -> list[Tensor]:
        """The states after each layer."""
        square = self.bias.square(layout.width)
        biases = [square[:, :length, :length] for length in layout.lengths]
        states = []
        for attention, feed_forward in zip(self.attention, self.feed_forward, strict=True):
            x = feed_forward(attention(x, layout.lengths, biases)[0])
            states.append(x)
        return states


class LowerEncoder(nn.Module):
    """The embeddings and the frozen lower half of the encoder, which the AMR parser shares."""

    embeddings: Tensor

    def __init__(self, base: Base) -> None:
        super().__init__()
        self.register_buffer("embeddings", base["shared.weight"].clone(), persistent=False)
        self.layers = _EncoderLayers(base, range(base.config["num_layers"] // 2), rank=0)

    @torch.no_grad()
    def forward(self, rows: Sequence[Sequence[int]]) -> tuple[list[Tensor], Layout]:
        """The embeddings of rows of ids, then their states after each layer."""
        ids, layout = pack_ids(rows, self.embeddings.device)
        embedded = self.embeddings[ids]
        return [embedded, *self.layers(embedded, layout)], layout


class UpperEncoder(nn.Module):
    def __init__(self, base: Base, rank: int) -> None:
        super().__init__()
        depth = base.config["num_layers"]
        self.layers = _EncoderLayers(base, range(depth // 2, depth), rank)
        self.norm = _Norm(base, "encoder.final_layer_norm")

    def forward(self, lower: Tensor, layout: Layout) -> Tensor:
        return self.norm(self.layers(lower, layout)[-1])


@dataclass
class DecoderState:
    """What each row attends to in each layer: its source, and its own earlier tokens."""

    memory: list[list[KeysValues]]
    cache: list[list[KeysValues]]

    def select(self, rows: Sequence[int]) -> "DecoderState":
        memory, cache = (
            [[layer[row] for row in rows if layer] for layer in part]
            for part in (self.memory, self.cache)
        )
        return DecoderState(memory, cache)

    def rewind(self, lengths: Sequence[int]) -> None:
        """Keep only so many of each row's tokens."""
        for row, length in enumerate(lengths):
            if self.cache[0] and self.cache[0][row][1].shape[1] > length:
                for layer in self.cache:
                    layer[row] = (layer[row][0][..., :length], layer[row][1][:, :length])


class Decoder(nn.Module):
    def __init__(self, base: Base, rank: int) -> None:
        super().__init__()
        names = [f"decoder.block.{i}.layer" for i in range(base.config["num_decoder_layers"])]
        self.bias = _PositionBias(base, "decoder")
        self.attention = nn.ModuleList(_SelfAttention(base, f"{n}.0", rank) for n in names)
        self.cross = nn.ModuleList(_CrossAttention(base, f"{n}.1", rank) for n in names)
        self.feed_forward = nn.ModuleList(_FeedForward(base, f"{n}.2", rank) for n in names)
        self.norm = _Norm(base, "decoder.final_layer_norm")
        self.head = OutputLayer(base["lm_head.weight"])

    def start(self, memory: Tensor, layout: Layout) -> DecoderState:
        """Read the encoder's output."""
        read = [cross.read(memory, layout.lengths) for cross in self.cross]  # type: ignore[operator]
        return DecoderState(read, [[] for _ in read])

    def follow(
        self, x: Tensor, lengths: list[int], state: DecoderState, written: Sequence[int]
    ) -> Tensor:
        """The state after each embedded token of `x`, whose rows follow `written` cached ones."""
        state.rewind(written)
        spans = [(first, first + count) for first, count in zip(written, lengths, strict=True)]
        square = self.bias.square(max(end for _, end in spans))
        return self(x, lengths, state, [square[:, first:end, :end] for first, end in spans])

    def fork(
        self, x: Tensor, lengths: list[int], state: DecoderState, places: Tensor, branches: Tensor
    ) -> Tensor:
        """The same for rows that fork: a token sees only branch 0 and its own branch."""
        biases = [
            self.bias(own, own).masked_fill((branch > 0) & (branch != branch[:, None]), -1e9)
            for own, branch in zip(places.split(lengths), branches.split(lengths), strict=True)
        ]
        return self(x, lengths, state, biases)

    def forward(
        self, x: Tensor, lengths: list[int], state: DecoderState, biases: Sequence[Tensor]
    ) -> Tensor:
        layers = zip(self.attention, self.cross, self.feed_forward, state.memory, strict=True)
        for layer, (attention, cross, feed_forward, memory) in enumerate(layers):
            x, state.cache[layer] = attention(x, lengths, biases, state.cache[layer])
            x = feed_forward(cross(x, lengths, memory))
        return x

    def logits(self, states: Tensor) -> Tensor:
        return self.head(self.norm(states)) if len(states) else states
