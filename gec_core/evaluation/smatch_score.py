"""Smatch (Cai and Knight 2013), by the reference implementation."""

import random
from collections.abc import Sequence

import smatch

from gec_core.amr.graph import Amr
from gec_core.evaluation.counts import Counts


class _Repeatable(random.Random):
    """Smatch reseeds from the clock before each restart; this ignores that."""

    def seed(self, a: object = None, version: int = 2) -> None:
        if a is not None:
            super().seed(str(a), version)


def smatch_counts(graphs: Sequence[Amr], gold: Sequence[Amr]) -> list[Counts]:
    """Matching triples for each pair of graphs."""
    counts = []
    for graph, reference in zip(graphs, gold, strict=True):
        smatch.random = _Repeatable(0)
        smatch.match_triple_dict.clear()
        texts = (" ".join(g.penman().split()) for g in (graph, reference))
        counts.append(Counts(*smatch.get_amr_match(*texts)))
    return counts
