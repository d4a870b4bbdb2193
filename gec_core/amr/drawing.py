"""Draw an AMR graph. Whatever a sentence holds stays text in the drawing."""

import threading

import graphviz
import pygraphviz
import regex

from gec_core.amr.graph import Amr
from gec_core.errors import InputError

MOST_NODES = 300
_LOCK = threading.Lock()  # Graphviz keeps global state.


def _label(text: str) -> str:
    return str(graphviz.escape(regex.sub(r"\p{C}", "\ufffd", text).replace("&", "&amp;")))


def to_dot(graph: Amr) -> str:
    """Each node shows its concept, with its word beneath if that differs."""
    font = {"fontname": "Helvetica", "fontsize": "13"}
    dot = graphviz.Digraph(
        graph_attr={"bgcolor": "white", "pad": "0.15", "ranksep": "0.35"},
        node_attr=font
        | {"shape": "box", "style": "rounded,filled", "color": "#1f6f63", "fillcolor": "#e6f2ef"},
        edge_attr=font | {"fontsize": "11", "color": "#66726f", "arrowsize": "0.7"},
    )
    for index, node in enumerate(graph.nodes):
        word = "" if node.word is None else graph.words[node.word].text
        lines = [node.label] + [f"“{word}”"] * (
            word.lower() not in ("", node.label.strip('"').lower())
        )
        style = (
            {"style": "filled", "fillcolor": "#fdf3dd", "color": "#9a6b00"} if node.constant else {}
        )
        dot.node(str(index), graphviz.nohtml(r"\n".join(map(_label, lines))), **style)
    for source, role, target in graph.edges:
        dot.edge(str(source), str(target), _label(f" {role} "))
    return str(dot.source)


def to_svg(graph: Amr) -> str:
    if len(graph.nodes) > MOST_NODES:
        raise InputError(
            f"This graph has {len(graph.nodes):,} nodes, and at most {MOST_NODES} can be drawn."
        )
    with _LOCK:
        return str(pygraphviz.AGraph(string=to_dot(graph)).draw(format="svg", prog="dot").decode())
