"""The editor component: the JavaScript in assets/editor, and its line to `EditorService`."""

import json

import streamlit as st

from gec_core.documents.source import LARGEST_FILE
from gec_core.text.options import LONGEST_TEXT, MODELS
from pages.widgets.assets import asset
from pages.widgets.editor_service import EditorService
from pages.widgets.loading import ENGLISH_MODELS

# A component is one script, so its files are joined. Each uses only those before it.
_SCRIPTS = (
    "dom",
    "draft",
    "saved",
    "link",
    "surface",
    "card",
    "panel",
    "progress",
    "files",
    "editor",
)


def editor() -> None:
    component = st.components.v2.component(
        "amrite_editor",
        html=asset("editor/editor.html"),
        css=asset("editor/editor.css"),
        js="\n".join(asset(f"editor/{name}.js") for name in _SCRIPTS),
    )
    service = st.session_state.setdefault("editor_service", EditorService())
    # State, unlike a trigger, is sent again after a dropped connection, so no request is lost.
    request = st.session_state.get("editor", {}).get("request")
    data = {
        "reply": service.answer(request) if request else None,
        "examples": json.loads(asset("examples.json"))["essays"],
        "englishModels": ENGLISH_MODELS,
        "chineseModels": MODELS["zh"],
        "longestText": LONGEST_TEXT,
        "largestFile": LARGEST_FILE,
    }
    component(key="editor", data=data, on_request_change=lambda: None)
