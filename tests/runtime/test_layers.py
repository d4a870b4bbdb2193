import os
import subprocess
import sys

import pytest
import torch

from gec_core.english.model import AmrGec
from gec_core.runtime import bert, decoder_state
from gec_core.runtime.attention import Heads, attention
from gec_core.runtime.device import Backend, choose_backend
from gec_core.runtime.kernels import GATED, GELU, PLAIN
from gec_core.runtime.linear import Linear, RmsNorm, prepare
from gec_core.runtime.packing import Layout, pack_ids
from gec_core.runtime.recurrent import Bidirectional
from tests import tiny

CPU = torch.device("cpu")
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
needs_int8 = pytest.mark.skipif(choose_backend(CPU).precision != "int8", reason="no int8 here")


@torch.no_grad()
def test_t5_equals_the_reference_implementation(bases, fp32):
    model = AmrGec(bases.t5, tiny.ENGLISH | {"graph": None})
    prepare(model, fp32)
    sources = model.tokenizer.encode(["a dog", "the dog has a very long name " * 8])
    targets = [source.ids[::-1] for source in sources]
    expected = [
        bases.t5_reference(
            input_ids=torch.tensor([model.tokenizer.prefix + source.ids]),
            decoder_input_ids=torch.tensor([[0, *target[:-1]]]),
        ).logits[0]
        for source, target in zip(sources, targets, strict=True)
    ]
    logits = model.target_logits(model.encode(sources, None), targets)
    torch.testing.assert_close(logits, torch.cat(expected), atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_bert_equals_the_reference_implementation(bases, fp32):
    parts = torch.nn.ModuleList(
        kind(bases.bert) for kind in (bert.Embeddings, bert.Layers, bert.MaskedWordHead)
    )
    prepare(parts, fp32)
    embeddings, layers, head = parts
    rows = [[2, 7, 3], [2, 9, 4, 11, 12, 3]]
    ids, layout = pack_ids(rows, CPU)
    expected = torch.cat([bases.bert_reference(torch.tensor([row])).logits[0] for row in rows])
    logits = head(layers(embeddings(ids, layout.columns), layout))
    torch.testing.assert_close(logits, expected, atol=1e-4, rtol=1e-4)


def adapted(backend, *, training):
    torch.manual_seed(0)
    layer = tiny.shake(
        Linear(torch.randn(48, 64), torch.randn(16, 64) * 0.02, rank=2, bias=torch.ones(64))
    )
    prepare(layer, backend, training=training)
    return layer


def test_merging_an_adapter_changes_nothing(fp32):
    x = torch.randn(5, 64)
    torch.testing.assert_close(
        adapted(fp32, training=False)(x), adapted(fp32, training=True)(x), atol=1e-4, rtol=1e-4
    )


@needs_int8
def test_int8_products_and_gradients_are_close_to_full_precision(fp32):
    outcomes = []
    for backend in (fp32, Backend(CPU, "int8")):
        layer = adapted(backend, training=True)
        x = (torch.randn(5, 64) * torch.logspace(-2, 4, 5)[:, None]).requires_grad_()
        y = layer(x)
        y.backward(torch.randn_like(y))
        outcomes.append(torch.cat([y, x.grad]))
    exact, quantised = outcomes
    assert ((exact - quantised).norm(dim=1) / exact.norm(dim=1)).max() < 0.03


@needs_int8
@pytest.mark.parametrize(
    "machine",
    [
        {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"},
        {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"},
    ],
    ids=["only AVX2, which can saturate", "nowhere to keep compiled code"],
)
def test_int8_is_right_on_a_limited_machine(machine):
    code = """
import torch
from gec_core.runtime import linear
linear.has_vnni = lambda: False
print(round(linear.Int8Product(torch.ones(32, 64))(torch.ones(4, 64)).min().item()))
"""
    run = [sys.executable, "-c", code]
    assert subprocess.check_output(run, env=os.environ | machine, text=True) == "64\n"


@pytest.mark.parametrize("cell", [torch.nn.GRU, torch.nn.LSTM])
def test_a_row_reads_the_same_whatever_shares_its_batch(cell):
    network, x = Bidirectional(cell, 4, 6, depth=2, dropout=0), torch.randn(9, 4)
    torch.testing.assert_close(
        network(x, Layout([2, 7], CPU))[:2], network(x[:2], Layout([2], CPU))
    )


@pytest.mark.parametrize("rows", [3, 35, 130])
def test_int8_trains_with_any_number_of_rows_and_a_row_of_zeros(rows):
    backend = choose_backend(torch.device("cpu"))
    weight, x = torch.randn(24, 16), torch.randn(rows, 16).index_fill(0, torch.tensor(1), 0)
    layer = Linear(weight, rank=2)
    prepare(layer, backend, training=True)
    y = layer(x.requires_grad_())
    y.sum().backward()
    torch.testing.assert_close(y, x @ weight.T, atol=0.5, rtol=0)
    torch.testing.assert_close(x.grad, weight.sum(dim=0).expand_as(x), atol=0.5, rtol=0)


@pytest.mark.parametrize("causal", [False, True])
def test_compiled_and_padded_attention_agree_on_shared_slots(causal):
    torch.manual_seed(0)
    table = torch.randn(3, 601)
    heads = Heads(3, 8, 0.5, causal, lambda distances: table[:, distances + 300])
    slots = [[0, 1, 2], [], [0, 1, *range(3, 40)], [7]]
    queries, store, lengths = torch.randn(23, 72), torch.randn(40, 72), [2, 0, 12, 9]
    with torch.no_grad():
        compiled = attention(heads, lengths, slots, CPU)(queries, store)
    padded = attention(heads, lengths, slots, CPU)(queries, store)
    torch.testing.assert_close(compiled, padded, atol=1e-4, rtol=1e-4)


@needs_int8
@torch.no_grad()
def test_a_probe_keeps_one_huge_input_from_rounding_the_others_away():
    torch.manual_seed(0)
    weight, bias, x = torch.randn(24, 64), torch.randn(24), torch.randn(40, 64)
    x[:, 5] += 300
    plain, probed = Linear(weight, bias=bias), Linear(weight, bias=bias)
    exact = x @ weight.T + bias
    torch.testing.assert_close(probed(x[:20]), exact[:20], atol=1e-3, rtol=0)
    prepare(torch.nn.ModuleList([plain, probed]), Backend(CPU, "int8"))
    assert (probed(x) - exact).abs().max() < 0.8 < 8 < (plain(x) - exact).abs().max()


@needs_int8
@pytest.mark.parametrize("activation", [PLAIN, GELU, GATED])
def test_a_fused_layer_is_close_to_its_steps_in_full_precision(fp32, activation):
    torch.manual_seed(0)
    weight, norm, x = (
        torch.randn(64, 32) / 4,
        RmsNorm(torch.rand(32), 1e-6),
        torch.randn(7, 32) * 99,
    )
    bias = None if activation == GATED else torch.randn(64)
    onto = torch.randn(7, 64) if activation == PLAIN else None
    outputs = []
    for backend in (fp32, Backend(CPU, "int8")):
        layer = Linear(weight, bias=bias, activation=activation)
        prepare(layer, backend)
        outputs.append(layer(x, norm, onto))
    assert (outputs[0] - outputs[1]).norm() < 0.03 * outputs[0].norm()
    assert layer(x[3:4], norm, onto if onto is None else onto[3:4]).equal(outputs[1][3:4])


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
@torch.no_grad()
def test_a_decoder_fed_in_steps_agrees_with_one_pass_as_it_outgrows_its_stores(
    monkeypatch, bases, device
):
    monkeypatch.setattr(decoder_state, "_SLOTS", 60)
    model = tiny.shake(AmrGec(bases.t5, tiny.ENGLISH))
    prepare(model, Backend(torch.device(device), "fp32"))
    memory = model.encode(model.tokenizer.encode(["a dog", "go to the dog"]), None)
    targets = [list(range(3, 43)), list(range(50, 10, -1))]
    whole = model.target_logits(memory, targets).view(2, 40, -1)
    # Two states at once must not share their stores.
    states = [model.decoder.start(memory.states, memory.layout) for _ in range(2)]
    for at in range(0, 40, 4):
        fed = [[0, *target][at : at + 4] for target in targets]
        model.next_logits(states[1], [[5] * 4] * 2, [at] * 2)
        logits = model.next_logits(states[0], fed, [at] * 2).view(2, 4, -1)
        torch.testing.assert_close(logits, whole[:, at : at + 4], atol=1e-3, rtol=1e-3)
