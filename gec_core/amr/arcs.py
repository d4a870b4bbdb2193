"""Draw a sequence-AMR graph as the paper's Figure 3 does: tokens in a row, with arcs.

AMR edges arch over the row. Forward and backward edges run beneath it.
"""

from collections.abc import Collection, Sequence
from itertools import accumulate
from xml.etree.ElementTree import Element, SubElement, tostring

from gec_core.amr.drawing import GREEN, GREY, PALE_GREEN, printable
from gec_core.amr.graph import Amr
from gec_core.amr.network import word_tokens
from gec_core.amr.roles import meaning
from gec_core.amr.sequence_graph import BACKWARD, FORWARD, SequenceGraph, is_amr
from gec_core.runtime.t5_tokens import Tokens

AMR = "AMR"
FAMILIES = (AMR, FORWARD, BACKWARD)
_COLOURS = {AMR: GREEN, FORWARD: "#2563b0", BACKWARD: "#b35a00"}
_MASKED = "#9aa3a1"
_LETTER, _GAP, _BOX, _LEVEL, _MARGIN = 9, 12, 30, 26, 14  # pixels


def _add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    named = {name.strip("_").replace("_", "-"): str(value) for name, value in attributes.items()}
    element = SubElement(parent, tag, named)
    element.text = printable(text)
    return element


def _levels(spans: Sequence[tuple[int, int]]) -> list[int]:
    """How high each arc runs: above every shorter one that it overlaps."""
    levels = [0] * len(spans)
    for index in sorted(range(len(spans)), key=lambda i: spans[i][1] - spans[i][0]):
        left, right = spans[index]
        levels[index] = 1 + max(
            level
            for level, (a, b) in zip(levels, spans, strict=True)
            if (a < right and left < b) or (a, b) == (left, right)
        )
    return levels


def arcs_svg(
    tokens: Tokens, amr: Amr, graph: SequenceGraph, shown: Collection[str] = FAMILIES
) -> str:
    texts = [tokens.text[tokens.offset(i) : end].strip() for i, end in enumerate(tokens.ends)]
    texts = [text or "␣" for text in texts[:-1]] + ["</s>"]
    widths = [max(_LETTER * sum(1 + (ord(c) > 0x2E7F) for c in text) + 16, 46) for text in texts]
    edges = list(accumulate((width + _GAP for width in widths), initial=_MARGIN))
    centres = [left + width / 2 for left, width in zip(edges, widths, strict=False)]
    links = [i for i, edge in enumerate(graph.edges) if is_amr(edge) and AMR in shown]
    spans = [(min(graph.edges[i][::2]), max(graph.edges[i][::2])) for i in links]
    levels = dict(zip(links, _levels(spans), strict=True))
    top = 2 * _MARGIN + _LEVEL * max(levels.values(), default=0)
    size = {"width": str(edges[-1]), "height": str(top + _BOX + 56)}
    svg = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    svg.attrib |= {"viewBox": "0 0 {width} {height}".format(**size), "text-anchor": "middle"}
    svg.set("font-family", "Helvetica, sans-serif")
    _add(svg, "rect", fill="white", **size)

    labels = []
    for index, edge in enumerate(graph.edges):
        family, masked = AMR if is_amr(edge) else edge.role, index in graph.masked_edges
        if family not in shown:
            continue
        start, end = centres[edge.source], centres[edge.target]
        colour = _MASKED if masked else _COLOURS[family]
        if family == AMR:
            rise = _LEVEL * levels[index]
            start += 9 if end > start else -9  # Arcs leave beside where they arrive.
            tip = f"{edge.role}: {meaning(edge.role)}"
            _arc(svg, (start, end), top, -rise, colour, family, tip, masked=masked)
            labels.append(
                ("[MASK]" if masked else edge.role, (start + end) / 2, top - rise, colour)
            )
        else:
            inset = 14 if family == FORWARD else -5
            drop = 16 if family == FORWARD else 38
            ends = (start + inset, end - inset)
            _arc(svg, ends, top + _BOX, drop, colour, family, family, masked=masked)
    for text, x, y, colour in labels:
        halo = {"stroke": "white", "stroke_width": 5, "paint_order": "stroke"}
        _add(svg, "text", text, x=x, y=y + 4, fill=colour, font_size=12, **halo)

    words = word_tokens(tokens, amr.words)
    for index, (text, left, width) in enumerate(zip(texts, edges, widths, strict=False)):
        masked = index in graph.masked_nodes
        linked = "".join(f" w{word}" for word, own in enumerate(words) if index in own)
        group = _add(svg, "g", class_="node" + " masked" * masked + linked)
        paint = {"fill": GREY, "stroke": GREY} if masked else {"fill": PALE_GREEN, "stroke": GREEN}
        _add(group, "rect", x=left, y=top, width=width, height=_BOX, rx=6, **paint)
        ink = {"fill": "white", "text_decoration": "line-through"} if masked else {}
        _add(group, "text", text, x=centres[index], y=top + 20, font_size=15, **ink)
    return tostring(svg, encoding="unicode")


def _arc(
    svg: Element,
    ends: tuple[float, float],
    y: float,
    rise: float,
    colour: str,
    family: str,
    tip: str,
    *,
    masked: bool,
) -> None:
    start, end = ends
    group = _add(svg, "g", class_=f"edge {family}" + " masked" * masked)
    _add(group, "title", tip)
    head = y + (7 if rise > 0 else -7)
    bend = y + rise * 1.27  # A curve like this reaches three quarters of the way to its handles.
    line = {"fill": "none", "stroke": colour, "stroke_dasharray": "4 3" if masked else "none"}
    _add(group, "path", d=f"M{start},{y} C{start},{bend} {end},{bend} {end},{head}", **line)
    _add(group, "path", d=f"M{end},{y} L{end - 4},{head} L{end + 4},{head} Z", fill=colour)
