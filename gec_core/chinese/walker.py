"""The decoder that walks along the source, choosing one action at each step.

Its input is the encoder's state under the pointer, with the last action and character. New
characters come from BERT's masked-word head, with a learned bonus for those that sound or
look like the character that they replace.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_core.chinese.actions import LONGEST_SWAP, Action, Op, walk
from gec_core.chinese.alphabet import Alphabet
from gec_core.chinese.cells import make_cell
from gec_core.chinese.reader import Encoded, Reader
from gec_core.runtime.packing import Layout
from gec_core.runtime.search import Options

_OPS = len(Op)
_WORTH_SCORING = math.log(0.01)  # A less likely operation is not offered to the search.
_LONGEST_INSERTION = 4
_NEVER = -1e9


def to_action(token: int, alphabet: Alphabet) -> Action:
    """A token is `argument * len(Op) + op`."""
    argument, op = divmod(token, _OPS)
    if op == Op.SWAP:
        first, second = divmod(argument, LONGEST_SWAP)
        return Action(Op.SWAP, spans=(first + 1, second + 1))
    return Action(Op(op), alphabet.writable[argument] if op in (Op.SUBSTITUTE, Op.INSERT) else "")


class Walker(nn.Module):
    def __init__(self, reader: Reader, kind: str, width: int) -> None:
        super().__init__()
        self.source = nn.Linear(reader.width, width)
        self.neighbour = nn.Linear(width, width, bias=False)
        self.last_op = nn.Embedding(_OPS, width)
        self.last_char = nn.Linear(reader.bert_width, width // 4)
        self.cell = make_cell(kind, width)
        self.mix = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.GELU())
        self.op = nn.Linear(width, Op.END)  # Copying [SEP] is the end.
        self.write = nn.Linear(width, 2 * reader.bert_width)
        self.bonus = nn.Parameter(torch.tensor([0, 4, 2, 5, 2.5, 6, 4.5, 7]) / 5)
        self.swap_query, self.swap_keys = nn.Linear(width, width // 4), nn.Linear(width, width // 2)
        self.swap_score = nn.Linear(width // 4, 1)
        self.swap_lengths = nn.Parameter(torch.zeros(2 * LONGEST_SWAP))
        nn.init.normal_(self.last_op.weight, std=0.3)
        nn.init.zeros_(self.write.weight)
        with torch.no_grad():
            self.op.bias[Op.COPY] = 4.0

    def read(self, encoded: Encoded) -> Tensor:
        """A vector for each place in the source, which knows the character before it too."""
        projected = self.source(encoded.states)
        return projected + self.neighbour(
            projected.roll(1, dims=0) * (encoded.layout.columns > 0)[:, None]
        )

    def inputs(self, reader: Reader, here: Tensor, ops: Tensor, chars: Tensor) -> Tensor:
        written = self.last_char(reader.embed_written(chars))
        return here + self.last_op(ops) + functional.pad(written, (0, 3 * written.shape[1]))

    def char_logits(
        self, reader: Reader, encoded: Encoded, at: Tensor, hidden: Tensor, old: Sequence[str]
    ) -> Tensor:
        """Score characters to write at rows `at`, in place of `old` ("" for an insertion)."""
        alphabet = reader.alphabet
        inserting = torch.tensor([not char for char in old], device=at.device)[:, None]
        substitute, insert = self.write(hidden).chunk(2, dim=1)
        if reader.width == reader.bert_width:
            substitute = substitute + encoded.states[at]
            insert = insert + (encoded.states[at] + encoded.states[at - 1]) / 2
        logits = reader.head(torch.where(inserting, insert, substitute))[:, :-1]
        bits = np.stack([alphabet.likeness(char) for char in old])
        same = np.zeros(bits.shape, dtype=bool)
        for row, char in enumerate(old):
            if char in alphabet.places:
                same[row, alphabet.places[char]] = True
        bonus = 5 * functional.embedding(torch.from_numpy(bits).to(at.device), self.bonus[:, None])
        return (logits + bonus[..., 0]).masked_fill(torch.from_numpy(same).to(at.device), _NEVER)

    def swap_logits(self, source: Tensor, at: Tensor, hidden: Tensor, left: Tensor) -> Tensor:
        """Score every pair of span lengths that fits in the `left` characters that remain."""
        steps = torch.arange(1, 2 * LONGEST_SWAP + 1, device=at.device)
        ahead = source[(at[:, None] + steps).clamp_max(len(source) - 1)]
        middle, end = self.swap_keys(ahead).chunk(2, dim=-1)
        lengths = steps[:LONGEST_SWAP]
        both = lengths[:, None] + lengths
        pairs = (
            self.swap_query(hidden)[:, None, None]
            + middle[:, :LONGEST_SWAP, None]
            + end[:, both - 1]
        )
        first, second = (5 * self.swap_lengths - 0.2 * lengths.repeat(2)).chunk(2)
        logits = self.swap_score(functional.gelu(pairs))[..., 0] + first[:, None] + second
        return logits.masked_fill(both > left[:, None, None], _NEVER).flatten(1)

    def loss(self, reader: Reader, encoded: Encoded, targets: Sequence[str]) -> Tensor:
        """Teacher forcing. Returns the mean loss of a step."""
        device, places = encoded.layout.device, reader.alphabet.places
        none = len(places)
        steps, lengths, old = [], [], []
        for source, target, first in zip(encoded.sentences, targets, encoded.firsts, strict=True):
            actions = walk(source, target)
            lengths.append(len(actions))
            pointer, last = 0, (Op.END, none)
            for action in actions:
                place = places.get(action.char, none)
                spans = (action.spans[0] - 1) * LONGEST_SWAP + action.spans[1] - 1
                steps.append(
                    (first + pointer, *last, action.op, place, spans, len(source) - pointer)
                )
                if place != none:
                    old.append(source[pointer] if action.op == Op.SUBSTITUTE else "")
                pointer, last = pointer + action.advance, (action.op, place)
        at, last_op, last_char, op, char, swap, left = torch.tensor(steps, device=device).T
        source_states, layout = self.read(encoded), Layout(lengths, device)
        state = self.cell.start(encoded.layout.pad(source_states), encoded.layout.real)
        inputs = layout.pad(self.inputs(reader, source_states[at], last_op, last_char))
        hidden = self.mix(layout.pack(self.cell(inputs, state)[0]))

        loss = functional.cross_entropy(self.op(hidden), op % Op.END, reduction="sum")
        if (writes := char != none).any():
            logits = self.char_logits(reader, encoded, at[writes], hidden[writes], old)
            loss = loss + 0.5 * functional.cross_entropy(logits, char[writes], reduction="sum")
        if (swaps := op == Op.SWAP).any():
            logits = self.swap_logits(source_states, at[swaps], hidden[swaps], left[swaps])
            loss = loss + 0.5 * functional.cross_entropy(logits, swap[swaps], reduction="sum")
        return loss / len(steps)

    def stepper(self, reader: Reader, encoded: Encoded, boldness: float = 0.0) -> "WalkStepper":
        return WalkStepper(self, reader, encoded, boldness)

    def actions(self, reader: Reader, _source: str, tokens: Sequence[int]) -> list[Action]:
        return [to_action(token, reader.alphabet) for token in tokens]


class WalkStepper:
    """Search's view of a `Walker`. `boldness` counts against going on copying."""

    end = int(Op.END)

    def __init__(self, walker: Walker, reader: Reader, encoded: Encoded, boldness: float) -> None:
        self.walker, self.reader, self.encoded, self.boldness = walker, reader, encoded, boldness
        self.source = walker.read(encoded)
        self.state = walker.cell.start(encoded.layout.pad(self.source), encoded.layout.real)
        count = len(encoded.sentences)
        self.sentence, self.pointer, self.inserted = list(range(count)), [0] * count, [0] * count
        self.last = [Action(Op.END)] * count

    def _tensor(self, values: object) -> Tensor:
        return torch.tensor(values, device=self.source.device)

    def options(self, count: int) -> list[Options]:
        walker, places = self.walker, self.reader.alphabet.places
        rows = zip(self.sentence, self.pointer, self.last, strict=True)
        at, ops, chars = self._tensor(
            [
                (self.encoded.firsts[s] + p, a.op, places.get(a.char, len(places)))
                for s, p, a in rows
            ]
        ).T
        inputs = walker.inputs(self.reader, self.source[at], ops, chars)
        output, self.state = walker.cell(inputs[:, None], self.state)
        hidden = walker.mix(output[:, 0])

        offers: list[Options] = []
        writes, swaps = [], []
        for row, scores in enumerate(walker.op(hidden).log_softmax(dim=1).tolist()):
            rest = self.encoded.sentences[self.sentence[row]][self.pointer[row] :]
            keep = scores[Op.COPY] - self.boldness * (self.last[row].op in (Op.COPY, Op.END))
            offers.append({Op.COPY: keep, Op.DELETE: scores[Op.DELETE]} if rest else {Op.END: keep})
            if rest and scores[Op.SUBSTITUTE] > _WORTH_SCORING:
                writes.append((row, Op.SUBSTITUTE, scores[Op.SUBSTITUTE], rest[0]))
            if self.inserted[row] < _LONGEST_INSERTION and scores[Op.INSERT] > _WORTH_SCORING:
                writes.append((row, Op.INSERT, scores[Op.INSERT], ""))
            if len(rest) > 1 and scores[Op.SWAP] > _WORTH_SCORING:
                swaps.append((row, Op.SWAP, scores[Op.SWAP], rest))
        if writes:
            index, old = self._tensor([w[0] for w in writes]), [w[3] for w in writes]
            logits = walker.char_logits(self.reader, self.encoded, at[index], hidden[index], old)
            _offer(offers, writes, logits, count)
        if swaps:
            index, left = self._tensor([(swap[0], len(swap[3])) for swap in swaps]).T
            _offer(
                offers,
                swaps,
                walker.swap_logits(self.source, at[index], hidden[index], left),
                count,
            )
        return [dict(sorted(offer.items(), key=lambda item: -item[1])[:count]) for offer in offers]

    def advance(self, rows: list[int], tokens: list[int]) -> None:
        self.last = [to_action(token, self.reader.alphabet) for token in tokens]
        moves = list(zip(rows, self.last, strict=True))
        self.pointer = [self.pointer[row] + action.advance for row, action in moves]
        self.inserted = [0 if action.advance else self.inserted[row] + 1 for row, action in moves]
        before, self.sentence = self.sentence, [self.sentence[row] for row in rows]
        if rows != list(range(len(before))):
            self.state = self.state.select(
                self._tensor(rows), same_sentences=before == self.sentence
            )


def _offer(
    offers: list[Options], wanted: Sequence[tuple[int, Op, float, str]], logits: Tensor, count: int
) -> None:
    """Add the best arguments of each wanted operation to its row's offers."""
    best = logits.log_softmax(dim=1).topk(min(count, logits.shape[1]))
    for (row, op, score, _), values, arguments in zip(
        wanted, best.values.tolist(), best.indices.tolist(), strict=True
    ):
        for value, argument in zip(values, arguments, strict=True):
            if value > _NEVER / 2:
                offers[row][argument * _OPS + op] = score + value
