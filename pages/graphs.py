"""The lecturer's page: a sentence's AMR graph, and what the corrector does with it."""

import streamlit as st

from gec_core.errors import AmriteError
from pages.widgets.graph_input import choose_sentence
from pages.widgets.loading import wait_for
from pages.widgets.marked import STYLE, plain

st.title("Graphs", anchor=False)
st.caption(
    "An Abstract Meaning Representation (AMR) shows who does what to whom, without tense, "
    "articles or word order. Amrite's English model reads one for every sentence."
)
st.html(STYLE)
try:
    sentence, loaded = choose_sentence()
    wait_for("quick")
    from pages.widgets.graph_views import show_views  # It needs torch, which takes a second.

    show_views(sentence, loaded)
except AmriteError as error:
    st.info(plain(error))
