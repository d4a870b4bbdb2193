"""The paper's own decoder, which writes every character freely from the encoder's mean.

It is here to be measured: with our amount of data it cannot even learn to copy.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_core.chinese.actions import Action, walk
from gec_core.chinese.cells import CellState, make_cell
from gec_core.chinese.reader import Encoded, Reader
from gec_core.runtime.packing import pack_ids
from gec_core.runtime.search import Options

_SPARE_STEPS = 10


class FreeWriter(nn.Module):
    def __init__(self, reader: Reader, kind: str, width: int) -> None:
        super().__init__()
        self.source = nn.Linear(reader.width, width)
        self.last_char = nn.Linear(reader.bert_width, width)
        self.cell = make_cell(kind, width)
        self.write = nn.Linear(width, reader.bert_width)

    def start(self, encoded: Encoded) -> CellState:
        return self.cell.start(encoded.layout.pad(self.source(encoded.states)), encoded.layout.real)

    def loss(self, reader: Reader, encoded: Encoded, targets: Sequence[str]) -> Tensor:
        places = reader.alphabet.places
        rows = [[*(places[c] for c in target if c in places), len(places)] for target in targets]
        wanted, layout = pack_ids(rows, encoded.layout.device)
        inputs = self.last_char(reader.embed_written(wanted.roll(1)))  # Each row follows an end.
        output, _ = self.cell(layout.pad(inputs), self.start(encoded))
        return functional.cross_entropy(reader.head(self.write(layout.pack(output))), wanted)

    def stepper(self, reader: Reader, encoded: Encoded, boldness: float = 0.0) -> "FreeStepper":
        """It never copies, so `boldness` has nothing to count against."""
        return FreeStepper(self, reader, encoded)

    def actions(self, reader: Reader, source: str, tokens: Sequence[int]) -> list[Action]:
        return walk(source, "".join(reader.alphabet.writable[token] for token in tokens[:-1]))


class FreeStepper:
    def __init__(self, writer: FreeWriter, reader: Reader, encoded: Encoded) -> None:
        self.writer, self.reader, self.device = writer, reader, encoded.layout.device
        self.end = len(reader.alphabet.writable)
        self.state = writer.start(encoded)
        self.last = [self.end] * len(encoded.sentences)
        self.room = [len(sentence) + _SPARE_STEPS for sentence in encoded.sentences]

    def options(self, count: int) -> list[Options]:
        embedded = self.reader.embed_written(torch.tensor(self.last, device=self.device))
        output, self.state = self.writer.cell(self.writer.last_char(embedded)[:, None], self.state)
        best = self.reader.head(self.writer.write(output[:, 0])).log_softmax(dim=1).topk(count)
        rows = zip(best.indices.tolist(), best.values.tolist(), self.room, strict=True)
        return [dict(zip(i, v, strict=True)) if room else {self.end: 0.0} for i, v, room in rows]

    def advance(self, rows: list[int], tokens: list[int]) -> None:
        self.last, self.room = tokens, [self.room[row] - 1 for row in rows]
        self.state = self.state.select(torch.tensor(rows, device=self.device), same_sentences=False)
