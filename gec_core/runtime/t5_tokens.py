"""Flan-T5's tokens, tied to the characters that they came from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from gec_core.runtime.t5 import END

PREFIX = "Fix:"
# One character for one, so offsets hold. "{" is as unknown to T5 as "<", but cannot
# begin a typed "</s>", which would end the input.
_PLAIN = str.maketrans("‘’´`“”„<", "''''\"\"\"{")


@dataclass(frozen=True)
class Tokens:
    """A sentence's token ids, ending in END, and where each token ends in the text.

    Tokens tile the text: each starts where the last one ended, so it owns the space before it.
    """

    text: str
    ids: list[int]
    ends: list[int]

    def offset(self, index: int) -> int:
        """Where token `index` starts."""
        return self.ends[index - 1] if index else 0


class T5Tokenizer:
    def __init__(self, folder: Path) -> None:
        settings = json.loads((folder / "tokenizer.json").read_bytes())
        settings |= {"truncation": None, "padding": None}
        self._tokenizer = Tokenizer.from_str(json.dumps(settings))
        self.prefix = self.encode([PREFIX])[0].ids[:-1]

    def encode(self, sentences: Sequence[str]) -> list[Tokens]:
        return [self._encode(sentence) for sentence in sentences]

    def _encode(self, text: str) -> Tokens:
        encoding = self._tokenizer.encode(text.translate(_PLAIN), add_special_tokens=False)
        starts = [start for start, _ in encoding.offsets[1:]] + [len(text)]
        # A lone "▁" claims the character after it, so an end may not pass the next start.
        ends = [min(end, after) for (_, end), after in zip(encoding.offsets, starts, strict=False)]
        return Tokens(text, [*encoding.ids, END], [*ends, len(text)])

    def piece(self, token: int) -> str | None:
        return self._tokenizer.id_to_token(token)

    def spell(self, ids: Sequence[int]) -> str:
        """The text of tokens, with any leading space. Control tokens become U+FFFD."""
        pieces = (self.piece(token) or "<unk>" for token in ids if token != END)
        return "".join("\ufffd" if p[0] == "<" else p for p in pieces).replace("▁", " ")
