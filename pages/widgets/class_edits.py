"""A list of suggestions in their sentences, with the teacher's controls."""

import math
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from gec_core.classroom.overrides import change_edit, set_dismissed
from gec_core.classroom.store import SavedClass
from gec_core.text.edits import Edit
from gec_core.text.kinds import kind_names, kind_of
from pages.widgets.actions import act
from pages.widgets.marked import show_marked

_A_PAGE = 10
_CONTEXT = 200  # characters on each side


def show_edits(saved: SavedClass, edits: pd.DataFrame, *, key: str, named: bool) -> None:
    pages = math.ceil(len(edits) / _A_PAGE)
    listing = st.container()
    page = st.pagination(pages, key=f"page {key} {pages}") if pages > 1 else 1
    with listing:
        for row in edits.iloc[(page - 1) * _A_PAGE : page * _A_PAGE].itertuples():
            _show_edit(saved, row, named=named)


def _show_edit(saved: SavedClass, row: Any, *, named: bool) -> None:
    box = st.container(border=True, key=f"edit-{row.Index}")
    sentence, controls = box.columns([4, 1], vertical_alignment="center")
    lead, trail = row.lead[-_CONTEXT:], row.trail[:_CONTEXT]
    edit = Edit(len(lead), len(lead + row.original), row.replacement)
    state = "Dismissed" if row.dismissed else "Yours" * row.by_teacher
    partner = "Goes with another change in this sentence." * row.grouped
    about = " · ".join(filter(None, [row.pupil * named, state, row.kind, row.explanation, partner]))
    with sentence:
        show_marked(lead + row.original + trail, [] if row.dismissed else [edit], about)
    with controls.container(horizontal=True, horizontal_alignment="right"):
        toggle = partial(set_dismissed, saved, row.Index, dismissed=not row.dismissed)
        label = "Restore" if row.dismissed else "Dismiss"
        st.button(label, key=f"dismiss {row.Index}", on_click=act, args=[toggle])
        if not row.dismissed and st.button("Change", key=f"change {row.Index}"):
            _change(saved, row)


@st.dialog("Change this correction")
def _change(saved: SavedClass, row: Any) -> None:
    st.text(f"The pupil wrote: {row.original.strip() or '(nothing)'}")
    names = kind_names(row.lang)
    kinds = list(names)
    current = kinds.index(kind_of(row.type)) if kind_of(row.type) in kinds else 0
    with st.form("change", border=False):
        replacement = st.text_input("Correction", row.replacement.strip())
        kind = st.selectbox("Type", kinds, current, format_func=names.__getitem__)
        note = st.text_input("Comment for the pupil", row.explanation)
        if st.form_submit_button("Save", type="primary"):
            act(partial(change_edit, saved, row.Index, replacement, kind, note))
            st.rerun()
