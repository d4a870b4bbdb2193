import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_core import InputError, check, load_graphs
from gec_core.amr.comparison import compare
from gec_core.amr.drawing import to_svg
from gec_core.amr.given import edited, fit_to_sentences
from gec_core.amr.lexicon import Lexicon
from gec_core.amr.reading import read_graphs

LEXICON = Lexicon({}, frozenset())
SPRING = """# ::id 0\r
# ::snt The boy does n't want to go .\r
(z0 / want-01 :polarity -\r
    :ARG0 (z1 / boy) :ARG1 (z2 / go-02 :ARG0 z1 :time (z3 / tomorrow)))\r
"""


def words(graph):
    return {n.label: None if n.word is None else graph.words[n.word].text for n in graph.nodes}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a / and\n  :op1 (b / boy", "Line 2, column 8: this bracket is never closed"),
        ("(a / and))\n(b / boy)", "Line 1, column 10: this bracket closes nothing"),
        ("(a / and)\nhello\n(b / boy)", "Line 2, column 1: this is outside any graph"),
        ('(a / name :op1 "Al)', "column 16: this quotation mark is never closed"),
        ("(a / and\n  (b / boy))", "Line 2, column 3: expected: a role"),
        ("(a / and\n\n# ::snt Next.\n(b / boy))", "Line 1, column 1: this bracket is never"),
        ("(a / b :c " * 600 + ")" * 600, "nested more than"),
    ],
)
def test_broken_penman_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        read_graphs(text)


@pytest.mark.parametrize(
    ("text", "repair", "mended"),
    [
        ("(a :mod (b / big))", "a had no concept", "(t / thing :mod (b / big))"),
        ("(g / go :ARG0)", "led nowhere", "(g / go)"),
        ("(b / boy :mod (b / big))", "defined twice", "(b / boy :mod (b2 / big))"),
        ("(g / go :polarity - :polarity -)", "stood twice", "(g / go :polarity -)"),
        ("(g / go :ARG0 b)", "b is never defined", '(g / go :ARG0 "b")'),
    ],
)
def test_slips_are_mended_and_labelled(text, repair, mended):
    (graph,) = read_graphs(text)
    assert " ".join(graph.penman().split()) == mended
    assert [repair in said for said in graph.repairs] == [True]


@given(
    st.lists(st.sampled_from([*'()/"#~\\\n', "a", "b", " :x", " :x-of ", ":wiki", " ", "(a/b "]))
)
def test_any_text_gives_graphs_that_can_be_used_or_a_clear_error(parts):
    graphs = []
    with contextlib.suppress(InputError):
        graphs = read_graphs("(t / top " + "".join(parts) + ")")
    for graph in graphs:
        assert "<svg" in to_svg(graph)
        assert compare(graph, graph).smatch == 1


def test_another_parsers_graph_is_found_and_aligned_however_it_was_tokenised():
    sentence, graphs = "The boy doesn’t want to go.", load_graphs(SPRING)
    assert len(list(graphs.unused())) == 1
    (graph,) = fit_to_sentences([(sentence, graphs.find(sentence))], LEXICON)
    wanted = {"want-01": "want", "boy": "boy", "go-02": "go", "-": "n’t", "tomorrow": None}
    assert words(graph) == wanted
    assert (graphs.find("The girl wants to go."), list(graphs.unused())) == (None, [])


def test_a_given_graph_reaches_the_corrector(use_corrector):
    class Recording:
        def propose(self, requests):
            self.graphs = [request.graph for request in requests]
            return [[] for _ in requests]

    corrector = use_corrector(Recording())
    check("It rains. The boy doesn't want to go.", graphs=load_graphs(SPRING))
    assert ["tomorrow" in graph for graph in corrector.graphs] == [False, True]


def test_no_break_spaces_are_spaces():
    assert read_graphs(SPRING.replace(" ", "\xa0")) == read_graphs(SPRING)


def test_a_graph_without_its_sentence_is_refused():
    with pytest.raises(InputError, match="Graph 2 has no"):
        load_graphs(SPRING + "(b / boy)")


def test_our_own_alignments_survive_saving_and_editing():
    (graph,) = read_graphs("# ::snt Dogs see dogs\n(s / see-01 :ARG0 (d / dog) :ARG1 (d2 / dog))")
    graph = graph.aligned([1, 2, 0])  # Not what the aligner would choose.
    assert [node.word for node in read_graphs(str(graph))[0].nodes] == [1, 2, 0]
    changed = edited(graph, graph.penman().replace(":ARG1", ":mod (b / big) :ARG2"), LEXICON)
    assert [node.word for node in changed.nodes] == [1, 2, None, 0]


def test_a_dense_graph_is_refused():
    edges = " ".join(f":op{number} a" for number in range(200))
    with pytest.raises(InputError, match="more edges than nodes"):
        load_graphs(f"# ::snt And.\n(a / and {edges})")
