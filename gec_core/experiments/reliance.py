"""How much the shipped model leans on its graph: give it better graphs, worse ones, and none."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from gec_core.amr.graph import Amr
from gec_core.amr.masks import NODE_EDGE, masked
from gec_core.engine import english_corrector
from gec_core.english.model import Graphs
from gec_core.experiments.scoring import Record, Setting, compare_systems, with_losses
from gec_core.parsing import parse_many
from gec_core.text.words import split_words


def on_source(graph: Amr, source: str) -> Amr:
    """A correction's graph on the words of its source. Nodes of added words lose their word."""
    words = split_words(source)
    steps = Levenshtein.opcodes(*([word.text for word in own] for own in (graph.words, words)))
    places = {
        new: old
        for s in steps
        for new, old in zip(
            range(s.src_start, s.src_end), range(s.dest_start, s.dest_end), strict=False
        )
    }
    moved = graph.aligned([None if n.word is None else places.get(n.word) for n in graph.nodes])
    return replace(moved, sentence=source, words=words)


def _shuffled(graph: Amr, rng: random.Random) -> Amr:
    order = rng.sample(range(len(graph.words)), len(graph.words))
    return graph.aligned([None if n.word is None else order[n.word] for n in graph.nodes])


def measure_reliance(setting: Setting) -> Record:
    corrector, rng = english_corrector(), random.Random(0)
    source, sentences = corrector.source, [pair.source for pair in setting.pairs]
    corrected = parse_many([pair.targets[0] for pair in setting.pairs])

    def giving(graphs: Sequence[Amr]) -> Graphs:
        return replace(source, given=dict(zip(sentences, graphs, strict=True)))

    def masking(rate: float) -> Graphs:
        return lambda *batch: [masked(graph, NODE_EDGE, rate, rng) for graph in source(*batch)]

    conditions: dict[str, Callable[[], Graphs | None]] = {
        "parser": lambda: source,
        "graph of the correction": lambda: giving(list(map(on_source, corrected, sentences))),
        "words shuffled": lambda: giving([_shuffled(g, rng) for g in parse_many(sentences)]),
        "no AMR edges": lambda: replace(source, amr=False),
        "half masked": lambda: masking(0.5),
        "graph encoder off": lambda: None,
    }
    outputs, losses = {}, {}
    for name, make in tqdm(conditions.items(), "conditions"):
        graphs = make()
        outputs[name] = setting.outputs(corrector.model, graphs)
        losses[name] = setting.losses(corrector.model, graphs)
    return {"rows": with_losses(compare_systems(setting.edits(outputs)), losses)}
