"""The paper's graph encoder: a network over the sequence-AMR graph, joined by a residual."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn

from gec_core.amr.sequence_graph import BACKWARD, FORWARD, SequenceGraph, is_amr
from gec_core.english.graph_layers import LAYERS
from gec_core.runtime.packing import Layout

_MASKED, _ITSELF, _OTHER_ROLE = "masked", "itself", ":other"
_ROLES = (  # noqa: SIM905
    ":other :ARG0 :ARG1 :ARG2 :ARG3 :ARG4 :op :snt :mod :domain :poss :part :name :quant :unit "
    ":degree :polarity :mode :time :duration :frequency :location :source :destination :direction "
    ":manner :instrument :purpose :condition :concession :topic :beneficiary :accompanier :example"
).split()
_LABELS = [_MASKED, _ITSELF, FORWARD, BACKWARD, *_ROLES, *(f"{role}-of" for role in _ROLES)]
_LABEL_IDS = {label: index for index, label in enumerate(_LABELS)}


class GraphEncoder(nn.Module):
    def __init__(self, inputs: int, settings: dict[str, Any]) -> None:
        super().__init__()
        width, layer = settings["width"], LAYERS[settings.get("layer", "gcn")]
        self.early = settings.get("early", False)
        self.project = nn.Sequential(nn.LayerNorm(inputs), nn.Linear(inputs, width))
        self.masked_node = nn.Parameter(torch.zeros(width))
        self.layers = nn.ModuleList(layer(width, len(_LABELS)) for _ in range(settings["depth"]))
        self.output = nn.Linear(width, inputs, bias=False)
        nn.init.zeros_(self.output.weight)  # So training starts from the model without a graph.

    def forward(self, states: Tensor, layout: Layout, graphs: Sequence[SequenceGraph]) -> Tensor:
        """Each graph covers the last tokens of its row; the prefix has no edges."""
        edges, labels, masked = _join(graphs, layout)
        x = self.project(states).index_put((masked,), self.masked_node)
        for layer in self.layers:
            x = layer(x, edges, labels)
        # The correction must be as large as the states: about 0.1 after T5's last norm.
        size = states.abs().mean(dim=1, keepdim=True) if self.early else 0.1
        return states + size * self.output(x)


@cache
def _label_ids(label: str) -> tuple[int, int]:
    """An AMR role's id, and that of its inverse. `:op1` and `:op2` share theirs."""
    role = next(n for n in (label, label.rstrip("0123456789"), _OTHER_ROLE) if n in _LABEL_IDS)
    return _LABEL_IDS[role], _LABEL_IDS[f"{role}-of"]


def _join(graphs: Sequence[SequenceGraph], layout: Layout) -> tuple[Tensor, Tensor, Tensor]:
    """The batch as one graph: edges, labels and masked nodes. AMR edges also run back, as `-of`."""
    rows = [(node, node, _LABEL_IDS[_ITSELF]) for node in range(sum(layout.lengths))]
    masked: list[int] = []
    blank = _LABEL_IDS[_MASKED]
    for graph, end in zip(graphs, accumulate(layout.lengths), strict=True):
        first = end - graph.size
        masked += [first + node for node in graph.masked_nodes]
        for index, edge in enumerate(graph.edges):
            source, target = first + edge.source, first + edge.target
            hidden = index in graph.masked_edges
            if is_amr(edge):
                down, up = (blank, blank) if hidden else _label_ids(edge.role)
                rows += [(target, source, up), (source, target, down)]
            else:
                rows.append((source, target, blank if hidden else _LABEL_IDS[edge.role]))
    table = torch.tensor(rows, device=layout.device).T
    return table[:2].contiguous(), table[2], table.new_tensor(masked)
