"""Errors that converting to Simplified hides from the model: 以后 or 学 in a Traditional essay."""

import math
from collections.abc import Sequence

from gec_core.chinese.judge import Judge, gap
from gec_core.chinese.sentence import Sentence
from gec_core.text.edits import Edit
from gec_core.text.language import CHINESE
from gec_core.text.script import TRADITIONAL, are_variants, script_of, to_traditional

_SURE = 0.99
_DOUBT = 4.0  # How far the judge must prefer the other character for an even chance.


def script_slips(judge: Judge, sentences: Sequence[Sentence]) -> list[list[Edit]]:
    """Edits where a round trip through Simplified changes a character.

    A character of the other script alone is surely a slip. Where both are Traditional, as
    后 and 後 are, the converter is only guessing, so the judge decides.
    """
    changed, doubtful = [], {}
    for row, sentence in enumerate(sentences):
        traditional = sentence.script == TRADITIONAL
        usual = to_traditional(sentence.simplified) if traditional else sentence.simplified
        for at, (old, new) in enumerate(zip(sentence.view.text, usual, strict=True)):
            if old != new and not (traditional and are_variants(old, new)):
                changed.append((row, at, old, new))
                if script_of(old) in (None, sentence.script):
                    doubtful[row, at] = gap(usual, at, at + 1)
    filled = judge.fill(doubtful.values())
    slips: list[list[Edit]] = [[] for _ in sentences]
    for row, at, old, new in changed:
        confidence = _SURE
        if (row, at) in doubtful:
            scores = filled[doubtful[row, at]]
            lead = judge.likelihood(scores, new) - judge.likelihood(scores, old)
            confidence = _SURE / (1 + math.exp(_DOUBT - lead))
        if confidence > 0.5:
            slips[row].append(Edit(at, at + 1, new, CHINESE, "S:SCRIPT", confidence))
    return slips
