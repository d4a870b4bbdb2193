"""Load models behind the page, so that it can say what it is waiting for."""

from collections.abc import Iterable
from concurrent.futures import Future, wait

import streamlit as st

from gec_core import downloads, engine
from gec_core.text.language import ENGLISH
from gec_core.text.options import MODELS
from gec_core.turns import in_passing_thread

_LARGE = downloads.BASE_MODELS["flan-t5-large"].megabytes
ENGLISH_MODELS = {"quick": "Quick", "careful": f"Careful ({_LARGE / 1000:.1f} GB download)"}
_PATIENCE = 0.5  # seconds
_LOADS: dict[str, Future[engine.Engine]] = {}


def _start(model: str) -> Future[engine.Engine]:
    if model not in _LOADS:
        _LOADS[model] = in_passing_thread(lambda: engine.engine(model))
    return _LOADS[model]


def preload() -> None:
    """Start on English while the learner types, unless that would mean a download."""
    if not _LOADS:
        in_passing_thread(
            lambda: downloads.find_base("flan-t5-base") and _start(MODELS[ENGLISH][0])
        )


def waiting_for(models: Iterable[str]) -> str | None:
    """What stands between us and these models, if anything. Raises what their loading raised."""
    for model in models:
        load = _start(model)
        if not wait([load], _PATIENCE).done:
            for name, done in list(downloads.DOWNLOADED.items()):
                size = downloads.BASE_MODELS[name].megabytes
                return (
                    f"Downloading the language model: {done} of {size} MB. This happens only once."
                )
            return "Loading the language model…"
        if error := load.exception():
            _LOADS.pop(model, None)  # So that the next request tries again.
            raise error
    return None


def wait_for(*models: str) -> None:
    """Hold the page until these models are loaded, saying why."""
    notice = st.empty()
    while waiting := waiting_for(models):
        notice.info(waiting)
    notice.empty()
