"""Parse in one pass from the lower half of Flan-T5's encoder.

Each word proposes its nodes. A spanning tree joins them, and confident extra edges add
reentrancies. So every graph is connected, and every node has a word.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gec_core.amr.graph import Amr, Edge, Node
from gec_core.amr.lexicon import Lexicon, is_constant, word_forms
from gec_core.amr.network import ParserNetwork, word_features, word_tokens
from gec_core.runtime.device import Backend
from gec_core.runtime.packing import Layout
from gec_core.runtime.t5_tokens import Tokens
from gec_core.runtime.weights import Trained
from gec_core.text.words import split_words

EMPTY = Node("amr-empty")
_OR = "\n"  # Separates the alternative templates in the label of a sketch's node.
_ABSENT = 0.6  # A slot holds a node unless it is this likely to be empty.
_EXTRA = 0.5  # How sure an edge outside the tree must be.
_ROLES_SAY = 1.0  # The weight of an edge's role in choosing the tree.


class Parser(nn.Module):
    constant: Tensor
    fast = False

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__()
        self.templates: list[str] = settings["templates"]
        self.roles: list[str] = settings["roles"]
        self.lexicon = Lexicon(settings["roots"], frozenset(settings["frames"]))
        self.network = ParserNetwork(
            settings["inputs"], len(self.templates), len(self.roles), settings["width"]
        )
        constant = torch.tensor([is_constant(template) for template in self.templates])
        self.register_buffer("constant", constant, persistent=False)

    @classmethod
    def from_trained(cls, trained: Trained) -> "Parser":
        parser = cls(trained.settings)
        parser.load_state_dict(trained.tensors)
        return parser.eval()

    def ready_for(self, backend: Backend) -> "Parser":
        """For inference: where bf16 is fast, keep the matrices in it, as training computed."""
        self.fast = backend.fast_bf16
        for module in self.modules() if self.fast else ():
            if isinstance(module, nn.Linear | nn.LSTM):
                module.bfloat16()
        return self.to(backend.device)

    @torch.no_grad()
    def sketch(
        self, sentences: Sequence[Tokens], states: Sequence[Tensor], layout: Layout
    ) -> list[Amr]:
        """Graphs whose labels are still templates: all that the corrector needs.

        `states` and `layout` are the lower encoder's, for the prefix plus each sentence.
        """
        graphs = [Amr(s.text, split_words(s.text), [EMPTY], []) for s in sentences]
        worded = [index for index, graph in enumerate(graphs) if graph.words]
        if not worded:
            return graphs
        prefix = layout.lengths[0] - len(sentences[0].ids)
        spans = [word_tokens(s, graph.words) for s, graph in zip(sentences, graphs, strict=True)]
        words = Layout([len(graphs[index].words) for index in worded], layout.device)
        features = word_features(states, layout, prefix, spans)
        precision = partial(torch.autocast, layout.device.type, torch.bfloat16, self.fast)
        with precision():
            slots = self.network.read(features, words)
            scores = self.network.template(slots).float().log_softmax(dim=-1)

        word, slot = self._present(scores, words).nonzero(as_tuple=True)
        choices = self._rank_templates(scores[word, slot], words.rows[word])
        nodes = Layout(words.rows[word].bincount().tolist(), layout.device)
        with precision():
            places = words.columns[word]
            pairs = self.network.relate(slots[word, slot], choices[:, 0], places, nodes)
        best = pairs.role.softmax(dim=1)[:, 1:].max(dim=1)
        sureness, roles = (
            t.new_zeros(pairs.real.shape).masked_scatter_(pairs.real, t) for t in best
        )
        parents = pairs.parent.log_softmax(dim=1) + _ROLES_SAY * (sureness + 1e-9).log()
        arrays = [t.cpu().numpy() for t in (pairs.top, parents, sureness, roles + 1)]

        found = (
            Node(_OR.join(self.templates[i] for i in ids), is_constant(self.templates[ids[0]]), at)
            for ids, at in zip(choices.tolist(), places.tolist(), strict=True)
        )
        for row, (index, count) in enumerate(zip(worded, nodes.lengths, strict=True)):
            graph = replace(graphs[index], nodes=[next(found) for _ in range(count)])
            top, *tables = (array[row] for array in arrays)
            graphs[index] = self._connect(graph, top[:count], *(t[:count, :count] for t in tables))
        return graphs

    def name(self, sketches: Sequence[Amr]) -> list[Amr]:
        """Fill in the templates from the words' lemmas."""
        graphs = []
        for graph, forms in zip(sketches, word_forms([g.words for g in sketches]), strict=True):
            nodes = [
                node._replace(label=self.lexicon.label(node.label.split(_OR), forms[node.word]))
                if node.word is not None
                else node
                for node in graph.nodes
            ]
            graphs.append(replace(graph, nodes=nodes))
        return graphs

    def _present(self, scores: Tensor, words: Layout) -> Tensor:
        """Which slots hold a node: the likely ones, and each sentence's likeliest first slot."""
        absent = scores[..., 0].exp()
        present = absent < _ABSENT
        likeliest = words.pad(2 - absent[:, 0]).argmax(dim=1)
        present[words.columns == likeliest[words.rows], 0] = True
        return present

    def _rank_templates(self, scores: Tensor, sentence: Tensor) -> Tensor:
        """Each node's best few templates, all constants or all concepts.

        A sentence of constants alone would have no top, so there they all become concepts.
        """
        scores = scores.index_fill(1, sentence.new_zeros(1), -torch.inf)
        constant = self.constant[scores.argmax(dim=1)]
        constant &= sentence[~constant].bincount(minlength=len(sentence))[sentence] > 0
        best = scores.masked_fill(self.constant != constant[:, None], -torch.inf).topk(3)
        return best.indices.where(best.values.isfinite(), best.indices[:, :1])

    def _connect(
        self, graph: Amr, top: np.ndarray, parents: np.ndarray, sure: np.ndarray, roles: np.ndarray
    ) -> Amr:
        constant = np.array([node.constant for node in graph.nodes])
        root = int(np.where(constant, -np.inf, top).argmax())
        tree = _spanning_tree(np.where(constant[:, None], -np.inf, parents), root)
        edges = [Edge(source, self.roles[roles[source, target]], target) for source, target in tree]
        joined = {frozenset(pair) for pair in tree}
        filled = {edge.plain()[:2] for edge in edges}
        extra = np.argwhere((sure > _EXTRA) & ~constant & ~constant[:, None]).tolist()
        for source, target in sorted(extra, key=lambda pair: -sure[pair[0], pair[1]]):
            edge = Edge(source, self.roles[roles[source, target]], target)
            pair = frozenset((source, target))
            if len(pair) == 2 and pair not in joined and edge.plain()[:2] not in filled:
                edges.append(edge)
                joined.add(pair)
                filled.add(edge.plain()[:2])
        return replace(graph, edges=_tidy(graph.nodes, edges), top=root)


