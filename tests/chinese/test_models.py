import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from gec_core.chinese.actions import Op, changes, follow, walk
from gec_core.chinese.cells import make_cell
from gec_core.chinese.model import ChineseModel
from gec_core.runtime.linear import prepare
from tests import tiny

SIX = ["bert-gru", "bert-lstm", "bert-trans", "gru-gru", "lstm-lstm", "trans-trans"]
SENTENCES = ["我很高性。", "", "我们见面明天，他都都喝茶😋", "好"]


def build(bases, fp32, name, *, training=False):
    encoder, decoder, *free = name.split("-")
    torch.manual_seed(0)
    model = ChineseModel(bases.bert, tiny.chinese(encoder, [decoder], free=bool(free)))
    if not training:
        tiny.shake(model)
        for walker in model.decoders.values() if not free else []:
            walker.op.bias.data.zero_()
    prepare(model, fp32, training=training)
    return model, decoder


@given(st.text("我们见面明天", max_size=12), st.text("我们见面明天", max_size=12))
def test_a_walk_writes_its_target(source, target):
    assert follow(source, walk(source, target)) == target


def test_a_move_is_one_action_and_one_change():
    actions = walk("我吃饭在学校了", "我在学校吃饭")
    assert [action.op for action in actions] == [Op.COPY, Op.SWAP, Op.DELETE, Op.END]
    assert [change[:3] for change in changes("我吃饭在学校了", actions)] == [
        (1, 6, "在学校吃饭"),
        (6, 7, ""),
    ]


@pytest.mark.parametrize("name", [*SIX, "bert-gru-free"])
def test_search_agrees_with_itself(bases, fp32, name):
    model, decoder = build(bases, fp32, name)
    greedy = model.rewrite(SENTENCES, decoder)
    assert greedy != SENTENCES
    assert model.rewrite(SENTENCES, decoder, beam=1) == greedy
    assert [model.rewrite([sentence], decoder)[0] for sentence in SENTENCES] == greedy
    beams = model.rewrite(SENTENCES, decoder, beam=4)
    assert [model.rewrite([sentence], decoder, beam=4)[0] for sentence in SENTENCES] == beams


@pytest.mark.parametrize("kind", ["gru", "lstm", "trans"])
def test_step_by_step_equals_teacher_forcing(kind):
    cell, x = make_cell(kind, 16), torch.randn(2, 5, 16)
    state = cell.start(torch.randn(2, 3, 16), torch.tensor([[True, True, False], [True] * 3]))
    whole, _ = cell(x, state)
    for step in range(5):
        output, state = cell(x[:, step : step + 1], state)
        torch.testing.assert_close(output[:, 0], whole[:, step])


@pytest.mark.parametrize("name", SIX)
def test_each_architecture_learns_all_four_kinds_of_error(bases, fp32, name):
    sources = ["我很高性", "他都都喝茶", "我们见面明天", "你买一书"]
    targets = ["我很高兴", "他都喝茶", "我们明天见面", "你买一本书"]
    model, decoder = build(bases, fp32, name, training=True)
    optimizer = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(90):
        optimizer.zero_grad()
        model.loss(sources, targets).backward()
        optimizer.step()
    assert model.eval().rewrite(sources, decoder) == targets
