"""Choose sentences for a worksheet."""

from functools import partial

import streamlit as st

from gec_core.classroom.counts import Counts
from gec_core.classroom.store import SavedClass
from gec_core.classroom.worksheet import exercises, likely_names, without_names, write_worksheet
from pages.widgets.marked import plain


def show(saved: SavedClass, _whole: Counts, counts: Counts) -> None:
    kinds = list(counts.by_kind()["Error type"])
    chosen = st.multiselect("Error types", kinds, kinds[:3])
    row = st.container(horizontal=True, vertical_alignment="bottom")
    title = row.text_input("Title", "Find and fix the errors")
    found = exercises(
        counts, chosen, row.number_input("Sentences of each type", 1, 20, 4, width=200)
    )
    if not found:
        st.info("Choose at least one error type.")
        return
    if st.checkbox("Replace names", True):
        suggested = likely_names(counts, found)
        names = st.multiselect(
            "Names to replace",
            suggested,
            suggested,
            accept_new_options=True,
            placeholder="Type any other name",
        )
        found = [without_names(exercise, names) for exercise in found]
    st.caption("Untick any sentence that would show who wrote it.")
    kept = []
    for kind in chosen:
        st.subheader(kind, anchor=False)
        kept += [
            exercise
            for exercise in found
            if exercise.kind == kind
            and st.checkbox(plain(exercise.question), True, key=f"keep {saved.id} {exercise.id}")
        ]
    row = st.container(horizontal=True)
    for name, key in (("worksheet", False), ("key", True)):
        content = partial(write_worksheet, title, kept, key=key)
        row.download_button(
            f"Download {name}", content, f"{name}.docx", on_click="ignore", disabled=not kept
        )
