"""The variants of the AMR-GEC paper's Tables 3 and 4, and two controls.

Each starts from `quick-plain`, and differs from `quick`'s own recipe only in its graph encoder.
"""

from typing import Any

from gec_core.amr.masks import NODE_EDGE, SUBGRAPH
from gec_core.training.english_recipe import GCN, GraphRecipe

_GRAPHS: dict[str, dict[str, Any] | None] = {
    "no-graph": None,
    "gcn": GCN,
    "gat": GCN | {"layer": "gat"},
    "deepgcn": GCN | {"layer": "deepgcn", "width": 120, "depth": 6},
    "gcn-node-edge": GCN | {"mask": NODE_EDGE},
    "gcn-subgraph": GCN | {"mask": SUBGRAPH},
    "gcn-no-amr": GCN | {"amr": False},  # The control: edges between neighbours only.
    "gcn-early": GCN | {"early": True},  # Joins half-way up the encoder, not at its top.
}


class _Branch(GraphRecipe):
    rate = 5e-4

    def parameter_groups(self) -> list[tuple[list[Any], float]]:
        """The adapters are trained already and the graph encoder is new, so it moves faster."""
        (adapters, _), (graph, _) = super().parameter_groups()
        return [(adapters, 1.0), (graph, 3.0)]


BRANCHES = {name: type(name, (_Branch,), {"graph": graph}) for name, graph in _GRAPHS.items()}
