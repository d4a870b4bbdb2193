import random

import pytest
import torch

from gec_core import InputError
from gec_core.runtime.weights import Trained
from gec_core.spacy_model import load_spacy
from gec_core.text.calibration import Proposal
from gec_core.text.edits import Edit
from gec_core.training.average import average
from gec_core.training.calibrate import Fluent, Judged, fit
from gec_core.training.chinese_errors import ChineseErrors
from gec_core.training.english_errors import EnglishErrors


def test_made_up_english_errors_are_of_learners_kinds():
    doc, rng = load_spacy()("She made a cake for two babies."), random.Random(0)
    made = {EnglishErrors([]).corrupt(doc, rng) for _ in range(200)}
    assert doc.text not in made
    assert made >= {
        "She maked a cake for two babies.",
        "She made a cake for two babys.",
        "She made a cake for two baby.",
        "She made cake for two babies.",
    }


def test_made_up_chinese_errors_run_real_ones_backwards():
    errors, rng = ChineseErrors([("他跑的很快。", "他跑得很快。")] * 10, {}), random.Random(0)
    assert "你跑的太慢。" in {errors.corrupt("你跑得太慢。", rng) for _ in range(50)}


def test_calibration_makes_confidence_match_how_often_edits_are_right():
    rng = random.Random(0)

    def proposal(clear):
        return Proposal(Edit(0, 0, "a"), {"constant": 1.0, "clear": clear})

    judged = [Judged(proposal(n % 2), rng.random() < (0.2, 0.8)[n % 2], n) for n in range(2000)]
    calibration = fit(judged, wanted=1500, least_precision=0.7, fluent=Fluent([], set(), 1))
    confidences = [calibration.confidence(proposal(clear)) for clear in (0, 1)]
    assert confidences == pytest.approx([0.2, 0.8], abs=0.03)
    assert confidences[0] < calibration.threshold < confidences[1]


def test_calibration_keeps_its_scale_for_learners_and_spares_fluent_text():
    def proposal(fluent):
        return Proposal(Edit(0, 0, ","), {"constant": 1.0, "fluent": fluent})

    rights = [(True, n % 7 < 3) for n in range(210)] + [(False, n % 7 < 6) for n in range(1400)]
    learners = [Judged(proposal(fluent), right, n) for n, (fluent, right) in enumerate(rights)]
    web = [Judged(proposal(True), False, n) for n in range(500)]
    free, held = (fit(learners, 9000, 0.5, Fluent(web, set(range(999)), most)) for most in (1, 0.1))
    confidences = [held.confidence(proposal(fluent)) for fluent in (True, False)]
    assert confidences == pytest.approx([3 / 7, 6 / 7], abs=0.01)
    assert free.threshold < confidences[0] < held.threshold
    assert held.held_out["false_alarms"] == 0


def test_averaging_halves_the_way_back_to_the_model_without_a_graph():
    earlier = Trained({"adapter": torch.ones(2)}, {})
    later = {
        name: torch.full((2,), 3.0)
        for name in ("adapter", "graph.output.weight", "graph.masked_node")
    }
    tensors = average(earlier, Trained(later, {})).tensors
    assert [tensor[0] for tensor in tensors.values()] == [2, 1.5, 3]
    with pytest.raises(InputError, match="did not come from"):
        average(Trained(later, {}), earlier)
