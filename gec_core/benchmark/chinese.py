"""Time the BERT-GRU paper's six architectures, and the whole Chinese check against a peer."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import torch

from gec_core.benchmark import peers
from gec_core.benchmark.inputs import cut_to, example_sentences, split, take_essays
from gec_core.benchmark.timing import Figures, Tell, fastest, machine, race
from gec_core.checker import check
from gec_core.chinese.corrector import build_model
from gec_core.chinese.model import ChineseModel
from gec_core.downloads import base_folder
from gec_core.evaluation.architectures import BEAM, LENGTHS
from gec_core.runtime.device import choose_backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.weights import Base, load_trained
from gec_core.text.language import CHINESE
from gec_core.text.options import MODELS, weights_name
from gec_core.text.script import SIMPLIFIED, to_simplified

ENCODER, WHOLE, PEER = "BERT alone", "Amrite's whole check", "Masked-word BERT, fp32"
SEARCHES = {"greedy": None, "beam": BEAM}
_BATCH, _QUICK_BATCH, _REPEATS, _ESSAYS = 12, 3, 3, 15
Batch = Sequence[str]


@cache
def _model(weights: str) -> ChineseModel:
    return build_model(load_trained(weights), Base(base_folder("bert-base-chinese")))


def _rewrite(name: str, beam: int | None, sentences: Batch) -> list[str]:
    return _model(weights_name(name)).rewrite(sentences, name.split("-")[1], beam=beam)


def decoders() -> dict[str, Callable[[Batch], list[str]]]:
    return {
        f"{name}, {search}": partial(_rewrite, name, beam)
        for name in MODELS[CHINESE]
        for search, beam in SEARCHES.items()
    }


def _batches(sentences: Sequence[str], length: int, size: int) -> list[Batch]:
    simplified = [to_simplified(sentence, SIMPLIFIED) for sentence in sentences]
    pieces = cut_to(simplified, length, size * (_REPEATS + 1))
    return [pieces[first : first + size] for first in range(0, len(pieces), size)]


def _by_length(
    systems: dict[str, Callable[[Batch], object]], sentences: Sequence[str], size: int, tell: Tell
) -> list[Figures]:
    return [
        {"system": name, "length": length, "per_second": round(size / times["median"], 1)} | times
        for length in LENGTHS
        for name, times in race(systems, _batches(sentences, length, size), tell).items()
    ]


def time_architectures(tell: Tell, sentences: Sequence[str] = ()) -> Figures:
    """What the Speed page can measure: each architecture's own output, by default on examples."""

    @torch.inference_mode()
    def encode(batch: Batch) -> object:
        return _model("bert-gru").reader(batch)

    size, systems = _BATCH if sentences else _QUICK_BATCH, {**decoders(), ENCODER: encode}
    rows = _by_length(systems, sentences or example_sentences(CHINESE), size, tell)
    return {"machine": machine(), "batch": size, "beam_width": BEAM, "inference": rows}


def time_chinese(sentences: Sequence[str], tell: Tell) -> Figures:
    first, second, *essays = take_essays(sentences, None, _ESSAYS + 3)
    systems: dict[str, Callable[[str], object]] = {WHOLE: check}
    best = None
    if settings := peers.masked_word_settings():
        best = fastest(settings, [split(first), split(second), split(first)], tell)
        systems[PEER] = lambda essay: settings[best](split(essay))
    figures = {"essay": race(systems, essays, tell), "peer_setting": best}
    return time_architectures(tell, sentences) | figures | _time_training(sentences, tell)


def _time_training(sentences: Sequence[str], tell: Tell) -> Figures:
    """Forward and backward passes, and how many weights each model has."""
    base, systems, sizes = Base(base_folder("bert-base-chinese")), {}, {}
    bert = base.size("bert.encoder.")

    def step(model: ChineseModel, batch: Batch) -> None:
        # Each target lacks a character, so that there is an edit to learn.
        model.loss(batch, [sentence[:3] + sentence[4:] for sentence in batch]).backward()

    for name in MODELS[CHINESE]:
        settings = load_trained(weights_name(name)).settings | {"decoders": name.split("-")[1:]}
        model = ChineseModel(base, settings)
        prepare(model, choose_backend(), training=True)
        systems[name] = partial(step, model)
        encoder, decoder = (sum(p.numel() for p in part.parameters()) for part in model.children())
        sizes[name] = {"encoder": encoder + bert * name.startswith("bert"), "decoder": decoder}
    return {"training": _by_length({**systems}, sentences, _BATCH, tell), "weights": sizes}
