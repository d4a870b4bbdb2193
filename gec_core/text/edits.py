"""The edit: the one structure that the editor, the counts, the exports and the scorers read."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Edit:
    """A proposal to replace `text[start:end]`. Offsets count code points.

    Edits with the same `group` are right only together.
    """

    start: int
    end: int
    replacement: str
    lang: str = ""
    type: str = ""
    confidence: float = 1.0
    group: int = 0
    explanation: str = ""

    def moved(self, offset: int) -> "Edit":
        return replace(self, start=self.start + offset, end=self.end + offset)

    def overlaps(self, start: int, end: int) -> bool:
        """Whether it changes the span. An insertion at either edge does not."""
        return self.start < end and start < self.end


@dataclass(frozen=True)
class Unchecked:
    """A stretch of the text that was left alone, and why."""

    start: int
    end: int
    reason: str


@dataclass(frozen=True)
class Result:
    """A text with its edits, which are in order and never overlap."""

    text: str
    lang: str
    edits: list[Edit] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)

    @property
    def corrected(self) -> str:
        """The text with every edit accepted."""
        return apply_edits(self.text, self.edits)

    def to_dict(self) -> dict[str, Any]:
        return {
            "lang": self.lang,
            "text": self.text,
            "corrected": self.corrected,
            "edits": [asdict(edit) for edit in self.edits],
            "unchecked": [asdict(span) for span in self.unchecked],
        }


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """`text` with these edits made, and every other character as it was."""
    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not done <= edit.start <= edit.end <= len(text):
            raise ValueError(f"{edit} overlaps another edit or lies outside the text.")
        parts += [text[done : edit.start], edit.replacement]
        done = edit.end
    return "".join([*parts, text[done:]])


def without_groups(edits: Sequence[Edit], dropped: Iterable[Edit]) -> list[Edit]:
    """The edits that share no group with a dropped one."""
    groups = {edit.group for edit in dropped}
    return [edit for edit in edits if edit.group not in groups]
