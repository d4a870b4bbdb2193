"""Let the checker, which reads raw text, take part in a test whose text is tokenised."""

from collections.abc import Sequence

import regex

from gec_core.documents.m2_text import token_changes
from gec_core.text.edits import Edit
from gec_core.text.words import Word

_JOINS_LEFT = regex.compile(r"[.,;:!?%)\]]+|n't|'(?:s|re|ve|ll|d|m)", regex.IGNORECASE)
_JOINS_RIGHT = ("(", "[", "$", "£")
_NEW_TOKEN = regex.compile(
    r"\w+?(?=n't\b)|n't|'(?:s|re|ve|ll|d|m)\b|\w+(?:[-.,/]\w+)*|\.{2,}|\S", regex.IGNORECASE
)


def detokenise(tokens: Sequence[str]) -> tuple[str, list[Word]]:
    """The sentence as someone would type it, and where each token stands in it."""
    text, words, quoting, joined = "", [], False, True
    for token in tokens:
        closes = token == '"' and quoting
        quoting ^= token == '"'
        text += " " * (not (joined or closes or _JOINS_LEFT.fullmatch(token))) + token
        words.append(Word(token, len(text) - len(token), len(text)))
        joined = token in _JOINS_RIGHT or (token == '"' and quoting)
    return text, words


def retokenise(text: str, words: Sequence[Word], edits: Sequence[Edit]) -> str:
    """The corrected sentence, with every unchanged token as the test had it."""
    tokens = [word.text for word in words]
    for start, end, new, _ in reversed(list(token_changes(text, words, edits, _NEW_TOKEN.findall))):
        tokens[start:end] = new
    return " ".join(tokens)
