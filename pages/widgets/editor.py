"""The editor component: the JavaScript in assets/editor, and its line to `EditorService`."""

import json

import streamlit as st

from gec_core.text.language import CHINESE, ENGLISH
from gec_core.text.options import LONGEST_TEXT
from pages.widgets.assets import asset
from pages.widgets.editor_service import EditorService
from pages.widgets.loading import ENGLISH_MODELS
from pages.widgets.sharing import largest_file, offered_models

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
    models = offered_models()
    service = st.session_state.setdefault("editor_service", EditorService(models))
    # State, unlike a trigger, is sent again after a dropped connection, so no request is lost.
    request = st.session_state.get("editor", {}).get("request")
    data = {
        "reply": service.answer(request) if request else None,
        "examples": json.loads(asset("examples.json"))["essays"],
        "englishModels": {name: ENGLISH_MODELS[name] for name in models[ENGLISH]},
        "chineseModels": models[CHINESE],
        "longestText": LONGEST_TEXT,
        "largestFile": largest_file(),
    }
    component(key="editor", data=data, on_request_change=lambda: None)
