"""Show a benchmark's figures, whether recorded or just measured."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from pages.widgets.assets import record
from pages.widgets.charts import Rows, bars, lines

Figures = Mapping[str, Any]
# The paper's Figures 13 and 14: each hybrid, and the model that it is compared with.
_GAINS = {
    "Figure 13: BERT in place of a recurrent encoder": ("gru-gru", "lstm-lstm"),
    "Figure 14: a recurrent decoder in place of a Transformer": ("bert-trans", "bert-trans"),
}


def hardware(machine: Figures) -> str:
    return "{processor}, {cores} cores, {threads} threads ({backend}).".format(**machine)


def times(systems: Figures) -> None:
    rows = [
        {
            "name": name,
            "value": 1000 * t["median"],
            "low": 1000 * t["least"],
            "high": 1000 * t["most"],
        }
        for name, t in sorted(systems.items(), key=lambda item: item[1]["median"])
    ]
    runs = next(iter(systems.values()))["runs"]
    bars(rows, f"Milliseconds: median and range of {runs} runs", 0)


def english(figures: Figures) -> None:
    st.caption(hardware(figures["machine"]) + " The sentences of a text make one batch.")
    if "essay" in figures:
        titles = {"essay": "A 300-word essay", "sentence": "One sentence"}
        for column, (unit, title) in zip(st.columns(2), titles.items(), strict=True):
            with column:
                st.subheader(title, anchor=False)
                times(figures[unit])
        st.caption(
            "The whole check includes the parser, the graph, guards and error types. The other "
            "bars are decoding alone, and the peers run the same weights without the graph, at "
            "their best settings. Each run is a different text."
        )
    st.subheader("Greedy, beam and draft decoding, by length", anchor=False)
    st.caption(
        "Greedy and beam search write one token a pass. Draft decoding checks the source's own "
        "tokens many at a time, and gives greedy's output."
    )
    for words in dict.fromkeys(row["words"] for row in figures["lengths"]):
        rows = [row for row in figures["lengths"] if row["words"] == words]
        chart, texts = st.columns(2)
        with chart:
            times({row["system"]: row for row in rows})
        texts.text(f"Input, {words} words: {rows[0]['input']}")
        for output in dict.fromkeys(row["output"] for row in rows):
            names = ", ".join(row["system"] for row in rows if row["output"] == output)
            texts.text(f"{names}: {output}")
    stages, training = st.columns(2)
    with stages:
        st.subheader("Where a check's time goes", anchor=False)
        rows = [{"name": name, "value": 1000 * t} for name, t in figures["stages"].items()]
        bars(rows, "Milliseconds an essay", 0)
    if "training" in figures:
        with training:
            st.subheader(f"Training on {figures['training']['batch']} sentences", anchor=False)
            times(figures["training"]["seconds"])


def _speeds(rows: Rows, ending: str) -> Rows:
    return [
        {"name": row["system"].removesuffix(ending), "x": row["length"], "y": row["per_second"]}
        for row in rows
        if row["system"].endswith(ending)
    ]


def gains(rows: Rows, originals: tuple[str, str]) -> Rows:
    """How much faster, in percent, `bert-gru` and `bert-lstm` are than these two models."""
    speed = {(row["system"], row["length"]): row["per_second"] for row in rows}
    return [
        {
            "name": f"{hybrid} on {original}, {search}",
            "x": length,
            "y": round(
                100 * speed[f"{hybrid}, {search}", length] / speed[f"{original}, {search}", length]
                - 100
            ),
        }
        for hybrid, original in zip(("bert-gru", "bert-lstm"), originals, strict=True)
        for search in ("greedy", "beam")
        for length in dict.fromkeys(row["length"] for row in rows)
    ]


def _beside_paper(ours: Rows, theirs: Rows, title: str, scale: Figures | None = None) -> None:
    sides = {"Amrite": ours, f"The paper, on {record('paper.bert-gru')['hardware']}": theirs}
    for column, (name, rows) in zip(st.columns(2), sides.items(), strict=True):
        with column:
            st.markdown(f"**{name}**")
            lines(rows, "Characters", title, scale)


def chinese(figures: Figures, key: str = "recorded") -> None:
    paper = record("paper.bert-gru")
    batches = f" Batches of {figures['batch']} sentences; a beam of {figures['beam_width']}."
    st.caption(hardware(figures["machine"]) + batches)
    if "essay" in figures:
        st.subheader("A 500-character essay", anchor=False)
        times(figures["essay"])
    st.subheader("The six architectures", anchor=False)
    choices = ["greedy", "beam"] + ["training"] * ("training" in figures)
    work = st.radio("Work", choices, format_func=str.title, horizontal=True, key=f"work {key}")
    part, ending = ("training", "") if work == "training" else ("inference", f", {work}")
    ours, theirs = (_speeds(own[part], ending) for own in (figures, paper))
    _beside_paper(ours, theirs, "Sentences a second", {"type": "log"})
    with st.expander("Every time, with its range"):
        columns = ("system", "length", "per_second", "median", "least", "most")
        st.dataframe(figures[part], column_order=columns)
        st.caption("The last three columns are seconds a batch.")
    for title, originals in _GAINS.items():
        st.subheader(title, anchor=False)
        ours, theirs = (gains(own["inference"], originals) for own in (figures, paper))
        _beside_paper(ours, theirs, "Gain in speed, %")
    longest = {row["system"]: row["median"] for row in figures["inference"]}
    share = min(longest["BERT alone"] / longest["bert-gru, greedy"], 1)
    st.markdown(
        "**Why our gains are smaller.** At 128 characters, BERT alone takes "
        f"{share:.0%} of `bert-gru`'s greedy time, so no decoder can gain much. A GPU reads all "
        "the characters at once, which makes BERT nearly free; a CPU cannot. Our Transformer "
        "decoder is also one narrow layer that keeps its keys and values, and it seldom scores "
        "the vocabulary, since it mostly copies."
    )
    if "weights" in figures:
        sizes = [
            {"Model": name}
            | {f"{part.title()} weights": f"{n / 1e6:.1f}M" for part, n in own.items()}
            for name, own in figures["weights"].items()
        ]
        st.table(sizes)
