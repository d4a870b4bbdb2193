"""The paper's Tables 2 to 4: graph encoders and masks, all branched from one checkpoint."""

from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from gec_core.english.corrector import EnglishCorrector
from gec_core.experiments.scoring import (
    Record,
    Setting,
    compare_systems,
    compare_types,
    with_losses,
)
from gec_core.runtime.weights import Trained
from gec_core.training.branches import BRANCHES
from gec_core.training.loop import Run
from gec_core.training.recipes import start

_SHIPPED = "gcn-node-edge"


def _finished(run: Run) -> Path:
    """The weights of a run, which is made or resumed now if need be."""
    weights = run.out / f"{run.recipe}.safetensors"
    if weights.exists():
        last = Trained.load(weights).settings["history"][-1]
        if last["done"] == (run.steps or last["steps"]):
            return weights
    return start(run)


def branch(name: str, setting: Setting) -> Trained:
    trunk = _finished(Run("quick-plain", setting.data, setting.runs / "quick-plain"))
    run = Run(name, setting.data, setting.runs / name, steps=setting.steps, init=trunk)
    return Trained.load(_finished(run))


def compare_variants(setting: Setting) -> Record:
    outputs, losses, sizes = {}, {}, {}
    fewer = replace(setting, every=3 * setting.every)  # A loss needs fewer sentences than F0.5.
    for name in tqdm(BRANCHES, "variants"):
        trained = branch(name, setting)
        corrector = EnglishCorrector.load(trained)
        outputs[name] = setting.outputs(corrector.model, corrector.source)
        losses[name] = fewer.losses(corrector.model, corrector.source)
        sizes[name] = sum(t.numel() for n, t in trained.tensors.items() if n.startswith("graph."))
    edits = setting.edits(outputs)
    rows = with_losses(compare_systems(edits), losses)
    against_gcn = compare_systems({"gcn": edits["gcn"]} | edits)
    gains = {row["name"]: row["gain"] for row in against_gcn}
    return {
        "steps": setting.steps,
        "rows": [
            row | {"gain_on_gcn": gains[row["name"]], "graph_weights": sizes[row["name"]]}
            for row in rows
        ],
        "types": compare_types(edits, rows[0]["name"], _SHIPPED, 12),
    }
