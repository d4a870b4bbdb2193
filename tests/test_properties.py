"""Whatever a model says about whatever text, the edits are sound. The models here are random."""

import penman
import pytest
import regex
from hypothesis import example, given
from hypothesis import strategies as st

import gec_core
from gec_core import engine, parsing
from gec_core.chinese.corrector import ChineseCorrector
from gec_core.chinese.judge import Judge
from gec_core.chinese.model import ChineseModel
from gec_core.english.corrector import EnglishCorrector
from gec_core.runtime.linear import prepare
from gec_core.text.calibration import Calibration
from tests import tiny

BITS = [
    "the dog ",
    "She have",
    " ",
    "\n",
    "\r\n",
    ". ",
    "，",
    "。",
    "我很好",
    "們學",
    "😀",
    "12.5",
    "é\u0301",
    "’",
]


@pytest.fixture(scope="module")
def engines(bases, fp32, tiny_model, tiny_source):
    model = tiny.shake(ChineseModel(bases.bert, tiny.chinese("bert", ["gru"])))
    model.decoders["gru"].op.bias.data[0] = 2
    judge = Judge(bases.bert, model.reader)
    prepare(model, fp32)
    prepare(judge, fp32)
    correctors = {
        "quick": EnglishCorrector(tiny_model, tiny_source),
        "bert-gru": ChineseCorrector(model, "gru", judge),
    }
    return {
        name: engine.Engine(corrector, Calibration({}, 0.0))
        for name, corrector in correctors.items()
    }


TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(BITS), max_size=8).map("".join)


@given(TEXTS)
@example("half an emoji \ud83d here")
@example("\u200b\0 a\x1c我")
def test_edits_are_in_range_and_keep_breaks_digits_and_emoji(monkeypatch, engines, text):
    monkeypatch.setattr(engine, "engine", engines.__getitem__)
    result = gec_core.check(text)
    edges = [0, *(edge for edit in result.edits for edge in (edit.start, edit.end)), len(text)]
    assert edges == sorted(edges)
    assert gec_core.apply_edits(result.text, []) == text
    accepted = text
    for edit in reversed(result.edits):
        accepted = accepted[: edit.start] + edit.replacement + accepted[edit.end :]
    assert accepted == result.corrected
    assert all(edit.explanation and 0 <= edit.confidence <= 1 for edit in result.edits)
    kept = regex.compile(r"[\r\n\d😀]")
    assert kept.findall(result.corrected) == kept.findall(text)


@given(TEXTS | st.text('"()/:\\#~ ab1\n', max_size=12))
@example("half an emoji \ud83d here")
def test_every_graph_parses(monkeypatch, engines, text):
    monkeypatch.setattr(parsing, "english_corrector", lambda: engines["quick"].corrector)
    graph = gec_core.parse(text)
    concepts = [node for node in graph.nodes if not node.constant]
    assert len(penman.decode(str(graph)).instances()) == len(concepts)
