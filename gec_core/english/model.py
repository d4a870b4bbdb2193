"""AMR-GEC: Flan-T5's encoder, the graph encoder, and Flan-T5's decoder."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_core.amr.sequence_graph import SequenceGraph
from gec_core.english.graph_encoder import GraphEncoder
from gec_core.runtime.decoder_state import DecoderState
from gec_core.runtime.packing import Layout, pack_ids
from gec_core.runtime.t5 import START, Decoder, LowerEncoder, UpperEncoder
from gec_core.runtime.t5_tokens import T5Tokenizer, Tokens
from gec_core.runtime.weights import Base


class Lower(NamedTuple):
    """What the frozen lower encoder made of the prefix and each sentence."""

    rows: list[list[int]]
    states: list[Tensor]  # Layer by layer.
    layout: Layout


# Gives each sentence's graph. It may read the lower states, to save a pass of its own.
Graphs = Callable[[Sequence[Tokens], Lower], Sequence[SequenceGraph]]


class Memory(NamedTuple):
    """The encoder's output for the prefix and each sentence."""

    states: Tensor
    layout: Layout
    doubts: Tensor  # For each token, the logit that a correction changes it.

    def doubts_of(self, sources: Sequence[Sequence[int]]) -> list[list[float]]:
        """The doubts of each sentence's own tokens, without the prefix."""
        rows = zip(self.doubts.split(self.layout.lengths), sources, strict=True)
        return [row[-len(source) :].tolist() for row, source in rows]

    def select(self, rows: Sequence[int]) -> "Memory":
        lengths = self.layout.lengths
        states, doubts = (
            torch.cat([parts[row] for row in rows])
            for parts in (self.states.split(lengths), self.doubts.split(lengths))
        )
        return Memory(states, Layout([lengths[row] for row in rows], self.layout.device), doubts)

    def without(self, tokens: Sequence[range]) -> "Memory":
        """The same, with some tokens of each row hidden from the decoder."""
        rows = zip(self.layout.lengths, tokens, strict=True)
        kept = [[place not in own for place in range(length)] for length, own in rows]
        index = torch.tensor(list(chain(*kept)), device=self.layout.device)
        layout = Layout([sum(row) for row in kept], self.layout.device)
        return Memory(self.states[index], layout, self.doubts[index])


class AmrGec(nn.Module):
    def __init__(self, base: Base, settings: dict[str, Any]) -> None:
        super().__init__()
        width = base.config["d_model"]
        self.tokenizer = T5Tokenizer(base.folder)
        self.lower = LowerEncoder(base)
        self.upper = UpperEncoder(base, settings["rank"])
        self.graph = GraphEncoder(width, settings["graph"]) if settings["graph"] else None
        self.detector = nn.Linear(width, 1)
        self.decoder = Decoder(base, settings["rank"])

    def read_lower(self, sentences: Sequence[Tokens]) -> Lower:
        rows = [self.tokenizer.prefix + sentence.ids for sentence in sentences]
        return Lower(rows, *self.lower(rows))

    def encode(self, sentences: Sequence[Tokens], graphs: Graphs | None) -> Memory:
        """Without `graphs`, the graph encoder is left out."""
        lower = self.read_lower(sentences)

        def join(states: Tensor, *, early: bool) -> Tensor:
            if self.graph and graphs and self.graph.early == early:
                return self.graph(states, lower.layout, graphs(sentences, lower))
            return states

        states = join(self.upper(join(lower.states[-1], early=True), lower.layout), early=False)
        return Memory(states, lower.layout, self.detector(states)[:, 0])

    def next_logits(
        self,
        state: DecoderState,
        tokens: Sequence[Sequence[int]],
        written: Sequence[int],
        asked: Sequence[bool] | None = None,
    ) -> Tensor:
        """Packed logits after `tokens`, or those `asked`. Rows follow `written` earlier tokens."""
        ids = torch.tensor(list(chain(*tokens)), device=self.lower.embeddings.device)
        lengths = list(map(len, tokens))
        state.extend(lengths, written)
        states = self.decoder(self.lower.embeddings[ids], lengths, state)
        return self.decoder.logits(states if asked is None else states[ids.new_tensor(asked) > 0])

    def target_logits(self, memory: Memory, targets: Sequence[Sequence[int]]) -> Tensor:
        """Packed logits for every token of `targets`, by teacher forcing."""
        state = self.decoder.start(memory.states, memory.layout)
        return self.next_logits(
            state, [[START, *target[:-1]] for target in targets], [0] * len(targets)
        )

    def likelihoods(
        self, memory: Memory, stems: Sequence[Sequence[int]], endings: Sequence[Sequence[list[int]]]
    ) -> list[list[float]]:
        """For each row, the log probability of each of its endings after its stem.

        One pass reads each stem once, and every ending as a row that shares the stem's slots.
        """
        starts = [[START, *stem] for stem in stems]
        owners = [row for row, own in enumerate(endings) for _ in own]
        wanted = list(chain(*endings))
        rows = [start[:-1] for start in starts]
        rows += [[starts[row][-1], *end[:-1]] for row, end in zip(owners, wanted, strict=True)]
        lengths, count = list(map(len, rows)), len(stems)
        state = self.decoder.start(memory.states, memory.layout)
        state.extend(lengths[:count], [0] * count)
        state = state.select([*range(count), *owners])
        state.extend([0] * count + lengths[count:], list(map(len, state.fed)))
        ids, targets = (pack_ids(own, memory.layout.device)[0] for own in (rows, wanted))
        states = self.decoder(self.lower.embeddings[ids], lengths, state)
        logits = self.decoder.logits(states[-len(targets) :])
        losses = iter(functional.cross_entropy(logits, targets, reduction="none").tolist())
        return [[-sum(islice(losses, len(ending))) for ending in own] for own in endings]
