"""Other people's decoders, on our weights without the graph. They need `amrite[bench]`."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any

import torch

from gec_core.benchmark.ctranslate import ctranslate2_settings
from gec_core.downloads import base_folder
from gec_core.english.decoding import longest_output
from gec_core.runtime.device import choose_backend
from gec_core.runtime.t5_tokens import T5Tokenizer
from gec_core.runtime.weights import Trained

Peer = Callable[[Sequence[str]], Sequence[object]]  # An output for each sentence, in any order.
# From our fused layers to the matrices of Hugging Face's T5.
_PLACES = {
    "attention.project": ("0.SelfAttention", "q", "k", "v"),
    "attention.output": ("0.SelfAttention", "o"),
    "cross.query": ("1.EncDecAttention", "q"),
    "cross.memory": ("1.EncDecAttention", "k", "v"),
    "cross.output": ("1.EncDecAttention", "o"),
    "feed_forward.expand": ("-1.DenseReluDense", "wi_0", "wi_1"),
    "feed_forward.reduce": ("-1.DenseReluDense", "wo"),
}


def english_peers(trained: Trained, tokenizer: T5Tokenizer) -> dict[str, dict[str, Peer]]:
    """Each peer that is installed, in each of the settings worth trying."""
    if not find_spec("transformers"):
        return {}
    model = merged_t5(trained)
    found: dict[str, dict[str, Peer]] = {}
    if find_spec("ctranslate2"):
        found["CTranslate2, int8"] = dict(ctranslate2_settings(model, tokenizer))
    run = partial(generate, model.to(choose_backend().device), tokenizer)
    return found | {"transformers' generate, fp32": _in_batches(run, (8, 32))}


def _in_batches(run: Peer, sizes: Sequence[int]) -> dict[str, Peer]:
    """Sentences of like length go together, which saves padding."""

    def batched(size: int, sentences: Sequence[str]) -> list[object]:
        ordered = sorted(sentences, key=len)
        batches = (ordered[first : first + size] for first in range(0, len(ordered), size))
        return [output for batch in batches for output in run(batch)]

    return {f"batches of {size}": partial(batched, size) for size in sizes}


@torch.no_grad()
def merged_t5(trained: Trained) -> Any:
    """The base model in `transformers`, with our adapters added to its weights."""
    from transformers import T5ForConditionalGeneration

    model = T5ForConditionalGeneration.from_pretrained(base_folder(trained.settings["base"]))
    for name, up in trained.tensors.items():
        if not name.endswith(".up"):
            continue
        *_, kind, number, part, _ = name.split(".")
        blocks: Any = model.encoder.block
        blocks = model.decoder.block if name.startswith("decoder") else blocks[len(blocks) // 2 :]
        place, *matrices = _PLACES[f"{kind}.{part}"]
        layer, module = place.split(".")
        change = up.T @ trained.tensors[name.removesuffix("up") + "down"]
        for matrix, own in zip(matrices, change.chunk(len(matrices)), strict=True):
            blocks[int(number)].layer[int(layer)].get_submodule(f"{module}.{matrix}").weight += own
    return model.eval()


def generate(model: Any, tokenizer: T5Tokenizer, sentences: Sequence[str]) -> list[str]:
    rows = [tokenizer.prefix + tokens.ids for tokens in tokenizer.encode(sentences)]
    ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True)
    ids = ids.to(model.device)
    longest = max(map(longest_output, rows))
    written = model.generate(ids, attention_mask=ids > 0, max_new_tokens=longest)
    return [tokenizer.spell([token for token in row if token]).strip() for row in written.tolist()]


def masked_word_settings() -> dict[str, Peer]:
    """One fp32 pass of BERT with its masked-word head, which is what MacBERT's corrector costs."""
    if not find_spec("transformers"):
        return {}
    from transformers import BertForMaskedLM, PreTrainedTokenizerFast

    folder, device = base_folder("bert-base-chinese"), choose_backend().device
    model = BertForMaskedLM.from_pretrained(folder).to(device).eval()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="[PAD]"
    )

    @torch.inference_mode()
    def run(sentences: Sequence[str]) -> Any:
        batch = tokenizer(list(sentences), padding=True, return_tensors="pt").to(device)
        return model(**batch).logits.argmax(dim=-1).tolist()

    return _in_batches(run, (2, 4, 8, 32))
