"""The sequence-AMR graph of the AMR-GEC paper's Algorithm 1, over the model's tokens.

▁The ⇄ ▁boy ⇄ ▁wants ⇄ </s>        forward and backward edges
        ↖──:ARG0──┘                 an AMR edge, between the first tokens of its two words
"""

from collections.abc import Sequence
from dataclasses import dataclass

from gec_core.amr.graph import Amr, Edge
from gec_core.amr.network import word_tokens
from gec_core.runtime.t5_tokens import Tokens

FORWARD, BACKWARD = "forward", "backward"


@dataclass(frozen=True)
class SequenceGraph:
    size: int  # Its nodes are the tokens 0 to size - 1.
    edges: Sequence[Edge]
    masked_nodes: frozenset[int] = frozenset()
    masked_edges: frozenset[int] = frozenset()  # Indexes into `edges`.


def is_amr(edge: Edge) -> bool:
    return edge.role not in (FORWARD, BACKWARD)


def sequence_graph(tokens: Tokens, amr: Amr | None) -> SequenceGraph:
    """Without an `amr`, there are only the edges between neighbours."""
    edges = []
    for index in range(len(tokens.ids) - 1):
        edges += [Edge(index, FORWARD, index + 1), Edge(index + 1, BACKWARD, index)]
    if amr:
        spans = word_tokens(tokens, amr.words)
        for source, role, target in (edge.plain() for edge in amr.edges):
            one, other = amr.nodes[source].word, amr.nodes[target].word
            if one is not None and other is not None:
                edges.append(Edge(spans[one].start, role, spans[other].start))
    return SequenceGraph(len(tokens.ids), edges)
