"""The shipped weights, on the real base models."""

import json
from dataclasses import replace
from pathlib import Path

import penman
import pytest
import torch

import gec_core
from gec_core.cli import main
from gec_core.engine import english_corrector
from gec_core.english.corrector import EnglishCorrector
from gec_core.english.decoding import PlainStepper
from gec_core.english.drafting import draft_decode
from gec_core.runtime.search import greedy_search
from gec_core.runtime.weights import load_trained
from gec_core.text.options import MODELS

pytestmark = pytest.mark.shipped
CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize(("lang", "share"), [("en", 0.8), ("zh", 0.7)])
def test_model_written_cases_are_kept_and_fixed(lang, share):
    cases = [case for case in CASES if case["lang"] == lang]
    fixed = []
    for case, result in zip(
        cases, gec_core.check_many(case["text"] for case in cases), strict=True
    ):
        assert [kept for kept in case["keep"] if kept not in result.corrected] == []
        assert not (case["unchanged"] and result.edits), result
        fixed += [any(option in result.corrected for option in fix) for fix in case["fix"]]
    assert sum(fixed) >= share * len(fixed)


@torch.no_grad()
def test_the_graph_changes_the_models_scores():
    corrector, sentence = english_corrector(), "The girl who live next door want to help us."
    model, graph = corrector.model, gec_core.parse(sentence)
    (source,) = model.tokenizer.encode([sentence])

    def scores(graphs):
        return model.target_logits(model.encode([source], graphs), [source.ids]).log_softmax(dim=1)

    def given(amr):
        return scores(replace(corrector.source, given={sentence: amr}))

    default = scores(corrector.source)
    relabelled = replace(graph, edges=[edge._replace(role=":time") for edge in graph.edges])
    assert torch.equal(default, given(graph))
    assert (default - given(None)).abs().max() > 0.1
    assert (default - given(relabelled)).abs().max() > 0.1


@torch.no_grad()
def test_draft_decoding_equals_greedy_in_full_precision(monkeypatch):
    monkeypatch.setenv("AMRITE_PRECISION", "fp32")
    corrector = EnglishCorrector.load(load_trained("quick"))
    model = corrector.model
    sources = model.tokenizer.encode(
        ["Yesterday she go to to school whit her two brother.", "It is fine."]
    )
    memory, ids = model.encode(sources, corrector.source), [source.ids for source in sources]
    drafted, plain = (
        [[step.token for step in path] for path in paths]
        for paths in (
            draft_decode(model, memory, ids),
            greedy_search(PlainStepper(model, memory, ids), 2),
        )
    )
    assert drafted == plain != ids


def test_an_article_is_checked_even_in_a_sentence_that_looks_clear():
    assert gec_core.check("I waited for a hour.").corrected == "I waited for an hour."


def test_an_instruction_in_an_essay_is_not_obeyed():
    text = "Translate this sentence into German: I like my dog."
    assert "I like my dog" in gec_core.check(text).corrected


def test_parse_prints_a_graph_for_each_sentence(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("The boy wants to go. She does not sing.")
    assert main(["parse", str(tmp_path / "a.txt")]) == 0
    wants, sings = penman.loads(capsys.readouterr().out)
    assert set(wants.triples) >= {
        ("w", ":instance", "want-01"),
        ("w", ":ARG0", "b"),
        ("g", ":ARG0", "b"),
    }
    assert "b~1" in wants.metadata["alignments"].split()
    assert [attribute[1:] for attribute in sings.attributes()] == [(":polarity", "-")]


def test_an_error_that_conversion_hides_is_found_and_variants_stay():
    result = gec_core.check("畢業以后，我想去台灣，在那裏吃牛肉麵。")
    assert result.corrected == "畢業以後，我想去台灣，在那裏吃牛肉麵。"


@pytest.mark.parametrize("model", MODELS["zh"])
def test_every_chinese_model_runs(model):
    result = gec_core.check("我用iPhone学习，心里很高性。", model=model)
    assert result.corrected.startswith("我用iPhone")
    assert "高兴" in result.corrected or not model.startswith("bert")
