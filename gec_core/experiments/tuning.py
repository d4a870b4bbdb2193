"""What speed costs: the checker as shipped, against full precision with no text skipped."""

import os
from dataclasses import replace
from unittest.mock import patch

from tqdm import tqdm

from gec_core import engine
from gec_core.checker import check_many
from gec_core.english import corrector
from gec_core.english.drafting import draft_decode
from gec_core.experiments.scoring import Record, Setting, compare_systems
from gec_core.runtime.weights import load_trained


def measure_tuning(setting: Setting) -> Record:
    def corrected() -> list[str]:
        results = check_many(pair.source for pair in setting.pairs)
        return [result.corrected for result in tqdm(results, total=len(setting.pairs))]

    with patch.dict(os.environ, AMRITE_PRECISION="fp32"):
        exact = corrector.EnglishCorrector.load(load_trained("quick"))
    untuned = replace(engine.engine("quick"), corrector=exact)
    with (
        patch.object(engine, "engine", lambda _: untuned),
        patch.object(corrector, "trusting_decode", draft_decode),
    ):
        outputs = {"full precision": corrected()}
    return {"rows": compare_systems(setting.edits(outputs | {"as shipped": corrected()}))}
