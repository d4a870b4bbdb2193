"""Choose the Graphs page's sentence: typed, an example, or one from a PENMAN file."""

import json

import streamlit as st

from gec_core.amr.given import GivenGraphs
from gec_core.amr.graph import Amr
from gec_core.documents.source import MEGABYTE, decode
from gec_core.errors import InputError
from gec_core.text.language import CHINESE, detect_language
from gec_core.text.plan import readable
from pages.widgets.assets import asset
from pages.widgets.marked import plain
from pages.widgets.sharing import largest_file

_LONGEST = 400  # characters
_LISTED = 1000  # Sentences of a file. Any other is found when it is typed.


def _take_example() -> None:
    if chosen := st.session_state["graph example"]:
        st.session_state.update({"graph sentence": chosen, "graph example": None})


def _take_file() -> None:
    file, state = st.session_state["graph file"], st.session_state
    state.pop("given graphs", None)
    try:
        if file:
            state["given graphs"] = GivenGraphs(decode(file.getvalue()))
            state["graph sentence"] = state["given graphs"].graphs[0].sentence
    except InputError as error:
        state["graph file error"] = f"{file.name}: {error}"


def choose_sentence() -> tuple[str, Amr | None]:
    """The sentence, and the loaded file's graph for it, if there is one."""
    state, examples = st.session_state, json.loads(asset("examples.json"))["sentences"]
    state.setdefault("graph sentence", examples[0])
    row = st.container(horizontal=True, vertical_alignment="bottom")
    typed = row.text_input("An English sentence", key="graph sentence", persist_state="session")
    given: GivenGraphs | None = state.get("given graphs") if state.get("graph file") else None
    row.selectbox(
        "Or one from your file" if given else "Or an example",
        list(dict.fromkeys(g.sentence for g in given.graphs[:_LISTED])) if given else examples,
        None,
        key="graph example",
        on_change=_take_example,
        placeholder="Choose…",
        width=260,
    )
    row.popover("Load PENMAN").file_uploader(
        "Graphs from SPRING or another parser, each under a `# ::snt` line. "
        "They stand in for Amrite's own.",
        key="graph file",
        on_change=_take_file,
        max_upload_size=largest_file() // MEGABYTE,
    )
    if error := state.pop("graph file error", None):
        st.error(plain(error))

    sentence = " ".join(readable(typed).split())
    if not sentence:
        raise InputError("Type an English sentence, or choose an example.")
    if len(sentence) > _LONGEST:
        raise InputError(
            f"This has {len(sentence):,} characters, and the model reads at most {_LONGEST} at "
            "once. Try one sentence, or a part of it."
        )
    if detect_language(sentence) == CHINESE:
        raise InputError("Graphs are for English sentences.")
    return sentence, given.find(sentence) if given else None
