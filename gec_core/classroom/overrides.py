"""The teacher's changes to the suggestions. Counts and exports read the result."""

from dataclasses import replace
from sqlite3 import Connection, Row

from gec_core.classroom.database import transaction
from gec_core.classroom.store import SavedClass, edit_of, insert_edits
from gec_core.errors import InputError
from gec_core.text.edits import Edit
from gec_core.text.kinds import kind_of, type_for
from gec_core.text.words import split_words


def _edit_row(db: Connection, edit: int) -> Row:
    query = "SELECT edits.*, text FROM edits JOIN essays ON essay = essays.id WHERE edits.id = ?"
    row: Row | None = db.execute(query, [edit]).fetchone()
    if row is None:
        raise InputError("This essay has been deleted.")
    return row


def _require_room(db: Connection, essay: int, new: Edit, own: int = 0) -> None:
    query = "SELECT * FROM edits WHERE essay = ? AND id != ? AND NOT dismissed"
    for row in db.execute(query, [essay, own]):
        if new.overlaps(row["start"], row["end"]) or (new.start, new.end) == (
            row["start"],
            row["end"],
        ):
            raise InputError("Another correction covers these words. Change or dismiss that one.")


def set_dismissed(saved: SavedClass, edit: int, *, dismissed: bool) -> None:
    """Dismiss or restore an edit, with those that are right only together with it."""
    with transaction(saved.path) as db:
        row = _edit_row(db, edit)
        where, values = (
            'essay = ? AND "group" = ? AND dismissed != ?',
            [row["essay"], row["group"], dismissed],
        )
        if not dismissed:
            for member in db.execute(f"SELECT * FROM edits WHERE {where}", values).fetchall():
                _require_room(db, row["essay"], edit_of(member))
        db.execute(f"UPDATE edits SET dismissed = NOT dismissed WHERE {where}", values)


def change_edit(saved: SavedClass, edit: int, replacement: str, kind: str, note: str) -> None:
    """Rewrite or retype an edit. The old explanation then goes, unless `note` is new."""
    with transaction(saved.path) as db:
        row = _edit_row(db, edit)
        old, was = row["text"][row["start"] : row["end"]], row["replacement"]
        # The spaces around an inserted or deleted word are ours to keep right, not the teacher's.
        padded = was if was.strip() else old
        lead, trail = padded[: len(padded) - len(padded.lstrip())], padded[len(padded.rstrip()) :]
        new = was if replacement.strip() == was.strip() else lead + replacement.strip() + trail
        if new.strip() == old.strip() and new != was:
            raise InputError("That is what the pupil wrote. Dismiss the suggestion instead.")
        changed = _without_gap(row["text"], replace(edit_of(row), replacement=new))
        _require_room(db, row["essay"], changed, own=edit)
        stale = note == row["explanation"] and (new, kind) != (was, kind_of(row["type"]))
        db.execute(
            'UPDATE edits SET "end" = ?, replacement = ?, type = ?, explanation = ?,'
            " confidence = 1, by_teacher = 1 WHERE id = ?",
            [changed.end, new, type_for(row["lang"], kind, old, new), "" if stale else note, edit],
        )


def _without_gap(text: str, edit: Edit) -> Edit:
    """A word that is deleted takes one of its two spaces along."""
    spaced = not text[edit.start - 1 : edit.start].strip() and text[edit.end : edit.end + 1] == " "
    return replace(edit, end=edit.end + 1) if spaced and not edit.replacement else edit


def add_edit(saved: SavedClass, essay: int, edit: Edit) -> None:
    """Add an error that the model missed. `edit.type` is its kind, and its span may be wide."""
    text = saved.essay(essay).text
    narrow = _narrowed(text, edit) if edit.replacement else _without_gap(text, edit)
    old = text[narrow.start : narrow.end]
    if old == narrow.replacement:
        raise InputError("The correction is the same as what the pupil wrote.")
    with transaction(saved.path) as db:
        _require_room(db, essay, narrow)
        (last,) = db.execute(
            'SELECT coalesce(max("group"), 0) FROM edits WHERE essay = ?', [essay]
        ).fetchone()
        typed = replace(
            narrow, type=type_for(edit.lang, edit.type, old, narrow.replacement), group=last + 1
        )
        insert_edits(db, essay, text, [typed], by_teacher=True)


def _narrowed(text: str, edit: Edit) -> Edit:
    """Without the words that stay: "to school" → "to the school" only adds "the "."""
    old, new = text[edit.start : edit.end], edit.replacement

    def between_words(part: str, place: int) -> bool:
        return not any(
            word.start < place < word.end and word.text.isascii() for word in split_words(part)
        )

    shortest = min(len(old), len(new))
    lead = max(
        n
        for n in range(shortest + 1)
        if old[:n] == new[:n] and between_words(old, n) and between_words(new, n)
    )
    trail = max(
        n
        for n in range(shortest - lead + 1)
        if old[len(old) - n :] == new[len(new) - n :]
        and between_words(old, len(old) - n)
        and between_words(new, len(new) - n)
    )
    return replace(
        edit,
        start=edit.start + lead,
        end=edit.end - trail,
        replacement=new[lead : len(new) - trail],
    )
