import math

from gec_core.runtime.search import beam_search, greedy_search


class GardenPath:
    """The likeliest first token, 1, leads to a less likely whole than 2 does."""

    end = 0
    CHANCES = {(): {1: 0.6, 2: 0.4}, (1,): {3: 0.5, 4: 0.3, 0: 0.2}, (2,): {0: 0.9, 3: 0.1}}  # noqa: RUF012

    def __init__(self, count):
        self.rows = [()] * count

    def options(self, count):
        offers = (list(self.CHANCES.get(row, {0: 1}).items())[:count] for row in self.rows)
        return [{token: math.log(chance) for token, chance in offer} for offer in offers]

    def advance(self, rows, tokens):
        self.rows = [(*self.rows[row], token) for row, token in zip(rows, tokens, strict=True)]


def tokens(paths):
    return [[step.token for step in path] for path in paths]


def test_a_beam_finds_what_greedy_search_misses():
    assert tokens(greedy_search(GardenPath(2), 2)) == [[1, 3, 0]] * 2
    assert tokens(beam_search(GardenPath(2), 2, width=1)) == [[1, 3, 0]] * 2
    assert tokens(beam_search(GardenPath(2), 2, width=2)) == [[2, 0]] * 2
