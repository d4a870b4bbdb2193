"""Turn what a teacher has, files or a forms export, into essays paired with pupils."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pandas as pd
import regex

from gec_core.documents.bundles import Member, folder_members, zip_members
from gec_core.documents.essay import ESSAY_TYPES, OTHER_EDITORS, read_essay, suffix
from gec_core.documents.sheets import SHEET_TYPES, read_sheet
from gec_core.documents.source import LARGEST_ARCHIVE, read_bytes
from gec_core.errors import InputError
from gec_core.text.plan import readable, require_text

_NAME_HEADERS = [
    regex.compile(pattern, regex.IGNORECASE)
    for pattern in (
        r"^(?:(?:your|full|pupil|student)(?:'s)?[ _-]?)*name\b|姓名|名字",
        r"\bname\b|pupil|student|learner|author|学生|學生",
        r"e-?mail|\bid\b|学号|學號",
    )
]


class Submission(NamedTuple):
    pupil: str
    source: str  # The file or row that it came from.
    text: str
    original: bytes | None = None  # The pupil's Word file, to hand back.


class Problem(NamedTuple):
    source: str
    reason: str


@dataclass
class Intake:
    essays: list[Submission] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    _seen: dict[str, str] = field(default_factory=dict)

    def add(self, essay: Submission) -> None:
        key = " ".join(essay.text.split())
        if not key:
            self.problems.append(Problem(essay.source, "It is empty."))
        elif key in self._seen:
            self.problems.append(
                Problem(essay.source, f"It has the same text as {self._seen[key]}.")
            )
        else:
            self._seen[key] = essay.source
            pupil = tidy_name(essay.pupil.replace("\0", ""))  # Some exports pad with it.
            self.essays.append(essay._replace(pupil=pupil, text=readable(essay.text)))


def tidy_name(name: str) -> str:
    """So that one pupil's name is the same from a Mac's file and from a form."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def from_files(files: Sequence[Member]) -> Intake:
    """Essay files, and zips of them. A file's name is its pupil's."""
    intake, members = Intake(), []
    for file in files:
        try:
            members += zip_members(file.read()) if suffix(file.name) == ".zip" else [file]
        except InputError as error:
            intake.problems.append(Problem(file.name, str(error)))
    paths = [PurePosixPath(member.name) for member in members]
    stems, folders = Counter(path.stem for path in paths), Counter(path.parent for path in paths)
    # A folder for each pupil, as learning platforms export, names its pupil better.
    own_folders = len(paths) > 1 and all(
        path.parent.name and folders[path.parent] == 1 for path in paths
    )
    for member, path in zip(members, paths, strict=True):
        shared = stems[path.stem] > 1 and folders[path.parent] == 1 and path.parent.name
        try:
            if suffix(member.name) not in (*ESSAY_TYPES, *OTHER_EDITORS):
                raise InputError(_not_an_essay(member.name))
            content = member.read()
            text = read_essay(member.name, content)
        except InputError as error:
            intake.problems.append(Problem(member.name, str(error)))
        else:
            pupil = path.parent.name if own_folders or shared else path.stem
            intake.add(
                Submission(
                    pupil, member.name, text, content if suffix(member.name) == ".docx" else None
                )
            )
    return intake


def _not_an_essay(name: str) -> str:
    if suffix(name) in (*SHEET_TYPES, ".zip"):
        return "Load a forms export, or a zip inside a zip, by itself."
    return "It is not a .docx, .txt or .pdf file."


def guess_columns(table: pd.DataFrame) -> tuple[str | None, str]:
    """The likeliest name column, if there is one, and the essay column: that with most text."""
    essay = str(max(table.columns, key=lambda column: table[column].str.len().sum()))
    others = [
        str(column)
        for column in table.columns
        if column != essay and table[column].str.strip().any()
    ]
    named = (column for pattern in _NAME_HEADERS for column in others if pattern.search(column))
    worded = (c for c in others if table[c].is_unique and not table[c].str.contains(r"\d").any())
    return next(named, None) or next(worded, None), essay


def from_sheet(table: pd.DataFrame, name_column: str | None, essay_column: str) -> Intake:
    for column in (name_column, essay_column):
        if column is not None and column not in table.columns:
            raise InputError(
                f"There is no column {column!r}. The columns are: {', '.join(table.columns)}."
            )
    intake = Intake()
    for number, row in table.iterrows():
        name = row[name_column].strip() if name_column else ""
        source = f"row {number}" + f" ({name})" * bool(name)
        try:
            require_text(row[essay_column])
        except InputError as error:
            intake.problems.append(Problem(source, str(error)))
        else:
            intake.add(Submission(name or f"Row {number}", source, row[essay_column]))
    return intake


def load_path(path: Path) -> Intake | pd.DataFrame:
    """A folder, a zip or one essay; or a forms export, whose columns are still to be chosen."""
    if path.is_dir():
        return from_files(folder_members(path))
    content = read_bytes(path, LARGEST_ARCHIVE)
    if suffix(path.name) in SHEET_TYPES:
        return read_sheet(path.name, content)
    return from_files([Member(path.name, lambda: content)])


def from_path(
    path: Path, name_column: str | None = None, essay_column: str | None = None
) -> Intake:
    loaded = load_path(path)
    if isinstance(loaded, Intake):
        return loaded
    names, essays = guess_columns(loaded)
    return from_sheet(loaded, name_column or names, essay_column or essays)
