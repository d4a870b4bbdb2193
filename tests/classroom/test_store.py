import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from gec_core import Options
from gec_core.classroom.counts import Counts
from gec_core.classroom.intake import Submission
from gec_core.classroom.store import SavedClass, class_names
from gec_core.errors import StorageError


def test_checking_stops_and_resumes_without_repeating(unchecked, scripted):
    progress = unchecked.check_waiting()
    next(progress), next(progress)
    reopened = SavedClass.open(unchecked.path, "9B")
    assert (len(Counts.of(reopened).essays), len(reopened.waiting())) == (2, 3)
    scripted.seen.clear()
    assert list(reopened.check_waiting())[-1] == 1
    assert "She have a cat." not in scripted.seen
    list(progress)  # The first window goes on, and must not count anything twice.
    assert len(Counts.of(reopened).errors) == 10


def test_a_kill_in_mid_write_loses_nothing(saved):
    code = """
import os, pathlib, sys
from gec_core.classroom.database import transaction
with transaction(pathlib.Path(sys.argv[1])) as db:
    db.execute("PRAGMA cache_size = 1")
    db.execute("DELETE FROM edits")
    db.execute("UPDATE essays SET text = hex(randomblob(200000))")
    os._exit(9)
"""
    before = Counts.of(saved).edit_list()
    assert subprocess.call([sys.executable, "-c", code, saved.path]) == 9
    assert Counts.of(saved).edit_list().equals(before)


def test_a_deleted_pupil_is_gone_from_the_totals_and_the_folder(saved):
    def on_disk():
        return b"".join(path.read_bytes() for path in saved.path.parent.iterdir())

    assert b"zeppelin" in on_disk()
    saved.delete_pupil("Cy")
    assert b"zeppelin" not in on_disk()
    assert b"Cy.txt" not in on_disk()
    assert (len(Counts.of(saved).essays), len(Counts.of(saved).errors)) == (4, 8)


def test_classes_are_kept_apart(saved):
    other = SavedClass.open(saved.path, "9C")
    essay = Submission("Cy", "Cy.txt", "Another Cy.")
    assert [other.add("Week 1", [essay], Options()) for _ in range(2)] == [1, 0]
    other.delete_pupil("Cy")
    other.delete()
    assert (class_names(saved.path), len(Counts.of(saved).essays)) == (["9B"], 5)


def test_a_newer_or_damaged_file_is_refused_and_left_as_it_is(saved):
    with closing(sqlite3.connect(saved.path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="newer Amrite"):
        class_names(saved.path)
    saved.path.write_bytes(b"not a database" * 99)
    with pytest.raises(StorageError, match="not a database"):
        class_names(saved.path)
    assert saved.path.read_bytes() == b"not a database" * 99
