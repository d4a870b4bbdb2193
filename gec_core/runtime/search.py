"""Greedy and beam search, batched, for any decoder that can offer its likeliest next tokens."""

from typing import NamedTuple, Protocol

Options = dict[int, float]  # The log probabilities of a few tokens, best first.


class Step(NamedTuple):
    token: int
    options: Options


class Stepper(Protocol):
    """A decoder part-way through a batch of rows. It must offer `end` sooner or later."""

    end: int

    def options(self, count: int) -> list[Options]:
        """For each row, up to `count` next tokens."""

    def advance(self, rows: list[int], tokens: list[int]) -> None:
        """Keep these rows, which may repeat, and append a token to each."""


def greedy_search(stepper: Stepper, sentences: int, options: int = 1) -> list[list[Step]]:
    """Take the best token at every step. Each path ends with `stepper.end`."""
    paths: list[list[Step]] = [[] for _ in range(sentences)]
    live = list(paths)
    while True:
        for path, offered in zip(live, stepper.options(options), strict=True):
            path.append(Step(next(iter(offered)), offered))
        rows = [row for row, path in enumerate(live) if path[-1].token != stepper.end]
        if not rows:
            return paths
        live = [live[row] for row in rows]
        stepper.advance(rows, [path[-1].token for path in live])


class _Beam(NamedTuple):
    sentence: int
    score: float
    path: list[Step]


def beam_search(stepper: Stepper, sentences: int, width: int, options: int = 1) -> list[list[Step]]:
    """Keep each sentence's `width` likeliest paths, until none can beat a finished one."""
    live = [_Beam(sentence, 0.0, []) for sentence in range(sentences)]
    finished: dict[int, _Beam] = {}
    while True:
        offers = stepper.options(max(width, options))
        pools: dict[int, list[tuple[float, int, int]]] = {}
        for row, (beam, offered) in enumerate(zip(live, offers, strict=True)):
            pool = pools.setdefault(beam.sentence, [])
            pool += [(beam.score + score, row, token) for token, score in offered.items()]
        rows, kept = [], []
        for sentence, pool in pools.items():
            for score, row, token in sorted(pool, key=lambda entry: -entry[0])[:width]:
                if sentence in finished and score <= finished[sentence].score:
                    break
                beam = _Beam(sentence, score, [*live[row].path, Step(token, offers[row])])
                if token == stepper.end:
                    finished[sentence] = beam
                else:
                    rows.append(row)
                    kept.append(beam)
        if not rows:
            return [finished[sentence].path for sentence in range(sentences)]
        live = kept
        stepper.advance(rows, [beam.path[-1].token for beam in live])
