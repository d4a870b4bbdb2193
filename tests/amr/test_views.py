"""Comparing, masking and drawing graphs."""

import random
from xml.etree import ElementTree

import pytest
import smatch

from gec_core.amr.arcs import AMR, arcs_svg
from gec_core.amr.comparison import compare
from gec_core.amr.drawing import to_dot
from gec_core.amr.masks import NODE_EDGE, SUBGRAPH, masked
from gec_core.amr.reading import read_graphs
from gec_core.amr.roles import meaning
from gec_core.amr.sequence_graph import BACKWARD, FORWARD, is_amr, sequence_graph

SVG = "{http://www.w3.org/2000/svg}"
WANTS = "(w / want-01 :ARG0 (d / dog) :ARG1 (g / go-02 :ARG0 d :polarity -))"


def graph(text, sentence="the dog has to go"):
    return read_graphs(f"# ::snt {sentence}\n{text}")[0]


@pytest.fixture
def joined(tiny_model):
    amr = graph(WANTS).aligned([2, 1, 4, 3])
    (tokens,) = tiny_model.tokenizer.encode([amr.sentence])
    return tokens, amr, sequence_graph(tokens, amr)


def test_a_comparison_agrees_with_smatch_and_names_what_differs():
    other = "(w / want-01 :ARG1 (g / go-02 :ARG1 (c / cat)) :ARG0 c)"
    one, two = graph(WANTS), graph(other)
    found = compare(one, two)
    smatch.match_triple_dict.clear()
    counts = found.matched, found.first.triples, found.second.triples
    assert counts == smatch.get_amr_match(WANTS, other) == (5, 8, 7)
    assert {one.nodes[i].label for i in found.first.nodes} == {"dog", "-"}
    assert {one.edges[i].role for i in found.first.edges} == {":ARG0", ":polarity"}
    assert [two.nodes[i].label for i in found.second.nodes] == ["cat"]
    assert [two.edges[i].role for i in found.second.edges] == [":ARG1"]


def test_the_same_graph_written_otherwise_is_the_same():
    other = "(x / want-01 :ARG0 (y / dog :ARG0-of z) :ARG1 (z / go-02 :polarity -))"
    assert compare(graph(WANTS), graph(other)).same


def test_repeated_concepts_do_not_hide_the_best_match():
    part = ":op# (s# / see-01 :ARG0 (d# / dog :mod (b# / big)) :ARG1 (c# / cat :poss (p# / boy)))"
    parts = " ".join(part.replace("#", str(n)) for n in range(1, 9))
    park, town = (graph(f"(a / and {parts} :location (x / {place}))") for place in ("park", "town"))
    assert compare(park, park).same
    found = compare(park, town)
    assert found.matched == found.first.triples - 1


@pytest.mark.parametrize("kind", [NODE_EDGE, SUBGRAPH])
def test_masks_follow_the_seed_and_the_rate(joined, kind):
    def masks(rate):
        return [masked(joined[2], kind, rate, random.Random(seed)) for seed in range(200)]

    assert masks(0.3) == masks(0.3)
    assert set(map(repr, masks(0))) == {repr(joined[2])}
    few, many = (sum(len(g.masked_nodes) for g in masks(rate)) for rate in (0.1, 0.5))
    assert 0 < 2 * few < many


def test_a_subgraph_mask_takes_all_that_lies_below(joined):
    for seed in range(20):
        noisy = masked(joined[2], SUBGRAPH, 0.3, random.Random(seed))
        for index, edge in enumerate(noisy.edges):
            below = is_amr(edge) and edge.source in noisy.masked_nodes
            assert (index in noisy.masked_edges) == below
            assert edge.target in noisy.masked_nodes or not below


def test_each_family_of_arcs_can_be_hidden(joined):
    def drawn(*shown):
        groups = ElementTree.fromstring(arcs_svg(*joined, shown)).iter(f"{SVG}g")
        return [g.get("class").split()[1] for g in groups if "edge" in g.get("class")]

    assert drawn(AMR, BACKWARD) == [BACKWARD] * 5 + [AMR] * 4
    assert drawn(FORWARD) == [FORWARD] * 5


def test_markup_stays_text_among_arcs(tiny_model):
    amr = graph("(a / b)", '<b a="1">&lt;\\</b>\x07')
    (tokens,) = tiny_model.tokenizer.encode([amr.sentence])
    svg = ElementTree.fromstring(arcs_svg(tokens, amr, sequence_graph(tokens, amr)))
    shown = "".join(text.text for text in svg.iter(f"{SVG}text"))
    assert shown.replace("␣", "") == '<ba="1">&lt;\\</b>\ufffd</s>'


def test_negation_two_parents_and_no_word_each_have_a_look():
    lines = to_dot(graph(WANTS).aligned([None, 1, 4, 3])).splitlines()
    for label, look in (("want-01", "dashed"), ("dog", "peripheries=2"), ('"-', "fontcolor=white")):
        assert [label in line for line in lines if look in line] == [True]


def test_roles_have_plain_meanings():
    assert meaning(":op12") == meaning(":op1")
    assert meaning(":time-of") == ":time (when), read backwards"
    assert meaning(":consist-of") == "what it is made of"
