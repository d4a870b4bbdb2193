"""The three graph networks of the paper's Table 3, each with labelled edges.

A layer maps node states, edges [2, count] and each edge's label to new node states.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.nn import DeepGCNLayer, GATConv, GCNConv, GENConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm


class _Gcn(GCNConv):  # type: ignore[misc]
    """`GCNConv` ignores edge labels; here a label scales and shifts its edge's message."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__(width, width, normalize=False)
        self.labels = nn.Embedding(labels, 2 * width)
        nn.init.normal_(self.labels.weight, std=0.5)

    def forward(self, x: Tensor, edges: Tensor, labels: Tensor) -> Tensor:
        _, weights = gcn_norm(edges, num_nodes=len(x), add_self_loops=False)
        scale, shift = self.labels(labels).chunk(2, dim=1)
        terms = weights[:, None] * torch.cat([1 + scale, shift], dim=1)
        return functional.gelu(self.propagate(edges, x=self.lin(x), edge_weight=terms) + self.bias)

    def message(self, x_j: Tensor, edge_weight: Tensor) -> Tensor:
        scale, shift = edge_weight.chunk(2, dim=1)
        return x_j * scale + shift


class _Gat(nn.Module):
    """An edge's label bears on the attention that it gets."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        label_width = width * 7 // 16  # This gives the layer as many weights as a GCN's.
        self.labels = nn.Embedding(labels, label_width)
        self.attend = GATConv(width, width // 4, 4, edge_dim=label_width, add_self_loops=False)

    def forward(self, x: Tensor, edges: Tensor, labels: Tensor) -> Tensor:
        return functional.gelu(self.attend(x, edges, self.labels(labels)))


class _DeepGcn(nn.Module):
    """Li et al.'s residual block, which can be stacked deep."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.labels = nn.Embedding(labels, width)
        convolution = GENConv(width, width, learn_t=True, norm="layer")
        self.block = DeepGCNLayer(convolution, nn.LayerNorm(width), nn.ReLU(), block="res+")

    def forward(self, x: Tensor, edges: Tensor, labels: Tensor) -> Tensor:
        return self.block(x, edges, self.labels(labels))


LAYERS: dict[str, Callable[[int, int], nn.Module]] = {"gcn": _Gcn, "gat": _Gat, "deepgcn": _DeepGcn}
