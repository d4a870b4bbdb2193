"""Downloads, and where a class is kept."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gec_core.classroom.counts import Counts
from gec_core.classroom.exports import hand_back, workbook
from gec_core.classroom.store import SavedClass
from gec_core.documents.bundles import file_names, write_zip
from gec_core.documents.sheets import write_csv
from pages.widgets.actions import act
from pages.widgets.marked import plain


def show(saved: SavedClass, _whole: Counts, counts: Counts) -> None:
    def offer(label: str, ending: str, content: Callable[[], bytes]) -> None:
        st.download_button(label, content, file_names([saved.name], ending)[0], on_click="ignore")

    st.subheader("Hand back", anchor=False)
    st.write(
        "A zip with a Word file for each essay. Pupils who gave you a Word file get their own back."
    )
    with st.container(horizontal=True):
        offer("With tracked changes", " marked.zip", lambda: write_zip(hand_back(saved, counts)))
        offer(
            "With comments only",
            " comments.zip",
            lambda: write_zip(hand_back(saved, counts, comments_only=True)),
        )
    st.caption("Comments alone name the kind of each error, and leave the correcting to the pupil.")
    st.subheader("Counts and edits", anchor=False)
    with st.container(horizontal=True):
        offer("Workbook (.xlsx)", ".xlsx", partial(workbook, counts))
        offer(
            "Error types (.csv)",
            " types.csv",
            lambda: write_csv(counts.by_kind().assign(Counts=counts.status)),
        )
        offer("Pupils (.csv)", " pupils.csv", lambda: write_csv(counts.by_pupil()))
        offer("Edits (.csv)", " edits.csv", lambda: write_csv(counts.edit_list()))
    st.caption(f"{counts.status}.")


def show_storage(saved: SavedClass, assignment: str | None) -> None:
    with st.expander("Where this class is kept, and deleting it"):
        st.text(f"Classes are kept on this computer alone, in {saved.path}")
        st.write("Deleting here does not reach files that you have already exported.")
        if st.checkbox("I want to delete for good", key=f"sure {saved.id} {assignment}"):
            row = st.container(horizontal=True)
            if assignment:
                action = partial(saved.delete_assignment, assignment)
                row.button(
                    f"Delete the assignment {plain(assignment)}", on_click=act, args=[action]
                )
            row.button(f"Delete the class {plain(saved.name)}", on_click=act, args=[saved.delete])
