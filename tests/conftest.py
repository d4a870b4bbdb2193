import re
import shutil
from types import SimpleNamespace

import pytest
import torch
from hypothesis import HealthCheck, settings

from gec_core import engine
from gec_core.amr.parser import Parser
from gec_core.english.graph_source import GraphSource
from gec_core.english.model import AmrGec
from gec_core.runtime.device import Backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.weights import Base
from gec_core.text.calibration import Calibration, Proposal
from gec_core.text.edits import Edit
from tests import tiny

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def fp32():
    return Backend(torch.device("cpu"), "fp32")


@pytest.fixture(scope="session")
def bases(tmp_path_factory):
    """A folder for AMRITE_MODELS, and the same models as `transformers` runs them."""
    folder = tmp_path_factory.mktemp("models")
    t5, bert = folder / "flan-t5-base", folder / "bert-base-chinese"
    references = {"t5_reference": tiny.save_t5(t5), "bert_reference": tiny.save_bert(bert)}
    shutil.copytree(t5, folder / "flan-t5-large")
    return SimpleNamespace(folder=folder, t5=Base(t5), bert=Base(bert), **references)


@pytest.fixture(scope="session")
def tiny_model(bases, fp32):
    model = tiny.shake(AmrGec(bases.t5, tiny.ENGLISH))
    prepare(model, fp32)
    return model


@pytest.fixture(scope="session")
def tiny_source():
    return GraphSource(tiny.shake(Parser(tiny.PARSER)).eval())


class Scripted:
    """A stand-in corrector, for tests of what is done with edits."""

    RULES = (
        (r"(?<=[Ss]he )have", "has", "en", "R:VERB:SVA", 0.9),
        (r"(?<=two )dog\b", "dogs", "en", "R:NOUN:NUM", 0.9),
        (r"(?<=want )(?=go\b)", "to ", "en", "M:VERB:FORM", 0.6),
        (r"(?<=discuss )about ", "", "en", "U:PREP", 0.4),
        (r"becuase", "because", "en", "R:SPELL", 0.99),
        (r"(?<=高)性", "兴", "zh", "S:SOUND", 0.9),
    )

    def __init__(self):
        self.seen = []

    def propose(self, requests):
        self.seen += [request.sentence for request in requests]
        return [
            [
                Proposal(Edit(*m.span(), new, lang, kind, sure, m.start(), f"Write {new}."), {})
                for pattern, new, lang, kind, sure in self.RULES
                for m in re.finditer(pattern, request.sentence)
            ]
            for request in requests
        ]


@pytest.fixture
def use_corrector(monkeypatch):
    def use(corrector, threshold=0.5):
        stand_in = engine.Engine(corrector, Calibration({"constant": 3.0}, threshold))
        monkeypatch.setattr(engine, "engine", lambda name: stand_in)
        return corrector

    return use


@pytest.fixture
def scripted(use_corrector):
    return use_corrector(Scripted())
