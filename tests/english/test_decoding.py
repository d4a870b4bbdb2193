import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from gec_core.english.decoding import PlainStepper, draft_decode
from gec_core.english.model import AmrGec
from gec_core.runtime.linear import prepare
from gec_core.runtime.search import beam_search, greedy_search
from gec_core.runtime.t5 import END
from tests import tiny


def tokens(paths):
    return [[step.token for step in path] for path in paths]


@torch.no_grad()
@given(st.lists(st.text("the dog.A", max_size=12), min_size=1, max_size=4), st.randoms())
def test_any_draft_gives_the_greedy_output(tiny_model, tiny_parser, sentences, random):
    memory = tiny_model.encode(tiny_model.tokenizer.encode(sentences), tiny_parser)
    lengths = [length - len(tiny_model.tokenizer.prefix) for length in memory.layout.lengths]
    plain = tokens(
        greedy_search(PlainStepper(tiny_model, memory, [[0] * n for n in lengths]), len(lengths))
    )
    # A random model copies nothing, so draft from its own output, with some tokens spoiled.
    drafts = [
        [*(t if random.random() < 0.8 else 9 for t in (row + [9] * n)[: n - 1]), END]
        for row, n in zip(plain, lengths, strict=True)
    ]
    assert tokens(draft_decode(tiny_model, memory, drafts)) == plain


@torch.no_grad()
def test_a_beam_of_one_equals_greedy(tiny_model, tiny_parser):
    sources = tiny_model.tokenizer.encode(["the dog", "a dog has to go"])
    memory, ids = tiny_model.encode(sources, tiny_parser), [source.ids for source in sources]
    assert tokens(beam_search(PlainStepper(tiny_model, memory, ids), 2, width=1)) == tokens(
        greedy_search(PlainStepper(tiny_model, memory, ids), 2)
    )


@torch.no_grad()
def test_the_graph_starts_as_no_change_and_is_masked_only_in_training(bases, fp32, tiny_parser):
    model = AmrGec(bases.t5, tiny.ENGLISH)
    prepare(model, fp32, training=True)
    sources = model.tokenizer.encode(["the dog has to go to a dog"])

    def same(one, other):
        return torch.equal(model.encode(sources, one).states, model.encode(sources, other).states)

    assert same(tiny_parser, [None])
    tiny.shake(model)
    assert not same(tiny_parser, tiny_parser)
    model.eval()
    assert same(tiny_parser, tiny_parser)
    assert not same(tiny_parser, [None])


@pytest.mark.parametrize("text", ["a </s> b", "ñ😀 {x}", "  spaced   out ", ""])
def test_tokens_tile_their_text_and_end_once(tiny_model, text):
    (encoded,) = tiny_model.tokenizer.encode([text])
    assert encoded.ids.index(END) == len(encoded.ids) - 1
    assert "".join(text[encoded.offset(i) : end] for i, end in enumerate(encoded.ends)) == text
