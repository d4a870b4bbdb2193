"""The share of sentences whose graph is the same before and after correction."""

import numpy as np
from tqdm import tqdm

from gec_core.amr.comparison import compare
from gec_core.evaluation.counts import interval
from gec_core.experiments.scoring import Record, Setting
from gec_core.parsing import parse_many


def measure_stability(setting: Setting) -> Record:
    wrong = [pair for pair in setting.pairs if pair.has_error]
    before = parse_many([pair.source for pair in wrong])
    after = parse_many([pair.targets[0] for pair in wrong])
    scores = np.array(
        [
            1.0 if one.penman() == other.penman() else compare(one, other).smatch
            for one, other in zip(tqdm(before, "graphs"), after, strict=True)
        ]
    )

    def percent(values: np.ndarray) -> Record:
        return interval(values[:, None], lambda sums: 100 * sums[0] / len(values))

    correct = np.ones(len(setting.pairs) - len(wrong))
    return {
        "with_errors": len(wrong),
        "same_among_those_with_errors": percent(scores == 1),
        "same_among_all": percent(np.concatenate([scores == 1, correct])),
        "mean_smatch_among_those_with_errors": percent(scores),
    }
