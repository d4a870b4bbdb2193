"""The AMR-GEC paper's experiments as we repeated them, beside its figures."""

from collections.abc import Mapping

import streamlit as st

from pages.widgets.assets import record
from pages.widgets.charts import Rows, bars, extent

_NAMES = {
    "no-graph": "No graph",
    "gcn": "GCN",
    "gat": "GAT",
    "deepgcn": "DeepGCN",
    "gcn-node-edge": "GCN, node and edge masks",
    "gcn-subgraph": "GCN, subgraph masks",
    "gcn-no-amr": "GCN, no AMR edges",
    "gcn-early": "GCN, joined half-way up",
}


def _named(row: Mapping[str, object]) -> str:
    return _NAMES.get(str(row["name"]), str(row["name"]))


def _changes(rows: Rows, measure: str = "gain") -> Rows:
    return [{"name": _named(row)} | row[measure] for row in rows]


def _beside_paper(ours: Rows, theirs: Rows, title: str) -> None:
    sides = {"Amrite, on W&I dev": ours, "The paper, on BEA-2019 test": theirs}
    for column, (name, rows) in zip(st.columns(2), sides.items(), strict=True):
        with column:
            st.markdown(f"**{name}**")
            bars(rows, title, domain=extent(ours, theirs))


def _paper_gains(rows: Rows) -> Rows:
    return [{"name": _named(r), "value": r["f0.5"] - rows[0]["f0.5"]} for r in rows[1:]]


def _scores(rows: Rows) -> None:
    with st.expander("Our scores"):
        titles = {"precision": "Precision", "recall": "Recall", "f0.5": "F0.5", "loss": "Loss"}
        table = [
            {"System": _named(row)} | {t: row[k] for k, t in titles.items() if k in row}
            for row in rows
        ]
        st.dataframe(table)


def _verdict(rows: Rows) -> str:
    clear = {
        "better": [_named(row) for row in rows if row["gain"]["low"] > 0],
        "worse": [_named(row) for row in rows if row["gain"]["high"] < 0],
    }
    said = [f"Clearly {word}: {'; '.join(names)}." for word, names in clear.items() if names]
    return " ".join(said) or "Every interval includes zero, so no difference is shown."


def graph() -> None:
    paper, variants = record("paper.amr-gec"), record("experiment.variants")
    st.subheader("Graph encoders and masks (Tables 3 and 4)", anchor=False)
    st.markdown(_verdict(variants["rows"]))
    gains = _changes(variants["rows"][1:])
    _beside_paper(gains, _paper_gains(paper["variants"]), "Gain in F0.5 over no graph")
    st.caption(
        f"Each of ours took {variants['steps']} further steps from one trained model without a "
        "graph, on the same data and seed. The paper has more data and SPRING's graphs, and gives "
        "no intervals. Its test set has no public answers, so compare the gains and not the scores."
    )
    _scores(variants["rows"])

    st.subheader("By error type (Table 2)", anchor=False)
    theirs = [{"name": r["name"], "value": r["f0.5"] - r["baseline"]} for r in paper["types"]]
    _beside_paper(_changes(variants["types"]), theirs, "Gain in F0.5 with the masked GCN")

    reliance = record("experiment.reliance")
    st.subheader("Give the shipped model another graph", anchor=False)
    left, right = st.columns(2)
    with left:
        bars(_changes(reliance["rows"][1:]), "Gain in F0.5 over the parser's graph")
    with right:
        bars(_changes(reliance["rows"][1:], "loss_change"), "Change in loss; lower is better", 3)
    st.caption(
        f"`quick` on {reliance['sentences']:,} dev sentences. The graph of the correction stands "
        "in for a parser that errors cannot mislead."
    )
    _scores(reliance["rows"])

    stability = record("experiment.stability")
    st.subheader("Is the graph the same after correction?", anchor=False)
    shares = [
        {"name": "Ours, sentences with errors"} | stability["same_among_those_with_errors"],
        {"name": "Ours, all sentences"} | stability["same_among_all"],
        {"name": "The paper: “about half”", "value": 50},
    ]
    bars(shares, "Percent of sentences")
    st.caption("The Speed page has the time that the graph costs, in training and in use.")


def search() -> None:
    found = record("experiment.search")
    st.subheader("Beam search, reranking and agreement (Table 1)", anchor=False)
    st.markdown(_verdict(found["rows"]))
    theirs = _paper_gains(record("paper.amr-gec")["search"])
    _beside_paper(_changes(found["rows"][1:]), theirs, "Gain in F0.5 over one model")
    st.caption(
        f"The models' own outputs on {found['sentences']:,} dev sentences, against `quick` with "
        f"greedy search. The ensemble is {', '.join(found['members'])}. Reranking takes the "
        "output that the three together find likeliest; agreement keeps single edits."
    )
    _scores(found["rows"])
