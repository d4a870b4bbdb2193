"""A saved class: its essays, and the checking of them. Every change is saved at once."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, fields
from itertools import groupby
from pathlib import Path
from sqlite3 import Connection, Row
from typing import NamedTuple

from gec_core.checker import check_many
from gec_core.classroom.database import transaction
from gec_core.classroom.intake import Submission, tidy_name
from gec_core.errors import InputError
from gec_core.text.edits import Edit, Result, Unchecked
from gec_core.text.language import CHINESE, ENGLISH
from gec_core.text.options import Options
from gec_core.text.sentences import Span, sentences_of
from gec_core.text.size import text_size


@dataclass(frozen=True)
class Essay:
    """With the edits that stand after the teacher's overrides."""

    id: int
    pupil: str
    assignment: str
    text: str
    edits: list[Edit]
    unchecked: list[Unchecked]
    original: bytes | None
    options: Options


class Waiting(NamedTuple):
    """An essay that is still to be checked."""

    id: int
    text: str
    options: Options


def _options(stored: str) -> Options:
    values = json.loads(stored)
    return Options(**values | {"words": tuple(values["words"])})


def class_names(path: Path) -> list[str]:
    with transaction(path) as db:
        return [name for (name,) in db.execute("SELECT name FROM classes ORDER BY name")]


def required(name: str, what: str) -> str:
    if not tidy_name(name):
        raise InputError(f"Give the {what} a name.")
    return tidy_name(name)


def edit_of(row: Row) -> Edit:
    return Edit(*(row[field.name] for field in fields(Edit)))


def insert_edits(
    db: Connection, essay: int, text: str, edits: Sequence[Edit], *, by_teacher: bool = False
) -> None:
    sentences = sentences_of(text) or [Span(0, len(text))]
    rows = []
    for edit in edits:
        start, end = sentences[
            max(bisect_right(sentences, edit.start, key=lambda s: s.start) - 1, 0)
        ]
        rows.append((essay, *astuple(edit), min(start, edit.start), max(end, edit.end), by_teacher))
    db.executemany("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", rows)


@dataclass(frozen=True)
class SavedClass:
    path: Path
    id: int
    name: str

    @classmethod
    def open(cls, path: Path, name: str) -> "SavedClass":
        """The class of this name, made now if it is new."""
        name = required(name, "class")
        with transaction(path) as db:
            row = db.execute("SELECT id FROM classes WHERE name = ?", [name]).fetchone()
            row = (
                row
                or db.execute(
                    "INSERT INTO classes (name) VALUES (?) RETURNING id", [name]
                ).fetchone()
            )
        return cls(path, row[0], name)

    def add(self, assignment: str, essays: Sequence[Submission], options: Options) -> int:
        """Save essays, unchecked, unless the assignment has them. Returns how many were new."""
        shared = (self.id, required(assignment, "assignment"), json.dumps(asdict(options)))
        named = [
            essay._replace(pupil=required(essay.pupil, f"writer of {essay.source}"))
            for essay in essays
        ]
        with transaction(self.path) as db:
            query = "SELECT pupil, text FROM essays WHERE class = ? AND assignment = ?"
            saved = set(map(tuple, db.execute(query, shared[:2])))
            new = [(*shared, *essay) for essay in named if (essay.pupil, essay.text) not in saved]
            columns = "class, assignment, options, pupil, source, text, original"
            db.executemany(f"INSERT INTO essays ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", new)
        return len(new)

    def waiting(self) -> list[Waiting]:
        with transaction(self.path) as db:
            query = (
                "SELECT id, text, options FROM essays WHERE class = ? AND NOT checked ORDER BY id"
            )
            return [
                Waiting(row["id"], row["text"], _options(row["options"]))
                for row in db.execute(query, [self.id])
            ]

    def check_waiting(self) -> Iterator[float]:
        """Check and save essay by essay, yielding the share done. Stop at any time."""
        waiting = self.waiting()
        done, size = 0, sum(len(essay.text) for essay in waiting)
        for options, group in groupby(waiting, key=lambda essay: essay.options):
            essays = list(group)
            for essay, result in zip(
                essays, check_many((e.text for e in essays), options), strict=True
            ):
                self._save(essay.id, result)
                done += len(essay.text)
                yield done / max(size, 1)

    def _save(self, essay: int, result: Result) -> None:
        size = text_size(result)
        unchecked = json.dumps([astuple(span) for span in result.unchecked])
        with transaction(self.path) as db:
            # Another window may have checked or deleted it meanwhile.
            query = (
                "UPDATE essays SET checked = 1, words = ?, characters = ?, unchecked = ?"
                " WHERE id = ? AND NOT checked"
            )
            if db.execute(query, [size[ENGLISH], size[CHINESE], unchecked, essay]).rowcount:
                insert_edits(db, essay, result.text, result.edits)

    def essay(self, essay: int) -> Essay:
        with transaction(self.path) as db:
            row = db.execute(
                "SELECT * FROM essays WHERE id = ? AND class = ?", [essay, self.id]
            ).fetchone()
            query = 'SELECT * FROM edits WHERE essay = ? AND NOT dismissed ORDER BY start, "end"'
            edits = [edit_of(edit) for edit in db.execute(query, [essay])]
        if row is None:
            raise InputError("This essay has been deleted.")
        unchecked = [Unchecked(*span) for span in json.loads(row["unchecked"])]
        return Essay(
            essay,
            row["pupil"],
            row["assignment"],
            row["text"],
            edits,
            unchecked,
            row["original"],
            _options(row["options"]),
        )

    def mark_reviewed(self, essay: int, *, reviewed: bool) -> None:
        self._change("UPDATE essays SET reviewed = ? WHERE id = ? AND class = ?", reviewed, essay)

    def rename_pupil(self, old: str, new: str) -> None:
        self._change(
            "UPDATE essays SET pupil = ? WHERE pupil = ? AND class = ?", required(new, "pupil"), old
        )

    def delete_pupil(self, pupil: str) -> None:
        self._change("DELETE FROM essays WHERE pupil = ? AND class = ?", pupil, scrub=True)

    def delete_assignment(self, assignment: str) -> None:
        self._change(
            "DELETE FROM essays WHERE assignment = ? AND class = ?", assignment, scrub=True
        )

    def delete(self) -> None:
        self._change("DELETE FROM classes WHERE id = ?", scrub=True)

    def _change(self, statement: str, *values: object, scrub: bool = False) -> None:
        with transaction(self.path) as db:
            db.execute(statement, [*values, self.id])
            if scrub:  # Rebuilding the file drops the stale copies that moving rows can leave.
                db.commit()
                db.execute("VACUUM")
