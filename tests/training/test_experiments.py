import json

import pytest

from gec_core import engine
from gec_core.amr.reading import read_graphs
from gec_core.cli import main
from gec_core.experiments.reliance import on_source
from gec_core.experiments.scoring import compare_systems
from gec_core.experiments.search import agreed
from gec_core.training.branches import BRANCHES


@pytest.fixture
def experiment(data, tmp_path, capsys, tiny_english):
    def run(name):
        options = ["--data", str(data), "--runs", str(tmp_path), "--steps", "1", "--every", "30"]
        assert main(["experiment", name, *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_one_command_trains_and_scores_every_variant_and_trains_each_once(experiment, tmp_path):
    rows = experiment("variants")["rows"]
    assert [row["name"] for row in rows] == list(BRANCHES)
    assert rows[0]["loss_change"] == {"value": 0, "low": 0, "high": 0}
    assert [bool(row["graph_weights"]) for row in rows] == [False] + [True] * 7

    written = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/*.safetensors")}
    assert len(experiment("search")["rows"]) == 8
    assert {path: path.stat().st_mtime_ns for path in written} == written


def test_each_other_graph_moves_the_loss(experiment):
    losses = [row["loss"] for row in experiment("reliance")["rows"]]
    assert losses[0] not in losses[2:]


def test_correct_sentences_count_as_stable(experiment):
    found = experiment("stability")
    wrong, every = (found[f"same_among_{w}"]["value"] for w in ("those_with_errors", "all"))
    assert every == pytest.approx((2 * wrong + 100) / 3, abs=0.01)


def test_agreement_keeps_the_edits_with_enough_votes():
    a, b, c = ((n, n, "x") for n in range(3))
    systems = [[dict.fromkeys(edits, "M:DET")] for edits in ([a, b], [a, b, c], [a])]
    edits = {"one": systems[1], "two": agreed(systems, 2), "three": agreed(systems, 3)}
    rows = compare_systems(edits | {"reference": systems[0]})
    assert [(row["right"], row["proposed"]) for row in rows] == [(2, 3), (2, 2), (1, 1)]


def test_a_corrections_graph_moves_onto_the_sources_words():
    (graph,) = read_graphs("# ::snt The dog does not go\n(g / go :ARG0 (d / dog) :mod (t / the))")
    moved = on_source(graph.aligned([4, 1, 0]), "dog does not goes")
    assert [node.word for node in moved.nodes] == [3, 0, None]


def test_tuning_is_scored_against_full_precision(experiment, monkeypatch):
    monkeypatch.setattr(engine, "_ENGINES", {})
    rows = experiment("tuning")["rows"]
    assert [(row["name"], row["wanted"]) for row in rows] == [
        ("full precision", 4),
        ("as shipped", 4),
    ]
