import random
from dataclasses import replace

import pytest
import torch

from gec_core.amr.masks import NODE_EDGE, masked
from gec_core.english.graph_encoder import GraphEncoder
from gec_core.english.graph_layers import Gcn
from gec_core.english.model import AmrGec
from gec_core.runtime.linear import prepare
from gec_core.training.branches import BRANCHES
from tests import tiny

GRAPHS = {name: recipe.graph for name, recipe in BRANCHES.items() if recipe.graph}


@torch.no_grad()
@pytest.mark.parametrize("name", ["gcn", "gat", "deepgcn", "gcn-early"])
def test_a_graph_encoder_starts_as_no_change_and_then_reads_edges_and_masks(
    bases, fp32, tiny_source, name
):
    model = AmrGec(bases.t5, tiny.ENGLISH | {"graph": GRAPHS[name] | {"width": 16}})
    prepare(model, fp32)
    sources = model.tokenizer.encode(["the dog has to go to a dog"])
    (graph,) = tiny_source(sources, model.read_lower(sources))

    def same_as(other):
        states = (model.encode(sources, g and (lambda *_, g=g: [g])).states for g in (graph, other))
        return torch.equal(*states)

    assert same_as(None)
    tiny.shake(model)
    assert same_as(masked(graph, NODE_EDGE, 0, random.Random(0)))
    assert not same_as(None)
    assert not same_as(replace(graph, edges=graph.edges[:-1]))
    assert not same_as(replace(graph, masked_nodes={2}))
    assert not same_as(replace(graph, masked_edges={len(graph.edges) - 1}))


def test_the_variants_have_about_equal_numbers_of_weights():
    sizes = [sum(p.numel() for p in GraphEncoder(768, g).parameters()) for g in GRAPHS.values()]
    assert max(sizes) < 1.03 * min(sizes)


@torch.no_grad()
def test_without_labels_the_gcn_is_torch_geometrics():
    from torch_geometric.nn import GCNConv

    ours, theirs = tiny.shake(Gcn(6, labels=1)), GCNConv(6, 6, add_self_loops=False)
    ours.labels.weight.zero_()
    theirs.load_state_dict(ours.state_dict(), strict=False)
    x, edges = torch.randn(3, 6), torch.tensor([[0, 1, 2, 0, 1, 0], [0, 1, 2, 1, 2, 2]])
    found = ours(x, edges, torch.zeros(6, dtype=torch.long))
    torch.testing.assert_close(found, torch.nn.functional.gelu(theirs(x, edges)))
