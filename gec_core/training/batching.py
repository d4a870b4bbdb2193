"""Shuffled batches of examples with like lengths."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from gec_core.runtime.packing import batch_by_length

Example = TypeVar("Example")


def shuffled_batches(
    examples: Sequence[Example], length: Callable[[Example], int], budget: int, rng: random.Random
) -> list[list[Example]]:
    shuffled = rng.sample(examples, len(examples))
    groups = batch_by_length([length(example) for example in shuffled], budget)
    batches = [[shuffled[index] for index in group] for group in groups]
    rng.shuffle(batches)
    return batches
