"""Train the AMR parser on frozen T5 states."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from gec_core.amr.lexicon import is_constant
from gec_core.amr.network import SLOTS, PairScores, word_features, word_tokens
from gec_core.amr.parser import Parser
from gec_core.amr.reading import read_graphs
from gec_core.corpora import read_corpus
from gec_core.downloads import base_folder
from gec_core.evaluation.counts import total
from gec_core.evaluation.smatch_score import smatch_counts
from gec_core.runtime.device import Backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.packing import Layout
from gec_core.runtime.t5 import LowerEncoder
from gec_core.runtime.t5_tokens import T5Tokenizer
from gec_core.runtime.weights import Base, Trained
from gec_core.training.amr_data import AlignedGraph, aligned_graphs, vocabulary
from gec_core.training.batching import shuffled_batches
from gec_core.training.loop import Recipe, Run

_IGNORE = -100


class ParserRecipe(Recipe[AlignedGraph]):
    model: Parser
    rate = 2e-3
    weight_decay = 0.05
    silver = 1.0  # Scales the shares of the graphs that a parser made.

    def __init__(self, run: Run, backend: Backend) -> None:
        super().__init__(run, backend)
        self.examples = aligned_graphs(run.data / "amr")
        self.dev = read_graphs(read_corpus(run.data / "amr/gold.little-prince.dev.amr.xz"))
        base = Base(base_folder("flan-t5-base"))
        self.tokenizer, self.lower = T5Tokenizer(base.folder), LowerEncoder(base)
        prepare(self.lower, backend)
        if run.init:
            trained = Trained.load(run.init)
            self.settings, self.model = trained.settings, Parser.from_trained(trained)
        else:
            self.settings = {"inputs": base.config["d_model"], "width": 512}
            self.settings |= vocabulary(run.data / "amr", self.examples)
            self.model = Parser(self.settings)
        prepare(self.model, backend, training=True)
        self._templates = {template: i for i, template in enumerate(self.model.templates)}
        self._roles = {role: i for i, role in enumerate(self.model.roles)}
        self._features: dict[AlignedGraph, Tensor] = {}

    def epoch(self, rng: random.Random) -> list[list[AlignedGraph]]:
        shares = ((e, e.share if e.gold else e.share * self.silver) for e in self.examples)
        chosen = [e for e, share in shares for _ in range(int(share + rng.random()))]
        return shuffled_batches(chosen, lambda example: len(example.forms), 512, rng)

    def forward(self, batch: list[AlignedGraph]) -> Tensor:
        network, device = self.model.network, self.backend.device
        words = Layout([len(example.forms) for example in batch], device)
        nodes = Layout([len(example.slots) for example in batch], device)
        wanted = [0] * (sum(words.lengths) * SLOTS)
        places, first = [], 0
        for example in batch:
            for node, slot in example.slots.items():
                word = example.graph.nodes[node].word or 0
                places.append((first + word) * SLOTS + slot)
                wanted[places[-1]] = self._template(example, node, word)
            first += len(example.forms)
        index, templates = self.backend.tensor(places), self.backend.tensor(wanted)
        features = self._read(batch)
        with self.backend.autocast():
            slots = network.read(features, words).flatten(0, 1)
            logits = network.template(network.dropout(slots))
            columns = words.columns[index // SLOTS]
            pairs = network.relate(slots[index], templates[index], columns, nodes)
        loss = functional.cross_entropy(logits.float(), templates, reduction="sum")
        return (loss + self._edge_loss(batch, pairs)) / first

    def _template(self, example: AlignedGraph, node: int, word: int) -> int:
        """A template too rare to learn falls back on the word itself."""
        name = self.model.lexicon.template(example.graph.nodes[node], example.forms[word])
        plain = '="<word>"' if is_constant(name) else "<lemma>" + "-01" * name[-1].isdigit()
        return self._templates.get(name) or self._templates.get(plain, 1)

    def _edge_loss(self, batch: Sequence[AlignedGraph], pairs: PairScores) -> Tensor:
        roles = torch.where(pairs.real, 0, _IGNORE).cpu().numpy()
        tops = []
        for row, example in enumerate(batch):
            place = {node: i for i, node in enumerate(example.slots)}
            tops.append(place.get(example.graph.top, _IGNORE))
            for source, role, target in example.graph.edges:
                if source in place and target in place and source != target:
                    roles[row, place[source], place[target]] = self._roles.get(role, _IGNORE)
        wanted = self.backend.tensor(roles)
        linked = wanted > 0
        # A node with several parents may pick any of them for the tree.
        parent = pairs.parent.log_softmax(dim=1).masked_fill(~linked, -1e9).logsumexp(dim=1)
        return (
            functional.cross_entropy(pairs.role, wanted[pairs.real], reduction="sum")
            + functional.cross_entropy(pairs.top, self.backend.tensor(tops), reduction="sum")
            - parent[linked.any(dim=1)].sum()
        )

    def _read(self, batch: Sequence[AlignedGraph]) -> Tensor:
        """Word features. The encoder is frozen, so each sentence goes through it only once."""
        if new := [example for example in batch if example not in self._features]:
            tokens = self.tokenizer.encode([example.graph.sentence for example in new])
            states, layout = self.lower([self.tokenizer.prefix + t.ids for t in tokens])
            spans = [word_tokens(t, e.graph.words) for t, e in zip(tokens, new, strict=True)]
            rows = word_features(states, layout, len(self.tokenizer.prefix), spans)
            self._features |= zip(new, rows.half().split(list(map(len, spans))), strict=True)
        return torch.cat([self._features[example] for example in batch]).float()

    def dev_scores(self) -> dict[str, float]:
        tokens = self.tokenizer.encode([graph.sentence for graph in self.dev])
        states, layout = self.lower([self.tokenizer.prefix + t.ids for t in tokens])
        graphs = self.model.name(self.model.sketch(tokens, states, layout))
        return {"smatch": 100 * total(smatch_counts(graphs, self.dev)).f(1)}


class GoldRecipe(ParserRecipe):
    """`parser-gold`: a last, gentle run on mostly gold graphs. Start it from `parser`."""

    rate = 6e-4
    silver = 0.25
