"""An encoder with one or more decoders. All six architectures are this class."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn

from gec_core.chinese.actions import Action, follow
from gec_core.chinese.free_writer import FreeWriter
from gec_core.chinese.reader import Reader
from gec_core.chinese.walker import Walker
from gec_core.runtime.packing import batch_by_length
from gec_core.runtime.search import Step, beam_search, greedy_search
from gec_core.runtime.weights import Base

_BATCH = 2048  # characters


class Decoded(NamedTuple):
    actions: list[Action]
    steps: list[Step]


class ChineseModel(nn.Module):
    """`settings` name the encoder and the decoders, which share it."""

    def __init__(self, base: Base, settings: dict[str, Any]) -> None:
        super().__init__()
        self.reader = Reader(base, settings)
        decoder = FreeWriter if settings["free"] else Walker
        self.decoders = nn.ModuleDict(
            {kind: decoder(self.reader, kind, settings["width"]) for kind in settings["decoders"]}
        )

    def _decoder(self, kind: str) -> Walker | FreeWriter:
        return cast(Walker | FreeWriter, self.decoders[kind])

    def loss(self, sources: Sequence[str], targets: Sequence[str]) -> Tensor:
        encoded = self.reader(sources)
        losses = [self._decoder(kind).loss(self.reader, encoded, targets) for kind in self.decoders]
        return torch.stack(losses).mean()

    @torch.no_grad()
    def decode(
        self,
        sentences: Sequence[str],
        kind: str,
        *,
        beam: int | None = None,
        boldness: float = 0.0,
        options: int = 1,
    ) -> list[Decoded]:
        """Search greedily, or with a beam of this width, keeping `options` choices a step."""
        decoder, decoded = self._decoder(kind), {}
        for batch in batch_by_length([len(sentence) + 2 for sentence in sentences], _BATCH):
            stepper = decoder.stepper(
                self.reader, self.reader([sentences[i] for i in batch]), boldness
            )
            if beam:
                paths = beam_search(stepper, len(batch), beam, options)
            else:
                paths = greedy_search(stepper, len(batch), options)
            for index, path in zip(batch, paths, strict=True):
                tokens = [step.token for step in path]
                decoded[index] = Decoded(
                    decoder.actions(self.reader, sentences[index], tokens), path
                )
        return [decoded[index] for index in range(len(sentences))]

    def rewrite(self, sentences: Sequence[str], kind: str, *, beam: int | None = None) -> list[str]:
        """The model's own output, before any check or guard."""
        decoded = self.decode(sentences, kind, beam=beam)
        return [follow(s, d.actions) for s, d in zip(sentences, decoded, strict=True)]
