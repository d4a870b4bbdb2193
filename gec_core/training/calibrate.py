"""Fit a model's confidence to dev data, and choose the confidence that an edit needs."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from gec_core.corpora import Pair, read_pairs
from gec_core.engine import load_corrector
from gec_core.errors import InputError
from gec_core.evaluation.counts import Counts
from gec_core.text.calibration import Calibration, Proposal
from gec_core.text.edits import Edit, apply_edits
from gec_core.text.guards import guard
from gec_core.text.language import CHINESE, ENGLISH
from gec_core.text.options import MODELS, Options
from gec_core.text.plan import plan_check

_DEV = {ENGLISH: "en/wi.dev.jsonl.xz", CHINESE: "zh/cged2020.dev.jsonl.xz"}
# A wrong suggestion teaches an error, so F0.5 is traded for at least this precision.
_LEAST_PRECISION = {ENGLISH: 0.67, CHINESE: 0.55}
_PENALTY = 2.0
_FOLDS = 5


class Judged(NamedTuple):
    proposal: Proposal
    right: bool
    sentence: int


def calibrate(model: str, data: Path) -> Calibration:
    lang = next((lang for lang, names in MODELS.items() if model in names), None)
    if lang is None:
        raise InputError(f"There is no model {model!r} to calibrate.")
    judged, wanted = judge_proposals(model, lang, read_pairs(data / _DEV[lang]))
    return fit(judged, wanted, _LEAST_PRECISION[lang])


def _reference_edits(pairs: Sequence[Pair], lang: str) -> list[list[Edit]]:
    if lang == CHINESE:
        from gec_core.evaluation.characters import character_edits

        return [[Edit(*edit) for edit in character_edits(p.source, p.targets[0])] for p in pairs]
    from gec_core.english.annotation import differences_of

    wrong = iter(differences_of([(p.source, p.targets[0]) for p in pairs if p.has_error]))
    found = (next(wrong) if pair.has_error else [] for pair in pairs)
    return [[Edit(*d.old_chars, d.new_text) for d in split] for split in found]


def judge_proposals(model: str, lang: str, pairs: Sequence[Pair]) -> tuple[list[Judged], int]:
    """Every guarded proposal, marked right or wrong, and how many edits the references have."""
    corrector, references = load_corrector(model), _reference_edits(pairs, lang)
    pieces = [
        (i, piece)
        for i, p in enumerate(pairs)
        for piece in plan_check(p.source, Options(lang)).pieces
    ]
    judged = []
    for first in tqdm(range(0, len(pieces), 256), "dev", unit="round"):
        chunk = pieces[first : first + 256]
        for (index, piece), proposals in zip(
            chunk, corrector.propose([p.request for _, p in chunk]), strict=True
        ):
            source = pairs[index].source
            wanted = {_made(source, edit) for edit in references[index]}
            allowed = guard(piece.request.sentence, [proposal.edit for proposal in proposals or []])
            judged += [
                Judged(
                    proposal, _made(source, proposal.edit.moved(piece.span.start)) in wanted, index
                )
                for proposal in proposals or []
                if proposal.evidence and proposal.edit in allowed
            ]
    return judged, sum(map(len, references))


def _made(source: str, edit: Edit) -> str:
    return apply_edits(source, [edit]).replace("’", "'")


def fit(judged: Sequence[Judged], wanted: int, least_precision: float) -> Calibration:
    """The threshold and the report come from predictions for sentences left out of the fit."""
    if not judged:
        return Calibration({}, 1.0)
    names = sorted({name for item in judged for name in item.proposal.evidence})
    x = np.array(
        [[item.proposal.evidence.get(name, 0.0) for name in names] for item in judged], dtype=float
    )
    right = np.array([item.right for item in judged])
    folds = np.array([item.sentence % _FOLDS for item in judged])
    chance = np.empty(len(judged))
    for fold in range(_FOLDS):
        chance[folds == fold] = _sigmoid(
            x[folds == fold] @ _regress(x[folds != fold], right[folds != fold])
        )

    def at(threshold: float) -> Counts:
        return Counts(
            int(right[chance >= threshold].sum()), int((chance >= threshold).sum()), wanted
        )

    thresholds = [t / 100 for t in range(20, 91) if at(t / 100).precision >= least_precision]
    threshold = max(thresholds, key=lambda t: at(t).f(), default=0.9)
    bins = np.minimum(chance * 10, 9).astype(int)
    curve = [
        {
            "confidence": round(chance[bins == b].mean(), 3),
            "right": round(right[bins == b].mean(), 3),
            "edits": int((bins == b).sum()),
        }
        for b in np.unique(bins)
    ]
    weights = dict(zip(names, _regress(x, right).round(4).tolist(), strict=True))
    return Calibration(weights, threshold, {"at_threshold": at(threshold).report(), "curve": curve})


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2


def _regress(x: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Logistic regression with an L2 penalty, by Newton's method."""
    weights = np.zeros(x.shape[1])
    for _ in range(20):
        chance = _sigmoid(x @ weights)
        curvature = (x.T * (chance * (1 - chance))) @ x + _PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, x.T @ (chance - right) + _PENALTY * weights)
    return weights
