"""The one way that anything here is timed: warm up, alternate the systems, repeat."""

import os
import platform
import re
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch

from gec_core.runtime.device import choose_backend
from gec_core.turns import LOCK

Figures = dict[str, Any]
Input = TypeVar("Input")
# Hears what is about to be timed. It may raise, to stop the benchmark.
Tell = Callable[[str], object]
_REST = 0.02  # Seconds for one system's threads to stop spinning before the next starts.


def seconds(work: Callable[[], object]) -> float:
    """A GPU works behind the program's back, so the clock waits for it at both ends."""
    wait = torch.get_device_module(choose_backend().device).synchronize
    wait()
    started = time.perf_counter()
    work()
    wait()
    return time.perf_counter() - started


def spread(times: Sequence[float]) -> Figures:
    least, median, most = np.percentile(times, [0, 50, 100]).round(5).tolist()
    return {"median": median, "least": least, "most": most, "runs": len(times)}


def race(
    systems: Mapping[str, Callable[[Input], object]], inputs: Sequence[Input], tell: Tell
) -> dict[str, Figures]:
    """Seconds for each input but the first, which warms up. Each system starts in turn."""
    names = list(systems)
    times: dict[str, list[float]] = {name: [] for name in names}
    for turn, item in enumerate(inputs):
        for name in names[turn % len(names) :] + names[: turn % len(names)]:
            tell(name)
            time.sleep(_REST)
            with LOCK:
                times[name].append(seconds(lambda: systems[name](item)))  # noqa: B023
    return {name: spread(own[1:]) for name, own in times.items()}


def fastest(
    settings: Mapping[str, Callable[[Input], object]], inputs: Sequence[Input], tell: Tell
) -> str:
    times = race(settings, inputs, tell)
    return min(times, key=lambda name: times[name]["median"])


def peak_megabytes(process: int) -> int | None:
    """The most memory that a running process has had. Only Linux tells."""
    status = Path(f"/proc/{process}/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) * 1024 // 1_000_000 if found else None


def machine() -> Figures:
    backend = choose_backend()
    processor = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
    return {
        "processor": torch.cuda.get_device_name() if backend.device.type == "cuda" else processor,
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "backend": str(backend),
    }
