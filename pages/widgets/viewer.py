"""The component in assets/viewer, which shows a drawing of a graph."""

import streamlit as st

from gec_core.amr.graph import Amr
from pages.widgets.assets import asset


def viewer(svg: str, graph: Amr, *, key: str, height: int = 460) -> None:
    html, css, js = (asset(f"viewer/viewer.{kind}") for kind in ("html", "css", "js"))
    component = st.components.v2.component("amrite_viewer", html=html, css=css, js=js)
    words = [word.text for word in graph.words]
    component(key=key, data={"svg": svg, "penman": str(graph), "words": words, "height": height})
