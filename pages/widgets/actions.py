"""Run a button's action before the page is redrawn, and tell the user how it went."""

from collections.abc import Callable

import streamlit as st

from gec_core.errors import AmriteError
from pages.widgets.marked import plain


def act(action: Callable[[], str | None]) -> None:
    """For `on_click`. The action may return a message."""
    try:
        st.session_state["notice"] = (action(), False)
    except AmriteError as error:
        st.session_state["notice"] = (str(error), True)


def show_notice() -> None:
    message, failed = st.session_state.pop("notice", (None, False))
    with st.container():  # Always there, so that what follows keeps its place and its state.
        if failed:
            st.error(plain(message))
        if message:  # The action may have been far down the page.
            st.toast(plain(message), icon="⚠️" if failed else None)
