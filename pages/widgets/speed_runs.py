"""Measure from the Speed page. The benchmarks need torch, so they are imported on demand."""

from collections.abc import Callable
from itertools import count
from typing import Any

import streamlit as st

from gec_core.errors import InputError
from gec_core.text.language import CHINESE, ENGLISH, detect_language
from gec_core.text.options import MODELS, Options
from gec_core.text.plan import plan_check
from pages.widgets import speed_charts
from pages.widgets.loading import wait_for

_RUNS = 192  # How many timed runs the two quick benchmarks make.
_REPEATS, _LONGEST = 5, 1000
_DECODERS = {
    ENGLISH: ["Greedy", "Draft", "Beam", "Draft, skipping clear text", "Draft, no graph"],
    CHINESE: [f"{name}, {search}" for search in ("greedy", "beam") for name in MODELS[CHINESE]],
}


def _watched(runs: int, work: Callable[[Callable[[str], object]], Any]) -> Any:
    """Do `work` under a progress bar. A click on Stop reruns the page, which ends it."""
    place, done = st.empty(), count()
    row = place.container(horizontal=True, vertical_alignment="bottom")
    bar = row.progress(0.0, "Loading the models…")
    row.button("Stop")
    result = work(lambda name: bar.progress(min(next(done) / runs, 1.0), f"Timing {name}…"))
    place.empty()
    return result


def measure_here() -> None:
    def work(tell: Callable[[str], object]) -> tuple[Any, Any]:
        wait_for(MODELS[ENGLISH][0], MODELS[CHINESE][0])
        from gec_core.benchmark import chinese, english

        return english.time_decoders(tell), chinese.time_architectures(tell)

    st.caption(
        "This times the English decoders and the six Chinese models on the example essays, in "
        "about a minute. `amrite bench` also times peers and training."
    )
    if st.button("Measure this machine", type="primary"):
        st.session_state["measured"] = _watched(_RUNS, work)
    if measured := st.session_state.get("measured"):
        st.header("English", anchor=False)
        speed_charts.english(measured[0])
        st.header("Chinese", anchor=False)
        speed_charts.chinese(measured[1], "measured")


def race_two() -> None:
    text = st.text_area(
        "Your own text, in English or Chinese",
        "Last weekend my friend and me goes to the beach, and we stayed there until it was dark.",
        max_chars=_LONGEST,
    )
    lang = CHINESE if detect_language(text) == CHINESE else ENGLISH
    row = st.container(horizontal=True, vertical_alignment="bottom")
    defaults = (0, 1) if lang == ENGLISH else (2, 0)
    names = [
        row.selectbox(label, _DECODERS[lang], index)
        for label, index in zip(("First decoder", "Second decoder"), defaults, strict=True)
    ]
    if row.button("Race", type="primary"):
        if not plan_check(text, Options(lang)).pieces or names[0] == names[1]:
            raise InputError("Type some English or Chinese, and choose two different decoders.")
        raced = _watched(2 * (_REPEATS + 1), lambda tell: _race(text, lang, names, tell))
        machine, times, outputs = raced
        (fast, quick), (slow, late) = sorted(times.items(), key=lambda item: item[1]["median"])
        st.subheader(
            f"{fast} is {late['median'] / quick['median']:.1f} times as fast as {slow}",
            anchor=False,
        )
        speed_charts.times(times)
        for name, output in zip(names, outputs, strict=True):
            st.text(f"{name}: {output}")
        st.caption(speed_charts.hardware(machine) + " These are the models' unguarded outputs.")


def _race(text: str, lang: str, names: list[str], tell: Callable[[str], object]) -> tuple[Any, ...]:
    wait_for(MODELS[lang][0])
    from gec_core.benchmark import chinese, english
    from gec_core.benchmark.inputs import split
    from gec_core.benchmark.timing import machine, race

    offered = (chinese if lang == CHINESE else english).decoders()
    systems = {name: offered[name] for name in names}
    times = race(systems, [split(text)] * (_REPEATS + 1), tell)
    space = " " * (lang == ENGLISH)
    return machine(), times, [space.join(run(split(text))) for run in systems.values()]
