"""Counts of right, proposed and wanted items, from which every score here is made."""

from collections.abc import Iterable, Sequence, Set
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


def summarise(counts: Sequence[Counts], beta: float = 0.5) -> dict[str, object]:
    """The corpus score, with a 95% interval from 1,000 seeded resamples of the sentences."""
    table = np.array([(c.right, c.proposed, c.wanted) for c in counts])
    rng = np.random.default_rng(0)
    samples = [Counts(*rng.choice(table, len(table)).sum(axis=0)).f(beta) for _ in range(1000)]
    interval = (100 * np.percentile(samples, [2.5, 97.5])).round(2).tolist()
    return {**total(counts).report(beta), "interval": interval, "sentences": len(counts)}
