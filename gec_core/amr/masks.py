"""The paper's two ways of adding noise to a sequence-AMR graph (its section 3.2).

A masked node gives the graph encoder a blank in place of its token's state, and a masked edge
loses its label. The sequence encoder still reads every token.
"""

import random
from collections import defaultdict
from dataclasses import replace

from gec_core.amr.sequence_graph import SequenceGraph, is_amr

NODE_EDGE, SUBGRAPH = "node-edge", "subgraph"


def masked(graph: SequenceGraph, kind: str, rate: float, rng: random.Random) -> SequenceGraph:
    nodes, edges = {NODE_EDGE: _singly, SUBGRAPH: _by_subgraph}[kind](graph, rate, rng)
    return replace(graph, masked_nodes=frozenset(nodes), masked_edges=frozenset(edges))


def _singly(graph: SequenceGraph, rate: float, rng: random.Random) -> tuple[set[int], set[int]]:
    """Each node and each edge, with probability `rate`."""
    nodes = {node for node in range(graph.size) if rng.random() < rate}
    return nodes, {edge for edge in range(len(graph.edges)) if rng.random() < rate}


def _by_subgraph(
    graph: SequenceGraph, rate: float, rng: random.Random
) -> tuple[set[int], set[int]]:
    """Random nodes with all that AMR edges lead down to, until `rate` of AMR's nodes are masked."""
    below: dict[int, list[int]] = defaultdict(list)
    links = {index: edge for index, edge in enumerate(graph.edges) if is_amr(edge)}
    for edge in links.values():
        below[edge.source].append(edge.target)
    joined = sorted({node for edge in links.values() for node in (edge.source, edge.target)})
    wanted = int(rate * len(joined) + rng.random())  # Rounded at random, for short sentences.
    nodes: set[int] = set()
    for root in rng.sample(joined, len(joined)):
        waiting = [root] if len(nodes) < wanted else []
        while waiting:
            if (node := waiting.pop()) not in nodes:
                nodes.add(node)
                waiting += below[node]
    return nodes, {index for index, edge in links.items() if edge.source in nodes}
