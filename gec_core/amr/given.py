"""Graphs that a user brings, from SPRING or another parser, to stand in for our parser's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gec_core.amr.aligner import align
from gec_core.amr.graph import Amr
from gec_core.amr.lexicon import Lexicon, word_forms
from gec_core.amr.reading import read_graphs
from gec_core.errors import InputError
from gec_core.text.words import split_words

MOST_NODES = 300
_MOST_EXTRA_EDGES = 100  # Beyond a tree's. A dense graph takes minutes to draw.


def _key(sentence: str) -> str:
    """Parsers tokenise, and change quotes, so only letters and digits tell sentences apart."""
    return "".join(filter(str.isalnum, sentence))


def _exact(sentence: str) -> str:
    return "".join(sentence.split())


class GivenGraphs:
    """The graphs of a PENMAN file, found by their sentences."""

    def __init__(self, text: str) -> None:
        self.graphs = read_graphs(text)
        if not self.graphs:
            raise InputError("This holds no PENMAN graph.")
        for number, graph in enumerate(self.graphs, 1):
            if not graph.sentence and graph.nodes[0].label != "amr-empty":
                raise InputError(f"Graph {number} has no “# ::snt” line with its sentence.")
            require_small(graph)
        self._by_sentence = {
            key(graph.sentence): graph for key in (_key, _exact) for graph in self.graphs
        }
        self._asked: set[str] = set()

    def find(self, sentence: str) -> Amr | None:
        self._asked.add(_key(sentence))
        return self._by_sentence.get(_exact(sentence)) or self._by_sentence.get(_key(sentence))

    def unused(self) -> Iterator[Amr]:
        """The graphs whose sentences were never asked for."""
        return (graph for graph in self.graphs if _key(graph.sentence) not in self._asked)


def require_small(graph: Amr) -> None:
    if len(graph.nodes) > MOST_NODES:
        raise InputError(f"A graph has {len(graph.nodes):,} nodes, and the limit is {MOST_NODES}.")
    if len(graph.edges) > len(graph.nodes) + _MOST_EXTRA_EDGES:
        raise InputError(f"A graph may have at most {_MOST_EXTRA_EDGES} more edges than nodes.")


def fit_to_sentences(pairs: Iterable[tuple[str, Amr]], lexicon: Lexicon) -> list[Amr]:
    """Align each graph to a sentence's words. Nodes that came aligned to them stay so."""
    graphs = [_on(sentence, graph) for sentence, graph in pairs]
    if not graphs:
        return []
    return [
        align(graph, forms, lexicon.derived, guess=False)[0]
        for graph, forms in zip(graphs, word_forms([g.words for g in graphs]), strict=True)
    ]


def _on(sentence: str, graph: Amr) -> Amr:
    words = split_words(sentence)
    if [_key(word.text) for word in words] != [_key(word.text) for word in graph.words]:
        graph = graph.aligned([None] * len(graph.nodes))
    return replace(graph, sentence=sentence, words=words)


def edited(original: Amr, text: str, lexicon: Lexicon) -> Amr:
    """The graph after its PENMAN was edited. Nodes that were left alone keep their words."""
    graphs = read_graphs(text)
    if len(graphs) != 1:
        raise InputError(f"Write one graph in brackets. This has {len(graphs)}.")
    require_small(graphs[0])
    known = {
        (name, node.label): node.word
        for name, node in zip(original.places(), original.nodes, strict=True)
    }
    graph = replace(graphs[0], words=original.words)
    graph = graph.aligned([known.get((node.name, node.label)) for node in graph.nodes])
    return fit_to_sentences([(original.sentence, graph)], lexicon)[0]
