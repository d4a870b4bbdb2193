"""The few kinds of chart that the Speed and Models pages draw."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

Rows = Sequence[Mapping[str, Any]]
_GREEN = "#2a8576"
_PALETTE = [_GREEN, "#d9822b", "#4c78c8", "#b0559c", "#8a8f3c", "#c74b4b"]


def bars(rows: Rows, title: str, digits: int = 1, domain: Sequence[float] = ()) -> None:
    """Each row has a `name` and a `value`, and may have a range from `low` to `high`."""
    table = pd.DataFrame(rows)
    table["label"] = [f"{value:,.{digits}f}" for value in table["value"]]
    ranged = "high" in table
    table["end"] = table[["value", "high"] if ranged else ["value"]].max(axis=1).clip(lower=0)
    low, high = domain or extent(rows)
    scale = alt.Scale(domain=[low, high + 0.15 * (high - low)], nice=False)
    names = alt.Y("name", sort=list(table["name"]), title=None, axis=alt.Axis(labelLimit=260))
    base = alt.Chart(table, height=alt.Step(26)).encode(y=names)
    x = alt.X("value", title=title, scale=scale, axis=alt.Axis(tickCount=5))
    tips = [column for column in ("name", "value", "low", "high") if column in table]
    layers = [
        base.mark_bar(color=_GREEN).encode(x=x, tooltip=tips),
        base.mark_text(align="left", dx=5, color="gray").encode(x="end", text="label"),
        *[base.mark_rule(color="#d9822b", size=2).encode(x="low", x2="high")] * ranged,
    ]
    st.altair_chart(alt.layer(*layers))


def extent(*tables: Rows) -> tuple[float, float]:
    """A range that holds zero and every value, so that charts side by side can share it."""
    values = [
        0,
        *(row.get(k, 0) for rows in tables for row in rows for k in ("value", "low", "high")),
    ]
    return min(values), max(values) or 1


def lines(rows: Rows, x_title: str, y_title: str, scale: Mapping[str, Any] | None = None) -> None:
    """Each row has the `name` of its line, an `x` and a `y`."""
    table = pd.DataFrame(rows)
    legend = alt.Legend(orient="bottom", columns=2, title=None, labelLimit=260)
    ticks = sorted(set(table["x"]))
    axis = alt.Axis(values=ticks) if len(ticks) < 6 else alt.Axis()
    chart = (
        alt.Chart(table, height=400)
        .mark_line(point=True)
        .encode(
            x=alt.X("x", title=x_title, axis=axis),
            y=alt.Y("y", title=y_title, scale=alt.Scale(**scale or {})),
            color=alt.Color("name", legend=legend, scale=alt.Scale(range=_PALETTE)),
            shape=alt.Shape("name", legend=legend),
            tooltip=list(table.columns),
        )
    )
    st.altair_chart(chart)
