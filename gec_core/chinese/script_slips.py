"""Errors that converting to Simplified hides from the model: 以后 or 学 in a Traditional essay."""

import math
from collections.abc import Iterator, Sequence

from gec_core.chinese.judge import Judge, gap
from gec_core.text.edits import Edit
from gec_core.text.language import CHINESE
from gec_core.text.script import (
    TRADITIONAL,
    are_variants,
    script_of,
    to_simplified,
    to_traditional,
)

_TYPE = "S:SCRIPT"
_DOUBT = 4.0  # How far the judge must prefer the other character for an even chance.


def script_slips(judge: Judge, texts: Sequence[str], scripts: Sequence[str]) -> list[list[Edit]]:
    """Edits where a round trip through Simplified changes a character.

    A character of the other script alone is surely a slip. Where both are Traditional, as
    后 and 後 are, the converter is only guessing, so the judge decides.
    """
    slips = [list(_changed(text, script)) for text, script in zip(texts, scripts, strict=True)]
    doubtful = {
        (index, at): gap(text, at, at + 1)
        for index, (text, script) in enumerate(zip(texts, scripts, strict=True))
        for at, _ in slips[index]
        if script_of(text[at]) in (None, script)
    }
    filled = judge.fill(doubtful.values())

    def confidence(index: int, at: int, new: str) -> float:
        if (index, at) not in doubtful:
            return 0.99
        scores = filled[doubtful[index, at]]
        lead = judge.likelihood(scores, new) - judge.likelihood(scores, texts[index][at])
        return 1 / (1 + math.exp(_DOUBT - lead))

    return [
        [Edit(at, at + 1, new, CHINESE, _TYPE, confidence(index, at, new)) for at, new in found]
        for index, found in enumerate(slips)
    ]


def _changed(text: str, script: str) -> Iterator[tuple[int, str]]:
    usual = to_simplified(text, script)
    if script == TRADITIONAL:
        usual = to_traditional(usual)
    for at, (old, new) in enumerate(zip(text, usual, strict=True)):
        if old != new and not (script == TRADITIONAL and are_variants(old, new)):
            yield at, new
