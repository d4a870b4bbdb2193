"""Time the product as people use it: one essay, a class's zip, and a saved class."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from gec_core.benchmark.browser import AMRITE
from gec_core.benchmark.inputs import take_essays, zip_of
from gec_core.benchmark.timing import Figures, machine, peak_megabytes, seconds, spread
from gec_core.checker import check
from gec_core.classroom.counts import Counts
from gec_core.classroom.intake import Submission
from gec_core.classroom.store import SavedClass
from gec_core.text.options import Options

_ESSAYS, _CLASS, _COPIES = 15, 30, 10


def time_check(sentences: Sequence[str], size: int | None) -> Figures:
    """`gec_core.check` on different essays, after a first one that loads the model."""
    first, *essays = take_essays(sentences, size, _ESSAYS + 1)
    return {
        "first_seconds": round(seconds(partial(check, first)), 2),
        "seconds": spread([seconds(partial(check, essay)) for essay in essays]),
        "essays": len(essays),
        "peak_megabytes": peak_megabytes(os.getpid()),
    } | machine()


def time_class(sentences: Sequence[str], size: int | None) -> Figures:
    """`amrite report` from a cold start on a zip of Word files; then the page's tables."""
    essays = take_essays(sentences, size, _CLASS)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "class.zip").write_bytes(zip_of(essays))
        command = [*AMRITE, "report", "class.zip", "--out", "marked"]
        report = round(seconds(partial(subprocess.check_call, command, cwd=folder)), 2)

        saved = SavedClass.open(folder / "classes.sqlite", "Class")
        copies = [
            Submission(f"Pupil {n}.{c}", "", e)
            for n, e in enumerate(essays)
            for c in range(_COPIES)
        ]
        saved.add("Essays", copies, Options())
        list(saved.check_waiting())

        def open_class() -> object:
            counts = Counts.of(SavedClass.open(saved.path, saved.name))
            return counts.by_kind(), counts.by_pupil()

        opening = spread([seconds(open_class) for _ in range(5)])
    return {
        "report": {"essays": len(essays), "seconds": report},
        "opening": {"essays": len(copies), "seconds": opening},
    } | machine()
