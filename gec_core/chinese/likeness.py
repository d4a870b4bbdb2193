"""Which characters sound alike to a learner."""

import re
from functools import cache

from pypinyin import Style, pinyin

from gec_core.text.script import TRADITIONAL, to_simplified

# Distinctions that learners and many accents lose: zh/z, n/l, -ng/-n, j/q/x, and aspiration.
_BLURS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        ("^([zcs])h", r"\1"),
        ("^n", "l"),
        ("ng$", "n"),
        ("v", "u"),
        ("^[qx]", "j"),
        ("^c", "z"),
        ("^p", "b"),
        ("^t", "d"),
        ("^[kh]", "g"),
    ]
]


@cache
def syllables(char: str) -> frozenset[str]:
    """A character's two commonest readings, without tones."""
    readings = pinyin(char, style=Style.NORMAL, heteronym=True, errors="ignore")
    return frozenset(readings[0][:2] if readings else ())


@cache
def blurred(char: str) -> frozenset[str]:
    """Its readings, with easily confused sounds made the same."""
    readings = list(syllables(char))
    for pattern, plain in _BLURS:
        readings = [pattern.sub(plain, reading) for reading in readings]
    return frozenset(readings)


def pinyin_of(text: str) -> str:
    """With tone marks, and each character read as its word requires."""
    return " ".join(
        reading for (reading,) in pinyin(to_simplified(text, TRADITIONAL), errors="ignore")
    )
