"""The loaded models of this process. Each is loaded on first use and then shared."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Protocol

from gec_core.downloads import model_file
from gec_core.text.calibration import Calibration, Proposal
from gec_core.text.edits import Edit
from gec_core.text.guards import guard
from gec_core.text.language import ENGLISH
from gec_core.text.options import MODELS, Request
from gec_core.turns import LOCK, in_turn

if TYPE_CHECKING:
    from gec_core.english.corrector import EnglishCorrector


class Corrector(Protocol):
    def propose(self, requests: Sequence[Request]) -> list[list[Proposal] | None]:
        """The proposals for each sentence, or None where the model wrote another sentence."""


@dataclass(frozen=True)
class Engine:
    corrector: Corrector
    calibration: Calibration

    def edits(self, requests: Sequence[Request]) -> list[list[Edit] | None]:
        """Each sentence's guarded edits, with their confidence, however low."""
        found = in_turn(self.corrector.propose, requests)
        return [
            None if proposals is None else guard(request.sentence, self._scored(proposals))
            for request, proposals in zip(requests, found, strict=True)
        ]

    def _scored(self, proposals: Sequence[Proposal]) -> list[Edit]:
        edits = (replace(p.edit, confidence=self.calibration.confidence(p)) for p in proposals)
        return sorted(edits, key=lambda edit: (edit.start, edit.end))


_ENGINES: dict[str, Engine] = {}


@cache
def _english(name: str) -> "EnglishCorrector":
    from gec_core.english.corrector import EnglishCorrector
    from gec_core.runtime.weights import load_trained

    second = _english("quick") if name == "careful" else None
    return EnglishCorrector.load(load_trained(name), second)


def english_corrector(name: str = MODELS[ENGLISH][0]) -> "EnglishCorrector":
    with LOCK:
        return _english(name)


def load_corrector(name: str) -> Corrector:
    if name in MODELS[ENGLISH]:
        return english_corrector(name)
    from gec_core.chinese.corrector import ChineseCorrector

    return ChineseCorrector.load(name)


def _load(name: str) -> Engine:
    calibration = Calibration.load(model_file(f"{name}.calibration.json"))
    collecting = gc.isenabled()
    gc.disable()  # Importing makes a million lasting objects, and each collection visits them all.
    try:
        return Engine(load_corrector(name), calibration)
    finally:
        if collecting:
            gc.enable()


def engine(name: str) -> Engine:
    if name not in _ENGINES:  # A loaded one is had without waiting for other people's work.
        with LOCK:
            if name not in _ENGINES:
                _ENGINES[name] = _load(name)
    return _ENGINES[name]
