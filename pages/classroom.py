"""The teacher's page."""

import streamlit as st

from gec_core.classroom.counts import Counts
from gec_core.classroom.database import default_path
from gec_core.classroom.store import SavedClass, class_names
from gec_core.errors import AmriteError
from pages.widgets import class_exports, class_intake, class_overview, class_pupils, class_worksheet
from pages.widgets.actions import act, show_notice
from pages.widgets.marked import STYLE, plain
from pages.widgets.sharing import is_private

VIEWS = {
    "Overview": class_overview.show,
    "Pupils": class_pupils.show,
    "Worksheet": class_worksheet.show,
    "Hand back and export": class_exports.show,
}
ADD = "Add essays"


def create_class() -> None:
    saved = SavedClass.open(default_path(), st.session_state["new_class"])
    st.session_state.update({"class": saved.name, "view": ADD, "new_class": ""})


def new_class_form() -> None:
    with st.form("new class", border=False):
        st.text_input("Class name", key="new_class", placeholder="Year 9 English")
        st.form_submit_button("Create class", type="primary", on_click=act, args=[create_class])


def show_page() -> None:
    names = class_names(default_path())
    if not names:
        show_notice()
        st.write(
            "Check a whole class's essays, see which errors they share, and hand them back marked."
        )
        new_class_form()
        return
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    saved = SavedClass.open(default_path(), bar.selectbox("Class", names, key="class", width=260))
    counts = Counts.of(saved)
    assignment = bar.selectbox(
        "Assignment", counts.assignments, None, placeholder="All assignments", width=260
    )
    with bar.popover("New class"):
        new_class_form()
    show_notice()
    checking = st.container()
    if "next_view" in st.session_state:  # A widget cannot be set once it has been drawn.
        st.session_state["view"] = st.session_state.pop("next_view")
    st.session_state.setdefault("view", "Overview" if len(counts.essays) else ADD)
    view = st.segmented_control(
        "View", [*VIEWS, ADD], key="view", required=True, label_visibility="collapsed"
    )
    with st.container():
        if view == ADD:
            class_intake.show(saved, counts)
        elif counts.essays.empty:
            st.info("No essays have been checked in this class yet.")
        else:
            VIEWS[str(view)](saved, counts, counts.only(assignment))
    class_exports.show_storage(saved, assignment)
    with checking:  # Last, so that the page is usable while it runs.
        class_intake.show_checking(saved)


if not is_private():  # However the page was reached.
    st.stop()
st.html(STYLE)
st.title("Classroom", anchor=False)
try:
    show_page()
except AmriteError as error:
    st.error(plain(error))
