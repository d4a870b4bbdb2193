"""Whether the app serves one person or a room."""

import streamlit as st

from gec_core.cli.serve import is_loopback


def is_private() -> bool:
    """Saved classes, this computer's folders and long measurements are for whoever sits at it."""
    return is_loopback(st.get_option("server.address"))
