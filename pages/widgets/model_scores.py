"""The shipped models' scores, their confidence, and their cards."""

import json
import re
from collections.abc import Mapping
from typing import Any

import streamlit as st

from gec_core.storage import ASSETS
from gec_core.text.language import CHINESE, ENGLISH
from gec_core.text.options import MODELS
from pages.widgets.assets import asset, record
from pages.widgets.charts import bars, lines


def _scored(name: str, scores: Mapping[str, Any]) -> dict[str, Any]:
    ends = dict(zip(("low", "high"), scores.get("interval", ()), strict=False))
    return {"name": name, "value": scores["f0.5"]} | ends


def english() -> None:
    ours = {name: record(f"{name}.wi-dev") for name in MODELS[ENGLISH]}
    st.subheader("Learners' sentences (W&I dev)", anchor=False)
    rivals = {
        "GECToR-2024": ours["careful"]["against"]["theirs"],
        "Harper": record("harper.wi-dev"),
    }
    bars([_scored(name, scores) for name, scores in (ours | rivals).items()], "ERRANT F0.5")
    st.caption(
        "The whole checker, on raw text. Thresholds were fitted on this set. GECToR-2024's "
        "published output covers 94% of it. The paper's 68.4 is "
        "on BEA-2019's test set, which has no public answers, so the two cannot be compared."
    )
    for column, (name, scores) in zip(st.columns(len(ours)), ours.items(), strict=True):
        with column:
            st.subheader(name, anchor=False)
            alarms = record(f"{name}.false-alarms")["percent"]
            st.markdown(
                f"{scores['precision']:.0f}% of its suggestions match an annotator's, and it finds "
                f"{scores['recall']:.0f}% of theirs. It flags {alarms:.1f}% of correct web "
                "sentences."
            )
            levels = [_scored(f"CEFR {level}", own) for level, own in scores["levels"].items()]
            types = [_scored(kind, own) for kind, own in list(scores["types"].items())[:14]]
            bars(levels + types, "F0.5, by level and for the commonest types", domain=(0, 90))


def test_sets() -> None:
    st.subheader("English (CoNLL-2014)", anchor=False)
    systems = {name: record(f"{name}.conll14") for name in MODELS[ENGLISH]} | {
        "Harper": record("harper.conll14"),
        "The AMR-GEC paper": record("paper.amr-gec")["conll14"],
        "GECToR-2024": record("scorer-check.gector-2024"),
        "T5-11B": record("scorer-check.t5-11b"),
    }
    bars([_scored(name, scores) for name, scores in systems.items()], "M2 F0.5")
    st.caption(
        "Nothing was tuned on these sets. The paper's figure is its own; we scored the rest."
    )
    chinese, parser = record("bert-gru.nlpcc18"), record("parser.little-prince-test")
    st.subheader("Chinese (NLPCC 2018)", anchor=False)
    st.markdown(
        f"`bert-gru` has a character F0.5 of **{chinese['f0.5']:.1f}**, at a precision of "
        f"{chinese['precision']:.0f}%. Its BLEU is {chinese['bleu']:.1f}, and changing nothing "
        f"gives {chinese['bleu_unchanged']:.1f}."
    )
    st.subheader("AMR (The Little Prince)", anchor=False)
    st.markdown(f"The parser's Smatch is **{parser['f1']:.1f}**.")


def chinese() -> None:
    table, paper = record("architectures.cged2020-dev"), record("paper.bert-gru")
    st.subheader("The six architectures", anchor=False)
    row = st.container(horizontal=True, gap="large")
    search = row.radio("Search", ["greedy", "beam"], horizontal=True)
    length = row.radio("Characters, at most", [25, 50, 128], 2, horizontal=True)
    ours = [r for r in table["rows"] if (r["search"], r["length"]) == (search, length)]
    theirs = {r["system"]: r["bleu"] for r in paper["inference"] if r["length"] == length}
    bars([_scored(r["model"], r) for r in ours], "Character F0.5, on CGED 2020")
    left, right = st.columns(2)
    with left:
        st.markdown("**Amrite, on CGED 2020**")
        unchanged = {"name": "The input, unchanged", "value": ours[0]["bleu_unchanged"]}
        bars(
            [*({"name": r["model"], "value": r["bleu"]} for r in ours), unchanged],
            "BLEU",
            domain=(0, 90),
        )
    with right:
        st.markdown("**The paper, on its own test set**")
        named = ((r["model"], theirs.get(f"{r['model']}, {search}")) for r in ours)
        bars(
            [{"name": name, "value": bleu} for name, bleu in named if bleu], "BLEU", domain=(0, 90)
        )
    shipped = record("bert-gru.cged2020-dev")
    st.caption(
        f"Each of ours had the same {ours[0]['steps']} batches, and is scored without guards or a "
        "threshold. The paper trained on about a million pairs from NLPCC 2018 and we have 44,000; "
        "the test sets differ too. BLEU says little, since changing nothing scores about as well. "
        "`bert-gru-free` has the paper's own output layer. The shipped `bert-gru` trained longer, "
        f"and through the checker its F0.5 is {shipped['f0.5']:.1f}."
    )


def confidence() -> None:
    st.subheader("Does a confidence of 0.8 mean four in five?", anchor=False)
    rows = [{"name": "Perfect calibration", "x": x, "y": x} for x in (0, 1)]
    for name in (*MODELS[ENGLISH], MODELS[CHINESE][0]):
        curve = json.loads(asset(f"models/{name}.calibration.json"))["held_out"]["curve"]
        rows += [
            {"name": name, "x": point["confidence"], "y": point["right"], "edits": point["edits"]}
            for point in curve
        ]
    lines(rows, "Confidence", "Share that matched an annotator's edit")
    st.caption("Dev data. Each fifth of it was predicted from a fit on the other four.")


def cards() -> None:
    for path in sorted((ASSETS / "models").glob("*.md"), reverse=True):
        title, text = asset(f"models/{path.name}").split("\n", 1)
        with st.expander(title.lstrip("# "), expanded=path.stem == MODELS[ENGLISH][0]):
            st.markdown(re.sub(r"\[([^]]+)\]\(\.\./\.\./([^)]+)\)", r"\1 (`\2`)", text))
