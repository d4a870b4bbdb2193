"""Where a corrector's graphs come from: our parser, or a user's own PENMAN file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from gec_core.amr.given import fit_to_sentences
from gec_core.amr.graph import Amr
from gec_core.amr.parser import Parser
from gec_core.amr.sequence_graph import SequenceGraph, sequence_graph
from gec_core.downloads import base_folder
from gec_core.english.model import Lower
from gec_core.runtime.device import Backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.t5 import LowerEncoder
from gec_core.runtime.t5_tokens import Tokens
from gec_core.runtime.weights import Base, load_trained

PARSER_BASE = "flan-t5-base"


@dataclass(frozen=True)
class GraphSource:
    parser: Parser
    # The layers that the parser reads, for a corrector on another base model.
    reader: LowerEncoder | None = None
    given: Mapping[str, Amr] = field(default_factory=dict)  # By sentence, in place of the parser's.
    amr: bool = True  # Without it, there are only the edges between neighbours.

    @classmethod
    def load(cls, settings: dict[str, Any], backend: Backend) -> "GraphSource":
        """The shipped parser, for the corrector that has these `settings`."""
        parser = Parser.from_trained(load_trained("parser")).ready_for(backend)
        reader = None
        if settings["base"] != PARSER_BASE:
            reader = LowerEncoder(Base(base_folder(PARSER_BASE)))
            prepare(reader, backend)
        return cls(parser, reader, amr=(settings["graph"] or {}).get("amr", True))

    def preferring(self, pairs: Iterable[tuple[str, Amr]]) -> "GraphSource":
        """The same, but with these graphs for their sentences."""
        aligned = fit_to_sentences(pairs, self.parser.lexicon)
        return replace(self, given={graph.sentence: graph for graph in aligned})

    def __call__(self, sentences: Sequence[Tokens], lower: Lower) -> list[SequenceGraph]:
        if not self.amr:
            return [sequence_graph(sentence, None) for sentence in sentences]
        states, layout = self.reader(lower.rows) if self.reader else (lower.states, lower.layout)
        sketches = self.parser.sketch(sentences, states, layout)
        return [
            sequence_graph(sentence, self.given.get(sentence.text, sketch))
            for sentence, sketch in zip(sentences, sketches, strict=True)
        ]
