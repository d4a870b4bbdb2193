"""Every model trains and runs on a device, and there writes what it writes on the CPU."""

import pytest
import torch

from gec_core.chinese.corrector import build_model
from gec_core.cli import main
from gec_core.english.corrector import EnglishCorrector
from gec_core.english.decoding import beam_decode, rewrite_all
from gec_core.english.drafting import trusting_decode
from gec_core.runtime.weights import Trained
from gec_core.text.options import MODELS, Request

CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
ENGLISH = ["careful", "gat", "deepgcn"]
CASES = [
    *(
        pytest.param("cuda", name, marks=CUDA)
        for name in ("parser", "quick", *ENGLISH, *MODELS["zh"])
    ),
    *(("cpu", name) for name in (*ENGLISH, "bert-trans")),
]


def outputs(recipe, trained, bases):
    if recipe in MODELS["zh"]:
        model = build_model(trained, bases.bert)
        return [
            model.rewrite(["我很高性。", "他"], recipe.split("-")[1], beam=b) for b in (None, 2)
        ]
    corrector = EnglishCorrector.load(trained)
    found = [
        [
            r.output.ids
            for r in rewrite_all(corrector.model, ["a dog", "go"], corrector.source, search)
        ]
        for search in (trusting_decode, beam_decode)
    ]
    return found, corrector.propose([Request("a freind", None, False, "en")]) is not None


@pytest.mark.parametrize(("device", "recipe"), CASES)
def test_a_model_trains_and_runs(monkeypatch, bases, data, tmp_path, device, recipe):
    monkeypatch.setenv("AMRITE_DEVICE", device)
    assert main(["train", recipe, "--data", str(data), "--out", str(tmp_path), "--steps", "2"]) == 0
    trained = Trained.load(tmp_path / f"{recipe}.safetensors")
    assert all(tensor.isfinite().all() for tensor in trained.tensors.values())
    if recipe != "parser":  # The English models run it.
        assert outputs(recipe, trained, bases)
        monkeypatch.setenv("AMRITE_PRECISION", "fp32")
        there = outputs(recipe, trained, bases)
        monkeypatch.setenv("AMRITE_DEVICE", "cpu")
        assert there == outputs(recipe, trained, bases)
