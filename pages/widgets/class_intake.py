"""Load essays, preview who wrote what, and check them."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gec_core.classroom.counts import Counts
from gec_core.classroom.intake import Intake, from_files, from_sheet, guess_columns, load_path
from gec_core.classroom.store import SavedClass
from gec_core.documents.bundles import Member
from gec_core.documents.essay import suffix
from gec_core.documents.sheets import SHEET_TYPES, read_sheet
from gec_core.errors import InputError
from gec_core.text.options import CHOICES, Options
from gec_core.text.plan import plan_check
from pages.widgets.actions import act
from pages.widgets.loading import ENGLISH_MODELS, waiting_for
from pages.widgets.marked import plain

_SETTINGS = {
    "dialect": "English spelling",
    "script": "Chinese characters",
    "explain_in": "Explain in",
}
_CHOICE_NAMES = {"auto": "Each essay's own", "en": "English", "zh": "中文"}


def show(saved: SavedClass, counts: Counts) -> None:
    batch = st.session_state.setdefault("batch", 0)  # A new number gives empty widgets.
    uploads = st.file_uploader(
        "Essays (.docx, .txt, .pdf), a zip of them, or a forms export (.csv, .xlsx)",
        accept_multiple_files=True,
        key=f"uploads {batch}",
    )
    place = (
        st.text_input("Or the path of a folder on this computer", key=f"folder {batch}")
        .strip()
        .strip('"')
    )
    if not uploads and not place:
        return
    key = (batch, place, *(upload.file_id for upload in uploads))
    try:
        loaded = _remembered(
            key, lambda: _load(uploads) if uploads else load_path(Path(place).expanduser())
        )
    except InputError as error:
        st.error(plain(f"{uploads[0].name if uploads else place}: {error}"))
        return
    intake = loaded if isinstance(loaded, Intake) else _choose_columns(loaded)
    if intake.problems:
        st.warning(f"{len(intake.problems)} left out. The rest can go on.")
        st.text("\n".join(f"{source}: {reason}" for source, reason in intake.problems))
    if intake.essays:
        _preview(saved, counts, intake)
    elif not intake.problems:
        st.warning("There are no essays there.")


def _remembered(key: object, load: Callable[[], Intake | pd.DataFrame]) -> Intake | pd.DataFrame:
    if st.session_state.get("loaded", [None])[0] != key:
        st.session_state["loaded"] = (key, load())
    return st.session_state["loaded"][1]


def _load(uploads: Sequence[UploadedFile]) -> Intake | pd.DataFrame:
    if len(uploads) == 1 and suffix(uploads[0].name) in SHEET_TYPES:
        return read_sheet(uploads[0].name, uploads[0].getvalue())
    return from_files([Member(upload.name, upload.getvalue) for upload in uploads])


def _choose_columns(table: pd.DataFrame) -> Intake:
    columns, (names, essays) = list(table.columns), guess_columns(table)
    row = st.container(horizontal=True)
    names = row.selectbox(
        "Name column", columns, columns.index(names) if names else None, placeholder="None"
    )
    return from_sheet(table, names, row.selectbox("Essay column", columns, columns.index(essays)))


def _preview(saved: SavedClass, counts: Counts, intake: Intake) -> None:
    st.subheader(
        f"{len(intake.essays)} essays" if len(intake.essays) > 1 else "1 essay", anchor=False
    )
    st.caption("Double-click a pupil's name to change it. The same name links their assignments.")
    table = pd.DataFrame(
        [
            (essay.pupil, essay.source, " ".join(essay.text[:200].split()))
            for essay in intake.essays
        ],
        columns=["Pupil", "From", "Begins"],
    )
    with st.form("preview", border=False):
        names = st.data_editor(table, hide_index=True, disabled=["From", "Begins"])["Pupil"].fillna(
            ""
        )
        row = st.container(horizontal=True)
        assignment = row.text_input("Assignment name", f"Assignment {len(counts.assignments) + 1}")
        chosen = {
            name: row.selectbox(
                label, CHOICES[name], format_func=lambda c: _CHOICE_NAMES.get(c, c.title())
            )
            for name, label in _SETTINGS.items()
        }
        chosen["model"] = row.selectbox(
            "English model", list(ENGLISH_MODELS), format_func=ENGLISH_MODELS.__getitem__
        )
        submitted = st.form_submit_button("Save and check", type="primary")

    def save() -> str | None:
        essays = [
            essay._replace(pupil=name) for essay, name in zip(intake.essays, names, strict=True)
        ]
        repeated = len(essays) - saved.add(assignment, essays, Options(**chosen))  # type: ignore[arg-type]
        st.session_state.update(
            {"batch": st.session_state["batch"] + 1, "checking": saved.id, "next_view": "Overview"}
        )
        del st.session_state["loaded"]
        return f"{repeated} of these were in this assignment already." if repeated else None

    if submitted:
        act(save)
        st.rerun()


def show_checking(saved: SavedClass) -> None:
    waiting = saved.waiting()
    if not waiting:
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    if st.session_state.get("checking") != saved.id:
        row.button(
            "Resume checking",
            type="primary",
            on_click=st.session_state.update,
            args=[{"checking": saved.id}],
        )
        row.write(f"Still to check: {len(waiting)}. They are saved, and not in the counts yet.")
        return
    row.button("Stop", on_click=st.session_state.update, args=[{"checking": None}])
    bar = row.progress(0.0, "Checking…")
    try:
        first = waiting[0]
        pieces = plan_check(first.text, first.options).pieces
        while message := waiting_for({first.options.model_for(piece.lang) for piece in pieces}):
            bar.progress(0.0, message)
        bar.progress(0.0, f"Checking: 0 of {len(waiting)} essays.")
        started = time.monotonic()
        for count, share in enumerate(saved.check_waiting(), 1):
            left = (time.monotonic() - started) * (1 - share) / max(share, 1e-9)
            time_left = f"{left / 60:.0f} minutes" if left > 90 else f"{left:.0f} seconds"
            bar.progress(
                share, f"Checking: {count} of {len(waiting)} essays. About {time_left} left."
            )
    except Exception:
        st.session_state["checking"] = None
        raise
    st.session_state["checking"] = None
    st.rerun()
