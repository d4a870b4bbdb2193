from xml.etree import ElementTree

import penman
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from penman.models.amr import model as amr_model

from gec_core import parsing
from gec_core.amr.aligner import align
from gec_core.amr.drawing import to_svg
from gec_core.amr.graph import Amr, Edge, Node
from gec_core.amr.lexicon import Form, Lexicon, word_forms
from gec_core.amr.reading import read_graphs
from gec_core.amr.sequence_graph import sequence_graph
from gec_core.english.corrector import EnglishCorrector
from gec_core.text.words import split_words

TEACHER = """# ::snt The teacher can't visit New York.
(p / possible-01 :polarity -
   :ARG1 (v / visit-01 :ARG0 (p2 / person :ARG0-of (t / teach-01))
      :ARG1 (c / city :wiki "NYC" :name (n / name :op1 "New" :op2 "York"))))"""


def aligned(text):
    (graph,) = read_graphs(text)
    return align(graph, word_forms([graph.words])[0], {"teacher": ["teach"]})[0]


def test_the_aligner_gives_each_node_its_word():
    graph = aligned(TEACHER)
    assert {node.label: graph.words[node.word].text for node in graph.nodes} == {
        "possible-01": "ca",
        "-": "n't",
        "visit-01": "visit",
        "person": "teacher",
        "teach-01": "teacher",
        "city": "New",
        "name": "New",
        '"New"': "New",
        '"York"': "York",
    }


def test_a_repeated_word_goes_to_the_nearer_node():
    graph = aligned(
        "# ::snt A big dog saw a big cat\n"
        "(s / see-01 :ARG1 (c / cat :mod (b / big)) :ARG0 (d / dog :mod (b2 / big)))"
    )
    assert [node.word for node in graph.nodes] == [3, 6, 5, 2, 1]


def test_penman_comes_back_the_same_without_wiki():
    def triples(text):
        return {t for t in penman.decode(text).triples if t[1] != ":wiki"}

    assert triples(str(aligned(TEACHER))) == triples(TEACHER)


def test_templates_carry_over_to_new_words():
    lexicon = Lexicon({"singer": "sing", "dancer": "dance"}, frozenset({"dance-01", "go-02"}))
    template = lexicon.template(Node("sing-01"), Form("singers", "singer"))
    assert lexicon.label([template], Form("Dancer", "dancer")) == "dance-01"
    assert lexicon.label(["<lemma>-01", "<lemma>-02"], Form("went", "go")) == "go-02"


def test_the_sequence_graph_follows_algorithm_1(tiny_model):
    sentence = "the dog has"
    (tokens,) = tiny_model.tokenizer.encode([sentence])
    nodes = [Node("dog", word=1), Node("have-03", word=2)]
    graph = sequence_graph(
        tokens, Amr(sentence, split_words(sentence), nodes, [Edge(0, ":ARG0-of", 1)])
    )
    assert set(graph.edges) == {
        *((i, "forward", i + 1) for i in range(3)),
        *((i + 1, "backward", i) for i in range(3)),
        (2, ":ARG0", 1),
    }


@given(st.text() | st.text('ab "\\()/:~#\n.7😀', min_size=1))
@example("we ran and sang, " * 60)
@example("a\x1cb \ud83d ::id \x85")
def test_any_sentence_gives_a_connected_aligned_graph(
    monkeypatch, tiny_model, tiny_source, sentence
):
    monkeypatch.setattr(
        parsing, "english_corrector", lambda: EnglishCorrector(tiny_model, tiny_source)
    )
    (graph,) = parsing.parse_many([sentence])
    (read,) = penman.loads(str(graph), model=amr_model)
    assert len(read.instances()) == sum(not node.constant for node in graph.nodes)
    assert len(read.edges()) + len(read.attributes()) == len(graph.edges)
    assert all(
        node.word in range(len(graph.words)) or node.label == "amr-empty" for node in graph.nodes
    )


@pytest.mark.parametrize("label", ['"a\\"', "<b>x</b>", "&lt;", "\\N\\n", "} -> {"])
def test_text_stays_text_in_a_drawing(label):
    svg = ElementTree.fromstring(to_svg(Amr("", [], [Node(label)], [])))
    assert [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")] == [label]
