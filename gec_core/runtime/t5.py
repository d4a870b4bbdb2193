"""Flan-T5's layers over packed tokens, with fused projections and optional adapters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_core.runtime.linear import Linear, OutputLayer
from gec_core.runtime.packing import Layout, pack_ids
from gec_core.runtime.weights import Base

START, END, UNKNOWN = 0, 1, 2
KeysValues = tuple[Tensor, Tensor]  # Each [rows, heads, positions, head size].


class _Norm(nn.Module):
    weight: Tensor

    def __init__(self, base: Base, name: str) -> None:
        super().__init__()
        self.register_buffer("weight", base[f"{name}.weight"].clone(), persistent=False)
        self.epsilon = base.config["layer_norm_epsilon"]

    def forward(self, x: Tensor) -> Tensor:
        length = torch.linalg.vector_norm(x, dim=-1, keepdim=True)
        return x * (length.square() / x.shape[-1] + self.epsilon).rsqrt() * self.weight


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
        self.register_buffer("table", table, persistent=False)

    def forward(self, queries: Tensor, keys: int) -> Tensor:
        """Query positions [rows, width] to a bias of [rows, heads, width, keys]."""
        ahead = torch.arange(keys, device=queries.device) - queries[..., None]
        bias = self.table[ahead.clamp(-self.reach, self.reach) + self.reach]
        return bias.permute(0, 3, 1, 2).contiguous()


def _attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    return functional.scaled_dot_product_attention(queries, keys, values, bias, scale=1.0)


class _FeedForward(nn.Module):
    def __init__(self, base: Base, name: str, rank: int) -> None:
        super().__init__()
        self.norm = _Norm(base, f"{name}.layer_norm")
        self.expand = Linear(*base.matrices(f"{name}.DenseReluDense", "wi_0", "wi_1"), rank=rank)
        self.reduce = Linear(*base.matrices(f"{name}.DenseReluDense", "wo"), rank=rank)

    def forward(self, x: Tensor) -> Tensor:
        gate, value = self.expand(self.norm(x)).chunk(2, dim=-1)
        return x + self.reduce(functional.gelu(gate, approximate="tanh") * value)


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
        layout: Layout,
        bias: Tensor,
        cache: tuple[KeysValues, Tensor] | None = None,
    ) -> Tensor:
        """With a `cache` and the position of each token, write there and attend to all of it."""
        projected = self.project(self.norm(x))
        queries, keys, values = layout.split_heads(projected, 3, self.heads)
        if cache:
            (keys, values), positions = cache
            fresh = projected.unflatten(1, (3, self.heads, -1))
            keys[layout.rows, :, positions] = fresh[:, 1]
            values[layout.rows, :, positions] = fresh[:, 2]
            keys, values = keys[:, :, : bias.shape[-1]], values[:, :, : bias.shape[-1]]
        return x + self.output(layout.join_heads(_attend(queries, keys, values, bias)))


class _CrossAttention(nn.Module):
    def __init__(self, base: Base, name: str, rank: int) -> None:
        super().__init__()
        self.heads = base.config["num_heads"]
        self.norm = _Norm(base, f"{name}.layer_norm")
        self.query = Linear(*base.matrices(f"{name}.EncDecAttention", "q"), rank=rank)
        self.memory = Linear(*base.matrices(f"{name}.EncDecAttention", "k", "v"), rank=rank)
        self.output = Linear(*base.matrices(f"{name}.EncDecAttention", "o"), rank=rank)

    def read(self, memory: Tensor, layout: Layout) -> KeysValues:
        keys, values = layout.split_heads(self.memory(memory), 2, self.heads)
        return keys, values

    def forward(self, x: Tensor, layout: Layout, memory: KeysValues, mask: Tensor) -> Tensor:
        (queries,) = layout.split_heads(self.query(self.norm(x)), 1, self.heads)
        return x + self.output(layout.join_heads(_attend(queries, *memory, mask)))


class _EncoderLayers(nn.Module):
    def __init__(self, base: Base, layers: range, rank: int) -> None:
        super().__init__()
        names = [f"encoder.block.{layer}.layer" for layer in layers]
        self.bias = _PositionBias(base, "encoder")
        self.attention = nn.ModuleList(_SelfAttention(base, f"{n}.0", rank) for n in names)
        self.feed_forward = nn.ModuleList(_FeedForward(base, f"{n}.1", rank) for n in names)

    def forward(self, x: Tensor, layout: Layout) -> list[Tensor]:
        """The states after each layer."""
        positions = torch.arange(layout.width, device=x.device)[None]
        bias = self.bias(positions, layout.width) + layout.key_mask()
        states = []
        for attention, feed_forward in zip(self.attention, self.feed_forward, strict=True):
            x = feed_forward(attention(x, layout, bias))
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
    """What the decoder attends to in each layer: the source, and its own earlier tokens."""

    memory: list[KeysValues]
    mask: Tensor
    cache: list[KeysValues]

    def select(self, rows: Tensor) -> "DecoderState":
        def pick(layers: list[KeysValues]) -> list[KeysValues]:
            return [(keys[rows], values[rows]) for keys, values in layers]

        return DecoderState(pick(self.memory), self.mask[rows], pick(self.cache))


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

    def start(self, memory: Tensor, layout: Layout, capacity: int = 0) -> DecoderState:
        """Read the encoder's output, and allocate a cache for `capacity` tokens a row."""
        read = [cross.read(memory, layout) for cross in self.cross]  # type: ignore[operator]
        rows, heads, _, size = read[0][0].shape
        shape = (rows, heads, capacity, size)
        cache = [(memory.new_zeros(shape), memory.new_zeros(shape)) for _ in read if capacity]
        return DecoderState(read, layout.key_mask(), cache)

    def forward(self, x: Tensor, layout: Layout, state: DecoderState, written: Tensor) -> Tensor:
        """Logits after each embedded token of `x`, whose rows follow `written` cached tokens."""
        positions = written[layout.rows] + layout.columns
        queries = written[:, None] + torch.arange(layout.width, device=x.device)
        bias = self.bias(queries, int(positions.max()) + 1)
        for layer, memory in enumerate(state.memory):
            cache = (state.cache[layer], positions) if state.cache else None
            x = self.attention[layer](x, layout, bias, cache)
            x = self.feed_forward[layer](self.cross[layer](x, layout, memory, state.mask))
        return self.head(self.norm(x))
