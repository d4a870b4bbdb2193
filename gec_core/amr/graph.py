"""An AMR graph whose nodes are aligned to words, and its PENMAN text.

    The boy doesn't go.        (g / go-02          go-02 ↔ go
                                  :ARG0 (b / boy)  boy   ↔ boy
                                  :polarity -)     -     ↔ n't

Constants such as `-` are nodes too, since they have words of their own.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import penman
from penman.models.amr import model as amr_model

from gec_core.text.words import Word


class Node(NamedTuple):
    label: str
    constant: bool = False
    word: int | None = None  # An index into the graph's words.
    name: str = ""  # Its place in the PENMAN text that it was read from, if any.


class Edge(NamedTuple):
    """As PENMAN writes it, from the top down, so a role may be inverted (`:ARG0-of`)."""

    source: int
    role: str
    target: int

    def plain(self) -> "Edge":
        """The same relation without inversion."""
        if amr_model.is_role_inverted(self.role):
            return Edge(self.target, amr_model.invert_role(self.role), self.source)
        return self


@dataclass(frozen=True)
class Amr:
    """A connected graph. `str` gives its PENMAN text, with the alignments in comments."""

    sentence: str
    words: Sequence[Word]
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    top: int = 0
    repairs: tuple[str, ...] = ()  # What had to be mended or made up, in plain words.

    def variables(self) -> list[str]:
        """Each node's name in PENMAN. A constant stands for itself."""
        used: Counter[str] = Counter()
        names = []
        for node in self.nodes:
            letter = node.label[0] if "a" <= node.label[0] <= "z" else "x"
            used[letter] += not node.constant
            number = used[letter] if used[letter] > 1 else ""
            names.append(node.label if node.constant else f"{letter}{number}")
        return names

    def penman(self) -> str:
        """The graph alone, without comments."""
        names = self.variables()
        below: list[list[Edge]] = [[] for _ in self.nodes]
        for edge in sorted(self.edges, key=lambda edge: (len(edge.role), edge.role)):
            below[edge.source].append(edge)
        written = set()

        def write(index: int) -> object:
            if self.nodes[index].constant or index in written:
                return names[index]
            written.add(index)
            branches = [(edge.role, write(edge.target)) for edge in below[index]]
            return names[index], [("/", self.nodes[index].label), *branches]

        return str(penman.format(penman.Tree(write(self.top)), indent=4))

    def places(self) -> list[str]:
        """Each node's variable. A constant goes by its parent's, with its role: `p:polarity`."""
        places = self.variables()
        for edge in self.edges:
            if self.nodes[edge.target].constant:
                places[edge.target] = places[edge.source] + edge.role
        return places

    def __str__(self) -> str:
        pairs = zip(self.places(), self.nodes, strict=True)
        comments = {
            "snt": self.sentence.split(),
            "tok": ["".join(word.text.split()) for word in self.words],
            "alignments": [
                f"{place}~{node.word}" for place, node in pairs if node.word is not None
            ],
        }
        lines = [" ".join([f"# ::{key}", *values]) for key, values in comments.items()]
        return "\n".join([*lines, self.penman()])

    def aligned(self, words: Sequence[int | None]) -> "Amr":
        nodes = [node._replace(word=word) for node, word in zip(self.nodes, words, strict=True)]
        return replace(self, nodes=nodes)
