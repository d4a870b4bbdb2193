"""One pupil: their marked essay, earlier assignments, and the teacher's own corrections."""

from functools import partial

import regex
import streamlit as st

from gec_core.classroom.counts import Counts
from gec_core.classroom.overrides import add_edit
from gec_core.classroom.store import Essay, SavedClass
from gec_core.text.edits import Edit
from gec_core.text.kinds import kind_names
from gec_core.text.language import CHINESE, ENGLISH
from gec_core.text.protected import word_list_pattern
from gec_core.text.script import HAN
from pages.widgets.actions import act
from pages.widgets.class_edits import show_edits
from pages.widgets.marked import plain, show_marked

_CONTEXT = 30  # characters


def show(saved: SavedClass, whole: Counts, counts: Counts) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    pupil = row.selectbox("Pupil", sorted(set(counts.essays["pupil"])), key="pupil", width=260)
    own = counts.essays[counts.essays["pupil"] == pupil]
    labels = (own["assignment"] + " · " + own["source"]).to_dict()
    essay = saved.essay(
        row.selectbox("Essay", list(labels)[::-1], format_func=labels.__getitem__, width=320)
    )
    if row.button("Rename"):
        _rename(saved, pupil)
    if row.button("Delete pupil"):
        _delete(saved, pupil)
    history = whole.by_essay()
    st.dataframe(
        history[history["Pupil"] == pupil].drop(columns=["Pupil", "Source"]), hide_index=True
    )
    with st.container(border=True, key="marked-essay"):
        show_marked(essay.text, [*essay.edits, *essay.unchecked])
    for reason in dict.fromkeys(span.reason for span in essay.unchecked):
        st.caption(f"A passage with a dashed underline was not checked. {reason}")
    row = st.container(horizontal=True, vertical_alignment="center")
    if row.button("Add a missed error"):
        _add(saved, essay)
    reviewed = bool(own.at[essay.id, "reviewed"])
    row.checkbox(
        "I have reviewed this essay", reviewed, key=f"reviewed {essay.id} {reviewed}",
        on_change=act, args=[partial(saved.mark_reviewed, essay.id, reviewed=not reviewed)],
    )  # fmt: skip
    edits = counts.suggestions
    show_edits(saved, edits[edits["essay"] == essay.id], key=str(essay.id), named=False)


@st.dialog("Rename this pupil")
def _rename(saved: SavedClass, pupil: str) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", pupil, help="Giving another pupil's name joins the two.")
        if st.form_submit_button("Save", type="primary"):
            act(partial(saved.rename_pupil, pupil, name))
            st.rerun()


@st.dialog("Delete this pupil?")
def _delete(saved: SavedClass, pupil: str) -> None:
    st.write(f"All of {plain(pupil)}'s essays and corrections in this class will go for good.")
    st.caption("Files that you have already exported are not affected.")
    if st.button("Delete for good", type="primary"):
        act(partial(saved.delete_pupil, pupil))
        st.rerun()


@st.dialog("Add a missed error")
def _add(saved: SavedClass, essay: Essay) -> None:
    wrong = st.text_input(
        "The pupil's words", help="For a missing word, give the word beside the gap."
    )
    pattern = word_list_pattern([wrong])
    places = [match.span() for match in pattern.finditer(essay.text)] if pattern else []
    if not places:
        st.caption(
            "These words are not in the essay."
            if wrong.strip()
            else "Type or paste them, and press Enter."
        )
        return

    def in_context(place: tuple[int, int]) -> str:
        start, end = place
        around = (
            essay.text[max(start - _CONTEXT, 0) : start],
            essay.text[start:end],
            essay.text[end : end + _CONTEXT],
        )
        return regex.sub(r"\s+", " ", "{}. …{}[{}]{}…".format(places.index(place) + 1, *around))

    place = st.selectbox("Where", places, format_func=in_context)
    lang = (
        CHINESE
        if HAN.search(in_context(place)) and not regex.search(r"\p{Latin}", wrong)
        else ENGLISH
    )
    with st.form("add", border=False):
        right = st.text_input("Correction", help="Leave it empty if the words should go.")
        names = kind_names(lang)
        kind = st.selectbox("Type", list(names), format_func=names.__getitem__)
        note = st.text_input("Comment for the pupil")
        if st.form_submit_button("Add", type="primary"):
            act(
                partial(
                    add_edit,
                    saved,
                    essay.id,
                    Edit(place[0], place[1], right.strip(), lang, kind, explanation=note),
                )
            )
            st.rerun()
