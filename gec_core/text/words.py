"""Split English into words that remember where they stand."""

from typing import NamedTuple

import regex

_WORD = regex.compile(
    r"""
      \d+(?:[.,:]\d+)*(?![\p{L}\d])         # 1,047.50
    | n['’]t\b | ['’](?:s|re|ve|ll|d|m)\b   # the second half of a contraction
    | \p{L}+?(?=n['’]t\b)                   # the "did" of "didn't"
    | [\p{L}\p{N}][\p{L}\p{M}\p{N}]*
    | \.{2,}
    | (?=\S)\X
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


class Word(NamedTuple):
    text: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    """Words, numbers, clitics and single symbols, in order."""
    return [Word(match[0], *match.span()) for match in _WORD.finditer(text)]
