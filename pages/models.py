"""What we measured of each model, beside the papers' own figures, and the models' cards."""

import streamlit as st

from pages.widgets import model_experiments, model_scores

st.title("Models", anchor=False)
st.caption("Recorded results. Orange lines are 95% intervals. The manual has each method.")
views = {
    "English": model_scores.english,
    "Does the graph help?": model_experiments.graph,
    "Search and ensembles": model_experiments.search,
    "Chinese": model_scores.chinese,
    "Test sets": model_scores.test_sets,
    "Confidence": model_scores.confidence,
    "Cards": model_scores.cards,
}
for tab, view in zip(st.tabs(list(views), on_change="rerun"), views.values(), strict=True):
    if tab.open:
        with tab:
            view()
