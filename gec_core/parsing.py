"""Sentences to AMR graphs, with the shipped parser."""

from collections.abc import Sequence
from itertools import islice

from gec_core.amr.graph import Amr, Edge, Node
from gec_core.amr.parser import EMPTY
from gec_core.engine import english_corrector
from gec_core.runtime.packing import batch_by_length
from gec_core.text.plan import readable, require_text
from gec_core.text.sentences import Span, cut_long
from gec_core.text.words import Word
from gec_core.turns import LOCK

_BATCH = 1024  # token places


def parse_many(sentences: Sequence[str]) -> list[Amr]:
    for sentence in sentences:
        require_text(sentence)
    sentences = [readable(sentence) for sentence in sentences]
    cuts = [list(cut_long(sentence, Span(0, len(sentence)))) for sentence in sentences]
    pieces = [
        s[start:end] for s, spans in zip(sentences, cuts, strict=True) for start, end in spans
    ]
    graphs = iter(_parse_pieces(pieces))
    return [
        _join(s, spans, list(islice(graphs, len(spans))))
        for s, spans in zip(sentences, cuts, strict=True)
    ]


def _parse_pieces(pieces: Sequence[str]) -> list[Amr]:
    if not pieces:
        return []
    corrector = english_corrector()
    model, parser = corrector.model, corrector.source.parser
    tokens = model.tokenizer.encode(pieces)
    graphs: dict[int, Amr] = {}
    for batch in batch_by_length([len(t.ids) for t in tokens], _BATCH):
        sources = [tokens[index] for index in batch]
        with LOCK:
            _, states, layout = model.read_lower(sources)
            graphs |= zip(batch, parser.name(parser.sketch(sources, states, layout)), strict=True)
    return [graphs[index] for index in range(len(pieces))]


def _join(sentence: str, spans: Sequence[Span], parts: Sequence[Amr]) -> Amr:
    """One graph for a sentence. The pieces of a long one go under `multi-sentence`."""
    nodes = [Node("multi-sentence", word=0)] if len(parts) > 1 else []
    words: list[Word] = []
    edges: list[Edge] = []
    for number, (span, part) in enumerate(zip(spans, parts, strict=True), 1):
        first = len(nodes)
        if len(parts) > 1:
            edges.append(Edge(0, f":snt{number}", first + part.top))
        nodes += [n if n.word is None else n._replace(word=n.word + len(words)) for n in part.nodes]
        edges += [Edge(first + source, role, first + target) for source, role, target in part.edges]
        words += [
            Word(text, span.start + start, span.start + end) for text, start, end in part.words
        ]
    if len(parts) == 1:
        return Amr(sentence, words, nodes, edges, parts[0].top)
    joined = f"This long sentence was parsed in {len(parts)} parts, joined by multi-sentence."
    return Amr(sentence, words, nodes or [EMPTY], edges, repairs=(joined,) * bool(parts))
