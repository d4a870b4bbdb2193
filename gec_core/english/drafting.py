"""Decode with the source as the draft.

A correction mostly copies its input. So one decoder pass checks several source tokens at
once, takes the model's own token at the first difference, and then rejoins the source:

    source   He  go    to  school  .
    pass 1   He  goes                    "go" was drafted and refused
    pass 2             to  school  .  </s>

`draft_decode` gives the output of plain greedy decoding; the draft only decides how many
passes it takes. `trusting_decode` also copies, unasked, each token that the encoder's head has
cleared. So it stops after a sentence's last doubtful token, and skips a clear sentence whole.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from gec_core.english.decoding import best_options, longest_output
from gec_core.english.model import AmrGec, Memory
from gec_core.runtime.search import Options, Step
from gec_core.runtime.t5 import END, START

_CLEAR = -3.0  # The logit of a doubt of 5%.
_REJOINED = 3  # So many source tokens in a row show where the model is in the source.
_REJOIN_WITHIN = 8
_MOVED_OVER = 6
_LONGEST_DRAFT = 32
_COMMON = 130  # T5's tokens are in order of frequency, and the commonest are mostly inserted.
_COMMA, _AN, _A = 6, 46, (3, 9)
_OPTIONS = 5  # How many of the best tokens a step records.


@dataclass
class _Row:
    source: Sequence[int]
    doubts: Sequence[float]
    clear: float  # A token with a lower doubt is copied.
    path: list[Step] = field(default_factory=list)
    pointer: int = 0  # The source token that should come next.
    matched: int = _REJOINED  # How many tokens in a row were the source's.
    anchor: tuple[int, int] = (0, 0)  # The pointer and the path's length, when last rejoined.
    wary_until: int = -1

    def __post_init__(self) -> None:
        # The head cannot hear how the next word starts, so it never clears "a" or "an".
        self.doubts = [
            max(doubt, self.clear + 0.01) if token == _AN or (token, after) == _A else doubt
            for doubt, token, after in zip(
                self.doubts, self.source, [*self.source[1:], END], strict=True
            )
        ]
        self.last_doubt = max((i for i, d in enumerate(self.doubts) if d > self.clear), default=-1)
        self._copy_if_clear()

    @property
    def done(self) -> bool:
        return bool(self.path) and self.path[-1].token == END

    def plan(self, least_chance: float) -> tuple[list[int], list[bool]]:
        """The tokens to feed, and for each whether the model is asked what follows it.

        The draft stops where the chance that the model is still copying falls too low.
        """
        room = longest_output(self.source) - len(self.path) - 1
        needed = max(self.last_doubt, self.pointer + _REJOINED - self.matched - 1)
        limit = min(self.pointer + min(_LONGEST_DRAFT, room), needed, len(self.source) - 1)
        end, chance = self.pointer, 1.0 if self.matched else 0.6
        while end < limit:
            if end > self.pointer and self.doubts[end] > _CLEAR:
                chance *= 1 - 0.4 * (1 + math.tanh(self.doubts[end] / 2))
            if chance < least_chance:
                break
            end += 1
        asked = [
            self.matched + at - self.pointer < _REJOINED
            or at <= self.wary_until
            or self.doubts[at] > self.clear
            for at in range(self.pointer, end + 1)
        ]
        last = self.path[-1].token if self.path else START
        return [last, *self.source[self.pointer : end]], asked

    def take(self, asked: Sequence[bool], offers: Sequence[Options]) -> None:
        """Follow the model for as long as it agrees with the draft, and one token more."""
        answers = iter(offers)
        for ask in asked:
            offered = next(answers) if ask else {self.source[self.pointer]: 0.0}
            if len(self.path) + 1 == longest_output(self.source):
                offered = {END: 0.0}
            token = next(iter(offered))
            self.path.append(Step(token, offered))
            if token == END:
                return
            if token != self.source[self.pointer]:
                self._depart(token)
                return
            self.pointer, self.matched = self.pointer + 1, self.matched + 1
            if self.matched >= _REJOINED:
                self._rejoin()
        self._copy_if_clear()

    def _depart(self, token: int) -> None:
        # A common token is soon found again by chance, so only a close one counts.
        reach = 3 if token < _COMMON and self.matched >= _REJOINED else _REJOIN_WITHIN
        for start in (self.pointer, self.anchor[0]):
            if token in (ahead := self.source[start : self.pointer + reach]):
                self.pointer, self.matched = start + ahead.index(token) + 1, 1
                return
        old = self.source[self.pointer]
        inserted = token < _COMMON <= old or token == _COMMA < old or not self.matched
        self.pointer, self.matched = min(self.pointer + (not inserted), len(self.source) - 1), 0

    def _rejoin(self) -> None:
        if self.pointer - self.anchor[0] > len(self.path) - self.anchor[1]:
            # Tokens were left out. The model may mean to put them back soon, so it is asked.
            self.wary_until = min(self.pointer + _MOVED_OVER, len(self.source) - 1)
            self.last_doubt = max(self.last_doubt, self.wary_until)
        self.anchor = self.pointer, len(self.path)

    def _copy_if_clear(self) -> None:
        if self.matched >= _REJOINED and self.pointer > self.last_doubt:
            self.path += [Step(token, {token: 0.0}) for token in self.source[self.pointer :]]


def draft_decode(
    model: AmrGec, memory: Memory, sources: Sequence[Sequence[int]], clear: float = -math.inf
) -> list[list[Step]]:
    rows = [_Row(s, d, clear) for s, d in zip(sources, memory.doubts_of(sources), strict=True)]
    if waiting := [index for index, row in enumerate(rows) if not row.done]:
        memory = memory.select(waiting)
        state = model.decoder.start(memory.states, memory.layout)
    live = [rows[index] for index in waiting]
    while live:
        # With few rows a pass costs about the same at any length, so their drafts are bolder.
        plans = [row.plan(min(0.1 * len(live), 0.5)) for row in live]
        asked = [ask for _, own in plans for ask in own]
        written = [len(row.path) for row in live]
        logits = model.next_logits(state, [tokens for tokens, _ in plans], written, asked)
        offers = iter(best_options(logits, _OPTIONS))
        for row, (_, own) in zip(live, plans, strict=True):
            row.take(own, list(islice(offers, sum(own))))
        waiting = [index for index, row in enumerate(live) if not row.done]
        live, state = [live[index] for index in waiting], state.select(waiting)
    return [row.path for row in rows]


def trusting_decode(
    model: AmrGec, memory: Memory, sources: Sequence[Sequence[int]]
) -> list[list[Step]]:
    return draft_decode(model, memory, sources, _CLEAR)
