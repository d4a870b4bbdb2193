"""The SQLite file that holds every class, and its format."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_data_path

from gec_core.errors import StorageError

FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE
);
CREATE TABLE IF NOT EXISTS essays (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    assignment TEXT NOT NULL,
    pupil TEXT NOT NULL,
    source TEXT NOT NULL,
    options TEXT NOT NULL,                 -- JSON: how it is to be checked
    checked INTEGER NOT NULL DEFAULT 0,
    reviewed INTEGER NOT NULL DEFAULT 0,
    words INTEGER NOT NULL DEFAULT 0,      -- English words that were checked
    characters INTEGER NOT NULL DEFAULT 0, -- Chinese characters that were checked
    unchecked TEXT NOT NULL DEFAULT '[]',  -- JSON: [start, end, reason] of each stretch left alone
    text TEXT NOT NULL,
    original BLOB                          -- the pupil's Word file
);
CREATE TABLE IF NOT EXISTS edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    essay INTEGER NOT NULL REFERENCES essays ON DELETE CASCADE,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    replacement TEXT NOT NULL,
    lang TEXT NOT NULL,
    type TEXT NOT NULL,
    confidence REAL NOT NULL,
    "group" INTEGER NOT NULL,
    explanation TEXT NOT NULL,
    sentence_start INTEGER NOT NULL,
    sentence_end INTEGER NOT NULL,
    by_teacher INTEGER NOT NULL DEFAULT 0,
    dismissed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS essays_by_class ON essays (class);
CREATE INDEX IF NOT EXISTS edits_by_essay ON edits (essay);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def default_path() -> Path:
    return Path(os.environ.get("AMRITE_DATA") or user_data_path("amrite")) / "classes.sqlite"


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """Everything done inside is saved, or nothing is.

    Deleted rows are overwritten with zeros, and the journal is removed at each commit, so
    that a deleted pupil's text stays nowhere in the folder.
    """
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as connection:
            connection.row_factory = sqlite3.Row
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise StorageError(f"{path} was saved by a newer Amrite. Update Amrite to open it.")
            if version == 0:
                connection.executescript(_SCHEMA)
            with connection:
                yield connection
    except (sqlite3.DatabaseError, OSError) as error:
        raise StorageError(f"Cannot use the saved classes in {path}: {error}.") from error
