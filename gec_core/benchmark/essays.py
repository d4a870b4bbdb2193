"""Time the product as people use it: one essay, a class's zip, and a saved class."""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from gec_core.checker import check
from gec_core.classroom.counts import Counts
from gec_core.classroom.intake import Submission
from gec_core.classroom.store import SavedClass
from gec_core.documents.bundles import write_zip
from gec_core.documents.word_marks import clean_copy
from gec_core.errors import InputError
from gec_core.text.language import CHINESE, detect_language
from gec_core.text.options import Options

Figures = dict[str, Any]
_ESSAYS, _CLASS, _COPIES = 15, 30, 10


def _essays(sentences: Sequence[str], size: int | None) -> Iterator[str]:
    """Consecutive sentences, joined until they reach `size` words, or characters of Chinese."""
    chinese = detect_language(" ".join(sentences[:20])) == CHINESE
    parts, length = [], 0
    for sentence in sentences:
        parts.append(sentence)
        length += len(sentence if chinese else sentence.split())
        if length >= (size or (500 if chinese else 300)):
            yield ("" if chinese else " ").join(parts)
            parts, length = [], 0


def _take(sentences: Sequence[str], size: int | None, count: int) -> list[str]:
    essays = list(islice(_essays(sentences, size), count))
    if len(essays) < count:
        raise InputError(f"The file has text for {len(essays)} essays, and {count} are needed.")
    return essays


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return round(time.perf_counter() - started, 3)


def _spread(times: Sequence[float]) -> Figures:
    return {"median": statistics.median(times), "least": min(times), "most": max(times)}


def _machine() -> Figures:
    import torch

    from gec_core.runtime.device import choose_backend

    return {
        "processor": torch.cpu.get_capabilities().get("cpu_name") or platform.machine(),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "backend": str(choose_backend()),
    }


def _peak_megabytes() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) // 1_000_000


def time_check(sentences: Sequence[str], size: int | None) -> Figures:
    """`gec_core.check` on different essays, after a first one that loads the model."""
    first, *essays = _take(sentences, size, _ESSAYS + 1)
    return {
        "first_seconds": _seconds(partial(check, first)),
        "seconds": _spread([_seconds(partial(check, essay)) for essay in essays]),
        "essays": len(essays),
        "peak_megabytes": _peak_megabytes(),
    } | _machine()


def time_class(sentences: Sequence[str], size: int | None) -> Figures:
    """`amrite report` from a cold start on a zip of Word files; then the page's tables."""
    essays = _take(sentences, size, _CLASS)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {f"Pupil {n}.docx": clean_copy(essay) for n, essay in enumerate(essays)}
        (folder / "class.zip").write_bytes(write_zip(files))
        command = [sys.executable, "-m", "gec_core", "report", "class.zip", "--out", "marked"]
        report = _seconds(partial(subprocess.check_call, command, cwd=folder))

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

        opening = _spread([_seconds(open_class) for _ in range(5)])
    return {
        "report": {"essays": len(essays), "seconds": report},
        "opening": {"essays": len(copies), "seconds": opening},
    } | _machine()
