"""Draw an AMR graph. Whatever a sentence holds stays text in the drawing.

A node has the SVG class `w3` if it is aligned to word 3, so that a page can link the two.
"""

import threading
from collections import Counter

import graphviz
import pygraphviz
import regex

from gec_core.amr.comparison import Side
from gec_core.amr.given import require_small
from gec_core.amr.graph import Amr, Node
from gec_core.amr.roles import meaning

GREEN, PALE_GREEN, GREY, PURPLE = "#1f6f63", "#e6f2ef", "#66726f", "#7a3fb8"
_CONSTANT = {"fillcolor": "#fdf3dd", "color": "#9a6b00"}
_NEGATION = {"fillcolor": "#b3261e", "color": "#b3261e", "fontcolor": "white"}
_UNALIGNED = {"style": "rounded,filled,dashed", "fillcolor": "white", "color": GREY}
_DIFFERENT = {"color": PURPLE, "fontcolor": PURPLE, "penwidth": "3"}
_LOCK = threading.Lock()  # Graphviz keeps global state.


def printable(text: str) -> str:
    """XML cannot hold control characters."""
    return regex.sub(r"\p{C}", "\ufffd", text)


def _label(*lines: str) -> str:
    escaped = (graphviz.escape(printable(line).replace("&", "&amp;")) for line in lines)
    return graphviz.nohtml(r"\n".join(escaped))


def to_dot(graph: Amr, different: Side | None = None) -> str:
    """Each node shows its concept, with its word beneath if that differs."""
    font = {"fontname": "Helvetica", "fontsize": "13"}
    dot = graphviz.Digraph(
        graph_attr={"bgcolor": "white", "pad": "0.15", "ranksep": "0.35", "tooltip": " "},
        node_attr=font
        | {"shape": "box", "style": "rounded,filled", "color": GREEN, "fillcolor": PALE_GREEN},
        edge_attr=font | {"fontsize": "11", "color": GREY, "arrowsize": "0.7"},
    )
    parents = Counter(edge.target for edge in graph.edges) + Counter([graph.top])
    negations = {edge.target for edge in graph.edges if edge.role == ":polarity"}
    for index, node in enumerate(graph.nodes):
        style = _style(node, negation=index in negations and node.label == "-")
        if parents[index] > 1:
            style["peripheries"] = "2"
        if different and index in different.nodes:
            style |= _DIFFERENT | {"fillcolor": "#f3eafc"}
        word = "" if node.word is None else graph.words[node.word].text
        own = word.lower() in ("", node.label.strip('"').lower())
        dot.node(str(index), _label(node.label, *[f"“{word}”"] * (not own)), tooltip=" ", **style)
    for index, (source, role, target) in enumerate(graph.edges):
        tip = _label(f"{role}: {meaning(role)}")
        style = _DIFFERENT if different and index in different.edges else {}
        ends = str(source), str(target)
        dot.edge(*ends, _label(f" {role} "), tooltip=tip, labeltooltip=tip, **style)
    return str(dot.source)


def _style(node: Node, *, negation: bool) -> dict[str, str]:
    style = (
        {"class": "unaligned", **_UNALIGNED} if node.word is None else {"class": f"w{node.word}"}
    )
    if node.constant and node.word is not None:
        style |= _CONSTANT | {"style": "filled"}
    return style | (_NEGATION if negation else {})


def to_svg(graph: Amr, different: Side | None = None) -> str:
    require_small(graph)
    drawing = pygraphviz.AGraph(string=to_dot(graph, different))
    with _LOCK:
        return str(drawing.draw(format="svg", prog="dot").decode())
