"""Run the English model over many sentences, with any search. The plain searches are here too."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from gec_core.english.model import AmrGec, Graphs, Memory
from gec_core.english.rewrite import Rewrite
from gec_core.runtime import kernels
from gec_core.runtime.packing import batch_by_length, pack_ids
from gec_core.runtime.search import Options, Step, beam_search, greedy_search
from gec_core.runtime.t5 import END, START

# Gives the steps that write each sentence, from the encoder's output and the source tokens.
Search = Callable[[AmrGec, Memory, Sequence[Sequence[int]]], list[list[Step]]]
# Improves a batch's rewrites, while the encoder's output for them is at hand.
Mend = Callable[[AmrGec, Memory, Sequence[Rewrite]], list[Rewrite]]

BEAM = 4
_BATCH = 2048  # Token places; the decoder keeps about 0.15 MB for each.


def longest_output(source: Sequence[int]) -> int:
    return len(source) * 3 // 2 + 8


def best_options(logits: Tensor, count: int) -> list[Options]:
    """The likeliest tokens of each row."""
    if logits.is_cpu:
        values = torch.empty(len(logits), count)
        tokens = torch.zeros_like(values, dtype=torch.long)
        kernels.likeliest(logits.numpy(), tokens.numpy(), values.numpy())
    else:
        values, tokens = logits.log_softmax(dim=1).topk(count)
    return [
        dict(zip(*row, strict=True)) for row in zip(tokens.tolist(), values.tolist(), strict=True)
    ]


class PlainStepper:
    """One token a pass, for `greedy_search` and `beam_search`."""

    end = END

    def __init__(self, model: AmrGec, memory: Memory, sources: Sequence[Sequence[int]]) -> None:
        self.model, self.limits = model, [longest_output(source) for source in sources]
        self.state = model.decoder.start(memory.states, memory.layout)
        self.last, self.written = [START] * len(sources), 0

    def options(self, count: int) -> list[Options]:
        tokens = [[token] for token in self.last]
        offers = best_options(
            self.model.next_logits(self.state, tokens, [self.written] * len(tokens)), count
        )
        rows = zip(offers, self.limits, strict=True)
        return [{END: 0.0} if self.written + 1 == limit else offered for offered, limit in rows]

    def advance(self, rows: list[int], tokens: list[int]) -> None:
        self.state = self.state.select(rows)
        self.last, self.limits = tokens, [self.limits[row] for row in rows]
        self.written += 1


def greedy_decode(
    model: AmrGec, memory: Memory, sources: Sequence[Sequence[int]]
) -> list[list[Step]]:
    return greedy_search(PlainStepper(model, memory, sources), len(sources))


def beam_decode(
    model: AmrGec, memory: Memory, sources: Sequence[Sequence[int]]
) -> list[list[Step]]:
    return beam_search(PlainStepper(model, memory, sources), len(sources), BEAM)


@torch.inference_mode()
def rewrite_all(
    model: AmrGec,
    sentences: Sequence[str],
    graphs: Graphs | None,
    search: Search,
    mend: Mend | None = None,
) -> list[Rewrite]:
    """The model's own output, before any guard."""
    tokens = model.tokenizer.encode(sentences)
    rewrites: dict[int, Rewrite] = {}
    for batch in batch_by_length([len(t.ids) for t in tokens], _BATCH):
        sources = [tokens[index] for index in batch]
        memory = model.encode(sources, graphs)
        ids = [source.ids for source in sources]
        rows = zip(sources, search(model, memory, ids), memory.doubts_of(ids), strict=True)
        found = [Rewrite.of(model.tokenizer, *row) for row in rows]
        rewrites |= zip(batch, mend(model, memory, found) if mend else found, strict=True)
    return [rewrites[index] for index in range(len(tokens))]


@torch.inference_mode()
def second_opinions(model: AmrGec, graphs: Graphs, rewrites: Sequence[Rewrite]) -> list[Rewrite]:
    """Another model's rewrites, with this one's log probability of each token."""
    reviewed = list(rewrites)
    for batch in batch_by_length([len(rewrite.output.ids) for rewrite in rewrites], _BATCH // 4):
        targets = [rewrites[index].output.ids for index in batch]
        logits = model.target_logits(
            model.encode([rewrites[i].source for i in batch], graphs), targets
        )
        wanted, layout = pack_ids(targets, logits.device)
        scores = logits.log_softmax(dim=1).gather(1, wanted[:, None])[:, 0]
        for index, own in zip(batch, scores.split(layout.lengths), strict=True):
            reviewed[index] = replace(rewrites[index], second=own.tolist())
    return reviewed
