"""BERT's layers and masked-word head over packed tokens, with optional adapters."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_core.runtime.attention import Attend, Heads, attention, own_slots
from gec_core.runtime.kernels import GELU, PLAIN
from gec_core.runtime.linear import Linear, OutputLayer
from gec_core.runtime.packing import Layout
from gec_core.runtime.weights import Base


class _Norm(nn.Module):
    scale: Tensor
    shift: Tensor

    def __init__(self, base: Base, name: str) -> None:
        super().__init__()
        self.register_buffer("scale", base[f"{name}.LayerNorm.gamma"].clone(), persistent=False)
        self.register_buffer("shift", base[f"{name}.LayerNorm.beta"].clone(), persistent=False)
        self.epsilon = base.config["layer_norm_eps"]

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.scale.shape, self.scale, self.shift, self.epsilon)


def _dense(base: Base, prefix: str, *names: str, rank: int = 0, activation: int = PLAIN) -> Linear:
    bias = torch.cat([base[f"{prefix}.{name}.bias"] for name in names])
    return Linear(*base.matrices(prefix, *names), rank=rank, bias=bias, activation=activation)


class Embeddings(nn.Module):
    tokens: Tensor
    positions: Tensor

    def __init__(self, base: Base) -> None:
        super().__init__()
        names = ("word_embeddings", "position_embeddings", "token_type_embeddings")
        tokens, positions, segments = base.matrices("bert.embeddings", *names)
        self.register_buffer("tokens", tokens.clone(), persistent=False)
        self.register_buffer("positions", positions + segments[0], persistent=False)
        self.norm = _Norm(base, "bert.embeddings")

    def forward(self, ids: Tensor, positions: Tensor) -> Tensor:
        return self.norm(self.tokens[ids] + self.positions[positions])


class _Layer(nn.Module):
    def __init__(self, base: Base, name: str, rank: int) -> None:
        super().__init__()
        self.project = _dense(base, f"{name}.attention.self", "query", "key", "value", rank=rank)
        self.output = _dense(base, name, "attention.output.dense", rank=rank)
        self.attention_norm = _Norm(base, f"{name}.attention.output")
        self.expand = _dense(base, name, "intermediate.dense", rank=rank, activation=GELU)
        self.reduce = _dense(base, name, "output.dense", rank=rank)
        self.norm = _Norm(base, f"{name}.output")

    def forward(self, x: Tensor, attend: Attend) -> Tensor:
        projected = self.project(x)
        x = self.attention_norm(self.output(attend(projected, projected), onto=x))
        return self.norm(self.reduce(self.expand(x), onto=x))


class Layers(nn.Module):
    """BERT's layers. The top `adapted` of them have adapters of this `rank`."""

    def __init__(self, base: Base, *, rank: int = 0, adapted: int = 0) -> None:
        super().__init__()
        depth, heads = base.config["num_hidden_layers"], base.config["num_attention_heads"]
        size = base.config["hidden_size"] // heads
        self.heads = Heads(heads, size, scale=size**-0.5)
        self.layers = nn.ModuleList(
            _Layer(base, f"bert.encoder.layer.{i}", rank if i >= depth - adapted else 0)
            for i in range(depth)
        )

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        attend = attention(self.heads, layout.lengths, own_slots(layout.lengths), layout.device)
        for layer in self.layers:
            x = layer(x, attend)
        return x


class MaskedWordHead(nn.Module):
    """Scores the tokens `ids`, or all of them, at a position."""

    def __init__(self, base: Base, ids: Sequence[int] | None = None) -> None:
        super().__init__()
        chosen = slice(None) if ids is None else torch.tensor(ids)
        self.transform = _dense(base, "cls.predictions.transform", "dense", activation=GELU)
        self.norm = _Norm(base, "cls.predictions.transform")
        self.output = OutputLayer(
            base["bert.embeddings.word_embeddings.weight"][chosen],
            bias=base["cls.predictions.bias"][chosen],
        )

    def forward(self, x: Tensor) -> Tensor:
        return self.output(self.norm(self.transform(x)))
