"""The paper's graph encoder: a GCN over the sequence-AMR graph, added back by a residual."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.nn import GCNConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm

from gec_core.amr.sequence_graph import BACKWARD, FORWARD, SequenceGraph
from gec_core.runtime.packing import Layout

_MASKED, _ITSELF, _OTHER_ROLE = "masked", "itself", ":other"
_ROLES = (  # noqa: SIM905
    ":other :ARG0 :ARG1 :ARG2 :ARG3 :ARG4 :op :snt :mod :domain :poss :part :name :quant :unit "
    ":degree :polarity :mode :time :duration :frequency :location :source :destination :direction "
    ":manner :instrument :purpose :condition :concession :topic :beneficiary :accompanier :example"
).split()
_LABELS = [_MASKED, _ITSELF, FORWARD, BACKWARD, *_ROLES, *(f"{role}-of" for role in _ROLES)]
_LABEL_IDS = {label: index for index, label in enumerate(_LABELS)}


class _LabelledConv(GCNConv):  # type: ignore[misc]
    """`GCNConv` ignores edge labels; here a label scales and shifts its edge's message."""

    def __init__(self, width: int) -> None:
        super().__init__(width, width, normalize=False)
        self.labels = nn.Embedding(len(_LABELS), 2 * width)
        nn.init.normal_(self.labels.weight, std=0.5)

    def forward(self, x: Tensor, edges: Tensor, weights: Tensor, labels: Tensor) -> Tensor:
        scale, shift = self.labels(labels).chunk(2, dim=1)
        terms = weights[:, None] * torch.cat([1 + scale, shift], dim=1)
        return self.propagate(edges, x=self.lin(x), edge_weight=terms) + self.bias

    def message(self, x_j: Tensor, edge_weight: Tensor) -> Tensor:
        scale, shift = edge_weight.chunk(2, dim=1)
        return x_j * scale + shift


class GraphEncoder(nn.Module):
    """In training, each node and each edge label is masked with probability `mask_rate`."""

    def __init__(self, inputs: int, width: int, depth: int, mask_rate: float) -> None:
        super().__init__()
        self.mask_rate = mask_rate
        self.project = nn.Sequential(nn.LayerNorm(inputs), nn.Linear(inputs, width))
        self.masked_node = nn.Parameter(torch.zeros(width))
        self.layers = nn.ModuleList(_LabelledConv(width) for _ in range(depth))
        self.output = nn.Linear(width, inputs, bias=False)
        nn.init.zeros_(self.output.weight)  # So training starts from the model without a graph.

    def forward(self, states: Tensor, layout: Layout, graphs: Sequence[SequenceGraph]) -> Tensor:
        """Each graph covers the last tokens of its row; the prefix has no edges."""
        edges, labels = _join(graphs, layout)
        x = self.project(states)
        if self.training:
            x = torch.where(torch.rand_like(x[:, :1]) < self.mask_rate, self.masked_node, x)
            hidden = torch.rand(len(labels), device=x.device) < self.mask_rate
            labels = labels.masked_fill(hidden, _LABEL_IDS[_MASKED])
        edges, weights = gcn_norm(edges, num_nodes=len(x), add_self_loops=False)
        for layer in self.layers:
            x = functional.gelu(layer(x, edges, weights, labels))
        # T5's states are small, about 0.1, and so must their correction be.
        return states + 0.1 * self.output(x)


def _join(graphs: Sequence[SequenceGraph], layout: Layout) -> tuple[Tensor, Tensor]:
    """One graph for the batch. Messages also flow back along AMR edges, as `-of`."""
    rows = [(node, node, _LABEL_IDS[_ITSELF]) for node in range(sum(layout.lengths))]
    end = 0
    for graph, length in zip(graphs, layout.lengths, strict=True):
        end += length
        first = end - graph.size
        for source, label, target in graph.edges:
            if label not in (FORWARD, BACKWARD):
                names = (label, label.rstrip("0123456789"), _OTHER_ROLE)
                role = next(name for name in names if name in _LABEL_IDS)
                rows.append((first + target, first + source, _LABEL_IDS[f"{role}-of"]))
                rows.append((first + source, first + target, _LABEL_IDS[role]))
            else:
                rows.append((first + source, first + target, _LABEL_IDS[label]))
    table = torch.tensor(rows, device=layout.device).T
    return table[:2].contiguous(), table[2]
