"""BERT's own opinion of an edit, as a check on the decoder.

The judge has no adapter, so it is BERT as pretrained. It hides one place at a time and asks
how likely the characters there are, before the edit and after it.
"""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from gec_core.chinese.reader import Reader
from gec_core.runtime import bert
from gec_core.runtime.packing import batch_by_length, pack_ids
from gec_core.runtime.weights import Base

Gap = tuple[str, int, str]  # The text before, how many characters are hidden, and the text after.
_BATCH = 1024
_FLOOR = -14.0


def gap(text: str, start: int, end: int, context: int = 10) -> Gap:
    """With `context` characters on each side."""
    return text[max(start - context, 0) : start], end - start, text[end : end + context]


class Judge(nn.Module):
    def __init__(self, base: Base, reader: Reader) -> None:
        super().__init__()
        self.alphabet, self.embeddings = reader.alphabet, reader.embeddings
        self.layers, self.head = bert.Layers(base), bert.MaskedWordHead(base)

    @torch.no_grad()
    def fill(self, gaps: Iterable[Gap]) -> dict[Gap, Tensor]:
        """Log probabilities of [hidden characters, vocabulary] for each gap."""
        alphabet = self.alphabet
        filled: dict[Gap, Tensor] = {}
        wanted = [g for g in dict.fromkeys(gaps) if g[1]]
        rows = [
            [*alphabet.encode(a)[:-1], *[alphabet.mask] * n, *alphabet.encode(b)[1:]]
            for a, n, b in wanted
        ]
        for batch in batch_by_length(list(map(len, rows)), _BATCH):
            ids, layout = pack_ids([rows[i] for i in batch], self.embeddings.tokens.device)
            states = self.layers(self.embeddings(ids, layout.columns), layout)
            scores = self.head(states[ids == alphabet.mask]).log_softmax(dim=1).cpu()
            own = [wanted[i] for i in batch]
            filled |= zip(own, scores.split([count for _, count, _ in own]), strict=True)
        return filled

    def likelihood(self, scores: Tensor, chars: Sequence[str]) -> float:
        """The log probability that a filled gap holds `chars`."""
        return sum(
            max(float(row[self.alphabet.id(c)]), _FLOOR)
            for row, c in zip(scores, chars, strict=True)
        )
