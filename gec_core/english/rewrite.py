"""A decoder's output as text, with the evidence for each stretch of it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from gec_core.runtime.search import Step
from gec_core.runtime.t5_tokens import T5Tokenizer, Tokens

_FLOOR = -8.0  # Log probabilities below this all mean the same.


class Lookup(NamedTuple):
    """The word chosen for a stretch of the source that is in no dictionary."""

    start: int
    end: int
    word: str
    evidence: Mapping[str, float]


@dataclass(frozen=True)
class Rewrite:
    source: Tokens
    output: Tokens
    path: Sequence[Step]
    doubts: Sequence[float]  # For each source token, the logit that it is wrong.
    lookups: Sequence[Lookup] = ()
    second: Sequence[float] = ()  # Another model's log probability of each output token.

    @classmethod
    def of(
        cls, tokenizer: T5Tokenizer, source: Tokens, path: Sequence[Step], doubts: Sequence[float]
    ) -> "Rewrite":
        """Copied tokens take their text from the source, since T5 cannot spell everything."""
        ids = [step.token for step in path]
        pieces = [tokenizer.spell([token]) for token in ids]
        for block in Levenshtein.opcodes(source.ids, ids).as_matching_blocks():
            for old, new in zip(
                range(block.a, block.a + block.size), range(block.b, len(ids)), strict=False
            ):
                pieces[new] = " " * (old == 0) + source.text[source.offset(old) : source.ends[old]]
        text = "".join(pieces)
        lead = len(text) - len(text.lstrip())
        ends = [max(end - lead, 0) for end in accumulate(map(len, pieces))]
        return cls(source, Tokens(text.strip(), ids, ends), path, doubts)

    def lookups_in(self, span: tuple[int, int]) -> list[Lookup]:
        return [found for found in self.lookups if found.start < span[1] and span[0] < found.end]

    def evidence(self, old: tuple[int, int], new: tuple[int, int]) -> dict[str, float]:
        """How surely the model turned the span `old` of its source into `new` of its output."""
        source, output = overlapping(self.source, old), overlapping(self.output, new)
        pairs = list(
            zip(
                range(source.start, len(self.doubts)),
                range(output.start, len(self.path)),
                strict=False,
            )
        )
        kept, at = next(
            ((i, j) for i, j in pairs if self.source.ids[i] != self.output.ids[j]), pairs[0]
        )
        doubt = {"doubt": max(self.doubts[i] for i in (*source, kept))}
        if self.second:
            second = max(sum(self.second[output.start : output.stop + 1]), _FLOOR)
            doubt |= {"second": math.exp(second), "second, log": second}
        options = self.path[at].options
        chosen = options[self.path[at].token]
        keeping = max(options.get(self.source.ids[kept], min(options.values()) - 1), _FLOOR)
        steps = self.path[output.start : output.stop + 1]
        whole = max(sum(step.options[step.token] for step in steps), _FLOOR)
        return doubt | {
            "margin": chosen - keeping,
            "keeping": math.exp(keeping),
            "first": math.exp(chosen),
            "whole": math.exp(whole),
            "whole odds": whole - math.log(1.002 - math.exp(min(whole, 0))),
        }


def overlapping(tokens: Tokens, span: tuple[int, int]) -> range:
    """The tokens of a span; for an empty one, the token after it."""
    first = min(bisect_right(tokens.ends, span[0]), len(tokens.ids) - 1)
    last = max(bisect_left(tokens.ends, span[1]), first)
    # T5 spells some words, "a" among them, as a lone space and then letters.
    spaced = first > 0 and not tokens.text[tokens.offset(first - 1) : tokens.offset(first)].strip()
    return range(first - spaced, last + 1)
