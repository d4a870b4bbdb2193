import copy
import json

import pytest
import torch

from gec_core.benchmark.ctranslate import ctranslate2_settings
from gec_core.benchmark.peers import merged_t5
from gec_core.benchmark.timing import race
from gec_core.cli import main
from gec_core.english.model import AmrGec
from gec_core.runtime.linear import prepare
from gec_core.runtime.t5_tokens import T5Tokenizer
from gec_core.runtime.weights import Trained
from pages.widgets.assets import record
from pages.widgets.speed_charts import gains
from tests import tiny


def test_bench_times_whole_essays_or_says_that_the_corpus_is_too_small(scripted, tmp_path, capsys):
    corpus = tmp_path / "pairs.jsonl"
    rows = ({"source": f"On day {n} she have fun.", "targets": []} for n in range(40))
    corpus.write_text("\n".join(map(json.dumps, rows)))
    assert main(["bench", "check", str(corpus), "--size", "12"]) == 0
    assert json.loads(capsys.readouterr().out)["essays"] == 15
    assert len(scripted.seen) == 32
    assert main(["bench", "check", str(corpus)]) == 1
    assert "text for 0 essays" in capsys.readouterr().err


def test_a_race_alternates_and_leaves_out_the_warm_up():
    calls = []
    systems = {name: lambda item, name=name: calls.append(name + item) for name in "ab"}
    times = race(systems, "012", str)
    assert calls == ["a0", "b0", "b1", "a1", "a2", "b2"]
    assert [own["runs"] for own in times.values()] == [2, 2]


def test_the_peers_get_the_same_weights_as_ours(monkeypatch, bases, fp32):
    monkeypatch.setenv("AMRITE_MODELS", str(bases.folder))
    model = tiny.shake(AmrGec(bases.t5, tiny.ENGLISH))
    trained = Trained(model.state_dict(), tiny.ENGLISH)
    prepare(model, fp32)
    (source,) = model.tokenizer.encode(["the dog has"])
    ids = torch.tensor([model.tokenizer.prefix + source.ids])
    with torch.no_grad():
        theirs = merged_t5(trained)(ids, labels=torch.tensor([source.ids])).logits[0]
        ours = model.target_logits(model.encode([source], None), [source.ids])
    torch.testing.assert_close(ours.argmax(dim=1), theirs.argmax(dim=1))
    torch.testing.assert_close(ours / ours.std(), theirs / theirs.std(), atol=1e-3, rtol=1e-3)


def test_ctranslate2_leaves_our_threads_and_the_other_peers_weights_alone(monkeypatch, bases):
    pytest.importorskip("ctranslate2")
    monkeypatch.setenv("AMRITE_DEVICE", "cpu")
    before = copy.deepcopy(bases.t5_reference.state_dict())
    torch.set_num_threads(2)
    try:
        settings = dict(ctranslate2_settings(bases.t5_reference, T5Tokenizer(bases.t5.folder)))
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(1)
    torch.testing.assert_close(bases.t5_reference.state_dict(), before)
    assert len(settings["2 × 1 threads, batches of 5"](["the dog has", "go"])) == 2


def test_the_papers_headline_gains_follow_from_its_tables():
    rows = gains(record("paper.bert-gru")["inference"], ("bert-trans", "bert-trans"))
    longest = {row["name"]: row["y"] for row in rows if row["x"] == 128}
    assert longest["bert-gru on bert-trans, beam"] == pytest.approx(1131, abs=1)
    assert longest["bert-gru on bert-trans, greedy"] == pytest.approx(452, abs=1)
