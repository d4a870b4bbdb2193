"""Fit a model's confidence to dev data, and choose the confidence that an edit needs."""

from collections.abc import Sequence, Set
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
# A wrong suggestion teaches an error, so F0.5 is traded for precision and few false alarms.
_LEAST_PRECISION = {"quick": 0.67, "careful": 0.715}
_LEAST_CHINESE_PRECISION = 0.5
_MOST_ALARMS = {ENGLISH: 0.04, CHINESE: 0.088}
_PENALTY = 2.0
_FOLDS = 5


class Judged(NamedTuple):
    proposal: Proposal
    right: bool
    sentence: int


class Fluent(NamedTuple):
    """Proposals for fluent text, its correct sentences, and the share that may be flagged."""

    judged: Sequence[Judged]
    correct: Set[int]
    most_alarms: float


def calibrate(model: str, data: Path) -> Calibration:
    lang = next((lang for lang, names in MODELS.items() if model in names), None)
    if lang is None:
        raise InputError(f"There is no model {model!r} to calibrate.")
    pairs = read_pairs(data / _DEV[lang])
    if lang == CHINESE:
        texts = [Pair(pair.targets[0], pair.targets[:1]) for pair in pairs]
    else:  # Two thirds of the web text stay unseen. Either annotator's edits count as right.
        web = read_pairs(data / "en/cweb.dev.jsonl.xz")[::3]
        texts = [Pair(p.source, (max(p.targets, key=p.source.__ne__),)) for p in web]
    correct = {index for index, pair in enumerate(texts) if not pair.has_error}
    fluent = Fluent(judge_proposals(model, lang, texts)[0], correct, _MOST_ALARMS[lang])
    precision = _LEAST_PRECISION.get(model, _LEAST_CHINESE_PRECISION)
    return fit(*judge_proposals(model, lang, pairs), precision, fluent)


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


def fit(
    judged: Sequence[Judged], wanted: int, least_precision: float, fluent: Fluent
) -> Calibration:
    """The threshold and the report come from predictions for sentences left out of the fit."""
    if not judged:
        return Calibration({}, 1.0)
    every = [*judged, *fluent.judged]
    names = sorted({"constant"}.union(*(item.proposal.evidence for item in every)))
    x = np.array([[i.proposal.evidence.get(name, 0.0) for name in names] for i in every], float)
    all_right, sentences = np.array([item[1:] for item in every]).T
    learner = np.arange(len(every)) < len(judged)

    def weigh(rows: np.ndarray) -> np.ndarray:
        """All text decides what the evidence is worth, and learners' text sets the scale."""
        weights, own = _regress(x[rows], all_right[rows]), rows & learner
        slope, shift = _regress(np.c_[x[own] @ weights, np.ones(own.sum())], all_right[own], 1e-3)
        return slope * weights + shift * (np.array(names) == "constant")

    chances = np.empty(len(every))
    for left_out in (sentences % _FOLDS == fold for fold in range(_FOLDS)):
        chances[left_out] = _sigmoid(x[left_out] @ weigh(~left_out))
    chance, right = chances[learner], all_right[learner]

    def at(threshold: float) -> Counts:
        return Counts(
            int(right[chance >= threshold].sum()), int((chance >= threshold).sum()), wanted
        )

    def alarms(threshold: float) -> float:
        flagged = set(sentences[~learner & (chances >= threshold)].tolist()) & fluent.correct
        return len(flagged) / max(len(fluent.correct), 1)

    thresholds = [
        t
        for t in (percent / 100 for percent in range(20, 91))
        if at(t).precision >= least_precision and alarms(t) <= fluent.most_alarms
    ]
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
    weights = dict(zip(names, weigh(np.full(len(every), True)).round(4).tolist(), strict=True))
    report = {
        "at_threshold": at(threshold).report(),
        "false_alarms": round(100 * alarms(threshold), 2),
        "curve": curve,
    }
    return Calibration(weights, threshold, report)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2


def _regress(x: np.ndarray, right: np.ndarray, penalty: float = _PENALTY) -> np.ndarray:
    """Logistic regression with an L2 penalty, by Newton's method."""
    weights = np.zeros(x.shape[1])
    for _ in range(20):
        chance = _sigmoid(x @ weights)
        curvature = (x.T * (chance * (1 - chance))) @ x + penalty * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, x.T @ (chance - right) + penalty * weights)
    return weights
