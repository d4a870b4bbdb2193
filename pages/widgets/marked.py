"""Users' text on a page: as HTML with its edits marked, or as Markdown that stays text."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

from gec_core.text.edits import Edit, Unchecked

STYLE = """<style>
.marked {white-space: pre-wrap; overflow-wrap: anywhere; line-height: 1.7}
.marked del, .marked ins {padding: 0 0.15em; border-radius: 3px}
.marked del {background: #e5484d26}
.marked ins {background: #2a9d6f30; font-weight: 600}
.marked .unchecked {text-decoration: underline dashed; opacity: 0.7}
.marked small {opacity: 0.75}
</style>"""


def plain(text: object) -> str:
    """For labels and messages, which Streamlit reads as Markdown."""
    # A word joiner after each mark also stops links and :emoji: codes from being recognised.
    return re.sub(r"([!-/:-@\[-`{-~])", "\\\\\\1\u2060", " ".join(str(text).split()))


def show_marked(text: str, spans: Iterable[Edit | Unchecked], below: str = "") -> None:
    parts, done = [], 0
    for span in sorted(spans, key=lambda span: (span.start, span.end)):
        if span.start < done:  # A teacher's own mark inside an unchecked passage.
            continue
        old = escape(text[span.start : span.end])
        parts.append(escape(text[done : span.start]))
        if isinstance(span, Unchecked):
            parts.append(f'<span class="unchecked" title="{escape(span.reason)}">{old}</span>')
        else:
            for tag, part in (("del", old), ("ins", escape(span.replacement))):
                parts.append(f"<{tag}>{'␣' if part == ' ' else part}</{tag}>" * bool(part))
        done = span.end
    note = f"<br><small>{escape(below)}</small>" * bool(below)
    st.html(f'<div class="marked">{"".join(parts)}{escape(text[done:])}{note}</div>')
