"""Whether the app serves one person or a room, and what a room's visitors may use."""

import os

import streamlit as st

from gec_core.cli.serve import SHARED, is_loopback
from gec_core.documents.source import LARGEST_FILE, MEGABYTE
from gec_core.text.options import MODELS


def is_private() -> bool:
    """Saved classes, this computer's folders and long measurements are for whoever sits at it."""
    return is_loopback(st.get_option("server.address")) and not os.environ.get(SHARED)


def offered_models() -> dict[str, tuple[str, ...]]:
    """A room gets the defaults alone, since any other model costs memory, or a download."""
    return {lang: names if is_private() else names[:1] for lang, names in MODELS.items()}


def largest_file() -> int:
    return min(LARGEST_FILE, st.get_option("server.maxUploadSize") * MEGABYTE)
