"""Amrite's navigation. Start it with `amrite`, which sets the private defaults."""

import streamlit as st

from gec_core.cli.serve import is_loopback

st.set_page_config(page_title="Amrite", page_icon="✒️", layout="wide")
st.html("<style>.stMainBlockContainer {max-width: 78rem; padding-top: 4.2rem}</style>")

pages = [st.Page("pages/write.py", title="Write", default=True)]
# Saved classes and the computer's own folders are for whoever sits at it.
if is_loopback(st.get_option("server.address")):
    pages.append(st.Page("pages/classroom.py", title="Classroom"))
st.navigation(pages, position="top").run()
