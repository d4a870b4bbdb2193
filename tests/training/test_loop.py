import json
import subprocess
import sys
import time

import pytest
import torch

from gec_core.cli import main
from gec_core.runtime.weights import Trained


def arguments(recipe, data, out, *more):
    return ["train", recipe, "--data", str(data), "--out", str(out), *map(str, more)]


def dev_log(out):
    return [json.loads(line) for line in (out / "dev.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    ("recipe", "steps", "score", "floor"),
    [("parser", 40, "smatch", 95), ("gru-gru", 60, "f0.5", 60)],
)
def test_a_recipe_learns_its_data(data, tmp_path, recipe, steps, score, floor):
    assert main(arguments(recipe, data, tmp_path, "--steps", steps, "--rate", 0.004)) == 0
    assert dev_log(tmp_path)[-1][score] > floor


@pytest.mark.parametrize(("first", "second"), [("quick-plain", "quick"), ("bert-all", "bert-gru")])
def test_training_goes_on_from_saved_weights_alone(data, tmp_path, first, second):
    assert main(arguments(first, data, tmp_path / "a", "--steps", 3)) == 0
    weights = tmp_path / "a" / f"{first}.safetensors"
    assert (
        main(
            arguments(second, data, tmp_path / "b", "--steps", 2, "--init", weights, "--rate", 1e-9)
        )
        == 0
    )
    before, after = Trained.load(weights), Trained.load(tmp_path / "b" / f"{second}.safetensors")
    assert [(run["recipe"], run["done"]) for run in after.settings["history"]] == [
        (first, 3),
        (second, 2),
    ]
    shared = before.tensors.keys() & after.tensors.keys()
    assert len(shared) > 10
    assert all(
        torch.allclose(before.tensors[name], after.tensors[name], atol=1e-5) for name in shared
    )


def test_a_killed_run_resumes_to_the_same_weights(data, tmp_path):
    def options(out):
        return arguments("quick", data, tmp_path / out, "--steps", 30, "--save-every", 2)

    checkpoint = tmp_path / "killed" / "checkpoint.pt"
    with subprocess.Popen([sys.executable, "-m", "gec_core", *options("killed")]) as process:
        while not checkpoint.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert torch.load(checkpoint)["step"] < 30
    assert main(options("killed")) == main(options("whole")) == 0
    torch.testing.assert_close(
        torch.load(checkpoint)["model"], torch.load(tmp_path / "whole" / "checkpoint.pt")["model"]
    )


def test_two_processes_train_one_model(data, tmp_path):
    options = ["--steps", 12, "--dev-every", 4, "--rate", 0.02, "--processes", 2]
    assert main(arguments("quick", data, tmp_path, *options)) == 0
    losses = [line["loss"] for line in dev_log(tmp_path)]
    assert len(losses) == 3
    assert losses[-1] < losses[0]
    assert Trained.load(tmp_path / "quick.safetensors").settings["history"][0]["processes"] == 2


def test_another_runs_folder_and_missing_data_are_refused(data, tmp_path, capsys):
    assert main(arguments("quick-plain", data, tmp_path, "--steps", 1)) == 0
    assert main(arguments("quick-plain", data, tmp_path, "--steps", 2)) == 1
    assert "holds another run" in capsys.readouterr().err
    assert main(arguments("quick-plain", tmp_path, tmp_path / "new")) == 1
    assert "fce.train.jsonl.xz: No such file" in capsys.readouterr().err


def test_training_reads_a_users_own_graphs(data, tmp_path, capsys):
    graphs = [f"# ::snt the dog have {n} toy .\n(t / toy :time (d / dog))" for n in range(61)]
    (tmp_path / "own.amr").write_text("\n\n".join(graphs))
    for out, more in (("a", []), ("b", ["--graphs", tmp_path / "own.amr"])):
        assert main(arguments("gcn", data, tmp_path / out, "--rate", 0.05, *more)) == 0
    assert dev_log(tmp_path / "a")[-1]["loss"] != dev_log(tmp_path / "b")[-1]["loss"]
    assert "of 61 graphs matched no sentence" in capsys.readouterr().err
