"""The BERT-GRU paper's table: each architecture's own output, greedy and beam, by length."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gec_core.chinese.corrector import build_model
from gec_core.corpora import Pair
from gec_core.downloads import base_folder, model_file
from gec_core.evaluation.characters import character_scores
from gec_core.evaluation.measures import digest
from gec_core.runtime.weights import Base, Trained
from gec_core.text.script import SIMPLIFIED, to_simplified

LENGTHS = (25, 50, 128)  # As in the paper, each takes all the sentences up to that length.
BEAM = 4
_EQUAL_TRAINING = ("bert-all", "gru-gru", "lstm-lstm", "trans-trans")


def compare_architectures(pairs: Sequence[Pair], weights: Sequence[Path]) -> dict[str, Any]:
    """No judge, guard or threshold takes part, so that only the architectures differ."""
    simplify = partial(to_simplified, script=SIMPLIFIED)  # References too: it is no model's work.
    pairs = [
        Pair(simplify(pair.source), tuple(map(simplify, pair.targets)))
        for pair in pairs
        if len(pair.source) <= LENGTHS[-1]
    ]
    sources = [pair.source for pair in pairs]
    base, rows = Base(base_folder("bert-base-chinese")), []
    for path in tqdm(weights or [model_file(f"{name}.safetensors") for name in _EQUAL_TRAINING]):
        trained = Trained.load(path)
        settings, model = trained.settings, build_model(trained, base)
        for decoder in settings["decoders"]:
            row = {
                "model": f"{settings['encoder']}-{decoder}" + "-free" * settings["free"],
                "file": {path.name: digest(path)},
                "steps": sum(run["done"] for run in settings["history"]),
                "trained_weights": sum(
                    tensor.numel()
                    for name, tensor in trained.tensors.items()
                    if name.startswith(("reader.", f"decoders.{decoder}."))
                ),
            }
            for search, beam in (("greedy", None), ("beam", BEAM)):
                outputs = model.rewrite(sources, decoder, beam=beam)
                for length in LENGTHS:
                    if fit := [i for i, pair in enumerate(pairs) if len(pair.source) <= length]:
                        scores = character_scores(
                            [pairs[i] for i in fit], [outputs[i] for i in fit]
                        )
                        rows.append(row | {"search": search, "length": length} | scores)
    return {"beam_width": BEAM, "rows": rows}
