"""Decode with the source as the draft.

A correction mostly copies its input. So one decoder pass checks several source tokens at
once, takes the model's own token at the first difference, and then rejoins the source:

    source   He  go    to  school  .
    pass 1   He  goes                    "go" was drafted and refused
    pass 2             to  school  .  </s>

The output is that of plain greedy decoding; the draft only decides how many passes it takes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from gec_core.english.model import AmrGec, Memory
from gec_core.runtime.search import Options, Step
from gec_core.runtime.t5 import END, START

_LONGEST_DRAFT = 24
_DRAFT_WHEN_LOST = 3
_REJOIN_WITHIN = 6
_OPTIONS = 5  # How many of the best tokens a step records.


def _longest_output(source: Sequence[int]) -> int:
    return len(source) * 3 // 2 + 8


def _best(logits: Tensor, count: int) -> list[Options]:
    values, tokens = logits.topk(count)
    values -= logits.logsumexp(dim=1, keepdim=True)
    return [
        dict(zip(*row, strict=True)) for row in zip(tokens.tolist(), values.tolist(), strict=True)
    ]


@dataclass
class _Row:
    source: Sequence[int]
    doubts: Sequence[float]
    path: list[Step] = field(default_factory=list)
    pointer: int = 0  # The source token that should come next.
    lost: bool = False  # Whether the last token was new, so that the pointer is a guess.

    @property
    def done(self) -> bool:
        return bool(self.path) and self.path[-1].token == END

    def inputs(self) -> list[int]:
        """The last token and the draft, which stops where an edit is likely."""
        first = self.pointer + self.lost  # A new token most often replaces one.
        room = _longest_output(self.source) - len(self.path) - 1
        limit = min(
            first + min(_DRAFT_WHEN_LOST if self.lost else _LONGEST_DRAFT, room),
            len(self.source) - 1,
        )
        end = next((i for i in range(first + 1, limit) if self.doubts[i] > 0), limit)
        return [self.path[-1].token if self.path else START, *self.source[first:end]]

    def take(self, draft: Sequence[int], offers: Sequence[Options]) -> None:
        """Follow the model for as long as it agrees with the draft, and one token more."""
        for drafted, offered in zip([*draft, None], offers, strict=True):
            if len(self.path) + 1 == _longest_output(self.source):
                offered = {END: 0.0}
            token = next(iter(offered))
            self.path.append(Step(token, offered))
            ahead = self.source[self.pointer : self.pointer + _REJOIN_WITHIN]
            self.lost = token not in ahead
            if not self.lost:
                self.pointer += ahead.index(token) + 1
            if token != drafted:
                return


@torch.no_grad()
def draft_decode(
    model: AmrGec, memory: Memory, sources: Sequence[Sequence[int]]
) -> list[list[Step]]:
    rows = [_Row(s, d) for s, d in zip(sources, memory.doubts_of(sources), strict=True)]
    state = model.decoder.start(memory.states, memory.layout, max(map(_longest_output, sources)))
    held = rows
    while live := [index for index, row in enumerate(held) if not row.done]:
        if 2 * len(live) <= len(held):  # Copying the cache pays once half the rows are done.
            state = state.select(torch.tensor(live, device=memory.layout.device))
            held = [held[index] for index in live]
        inputs = [[] if row.done else row.inputs() for row in held]
        offers = iter(
            _best(model.next_logits(state, inputs, [len(r.path) for r in held]), _OPTIONS)
        )
        for row, tokens in zip(held, inputs, strict=True):
            if tokens:
                row.take(tokens[1:], [next(offers) for _ in tokens])
    return [row.path for row in rows]


class PlainStepper:
    """One token a pass, for `greedy_search` and `beam_search`."""

    end = END

    def __init__(self, model: AmrGec, memory: Memory, sources: Sequence[Sequence[int]]) -> None:
        self.model, self.limits = model, [_longest_output(source) for source in sources]
        self.state = model.decoder.start(memory.states, memory.layout, max(self.limits))
        self.last, self.written = [START] * len(sources), 0

    def options(self, count: int) -> list[Options]:
        tokens = [[token] for token in self.last]
        offers = _best(
            self.model.next_logits(self.state, tokens, [self.written] * len(tokens)), count
        )
        rows = zip(offers, self.limits, strict=True)
        return [{END: 0.0} if self.written + 1 == limit else offered for offered, limit in rows]

    def advance(self, rows: list[int], tokens: list[int]) -> None:
        if rows != list(range(len(self.last))):
            self.state = self.state.select(torch.tensor(rows, device=self.state.mask.device))
        self.last, self.limits = tokens, [self.limits[row] for row in rows]
        self.written += 1
