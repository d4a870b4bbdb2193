"""Score several systems on the same sentences, each against the first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gec_core.corpora import Pair, read_pairs
from gec_core.english.decoding import Search, rewrite_all
from gec_core.english.drafting import draft_decode
from gec_core.english.model import AmrGec, Graphs
from gec_core.evaluation.counts import Counts, difference, interval, total
from gec_core.evaluation.errant_score import TokenEdits, counts_by_type, token_edits
from gec_core.runtime.packing import batch_by_length

Record = dict[str, Any]


@dataclass(frozen=True)
class Setting:
    """The options of `amrite experiment`."""

    data: Path
    runs: Path
    every: int  # Take one dev sentence in so many.
    steps: int

    @cached_property
    def pairs(self) -> list[Pair]:
        return read_pairs(self.data / "en/wi.dev.jsonl.xz")[:: self.every]

    def outputs(
        self, model: AmrGec, graphs: Graphs | None, search: Search = draft_decode
    ) -> list[str]:
        rewrites = rewrite_all(model, [pair.source for pair in self.pairs], graphs, search)
        return [rewrite.output.text for rewrite in rewrites]

    @torch.inference_mode()
    def losses(
        self, model: AmrGec, graphs: Graphs | None, candidates: Sequence[Sequence[str]] = ()
    ) -> list[list[float]]:
        """The negative log probability of each sentence's `candidates`, or of its reference."""
        texts = candidates or [pair.targets[:1] for pair in self.pairs]
        sources = model.tokenizer.encode([pair.source for pair in self.pairs])
        asked = [index for index, own in enumerate(texts) if own]
        losses: list[list[float]] = [[] for _ in texts]
        for batch in batch_by_length([len(sources[i].ids) * len(texts[i]) for i in asked], 1024):
            rows = [asked[index] for index in batch]
            memory = model.encode([sources[row] for row in rows], graphs)
            endings = [[t.ids for t in model.tokenizer.encode(texts[row])] for row in rows]
            found = model.likelihoods(memory, [[]] * len(rows), endings)
            for row, own in zip(rows, found, strict=True):
                losses[row] = [-value for value in own]
        return losses

    def edits(self, outputs: Mapping[str, Sequence[str]]) -> dict[str, Sequence[TokenEdits]]:
        """ERRANT's edits for each system, and for the "reference"."""
        versions = list(zip(*outputs.values(), (p.targets[0] for p in self.pairs), strict=True))
        found = token_edits([pair.source for pair in self.pairs], versions)
        return dict(zip([*outputs, "reference"], zip(*found, strict=True), strict=True))


def scored(name: str, counts: Sequence[Counts], baseline: Sequence[Counts]) -> Record:
    return {"name": name} | total(counts).report() | {"gain": difference(counts, baseline)}


def compare_systems(edits: Mapping[str, Sequence[TokenEdits]]) -> list[Record]:
    counts = {
        name: [
            Counts.compare(own.keys(), wanted.keys())
            for own, wanted in zip(found, edits["reference"], strict=True)
        ]
        for name, found in edits.items()
        if name != "reference"
    }
    return [scored(name, own, next(iter(counts.values()))) for name, own in counts.items()]


def compare_types(
    edits: Mapping[str, Sequence[TokenEdits]], baseline: str, system: str, count: int
) -> list[Record]:
    """For each of the commonest error types, the scores of two systems."""
    without, within = (
        list(map(counts_by_type, edits[name], edits["reference"])) for name in (baseline, system)
    )
    kinds = {kind for sentence in without for kind in sentence}
    rows: list[Record] = []
    for kind in sorted(kinds):
        before, after = ([s.get(kind, Counts()) for s in own] for own in (without, within))
        rows.append(scored(kind, after, before) | {"baseline": total(before).report()})
    return sorted(rows, key=lambda row: -row["wanted"])[:count]


def with_losses(rows: Sequence[Record], losses: Mapping[str, list[list[float]]]) -> list[Record]:
    """Add the mean loss of a reference sentence, which shows smaller changes than F0.5 can."""
    first = np.array(losses[rows[0]["name"]])
    added = []
    for row in rows:
        own = np.array(losses[row["name"]])
        change = interval(own - first, lambda sums: sums[0] / len(first), digits=4)
        added.append(row | {"loss": round(float(own.mean()), 4), "loss_change": change})
    return added
