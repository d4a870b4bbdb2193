"""Turn what is known about an edit into the chance that an annotator makes the same one."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from gec_core.errors import ModelError
from gec_core.storage import write_whole
from gec_core.text.edits import Edit


class Proposal(NamedTuple):
    """An edit before it has a confidence. With no `evidence`, it keeps the one it has."""

    edit: Edit
    evidence: Mapping[str, float]


@dataclass(frozen=True)
class Calibration:
    """A logistic regression, and the confidence below which edits are not shown."""

    weights: Mapping[str, float]
    threshold: float
    held_out: Mapping[str, object] = field(default_factory=dict)

    def confidence(self, proposal: Proposal) -> float:
        if not proposal.evidence:
            return proposal.edit.confidence
        logit = sum(self.weights.get(name, 0.0) * x for name, x in proposal.evidence.items())
        return (1 + math.tanh(logit / 2)) / 2

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(asdict(self), indent=1, ensure_ascii=False).encode() + b"\n")

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        try:
            return cls(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise ModelError(f"{path} is missing or damaged: {error}") from error
