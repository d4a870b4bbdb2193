"""Match two graphs by Smatch (Cai and Knight 2013), and find where they differ."""

import random
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import smatch
from rapidfuzz.distance import Levenshtein

from gec_core.amr.graph import Amr, Edge

_LOCK = threading.Lock()  # Smatch keeps global state.


class Side(NamedTuple):
    """One of the two graphs: its number of triples, and the parts that the other lacks."""

    triples: int
    nodes: frozenset[int]
    edges: frozenset[int]


class Comparison(NamedTuple):
    matched: int
    first: Side
    second: Side

    @property
    def smatch(self) -> float:
        return 2 * self.matched / (self.first.triples + self.second.triples)

    @property
    def same(self) -> bool:
        return self.smatch == 1 and not any((*self.first[1:], *self.second[1:]))


class _Repeatable(random.Random):
    """Smatch reseeds from the clock before each restart; this ignores that."""

    def seed(self, a: object = None, version: int = 2) -> None:
        if a is not None:
            super().seed(str(a), version)


def compare(first: Amr, second: Amr) -> Comparison:
    labels: dict[str, str] = {}
    first, second = _with_safe_labels(first, labels), _with_safe_labels(second, labels)
    orders, triples = [], []
    for graph, prefix in ((first, "a"), (second, "b")):
        read = smatch.amr.AMR.parse_AMR_line(" ".join(graph.penman().split()))
        orders.append(list(map(graph.variables().index, read.nodes)))
        read.rename_node(prefix)
        triples.append(read.get_triples())
    with _LOCK:
        smatch.random = _Repeatable(0)
        smatch.match_triple_dict.clear()
        mapping, matched = smatch.get_best_match(*triples[0], *triples[1], "a", "b")
        # Smatch climbs from a few guesses, and among repeated concepts it misses the plain one.
        plain = _in_order(*([concept for *_, concept in own[0]] for own in triples))
        _, weights = smatch.compute_pool(*triples[0], *triples[1], "a", "b")
        if (found := smatch.compute_match(plain, weights)) > matched:
            mapping, matched = plain, found
    pairs = {orders[0][one]: orders[1][other] for one, other in enumerate(mapping) if other >= 0}
    sizes = [sum(map(len, own)) for own in triples]
    return Comparison(
        matched,
        Side(sizes[0], *_lacking(first, second, pairs)),
        Side(sizes[1], *_lacking(second, first, {b: a for a, b in pairs.items()})),
    )


def _in_order(first: list[str], second: list[str]) -> list[int]:
    """For each concept, the place of its counterpart in the other graph's text, or -1."""
    mapping = [-1] * len(first)
    for step in Levenshtein.opcodes(first, second):
        if step.tag in ("equal", "replace"):
            mapping[step.src_start : step.src_end] = range(step.dest_start, step.dest_end)
    return mapping


def _with_safe_labels(graph: Amr, labels: dict[str, str]) -> Amr:
    """Smatch has its own reader, which quotes and brackets in a label would break."""
    nodes = [
        node._replace(label=labels.setdefault(node.label.strip('"').lower(), f"as{len(labels)}"))
        for node in graph.nodes
    ]
    return replace(graph, nodes=nodes)


def _lacking(
    graph: Amr, other: Amr, pairs: Mapping[int, int]
) -> tuple[frozenset[int], frozenset[int]]:
    """The nodes and edges of `graph` that have no equal in `other`."""

    def triple(edge: Edge, within: Amr, renamed: Mapping[int, int]) -> tuple[object, ...]:
        source, role, target = edge.plain()
        ends = [
            within.nodes[end].label if within.nodes[end].constant else renamed.get(end)
            for end in (source, target)
        ]
        return (":domain", *ends[::-1]) if role == ":mod" else (role.lower(), *ends)

    itself = {node: node for node in range(len(other.nodes))}
    found = {triple(edge, other, itself) for edge in other.edges}
    edges = {i for i, edge in enumerate(graph.edges) if triple(edge, graph, pairs) not in found}
    nodes = {graph.edges[i].target for i in edges if graph.nodes[graph.edges[i].target].constant}
    nodes |= {
        index
        for index, node in enumerate(graph.nodes)
        if not node.constant
        and (index not in pairs or other.nodes[pairs[index]].label != node.label)
    }
    return frozenset(nodes), frozenset(edges)
