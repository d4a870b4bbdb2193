"""Have the judge review a decoder's changes: choose among its characters, and gather evidence."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from gec_core.chinese.actions import Change, Op, changes
from gec_core.chinese.judge import Gap, Judge, gap
from gec_core.chinese.model import Decoded
from gec_core.chinese.walker import to_action

_JUDGES_SAY = 0.5  # The judge's weight in choosing a character, against the decoder's 1.
_HOPELESS = math.log(0.08)  # A change less likely than this is not worth the judge's time.
_UNPROMISING = -1.2
_NEIGHBOURS_CONTEXT = 8
_FLOOR = -8.0


class Reviewed(NamedTuple):
    change: Change
    evidence: dict[str, float]


class _Case(NamedTuple):
    row: int
    text: str
    change: Change
    choices: dict[str, float]  # Replacements, with the decoder's log probability of each.
    evidence: dict[str, float]


def review(
    judge: Judge, texts: Sequence[str], decoded: Sequence[Decoded], boldness: float
) -> list[list[Reviewed]]:
    cases = [
        case
        for index, (text, walk) in enumerate(zip(texts, decoded, strict=True))
        for change in changes(text, walk.actions)
        if max((case := _open(judge, index, text, change, walk, boldness)).choices.values())
        > _HOPELESS
    ]
    filled = judge.fill(version[0] for case in cases for version in _versions(case))
    chosen = (_choose(judge, case, filled) for case in cases)
    cases = [case for case in chosen if _promising(judge, case, filled)]
    filled |= judge.fill(g for case in cases for version in _versions(case) for g in version[1:])
    reviewed: list[list[Reviewed]] = [[] for _ in texts]
    for case in cases:
        reviewed[case.row].append(
            Reviewed(case.change, case.evidence | _opinion(judge, case, filled))
        )
    return reviewed


def _open(
    judge: Judge, index: int, text: str, change: Change, walk: Decoded, boldness: float
) -> _Case:
    steps = walk.steps[change.first : change.first + change.steps + 1]
    first, op = steps[0], walk.actions[change.first].op
    choices = {change.replacement: sum(step.options[step.token] for step in steps[:-1])}
    alike = {token: to_action(token, judge.alphabet) for token in first.options}
    alike = {token: action for token, action in alike.items() if action.op == op}
    if change.steps == 1 and change.replacement and op != Op.SWAP:
        choices = {action.char: first.options[token] for token, action in alike.items()}
    keeping = max(first.options.get(Op.COPY, _FLOOR), first.options.get(Op.END, _FLOOR))
    evidence = {
        "keeping": min(keeping + boldness, 0),
        "operation": sum(math.exp(first.options[token]) for token in alike),
        "resuming": math.exp(steps[-1].options[steps[-1].token]),
    }
    return _Case(index, text, change, choices, evidence)


def _versions(case: _Case) -> list[list[Gap]]:
    """Before and after the change: gaps over it, and over its left and right neighbours."""
    start, end, new = case.change[:3]
    edited = case.text[:start] + new + case.text[end:]
    return [
        [
            gap(text, start, stop),
            gap(text, max(start - 1, 0), start, _NEIGHBOURS_CONTEXT),
            gap(text, stop, min(stop + 1, len(text)), _NEIGHBOURS_CONTEXT),
        ]
        for text, stop in ((case.text, end), (edited, start + len(new)))
    ]


def _choose(judge: Judge, case: _Case, filled: dict[Gap, Tensor]) -> _Case:
    if len(case.choices) == 1:
        return case
    scores = filled[_versions(case)[1][0]]
    best = max(
        case.choices, key=lambda c: case.choices[c] + _JUDGES_SAY * judge.likelihood(scores, c)
    )
    return case._replace(change=case.change._replace(replacement=best))


def _fits(judge: Judge, case: _Case, filled: dict[Gap, Tensor]) -> list[float]:
    """The log probability a character of the old text in its place, and of the new."""
    start, end, new = case.change[:3]
    return [
        judge.likelihood(filled[gaps[0]], own) / len(own) if own else 0.0
        for gaps, own in zip(_versions(case), (case.text[start:end], new), strict=True)
    ]


def _promising(judge: Judge, case: _Case, filled: dict[Gap, Tensor]) -> bool:
    """Whether its neighbours, which take four more passes, could still make it a suggestion.

    The weights are close to those that calibration finds.
    """
    old, new = _fits(judge, case, filled)
    return 0.8 * case.choices[case.change.replacement] + 0.34 * new - 0.15 * old > _UNPROMISING


def _opinion(judge: Judge, case: _Case, filled: dict[Gap, Tensor]) -> dict[str, float]:
    start, end, new = case.change[:3]
    old, (old_fits, new_fits) = case.text[start:end], _fits(judge, case, filled)
    neighbours = case.text[max(start - 1, 0) : start], case.text[end : end + 1]
    before, after = (
        sum(judge.likelihood(filled[g], c) for g, c in zip(gaps[1:], neighbours, strict=True) if c)
        for gaps in _versions(case)
    )
    kind = (
        "moved"
        if sorted(old) == sorted(new)
        else "replaced"
        if old and new
        else "added"
        if new
        else "removed"
    )
    likely = max(case.choices[new], _FLOOR)
    return {
        "likely": math.exp(likely),
        "log likely": likely,
        f"{kind}: old fits": old_fits / 4,
        f"{kind}: new fits": new_fits / 4,
        f"{kind}: old chance": math.exp(old_fits),
        f"{kind}: new chance": math.exp(new_fits),
        # Annotators are far readier to add or remove some characters than others.
        **({f"{kind}: {old + new}": 0.7} if len(old + new) == 1 else {}),
        f"{kind}: neighbours gain": (after - before) / 4,
        "neighbours fit": after / 4,
    }
