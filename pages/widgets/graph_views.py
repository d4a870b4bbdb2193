"""The Graphs page's four views of one sentence."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import streamlit as st
from rapidfuzz.distance import Levenshtein

import gec_core
from gec_core.amr.arcs import FAMILIES, arcs_svg
from gec_core.amr.comparison import compare
from gec_core.amr.drawing import to_svg
from gec_core.amr.given import edited, fit_to_sentences
from gec_core.amr.graph import Amr
from gec_core.amr.masks import NODE_EDGE, SUBGRAPH, masked
from gec_core.amr.roles import meaning
from gec_core.amr.sequence_graph import SequenceGraph, is_amr, sequence_graph
from gec_core.engine import english_corrector
from gec_core.english.trial import try_graph
from gec_core.errors import InputError
from gec_core.runtime.t5_tokens import Tokens
from gec_core.text.edits import Edit
from gec_core.turns import LOCK
from pages.widgets.marked import plain, show_marked
from pages.widgets.sharing import is_private
from pages.widgets.viewer import viewer

_MASKS = {NODE_EDGE: "Nodes and edges", SUBGRAPH: "Subgraphs"}
_MOST_COMPARED = {True: 120, False: 50}  # Nodes, for one user and for a room.


@dataclass
class _Lesson:
    parsed: Amr
    start: Amr  # The parser's graph, or the loaded file's.
    graph: Amr  # That one, after any edits.

    @cached_property
    def tokens(self) -> Tokens:
        return english_corrector().model.tokenizer.encode([self.graph.sentence])[0]

    def joined(self, graph: Amr | None) -> SequenceGraph:
        return sequence_graph(self.tokens, graph)


def show_views(sentence: str, loaded: Amr | None) -> None:
    lexicon = english_corrector().source.parser.lexicon
    parsed = gec_core.parse(sentence)
    start = fit_to_sentences([(sentence, loaded)], lexicon)[0] if loaded else parsed
    lesson = _Lesson(parsed, start, start)
    views: dict[str, Callable[[_Lesson], None]] = {
        "What the corrector reads": _sequence_view,
        "Before and after": _comparison_view,
        "Masks and corrections": _masks_view,
    }
    first, *others = st.tabs(["AMR graph", *views], key="graph view", on_change="rerun")
    with first:  # Always drawn: its PENMAN text gives the other views their graph.
        problem = _amr_view(lesson)
    for tab, view in zip(others, views.values(), strict=True):
        if tab.open:
            if problem:
                tab.warning("Your PENMAN text has a mistake, so this shows the unedited graph.")
            with tab:
                view(lesson)


def _amr_view(lesson: _Lesson) -> bool:
    """Returns whether the PENMAN text is broken."""
    drawing, side = st.columns([3, 2], gap="medium")
    original, key = lesson.start.penman(), f"penman {lesson.start}"
    st.session_state.setdefault(key, original)
    side.html("<style>.st-key-penman textarea {font-family: monospace; white-space: pre}</style>")
    text = side.container(key="penman").text_area(
        "PENMAN: edit it, then press Ctrl+Enter", key=key, height=260, persist_state="session"
    )
    problem = False
    if text != original:
        side.button("Undo my edits", on_click=st.session_state.update, args=[{key: original}])
        try:
            lesson.graph = edited(lesson.start, text, english_corrector().source.parser.lexicon)
        except InputError as error:
            problem = bool(side.error(plain(error)))
    graph = lesson.graph
    with drawing:
        if graph.repairs:
            st.warning("**Repaired graph.** " + plain(" ".join(graph.repairs[:5])))
        if not graph.words or graph.nodes[graph.top].label == "amr-empty":
            st.info("There are no words here to make a graph of.")
        viewer(to_svg(graph), graph, key="amr viewer")
        origin = "Amrite's parser" if lesson.start is lesson.parsed else "your file"
        st.caption(
            f"From {origin}{', with your edits' * (graph is not lesson.start)}. "
            "Red: negation. Double border: two parents. Dashed: aligned to no word. "
            "Amber: a constant. Drag to move; Ctrl and the wheel to zoom."
        )
    roles = dict.fromkeys(edge.role for edge in graph.edges)
    side.markdown("  \n".join(f"**{plain(role)}** {plain(meaning(role))}" for role in roles))
    side.caption("A number, as in want-01, picks one sense of a word.")
    return problem


def _sequence_view(lesson: _Lesson) -> None:
    shown = st.pills("Edges to show", FAMILIES, selection_mode="multi", default=FAMILIES)
    svg = arcs_svg(lesson.tokens, lesson.graph, lesson.joined(lesson.graph), shown)
    viewer(svg, lesson.graph, key="sequence viewer", height=360)
    st.caption(
        "The sequence-AMR graph. Its nodes are the model's tokens. Forward (blue) and backward "
        "(orange) edges join neighbours, and each AMR edge (green) joins the first tokens of its "
        "two words. An edge of an unaligned node is left out."
    )


def _comparison_view(lesson: _Lesson) -> None:
    sentence = lesson.graph.sentence
    own = None if lesson.graph is lesson.parsed else gec_core.load_graphs(str(lesson.graph))
    corrected = st.text_input(
        "The correction: Amrite's, or type your own",
        gec_core.check(sentence, "en", graphs=own).corrected,
        max_chars=500,
    )
    graphs = lesson.graph, gec_core.parse(corrected)
    most = _MOST_COMPARED[is_private()]
    if any(len(graph.nodes) > most for graph in graphs):
        st.info(f"Smatch is too slow for graphs of over {most} nodes. Try a shorter sentence.")
        return
    found = compare(*graphs)
    if found.same:
        verdict = "The sentence is unchanged" if corrected == sentence else "The words changed"
        st.success(f"**The two graphs are the same** (Smatch 100). {verdict}.")
    else:
        total = f"{found.first.triples} and {found.second.triples} triples"
        st.info(
            f"**Smatch {100 * found.smatch:.1f}**: of {total}, {found.matched} match. "
            "Nodes and edges that the other graph lacks are purple."
        )
    sides = zip(st.columns(2), ("Before", "After"), graphs, found[1:], strict=True)
    for column, title, graph, side in sides:
        with column:
            st.subheader(title, anchor=False)
            viewer(to_svg(graph, side), graph, key=f"{title.lower()} viewer", height=400)


def _masks_view(lesson: _Lesson) -> None:
    row = st.container(horizontal=True, gap="large")
    kind = row.radio("Mask", list(_MASKS), format_func=_MASKS.__getitem__, horizontal=True)
    rate = row.slider("Rate", 0, 100, 15, 5, "%d%%")
    seed = row.number_input("Seed", 0, 999_999, 1, width=140)
    graph = masked(lesson.joined(lesson.graph), kind, rate / 100, random.Random(seed))
    viewer(
        arcs_svg(lesson.tokens, lesson.graph, graph), lesson.graph, key="mask viewer", height=270
    )
    links = sum(is_amr(graph.edges[index]) for index in graph.masked_edges)
    st.caption(
        f"Masked, in grey: {len(graph.masked_nodes)} of {graph.size} nodes, and the labels of "
        f"{len(graph.masked_edges)} edges, {links} of them AMR's. Only the graph encoder loses "
        "them; Flan-T5 still reads every word."
    )
    trials: dict[str, SequenceGraph | None] = {"The parser's graph": lesson.joined(lesson.parsed)}
    if lesson.graph is not lesson.parsed:
        trials["Your graph"] = lesson.joined(lesson.graph)
    trials |= {"The masked graph": graph, "No AMR edges": lesson.joined(None), "No graph": None}
    _corrections(lesson.graph.sentence, trials)


def _corrections(sentence: str, graphs: dict[str, SequenceGraph | None]) -> None:
    with LOCK:
        trials = [try_graph(english_corrector().model, sentence, g) for g in graphs.values()]
    same = len({trial.text for trial in trials}) == 1
    verdict = "is the same with every graph" if same else "changes with the graph"
    st.subheader(f"The correction {verdict}", anchor=False)
    for name, trial in zip(graphs, trials, strict=True):
        label, text, chance = st.columns([1, 4, 1])
        label.markdown(f"**{name}**" + " :violet[(differs)]" * (trial.text != trials[0].text))
        with text:
            show_marked(sentence, _word_edits(sentence, trial.text))
        chance.markdown(f"{trial.probability:.1%} likely")
    st.caption("These are the model's own outputs, before Amrite's guards and thresholds.")


def _word_edits(old: str, new: str) -> list[Edit]:
    was, now = old.split(), new.split()
    starts = list(accumulate((len(word) + 1 for word in was), initial=0))
    edits = []
    for step in (step for step in Levenshtein.opcodes(was, now) if step.tag != "equal"):
        start, words = min(starts[step.src_start], len(old)), now[step.dest_start : step.dest_end]
        end = max(starts[step.src_end] - 1, start)
        edits.append(Edit(start, end, " ".join(words) + " " * (start == end)))
    return edits
