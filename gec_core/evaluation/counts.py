"""Counts of right, proposed and wanted items, from which every score here is made."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Counts:
    right: int = 0
    proposed: int = 0
    wanted: int = 0

    @classmethod
    def compare(cls, proposed: Set[object], wanted: Set[object]) -> "Counts":
        return cls(len(proposed & wanted), len(proposed), len(wanted))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.right + other.right, self.proposed + other.proposed, self.wanted + other.wanted
        )

    @property
    def precision(self) -> float:
        return self.right / self.proposed if self.proposed else 1.0

    @property
    def recall(self) -> float:
        return self.right / self.wanted if self.wanted else 1.0

    def f(self, beta: float = 0.5) -> float:
        weight = beta**2 * self.wanted + self.proposed
        return (1 + beta**2) * self.right / weight if weight else 1.0

    def report(self, beta: float = 0.5) -> dict[str, float]:
        """Percentages, then the counts."""
        scores = {"precision": self.precision, "recall": self.recall, f"f{beta:g}": self.f(beta)}
        return {name: round(100 * value, 2) for name, value in scores.items()} | vars(self)


def total(counts: Iterable[Counts]) -> Counts:
    return sum(counts, Counts())


def best_reference(options: Iterable[Sequence[Counts]]) -> list[Counts]:
    """For each sentence, the counts against the reference that gives the best running F0.5.

    This is how the M2, ERRANT and ChERRANT scorers all choose among annotators.
    """
    running, chosen = Counts(), []
    for choices in options:
        best = max(choices, key=lambda c: ((running + c).f(), c.right, -c.proposed, -c.wanted))
        running += best
        chosen.append(best)
    return chosen


def interval(
    table: np.ndarray, score: Callable[[np.ndarray], float], digits: int = 2
) -> dict[str, float]:
    """A score of the sums of `table`'s rows, and its 95% range over 1,000 seeded resamples."""
    rng = np.random.default_rng(0)
    samples = [score(rng.choice(table, len(table)).sum(axis=0)) for _ in range(1000)]
    values = np.round([score(table.sum(axis=0)), *np.percentile(samples, [2.5, 97.5])], digits)
    return dict(zip(("value", "low", "high"), values.tolist(), strict=True))


def _table(counts: Sequence[Counts]) -> np.ndarray:
    return np.array([(c.right, c.proposed, c.wanted) for c in counts])


def summarise(counts: Sequence[Counts], beta: float = 0.5) -> dict[str, object]:
    """The corpus score, with an interval from resampling the sentences."""
    _, *ends = interval(_table(counts), lambda sums: 100 * Counts(*sums).f(beta)).values()
    return {**total(counts).report(beta), "interval": ends, "sentences": len(counts)}


def difference(counts: Sequence[Counts], baseline: Sequence[Counts]) -> dict[str, float]:
    """The gain in F0.5, by the paired bootstrap: each resample serves both systems."""
    table = np.hstack([_table(counts), _table(baseline)])
    return interval(table, lambda sums: 100 * (Counts(*sums[:3]).f() - Counts(*sums[3:]).f()))
