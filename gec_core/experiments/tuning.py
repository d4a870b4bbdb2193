"""What speed costs: the checker as shipped, against full precision with no work skipped."""

import math
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any
from unittest.mock import patch

from tqdm import tqdm

from gec_core import engine
from gec_core.checker import check_many
from gec_core.chinese import review
from gec_core.chinese.corrector import ChineseCorrector
from gec_core.corpora import Pair, read_pairs
from gec_core.english import corrector
from gec_core.english.drafting import draft_decode
from gec_core.evaluation.characters import character_counts
from gec_core.experiments.scoring import Record, Setting, compare_systems, scored
from gec_core.runtime.weights import load_trained

_LOADERS: dict[str, Callable[[str], engine.Corrector]] = {
    "quick": lambda name: corrector.EnglishCorrector.load(load_trained(name)),
    "bert-gru": ChineseCorrector.load,
}


def _both_ways(model: str, pairs: Sequence[Pair], *untuned: Any) -> dict[str, list[str]]:
    """The checker's outputs, in fp32 under the `untuned` patches, and as shipped."""

    def corrected() -> list[str]:
        results = check_many(pair.source for pair in pairs)
        return [result.corrected for result in tqdm(results, total=len(pairs))]

    shipped = corrected()
    with ExitStack() as patches:
        patches.enter_context(patch.dict(os.environ, AMRITE_PRECISION="fp32"))
        exact = replace(engine.engine(model), corrector=_LOADERS[model](model))
        for change in (patch.object(engine, "engine", lambda _: exact), *untuned):
            patches.enter_context(change)
        return {"full precision": corrected(), "as shipped": shipped}


def measure_tuning(setting: Setting) -> Record:
    no_skipping = patch.object(corrector, "trusting_decode", draft_decode)
    return {"rows": compare_systems(setting.edits(_both_ways("quick", setting.pairs, no_skipping)))}


def measure_chinese_tuning(setting: Setting) -> Record:
    pairs = read_pairs(setting.data / "zh/cged2020.dev.jsonl.xz")[:: setting.every]
    judge_all = patch.multiple(review, _HOPELESS=-math.inf, _UNPROMISING=-math.inf)
    outputs = _both_ways("bert-gru", pairs, judge_all)
    counts = {name: character_counts(pairs, own) for name, own in outputs.items()}
    rows = [scored(name, own, counts["full precision"]) for name, own in counts.items()]
    return {"sentences": len(pairs), "rows": rows}
