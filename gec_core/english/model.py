"""AMR-GEC: Flan-T5's encoder, the graph encoder, and Flan-T5's decoder."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from gec_core.amr.graph import Amr
from gec_core.amr.parser import Parser
from gec_core.amr.sequence_graph import sequence_graph
from gec_core.english.graph_encoder import GraphEncoder
from gec_core.runtime.packing import Layout, pack_ids
from gec_core.runtime.t5 import START, Decoder, DecoderState, LowerEncoder, UpperEncoder
from gec_core.runtime.t5_tokens import T5Tokenizer, Tokens
from gec_core.runtime.weights import Base


class Memory(NamedTuple):
    """The encoder's output for the prefix and each sentence."""

    states: Tensor
    layout: Layout
    doubts: Tensor  # For each token, the logit that a correction changes it.

    def doubts_of(self, sources: Sequence[Sequence[int]]) -> list[list[float]]:
        """The doubts of each sentence's own tokens, without the prefix."""
        rows = zip(self.doubts.split(self.layout.lengths), sources, strict=True)
        return [row[-len(source) :].tolist() for row, source in rows]


class AmrGec(nn.Module):
    def __init__(self, base: Base, settings: dict[str, Any]) -> None:
        super().__init__()
        width = base.config["d_model"]
        self.tokenizer = T5Tokenizer(base.folder)
        self.lower = LowerEncoder(base)
        self.upper = UpperEncoder(base, settings["rank"])
        self.graph = GraphEncoder(width, **settings["graph"]) if settings["graph"] else None
        self.detector = nn.Linear(width, 1)
        self.decoder = Decoder(base, settings["rank"])

    def read_lower(self, sentences: Sequence[Tokens]) -> tuple[list[Tensor], Layout]:
        return self.lower([self.tokenizer.prefix + sentence.ids for sentence in sentences])

    def encode(self, sentences: Sequence[Tokens], graphs: Parser | Sequence[Amr | None]) -> Memory:
        """Read sentences with the given `graphs`, or with those that a parser finds.

        The parser reads the frozen lower layers, so it costs no second pass through T5.
        """
        lower, layout = self.read_lower(sentences)
        states = self.upper(lower[-1], layout)
        if self.graph:
            amrs = graphs.sketch(sentences, lower, layout) if isinstance(graphs, Parser) else graphs
            joined = [sequence_graph(*pair) for pair in zip(sentences, amrs, strict=True)]
            states = self.graph(states, layout, joined)
        return Memory(states, layout, self.detector(states)[:, 0])

    def next_logits(
        self, state: DecoderState, tokens: Sequence[Sequence[int]], written: Sequence[int]
    ) -> Tensor:
        """Packed logits after each of `tokens`, whose rows follow `written` earlier ones."""
        ids, layout = pack_ids(tokens, state.mask.device)
        before = torch.tensor(written, device=ids.device)
        return self.decoder(self.lower.embeddings[ids], layout, state, before)

    def target_logits(self, memory: Memory, targets: Sequence[Sequence[int]]) -> Tensor:
        """Packed logits for every token of `targets`, by teacher forcing."""
        state = self.decoder.start(memory.states, memory.layout)
        return self.next_logits(
            state, [[START, *target[:-1]] for target in targets], [0] * len(targets)
        )
