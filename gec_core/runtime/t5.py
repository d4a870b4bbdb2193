"""Flan-T5's layers over packed tokens, with fused projections and optional adapters."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor, nn

from gec_core.runtime.attention import Attend, Heads, attention, own_slots
from gec_core.runtime.decoder_state import DecoderState, Stores
from gec_core.runtime.kernels import GATED
from gec_core.runtime.linear import Linear, OutputLayer, RmsNorm
from gec_core.runtime.packing import Layout, pack_ids
from gec_core.runtime.weights import Base

START, END = 0, 1
# Adds a projection's keys and values to a store, and gives that store.
Keep = Callable[[Tensor], Tensor]


def _norm(base: Base, name: str) -> RmsNorm:
    return RmsNorm(base[f"{name}.weight"], base.config["layer_norm_epsilon"])


def _heads(base: Base) -> Heads:
    return Heads(base.config["num_heads"], base.config["d_kv"])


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
        table = weight[bucket if causal else bucket + count * (ahead > 0)]
        self.register_buffer("table", table.T.contiguous(), persistent=False)
        self.heads = replace(_heads(base), causal=causal, bias=self.forward)

    def forward(self, distances: Tensor) -> Tensor:
        return self.table[:, distances.clamp(-self.reach, self.reach) + self.reach]


class _FeedForward(nn.Module):
    def __init__(self, base: Base, name: str, rank: int) -> None:
        super().__init__()
        gate, value, back = base.matrices(f"{name}.DenseReluDense", "wi_0", "wi_1", "wo")
        self.norm = _norm(base, f"{name}.layer_norm")
        self.expand = Linear(gate, value, rank=rank, activation=GATED)
        self.reduce = Linear(back, rank=rank)

    def forward(self, x: Tensor) -> Tensor:
        return self.reduce(self.expand(x, self.norm), onto=x)


class _SelfAttention(nn.Module):
    def __init__(self, base: Base, name: str, rank: int) -> None:
        super().__init__()
        self.norm = _norm(base, f"{name}.layer_norm")
        self.project = Linear(*base.matrices(f"{name}.SelfAttention", "q", "k", "v"), rank=rank)
        self.output = Linear(*base.matrices(f"{name}.SelfAttention", "o"), rank=rank)

    def forward(self, x: Tensor, attend: Attend, keep: Keep | None = None) -> Tensor:
        projected = self.project(x, self.norm)
        return self.output(attend(projected, keep(projected) if keep else projected), onto=x)


class _CrossAttention(nn.Module):
    def __init__(self, base: Base, name: str, rank: int) -> None:
        super().__init__()
        self.norm = _norm(base, f"{name}.layer_norm")
        self.query = Linear(*base.matrices(f"{name}.EncDecAttention", "q"), rank=rank)
        self.memory = Linear(*base.matrices(f"{name}.EncDecAttention", "k", "v"), rank=rank)
        self.output = Linear(*base.matrices(f"{name}.EncDecAttention", "o"), rank=rank)

    def forward(self, x: Tensor, attend: Attend, memory: Tensor) -> Tensor:
        return self.output(attend(self.query(x, self.norm), memory), onto=x)


class _EncoderLayers(nn.Module):
    def __init__(self, base: Base, layers: range, rank: int) -> None:
        super().__init__()
        names = [f"encoder.block.{layer}.layer" for layer in layers]
        self.bias = _PositionBias(base, "encoder")
        self.attention = nn.ModuleList(_SelfAttention(base, f"{n}.0", rank) for n in names)
        self.feed_forward = nn.ModuleList(_FeedForward(base, f"{n}.1", rank) for n in names)

    def forward(self, x: Tensor, layout: Layout) -> list[Tensor]:
        """The states after each layer."""
        attend = attention(self.bias.heads, layout.lengths, own_slots(layout.lengths), x.device)
        states = []
        for own, feed_forward in zip(self.attention, self.feed_forward, strict=True):
            x = feed_forward(own(x, attend))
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
        self.norm = _norm(base, "encoder.final_layer_norm")

    def forward(self, lower: Tensor, layout: Layout) -> Tensor:
        return self.norm(self.layers(lower, layout)[-1])


class Decoder(nn.Module):
    def __init__(self, base: Base, rank: int) -> None:
        super().__init__()
        names = [f"decoder.block.{i}.layer" for i in range(base.config["num_decoder_layers"])]
        self.bias, self.cross_heads = _PositionBias(base, "decoder"), _heads(base)
        self.attention = nn.ModuleList(_SelfAttention(base, f"{n}.0", rank) for n in names)
        self.cross = nn.ModuleList(_CrossAttention(base, f"{n}.1", rank) for n in names)
        self.feed_forward = nn.ModuleList(_FeedForward(base, f"{n}.2", rank) for n in names)
        # A few gains are so large that int8 would round the other inputs away. So the head's
        # weights take on half of each, which is the same product.
        gains = base["decoder.final_layer_norm.weight"]
        shares = gains.abs().clamp_min(1e-4).sqrt()
        self.norm = RmsNorm(gains / shares, base.config["layer_norm_epsilon"])
        self.head = OutputLayer(base["lm_head.weight"] * shares)
        self.spare: list[Tensor] = []

    def start(self, memory: Tensor, layout: Layout) -> DecoderState:
        """Read the encoder's output."""
        width = 2 * self.cross_heads.count * self.cross_heads.size
        stores = Stores(self.spare, len(self.cross), width, memory)
        sources = stores.reserve(layout.lengths)
        for layer, cross in enumerate(self.cross):
            stores.keep(layer, cross.memory(memory))  # type: ignore[operator]
        return DecoderState(stores, sources, [[] for _ in sources])

    def forward(self, x: Tensor, lengths: list[int], state: DecoderState) -> Tensor:
        """The state after each embedded token of `x`. `state` was just extended for them."""
        back = attention(self.bias.heads, lengths, state.fed, x.device)
        across = attention(self.cross_heads, lengths, state.sources, x.device)
        layers = zip(self.attention, self.cross, self.feed_forward, strict=True)
        for layer, (own, cross, feed_forward) in enumerate(layers):
            x = own(x, back, partial(state.stores.keep, layer))
            x = feed_forward(cross(x, across, state.stores.layers[layer]))
        return x

    def logits(self, states: Tensor) -> Tensor:
        return self.head(states, self.norm) if len(states) else states
