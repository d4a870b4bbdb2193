"""The three graph networks of the paper's Table 3, each with labelled edges.

A layer maps node states, edges [2, count] and each edge's label to new node states.
`torch_geometric` takes two seconds to import, so the shipped GCN does without it.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional


class Gcn(nn.Module):
    """`torch_geometric`'s `GCNConv`, but a label scales and shifts its edge's message."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.lin, self.bias = nn.Linear(width, width, bias=False), nn.Parameter(torch.zeros(width))
        self.labels = nn.Embedding(labels, 2 * width)
        nn.init.xavier_uniform_(self.lin.weight)
        nn.init.normal_(self.labels.weight, std=0.5)

    def forward(self, x: Tensor, edges: Tensor, labels: Tensor) -> Tensor:
        sources, targets = edges
        weights = targets.bincount(minlength=len(x)).rsqrt()[edges].prod(dim=0)[:, None]
        scale, shift = self.labels(labels).chunk(2, dim=1)
        messages = weights * shift.addcmul(self.lin(x).index_select(0, sources), 1 + scale)
        return functional.gelu(self.bias.expand_as(x).index_add(0, targets, messages))


class _Gat(nn.Module):
    """An edge's label bears on the attention that it gets."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        from torch_geometric.nn import GATConv

        label_width = width * 7 // 16  # This gives the layer as many weights as a GCN's.
        self.labels = nn.Embedding(labels, label_width)
        self.attend = GATConv(width, width // 4, 4, edge_dim=label_width, add_self_loops=False)

    def forward(self, x: Tensor, edges: Tensor, labels: Tensor) -> Tensor:
        return functional.gelu(self.attend(x, edges, self.labels(labels)))


class _DeepGcn(nn.Module):
    """Li et al.'s residual block, which can be stacked deep."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        from torch_geometric.nn import DeepGCNLayer, GENConv

        self.labels = nn.Embedding(labels, width)
        convolution = GENConv(width, width, learn_t=True, norm="layer")
        self.block = DeepGCNLayer(convolution, nn.LayerNorm(width), nn.ReLU(), block="res+")

    def forward(self, x: Tensor, edges: Tensor, labels: Tensor) -> Tensor:
        return self.block(x, edges, self.labels(labels))


LAYERS: dict[str, Callable[[int, int], nn.Module]] = {"gcn": Gcn, "gat": _Gat, "deepgcn": _DeepGcn}
