"""Where the time of an English check goes."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

from gec_core.benchmark.timing import Figures, seconds
from gec_core.checker import check
from gec_core.english import annotation, corrector
from gec_core.english.graph_encoder import GraphEncoder
from gec_core.english.graph_source import GraphSource
from gec_core.english.model import AmrGec
from gec_core.turns import LOCK

_STAGES = {
    "T5's encoder": (AmrGec, "encode"),
    "AMR parser": (GraphSource, "__call__"),
    "Graph encoder": (GraphEncoder, "forward"),
    "Draft decoding": (corrector, "trusting_decode"),
    "Dictionary spelling": (corrector, "mend_spelling"),
    "spaCy's tags": (annotation, "tag"),
    "ERRANT's types": (annotation, "differences"),
}
_REST = "Sentences, guards and explanations"


def time_stages(essays: Sequence[str]) -> Figures:
    """Mean seconds an essay in each stage, without the stages that it calls."""
    spent: Counter[str] = Counter()
    running = [_REST]

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: object) -> Any:
            running.append(stage)
            started = time.perf_counter()
            result = function(*arguments)
            taken = time.perf_counter() - started
            spent.update({running.pop(): taken, running[-1]: -taken})
            return result

        return run

    with LOCK, ExitStack() as patches:
        for stage, (owner, name) in _STAGES.items():
            patches.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        spent.update({_REST: seconds(lambda: list(map(check, essays)))})
    return {stage: round(spent[stage] / len(essays), 4) for stage in (*_STAGES, _REST)}
