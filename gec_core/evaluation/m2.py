"""M2 files, and the MaxMatch scorer of Dahlmeier and Ng (2012).

A system gives only its output, which many sets of edits could explain. MaxMatch takes the
set that agrees most with the annotator, among the cheapest alignments of source and output.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gec_core.corpora import read_lines
from gec_core.errors import InputError
from gec_core.evaluation.counts import Counts, best_reference

_MOST_UNCHANGED = 2  # Unchanged words that one edit may span, as in the official scorer.
Cell = tuple[int, int]  # Tokens used so far of the source and of the output.


class GoldEdit(NamedTuple):
    start: int
    end: int
    corrections: frozenset[str]


@dataclass(frozen=True)
class Annotated:
    tokens: list[str]
    annotators: dict[str, list[GoldEdit]]


def read_m2(path: Path) -> list[Annotated]:
    sentences: list[Annotated] = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.startswith("S ") or line == "S":
                sentences.append(Annotated(line.split()[1:], {}))
            elif line.strip():
                span, kind, corrections, *_, annotator = line.removeprefix("A ").split("|||")
                start, end = map(int, span.split())
                edits = sentences[-1].annotators.setdefault(annotator.strip(), [])
                if kind != "noop":
                    options = (c.strip().replace("-NONE-", "") for c in corrections.split("||"))
                    edits.append(GoldEdit(start, end, frozenset(options)))
        except (ValueError, IndexError) as error:
            raise InputError(f"{path}, line {number}: this is not a line of an M2 file.") from error
    return sentences


def m2_counts(sentences: Sequence[Annotated], outputs: Sequence[str]) -> list[Counts]:
    """Score tokenised outputs, each against its best annotator."""
    options = []
    for sentence, output in zip(sentences, outputs, strict=True):
        tokens = output.split()
        arcs = _arcs(sentence.tokens, tokens)
        options.append(
            [_max_match(arcs, tokens, gold) for gold in sentence.annotators.values() or [[]]]
        )
    return best_reference(options)


def _steps(
    source: Sequence[str], output: Sequence[str], substitution: int
) -> set[tuple[Cell, Cell]]:
    """The steps that lie on some cheapest alignment."""
    cost: dict[Cell, int] = {(0, 0): 0}
    back: dict[Cell, list[Cell]] = {(0, 0): []}
    for i in range(len(source) + 1):
        for j in range(not i, len(output) + 1):
            diagonal = substitution * (i and j and source[i - 1] != output[j - 1])
            moves = (((i - 1, j), 1), ((i, j - 1), 1), ((i - 1, j - 1), diagonal))
            totals = {cell: cost[cell] + price for cell, price in moves if cell in cost}
            cost[i, j] = min(totals.values())
            back[i, j] = [cell for cell, value in totals.items() if value == cost[i, j]]
    steps, open_cells = set(), [(len(source), len(output))]
    while open_cells:
        cell = open_cells.pop()
        for before in back.pop(cell, []):
            steps.add((before, cell))
            open_cells.append(before)
    return steps


class _Arc(NamedTuple):
    length: int
    unchanged: int


def _arcs(source: Sequence[str], output: Sequence[str]) -> dict[Cell, dict[Cell, _Arc]]:
    """For each cell, in order, the single steps and the merged edits that end in it."""
    arcs: dict[Cell, dict[Cell, _Arc]] = {(0, 0): {}}
    for after, before in sorted(
        (b, a) for a, b in _steps(source, output, 1) | _steps(source, output, 2)
    ):
        same = after == (before[0] + 1, before[1] + 1) and source[before[0]] == output[before[1]]
        into = arcs.setdefault(after, {})
        for start, arc in {**arcs[before], before: _Arc(0, 0)}.items():
            longer = _Arc(arc.length + 1, arc.unchanged + same)
            if longer.unchanged <= _MOST_UNCHANGED and (
                start not in into or longer.length < into[start].length
            ):
                into[start] = longer
    return arcs


def _max_match(
    arcs: dict[Cell, dict[Cell, _Arc]], output: Sequence[str], gold: Sequence[GoldEdit]
) -> Counts:
    """The path with the most matches; then the shortest; then that with the fewest edits."""
    wanted = {(edit.start, edit.end, text): edit for edit in gold for text in edit.corrections}
    best: dict[Cell, tuple[tuple[int, int, int], frozenset[GoldEdit]]] = {
        (0, 0): ((0, 0, 0), frozenset())
    }
    for end, into in arcs.items():
        for start, arc in into.items():
            (missed, length, edits), matched = best[start]
            is_edit = arc.unchanged < arc.length
            match = wanted.get((start[0], end[0], " ".join(output[start[1] : end[1]])))
            if is_edit and match and match not in matched:
                path = (missed - 1, length, edits + 1), matched | {match}
            else:
                path = (missed, length + arc.length, edits + is_edit), matched
            if end not in best or path[0] < best[end][0]:
                best[end] = path
    (_, _, proposed), matched = best[max(best)]
    return Counts(len(matched), proposed, len(gold))
