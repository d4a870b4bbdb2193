"""Which errors the class shares, and the sentences behind each count."""

import altair as alt
import pandas as pd
import streamlit as st

from gec_core.classroom.counts import RATE, Counts
from gec_core.classroom.store import SavedClass
from pages.widgets.class_edits import show_edits

_MOST_CHARTED = 10
_COLOUR = "#2a8576"


def show(saved: SavedClass, whole: Counts, counts: Counts) -> None:
    kinds, pupils = counts.by_kind(), counts.by_pupil()
    figures = st.container(horizontal=True)
    figures.metric("Pupils", len(pupils))
    figures.metric("Essays", len(counts.essays))
    figures.metric("Errors", int(kinds["Errors"].sum()))
    figures.metric(RATE, f"{100 * pupils['Errors'].sum() / max(pupils['Words'].sum(), 1):.1f}")
    st.caption(f"{counts.status}. For Chinese, rates are per 100 characters.")
    if kinds.empty:
        st.info("No errors are marked in these essays.")
        return
    titles = {"Pupils": "Pupils affected", RATE: "Errors per 100 words"}
    for column, (measure, title) in zip(st.columns(2), titles.items(), strict=True):
        column.subheader(title, anchor=False)
        with column:
            _bars(kinds.nlargest(_MOST_CHARTED, measure), measure)
    st.subheader("Pupils by error type", anchor=False)
    st.caption("Select a bar above, or a cell here, to see its sentences below.")
    st.dataframe(
        pupils,
        hide_index=True,
        key="pupil table",
        selection_mode="single-cell",
        on_select=lambda: _open_cell(pupils),
        column_config={"Pupil": st.column_config.TextColumn(pinned=True)},
    )
    _sentences(saved, counts, list(kinds["Error type"]), list(pupils["Pupil"]))
    if len(whole.assignments) > 1:
        _over_time(whole)


def _bars(kinds: pd.DataFrame, measure: str) -> None:
    def open_kind() -> None:
        for point in st.session_state[f"chart {measure}"].selection["kind"]:
            st.session_state.update({"open kind": point["Error type"], "open pupil": None})

    chart = (
        alt.Chart(kinds, height=alt.Step(26))
        .mark_bar(color=_COLOUR, cursor="pointer", cornerRadiusEnd=3)
        .encode(
            x=alt.X(
                measure,
                title=None,
                axis=alt.Axis(tickMinStep=1 if measure == "Pupils" else 0.1, tickCount=5),
            ),
            y=alt.Y(
                "Error type",
                sort=list(kinds["Error type"]),
                title=None,
                axis=alt.Axis(labelLimit=220),
            ),
            tooltip=list(kinds.columns),
        )
        .add_params(alt.selection_point("kind", fields=["Error type"]))
    )
    st.altair_chart(chart, key=f"chart {measure}", on_select=open_kind)


def _open_cell(pupils: pd.DataFrame) -> None:
    for row, column in st.session_state["pupil table"].selection["cells"]:
        kind = column if column not in ("Pupil", "Words", "Errors", RATE) else None
        st.session_state.update({"open kind": kind, "open pupil": pupils["Pupil"].iloc[row]})


def _sentences(saved: SavedClass, counts: Counts, kinds: list[str], pupils: list[str]) -> None:
    st.subheader("The class's sentences", anchor=False)
    st.session_state.setdefault("open kind", kinds[0])
    row = st.container(horizontal=True)
    kind = row.selectbox(
        "Error type", kinds, None, key="open kind", placeholder="All types", width=300
    )
    pupil = row.selectbox(
        "Written by", pupils, None, key="open pupil", placeholder="All pupils", width=300
    )
    edits = counts.suggestions
    for column, wanted in (("kind", kind), ("pupil", pupil)):
        edits = edits[edits[column] == wanted] if wanted else edits
    show_edits(saved, edits, key=f"{kind} {pupil}", named=True)


def _over_time(whole: Counts) -> None:
    st.subheader("Over time", anchor=False)
    kinds = list(whole.by_kind()["Error type"])
    chosen = st.multiselect("Error types to compare", kinds, kinds[:4])
    table = whole.over_time()
    chart = (
        alt.Chart(table[table["Error type"].isin(chosen)])
        .mark_line(point=True)
        .encode(
            x=alt.X("Assignment", sort=whole.assignments, title=None, axis=alt.Axis(labelAngle=0)),
            y=alt.Y(RATE, title="Errors per 100 words"),
            color=alt.Color(
                "Error type",
                legend=alt.Legend(
                    orient="bottom", direction="vertical", title=None, labelLimit=220
                ),
            ),
            strokeDash=alt.StrokeDash("Error type"),
            tooltip=list(table.columns),
        )
    )
    st.altair_chart(chart)
