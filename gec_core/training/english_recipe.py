"""Train AMR-GEC: first without a graph on FCE and W&I, then with it on W&I and made-up errors."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor, nn
from torch.nn import functional

from gec_core.amr.masks import NODE_EDGE, masked
from gec_core.amr.sequence_graph import SequenceGraph
from gec_core.corpora import Pair, read_lines, read_pairs
from gec_core.downloads import base_folder
from gec_core.english.graph_source import GraphSource
from gec_core.english.model import AmrGec, Lower
from gec_core.runtime.device import Backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.t5_tokens import Tokens
from gec_core.runtime.weights import Base, Trained
from gec_core.spacy_model import load_spacy
from gec_core.training.batching import shuffled_batches
from gec_core.training.english_errors import EnglishErrors
from gec_core.training.loop import Recipe, Run

_BATCH, _LONGEST = 512, 96  # tokens
_DETECTION_WEIGHT = 0.5
_MASK_RATE = 0.15
GCN: dict[str, Any] = {"layer": "gcn", "width": 256, "depth": 2, "mask": None}


class Example(NamedTuple):
    source: Tokens
    target: list[int]


class PlainRecipe(Recipe[Example]):
    """`quick-plain`: the adapters alone, with no graph."""

    model: AmrGec
    rate = 2.5e-3
    base = "flan-t5-base"
    graph: dict[str, Any] | None = None

    def __init__(self, run: Run, backend: Backend) -> None:
        super().__init__(run, backend)
        trained = Trained.load(run.init) if run.init else Trained({}, {})
        self.settings = {"base": self.base, "rank": 16} | trained.settings | {"graph": self.graph}
        self.model = AmrGec(Base(base_folder(str(self.settings["base"]))), self.settings)
        self.model.load_state_dict(trained.tensors, strict=False)
        prepare(self.model, backend, training=True)
        self.source = GraphSource.load(self.settings, backend) if self.graph else None

    def _graphs(self, sentences: Sequence[Tokens], lower: Lower) -> Sequence[SequenceGraph]:
        assert self.source
        source, given = self.source, self.run.graphs
        if given:
            source = source.preferring((s.text, g) for s in sentences if (g := given.find(s.text)))
        graphs = source(sentences, lower)
        mask = self.settings["graph"]["mask"]
        if not (self.training and mask):
            return graphs
        rng = random.Random(torch.initial_seed())
        return [masked(graph, mask, _MASK_RATE, rng) for graph in graphs]

    def _pairs(self, name: str) -> list[Pair]:
        pairs = read_pairs(self.run.data / f"en/{name}.jsonl.xz")
        return [pair for pair in pairs if not pair.source.isupper()]

    def _batches(self, pairs: Sequence[Pair], rng: random.Random) -> list[list[Example]]:
        sources = self.model.tokenizer.encode([pair.source for pair in pairs])
        targets = self.model.tokenizer.encode([pair.targets[0] for pair in pairs])
        examples = [
            Example(source, target.ids)
            for source, target in zip(sources, targets, strict=True)
            if 1 < len(source.ids) <= _LONGEST and 1 < len(target.ids) <= _LONGEST
        ]
        return shuffled_batches(examples, lambda example: len(example.source.ids), _BATCH, rng)

    def epoch(self, rng: random.Random) -> list[list[Example]]:
        batches = []
        for name in ("fce.train", "wi.train"):
            pairs = [pair for pair in self._pairs(name) if pair.has_error or rng.random() < 0.1]
            batches += self._batches(pairs, rng)
        return batches

    def _losses(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """The decoder's loss, and that of the head that marks the tokens that change."""
        memory = self.model.encode([example.source for example in batch], self._graphs)
        logits = self.model.target_logits(memory, [example.target for example in batch])
        wanted = self.backend.tensor([token for example in batch for token in example.target])
        marks: list[bool] = []
        for source, target in batch:
            last = len(source.ids) - 1
            changed = {min(op.src_pos, last) for op in Levenshtein.editops(source.ids, target)}
            marks += [i in changed for i in range(-len(self.model.tokenizer.prefix), last + 1)]
        return (
            functional.cross_entropy(logits, wanted),
            functional.binary_cross_entropy_with_logits(
                memory.doubts, self.backend.tensor(marks).float()
            ),
        )

    def forward(self, batch: list[Example]) -> Tensor:
        decoding, detection = self._losses(batch)
        return decoding + _DETECTION_WEIGHT * detection

    def dev_scores(self) -> dict[str, float]:
        """Losses on a tenth of the dev set. `amrite evaluate` gives F0.5, which takes minutes."""
        batches = self._batches(self._pairs("wi.dev")[::10], random.Random(0))
        sizes = torch.tensor([sum(len(example.target) for example in b) for b in batches]).float()
        losses = torch.tensor([self._losses(batch) for batch in batches])
        decoding, detection = (sizes @ losses / sizes.sum()).tolist()
        return {"loss": decoding, "detection_loss": detection}


class GraphRecipe(PlainRecipe):
    """`quick`: adds the graph encoder, with node and edge masks. Start it from `quick-plain`."""

    rate = 1.5e-3
    graph: dict[str, Any] | None = GCN | {"mask": NODE_EDGE}
    # For each corpus, the share of its sentences to take: with errors, and without.
    shares = (("wi.train", 1.0, 0.55), ("fce.train", 0.1, 0.1))
    edited_share = 1 / 6
    corrupted = (0.08, 0.45)  # The share that gets a made-up error: of wrong text, and of correct.

    def epoch(self, rng: random.Random) -> list[list[Example]]:
        """W&I's errors, a few FCE ones, correct text, and fresh made-up errors in all three."""
        folder = self.run.data / "en"
        real: list[Pair] = []
        correct: list[Pair] = []
        for name, wrong, right in self.shares:
            for pair in self._pairs(name):
                if rng.random() < (wrong if pair.has_error else right):
                    (real if pair.has_error else correct).append(pair)
        for name in ("clear", "onestop", "gum"):
            lines = [
                line for line in read_lines(folder / f"clean.{name}.txt.xz") if len(line) < 130
            ]
            taken = rng.sample(lines, int(len(lines) * self.edited_share))
            correct += [Pair(line, (line,)) for line in taken]
        errors = EnglishErrors(
            pair for name in ("toefl", "wikipedia") for pair in self._pairs(f"spelling-{name}")
        )
        pairs: list[Pair] = []
        chosen: list[Pair] = []
        for group, share in zip((real, correct), self.corrupted, strict=True):
            for pair in group:
                (chosen if rng.random() < share else pairs).append(pair)
        docs = load_spacy().pipe((pair.source for pair in chosen), disable=["parser"])
        pairs += [
            Pair(errors.corrupt(d, rng), p.targets) for d, p in zip(docs, chosen, strict=True)
        ]
        return self._batches(pairs, rng)

    def parameter_groups(self) -> Sequence[tuple[list[nn.Parameter], float]]:
        named = list(self.model.named_parameters())
        return [
            ([p for name, p in named if not name.startswith("graph.")], 1.0),
            ([p for name, p in named if name.startswith("graph.")], 0.5),
        ]


class CarefulRecipe(GraphRecipe):
    """`careful`: Flan-T5-large, with the graph from the start. Real errors get most of the time."""

    base = "flan-t5-large"
    rate = 1.8e-3
    shares = (("wi.train", 1.0, 0.2), ("fce.train", 0.0, 0.0))
    edited_share = 0.05
    corrupted = (0.04, 0.25)
