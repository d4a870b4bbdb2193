"""Score graphs against gold ones: their Smatch, and their alignment to words."""

import json
from collections.abc import Sequence
from pathlib import Path

from gec_core.amr.comparison import compare
from gec_core.amr.given import fit_to_sentences
from gec_core.amr.graph import Amr
from gec_core.amr.lexicon import Lexicon
from gec_core.corpora import read_lines
from gec_core.evaluation.counts import Counts


def smatch_counts(graphs: Sequence[Amr], gold: Sequence[Amr]) -> list[Counts]:
    """Matching triples for each pair of graphs."""
    compared = (compare(*pair) for pair in zip(graphs, gold, strict=True))
    return [Counts(c.matched, c.first.triples, c.second.triples) for c in compared]


def alignment_counts(path: Path, graphs: Sequence[Amr], lexicon: Lexicon) -> list[Counts]:
    """A node is right if its word lies in the span that the annotators gave it.

    `path` has Blodgett and Schneider's alignments, one sentence a line, for some of `graphs`.
    """
    by_sentence = {graph.sentence: graph for graph in graphs}
    rows = [json.loads(line) for line in read_lines(path) if line]
    rows = [row for row in rows if " ".join(row["tokens"]) in by_sentence]
    sentences = [" ".join(row["tokens"]) for row in rows]
    aligned = fit_to_sentences(((s, by_sentence[s]) for s in sentences), lexicon)
    counts = []
    for row, graph in zip(rows, aligned, strict=True):
        wanted: dict[str, set[int]] = {}
        for span in row["alignments"]:
            for node in span["nodes"]:
                wanted.setdefault(node["var"] + node.get("role", ""), set()).update(span["tokens"])
        wanted = {node.name: wanted[node.name] for node in graph.nodes if node.name in wanted}
        found = {
            node.name: graph.sentence.count(" ", 0, graph.words[node.word].start)
            for node in graph.nodes
            if node.word is not None
        }
        right = sum(token in wanted.get(name, ()) for name, token in found.items())
        counts.append(Counts(right, len(found), len(wanted)))
    return counts
