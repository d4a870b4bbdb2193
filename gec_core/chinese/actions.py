"""A correction as a walk along its source.

    我们见面明天   copy 我, copy 们, swap 见面 with 明天, end
    我以经写完     copy 我, substitute 已, copy 经, copy 写, copy 完, insert 了, end

A move is a single swap of two neighbouring spans, so a decoder cannot make half of one.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

LONGEST_SWAP = 16  # characters in each of the two spans


class Op(IntEnum):
    COPY = 0
    DELETE = 1
    SUBSTITUTE = 2
    INSERT = 3
    SWAP = 4
    END = 5


class Action(NamedTuple):
    op: Op
    char: str = ""
    spans: tuple[int, int] = (0, 0)  # The lengths of the two spans of a swap.

    @property
    def advance(self) -> int:
        """How many source characters it uses up."""
        return sum(self.spans) if self.op >= Op.INSERT else 1


class Change(NamedTuple):
    """A run of actions other than copies, and where the first of them is in the walk."""

    start: int
    end: int
    replacement: str
    first: int
    steps: int


def walk(source: str, target: str) -> list[Action]:
    """The actions that turn `source` into `target`."""
    return [*_walk(source, target), Action(Op.END)]


def _walk(source: str, target: str) -> Iterator[Action]:
    while swap := _first_swap(source, target):
        start, at, spans = swap
        yield from _plain_walk(source[:start], target[:at])
        yield Action(Op.SWAP, spans=spans)
        source, target = source[start + sum(spans) :], target[at + sum(spans) :]
    yield from _plain_walk(source, target)


def _plain_walk(source: str, target: str) -> Iterator[Action]:
    done = 0
    for op in Levenshtein.editops(source, target):
        tag, at, written = op.tag, op.src_pos, op.dest_pos
        yield from [Action(Op.COPY)] * (at - done)
        done = at + (tag != "insert")
        if tag == "delete":
            yield Action(Op.DELETE)
        else:
            yield Action(Op.INSERT if tag == "insert" else Op.SUBSTITUTE, target[written])
    yield from [Action(Op.COPY)] * (len(source) - done)


def _first_swap(source: str, target: str) -> tuple[int, int, tuple[int, int]] | None:
    """Find a deletion and an insertion that together exchange two spans."""
    blocks = [block for block in Indel.opcodes(source, target) if block.tag != "equal"]
    for index, first in enumerate(blocks):
        for last in blocks[index + 1 : index + 4]:
            old = source[first.src_start : last.src_end]
            new = target[first.dest_start : last.dest_end]
            cut = (old + old).find(new, 1) if len(old) == len(new) else -1
            if 0 < cut < len(old) and max(cut, len(old) - cut) <= LONGEST_SWAP:
                return first.src_start, first.dest_start, (cut, len(old) - cut)
    return None


def changes(source: str, actions: Iterable[Action]) -> list[Change]:
    """Join neighbouring actions into changes. A swap stays a change of its own."""
    found: list[Change] = []
    at, joinable = 0, False
    for index, action in enumerate(actions):
        end = at + action.advance
        if action.op == Op.SWAP:
            middle = at + action.spans[0]
            found.append(Change(at, end, source[middle:end] + source[at:middle], index, 1))
        elif action.op not in (Op.COPY, Op.END):
            last = found.pop() if joinable else Change(at, at, "", index, 0)
            written = last.replacement + action.char
            found.append(last._replace(end=end, replacement=written, steps=last.steps + 1))
        at, joinable = end, Op.DELETE <= action.op <= Op.INSERT
    return [change for change in found if source[change.start : change.end] != change.replacement]


def follow(source: str, actions: Iterable[Action]) -> str:
    """The text that a walk writes."""
    for change in reversed(changes(source, actions)):
        source = source[: change.start] + change.replacement + source[change.end :]
    return source