def _spanning_tree(scores: np.ndarray, root: int) -> list[tuple[int, int]]:
    """Take the best (parent, child) pairs that give no node two parents and close no cycle."""
    count = len(scores)
    parent: dict[int, int] = {}
    for flat in np.argsort(-scores, axis=None).tolist():
        if len(parent) == count - 1:
            break
        source, target = divmod(flat, count)
        if target == root or target in parent:
            continue
        above = source
        while above in parent:
            above = parent[above]
        if above != target:
            parent[target] = source
    return [(source, target) for target, source in parent.items()]


def _tidy(nodes: Sequence[Node], edges: Sequence[Edge]) -> list[Edge]:
    """Number each node's :op and :snt edges in word order, and never invert onto a constant."""
    seen: dict[tuple[int, str], int] = {}
    tidy = []
    for edge in sorted(edges, key=lambda edge: edge.target):
        role = edge.plain().role if nodes[edge.target].constant else edge.role
        family = role.rstrip("0123456789")
        if family in (":op", ":snt"):
            # "And he left" has an :op2 alone, so the first may keep a 2.
            first = 2 if role == ":op2" and not nodes[edge.target].constant else 1
            alone = sum(e.source == edge.source and e.role.startswith(family) for e in edges) == 1
            number = seen[edge.source, family] = seen.get((edge.source, family), 0) + 1
            role = f"{family}{first if alone else number}"
        tidy.append(edge._replace(role=role))
    return tidy
