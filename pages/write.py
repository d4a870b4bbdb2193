"""The learner's page. The draft lives in the browser; this answers the editor's requests."""

import streamlit as st

from pages.widgets.editor import editor
from pages.widgets.loading import preload

# The editor has its own status line, and Streamlit's running figure keeps a browser busy.
st.html("<style>[data-testid=stStatusWidgetRunningIcon] {display: none}</style>")
st.title("Amrite", anchor=False)
st.caption("Corrections for English and Chinese that you can learn from. It all works offline.")
editor()
preload()
