"""Time the English model: its decoders against each other, and the whole check against peers."""

from collections.abc import Callable, Sequence
from functools import partial

from torch.nn import functional

from gec_core.benchmark import peers
from gec_core.benchmark.inputs import example_essays, example_sentences, split, take_essays
from gec_core.benchmark.stages import time_stages
from gec_core.benchmark.timing import Figures, Tell, fastest, machine, race
from gec_core.checker import check
from gec_core.downloads import base_folder
from gec_core.engine import english_corrector
from gec_core.english.decoding import Search, beam_decode, greedy_decode, rewrite_all
from gec_core.english.drafting import draft_decode, trusting_decode
from gec_core.english.model import AmrGec, Graphs
from gec_core.runtime.device import choose_backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.weights import Base, load_trained
from gec_core.text.language import ENGLISH

WHOLE = "Amrite's whole check"
_ESSAYS, _SENTENCES, _REPEATS = 10, 30, 3
_TRAINING_BATCH = 20  # sentences


def decoders() -> dict[str, Callable[[Sequence[str]], list[str]]]:
    """Each gives the model's own output for a batch of sentences."""
    corrector = english_corrector()

    def run(search: Search, graphs: Graphs | None, sentences: Sequence[str]) -> list[str]:
        return [r.output.text for r in rewrite_all(corrector.model, sentences, graphs, search)]

    return {
        "Greedy": partial(run, greedy_decode, corrector.source),
        "Beam": partial(run, beam_decode, corrector.source),
        "Draft": partial(run, draft_decode, corrector.source),
        "Draft, skipping clear text": partial(run, trusting_decode, corrector.source),
        "Draft, no graph": partial(run, draft_decode, None),
    }


def texts_by_length() -> list[str]:
    ordered = sorted(example_sentences(ENGLISH), key=len)
    joined = f"{ordered[-2][:-1]}, and {ordered[-1][0].lower()}{ordered[-1][1:]}"
    return [ordered[len(ordered) // 3], ordered[-1], joined]


def essays_and_sentences(sentences: Sequence[str]) -> tuple[list[str], list[str]]:
    return take_essays(sentences, None, 2 * _ESSAYS + 3), list(sentences[::-7][: _SENTENCES + 1])


def time_decoders(tell: Tell) -> Figures:
    """What the Speed page can measure: short and long inputs from the example essays."""
    systems = {name: run for name, run in decoders().items() if "," not in name}
    texts = texts_by_length()
    rows = []
    for text in texts:
        times = race(systems, [[text]] * (_REPEATS + 1), tell)
        about = {"words": len(text.split()), "input": text}
        rows += [about | {"system": n, "output": systems[n]([text])[0]} | times[n] for n in systems]
    check(texts[0])
    return {"machine": machine(), "lengths": rows, "stages": time_stages(example_essays(ENGLISH))}


def time_english(sentences: Sequence[str], tell: Tell) -> Figures:
    """Every text is timed once, so that no cache helps. Peers are tuned on other text."""
    essays, single = essays_and_sentences(sentences)
    trial, timed, staged = essays[:2], essays[2 : _ESSAYS + 3], essays[_ESSAYS + 3 :]
    figures = time_decoders(tell) | {"stages": time_stages(staged), "peer_settings": {}}
    model = english_corrector().model
    rivals = peers.english_peers(load_trained("quick"), model.tokenizer)
    for unit, texts, tuning in (("essay", timed, trial), ("sentence", single, sentences[3:7])):
        systems: dict[str, Callable[[Sequence[str]], object]] = {WHOLE: _check_joined}
        for peer, settings in rivals.items():
            best = fastest(settings, [split(tuning[0])[:2], *map(split, tuning[1:])], tell)
            figures["peer_settings"][f"{peer}, {unit}"] = best
            systems[peer] = settings[best]
        # Our other decoders come after, or they would warm up kernels for the check.
        batches = list(map(split, texts))
        figures[unit] = race(systems, batches, tell) | race(decoders(), batches, tell)
    agreement = _agreement(rivals, split(" ".join(trial)))
    return figures | {"agreement": agreement, "training": _time_training(sentences, tell)}


def _check_joined(sentences: Sequence[str]) -> object:
    return check(" ".join(sentences))


def _agreement(rivals: dict[str, dict[str, peers.Peer]], sentences: Sequence[str]) -> Figures:
    """How many sentences each peer writes as we do, which shows that it does the same work."""
    ours = set(decoders()["Draft, no graph"](sentences))
    runs = {peer: next(iter(settings.values())) for peer, settings in rivals.items()}
    same = {peer: sum(text in ours for text in run(sentences)) for peer, run in runs.items()}
    return {"sentences": len(sentences), "same": same}


def _time_training(sentences: Sequence[str], tell: Tell) -> Figures:
    """The forward and backward pass of one batch, with the graph and without."""
    settings, backend = load_trained("quick").settings, choose_backend()
    model = AmrGec(Base(base_folder(settings["base"])), settings)
    prepare(model, backend, training=True)

    def step(graphs: Graphs | None, first: int) -> None:
        sources = model.tokenizer.encode(sentences[first : first + _TRAINING_BATCH])
        logits = model.target_logits(model.encode(sources, graphs), [s.ids for s in sources])
        wanted = backend.tensor([token for source in sources for token in source.ids])
        functional.cross_entropy(logits, wanted).backward()

    systems = {"With the graph": english_corrector().source, "No graph": None}
    firsts = range(0, 6 * _TRAINING_BATCH, _TRAINING_BATCH)
    times = race({name: partial(step, graphs) for name, graphs in systems.items()}, firsts, tell)
    return {"batch": _TRAINING_BATCH, "seconds": times}
