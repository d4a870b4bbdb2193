"""Amrite's navigation. Start it with `amrite`, which sets the private defaults."""

import streamlit as st

from pages.widgets.sharing import is_private

st.set_page_config(page_title="Amrite", page_icon="✒️", layout="wide")
st.html("<style>.stMainBlockContainer {max-width: 78rem; padding-top: 4.2rem}</style>")

titles = ["Classroom"] * is_private() + ["Graphs", "Speed", "Models"]
pages = [st.Page(f"pages/{title.lower()}.py", title=title) for title in titles]
st.navigation(
    [st.Page("pages/write.py", title="Write", default=True), *pages], position="top"
).run()
