"""The encoding half of every architecture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from gec_core.chinese.alphabet import Alphabet
from gec_core.chinese.encoders import RecurrentEncoder, TransformerEncoder
from gec_core.runtime import bert
from gec_core.runtime.device import Backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.packing import Layout, pack_ids
from gec_core.runtime.weights import Base

LONGEST = 200  # Characters in one input; longer sentences are cut at their commas.
_ORDINARY = "周末天气很好，我和朋友一起去图书馆看书。"


@dataclass(frozen=True)
class Encoded:
    """A batch of sentences, each between [CLS] and [SEP], as the encoder read them."""

    sentences: Sequence[str]
    states: Tensor  # Packed: [tokens, encoder width].
    layout: Layout
    firsts: list[int]  # The row in `states` of each sentence's first character.


class Reader(nn.Module):
    """The encoder, with the frozen parts of BERT that every decoder uses."""

    written: Tensor

    def __init__(self, base: Base, settings: dict[str, Any]) -> None:
        super().__init__()
        self.alphabet = Alphabet(base.folder, settings["writable"], settings["shapes"])
        self.embeddings = bert.Embeddings(base)
        ids = [*map(self.alphabet.id, self.alphabet.writable), self.alphabet.last]
        self.head = bert.MaskedWordHead(base, ids)
        self.register_buffer("written", torch.tensor(ids), persistent=False)
        self.bert_width = self.width = base.config["hidden_size"]
        self.encoder: nn.Module
        if settings["encoder"] == "bert":
            self.encoder = bert.Layers(base, rank=settings["rank"], adapted=settings["adapted"])
            return
        self.width = settings["width"]
        if settings["encoder"] == "trans":
            self.encoder = TransformerEncoder(self.bert_width, self.width)
        else:
            cell = nn.GRU if settings["encoder"] == "gru" else nn.LSTM
            self.encoder = RecurrentEncoder(cell, self.bert_width, self.width)

    def forward(self, sentences: Sequence[str]) -> Encoded:
        ids, layout = pack_ids([self.alphabet.encode(s) for s in sentences], self.written.device)
        states = self.encoder(self.embeddings(ids, layout.columns), layout)
        firsts = (layout.columns == 1).nonzero()[:, 0].tolist()
        return Encoded(sentences, states, layout, firsts)

    @torch.no_grad()
    def prepare_with(self, model: nn.Module, layers: nn.Module, backend: Backend) -> None:
        """Make `model` ready for inference. For int8, its `layers` first read ordinary text."""
        if backend.precision == "int8" and isinstance(layers, bert.Layers):
            ids, layout = pack_ids([self.alphabet.encode(_ORDINARY)], backend.device)
            layers(self.embeddings(ids, layout.columns), layout)
        prepare(model, backend)

    def embed_written(self, places: Tensor) -> Tensor:
        """BERT's embeddings of writable characters. The place after the last means "none"."""
        return self.embeddings(self.written[places], torch.zeros_like(places))
