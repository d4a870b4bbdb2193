import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from gec_core.english.decoding import PlainStepper, best_options
from gec_core.english.drafting import draft_decode, trusting_decode
from gec_core.english.model import Memory
from gec_core.runtime.packing import Layout
from gec_core.runtime.search import beam_search, greedy_search
from gec_core.runtime.t5 import END


def tokens(paths):
    return [[step.token for step in path] for path in paths]


@torch.no_grad()
@given(st.lists(st.text("the dog.A", max_size=12), min_size=1, max_size=4), st.randoms())
def test_any_draft_gives_the_greedy_output(tiny_model, tiny_source, sentences, random):
    memory = tiny_model.encode(tiny_model.tokenizer.encode(sentences), tiny_source)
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
def test_a_beam_of_one_equals_greedy(tiny_model, tiny_source):
    sources = tiny_model.tokenizer.encode(["the dog", "a dog has to go"])
    memory, ids = tiny_model.encode(sources, tiny_source), [source.ids for source in sources]
    assert tokens(beam_search(PlainStepper(tiny_model, memory, ids), 2, width=1)) == tokens(
        greedy_search(PlainStepper(tiny_model, memory, ids), 2)
    )


def test_the_best_options_are_those_of_a_full_sort():
    logits = torch.randn(7, 64 * 9, generator=torch.Generator().manual_seed(0))
    logits[0, 64:69] += 10  # All five in one block.
    values, ids = logits.log_softmax(dim=1).topk(5)
    found = best_options(logits, 5)
    assert [list(row) for row in found] == ids.tolist()
    torch.testing.assert_close(torch.tensor([list(row.values()) for row in found]), values)


@torch.no_grad()
def test_endings_that_share_a_row_score_as_they_do_alone(tiny_model, tiny_source):
    memory = tiny_model.encode(tiny_model.tokenizer.encode(["the dog", "a"]), tiny_source)
    stems, endings = [[7, 8, 9], []], [[[4, 5], [6], [4, 9, 3]], [[5, END], [8]]]
    found = tiny_model.likelihoods(memory, stems, endings)
    for row, stem in enumerate(stems):
        for ending, likelihood in zip(endings[row], found[row], strict=True):
            logits = tiny_model.target_logits(memory.select([row]), [stem + ending])[len(stem) :]
            alone = logits.log_softmax(dim=1)[range(len(ending)), ending].sum()
            assert likelihood == pytest.approx(float(alone), abs=1e-4)


class Writer:
    """A stand-in model that wants to write `target`, and counts the tokens that it is fed."""

    def __init__(self, target):
        self.target, self.fed = [*target, END], 0
        self.decoder = self

    def start(self, *_):
        return self

    def select(self, _):
        return self

    def next_logits(self, state, rows, written, asked):
        self.fed += len(asked)
        places = [min(written[0] + i, len(self.target) - 1) for i, ask in enumerate(asked) if ask]
        return torch.eye(300)[[self.target[place] for place in places]] * 20


def trusted(source, target, doubted):
    doubts = torch.tensor([3.0 if i in doubted else -6.0 for i in range(len(source) + 1)])
    memory = Memory(doubts[:, None], Layout([len(doubts)], doubts.device), doubts)
    writer = Writer(target)
    return tokens(trusting_decode(writer, memory, [[*source, END]]))[0][:-1], writer.fed


SOURCE = list(range(200, 230))


def test_clear_text_is_copied_without_the_decoder():
    assert trusted(SOURCE, [9, 9, 9], doubted=()) == (SOURCE, 0)
    target = [*SOURCE[:2], 9, *SOURCE[3:]]
    output, fed = trusted(SOURCE, target, doubted=[2])
    assert output == target
    assert fed < 12


@pytest.mark.parametrize(
    "target",
    [
        [*SOURCE[:2], SOURCE[6], *SOURCE[2:]],  # It inserts a word that also comes later.
        [*SOURCE[:2], *SOURCE[6:8], *SOURCE[2:]],
        [*SOURCE[:2], *SOURCE[3:9], SOURCE[2], *SOURCE[9:]],  # It moves a word to the right.
        [*SOURCE[:2], *SOURCE[5:10], *SOURCE[2:5], *SOURCE[10:]],
        [*SOURCE[:2], *SOURCE[4:]],
        [*SOURCE[:2], 9, 250, 251, *SOURCE[3:]],
    ],
)
def test_skipping_clear_text_never_leaves_half_an_edit(target):
    assert trusted(SOURCE, target, doubted=[2])[0] == target


@pytest.mark.parametrize("text", ["a </s> b", "ñ😀 {x}", "  spaced   out ", ""])
def test_tokens_tile_their_text_and_end_once(tiny_model, text):
    (encoded,) = tiny_model.tokenizer.encode([text])
    assert encoded.ids.index(END) == len(encoded.ids) - 1
    assert "".join(text[encoded.offset(i) : end] for i, end in enumerate(encoded.ends)) == text
