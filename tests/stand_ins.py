"""Full-size stand-ins for the base models, to time a GPU that cannot download them.

    python -m tests.stand_ins record FOLDER FILE    where the real models are
    python -m tests.stand_ins build FOLDER          on the GPU
    AMRITE_MODELS=FOLDER amrite bench english FILE

BERT's stand-in is random. A random T5 would never copy its input, so no draft would hold.
Its stand-in therefore learns by heart what `quick` writes and doubts in the benchmark's texts.
`build` ends by comparing what the GPU and the CPU write.
"""

import json
import os
import random
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import torch
from safetensors.torch import save_file
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from gec_core.benchmark.english import essays_and_sentences, texts_by_length
from gec_core.benchmark.inputs import example_essays
from gec_core.corpora import read_pairs
from gec_core.downloads import base_folder
from gec_core.english.corrector import EnglishCorrector
from gec_core.english.decoding import rewrite_all
from gec_core.english.drafting import draft_decode
from gec_core.english.sentence import view_of
from gec_core.runtime.device import choose_backend
from gec_core.runtime.packing import batch_by_length
from gec_core.runtime.weights import Trained, load_trained
from gec_core.text.options import Options
from gec_core.text.plan import plan_check
from tests.tiny import old_names

T5, BERT = "flan-t5-base", "bert-base-chinese"
STEPS = 900


def rewrites(texts, **environment):
    with patch.dict(os.environ, environment):
        corrector = EnglishCorrector.load(load_trained("quick"))
    return corrector.model, rewrite_all(corrector.model, texts, corrector.source, draft_decode)


def record(folder, corpus):
    for name in (T5, BERT):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for file in ("config.json", "tokenizer.json"):
            shutil.copyfile(base_folder(name) / file, folder / name / file)
    essays, single = essays_and_sentences([pair.source for pair in read_pairs(Path(corpus))])
    texts = [*essays, *single, *example_essays("en"), *texts_by_length()]
    requests = [piece.request for text in texts for piece in plan_check(text, Options()).pieces]
    sentences = {text for request in requests for text in (request.sentence, view_of(request).text)}
    model, found = rewrites(sorted(sentences | set(texts_by_length())))
    rows = [
        [r.source.text, model.tokenizer.prefix + r.source.ids, r.output.ids, r.doubts]
        for r in found
    ]
    (folder / "lines.json").write_text(json.dumps(rows), encoding="utf-8")


def _save(folder, model, rename=str):
    tensors = {rename(name): tensor.cpu().clone() for name, tensor in model.state_dict().items()}
    save_file(tensors, folder / "model.safetensors")


def _batch(rows, device):
    columns = (
        ([row[1] for row in rows], 0),
        ([row[2] for row in rows], -100),
        ([[torch.nan] * (len(row[1]) - len(row[3])) + row[3] for row in rows], torch.nan),
    )
    return [
        pad_sequence(list(map(torch.tensor, column)), True, padding).to(device)
        for column, padding in columns
    ]


def _learn_by_heart(folder, rows):
    from transformers import T5Config, T5ForConditionalGeneration

    backend, config = choose_backend(), T5Config.from_pretrained(folder, dropout_rate=0.0)
    with backend.device:
        model, detector = T5ForConditionalGeneration(config), torch.nn.Linear(config.d_model, 1)
    model.lm_head.weight = torch.nn.Parameter(0.02 * torch.randn_like(model.lm_head.weight))
    for name, weight in model.named_parameters():
        if "relative_attention_bias" in name:  # Word order must count from the first step.
            torch.nn.init.normal_(weight, std=2)
    groups = batch_by_length([len(row[1]) for row in rows], 6000)
    batches = [_batch([rows[index] for index in group], backend.device) for group in groups]
    weights = [*model.parameters(), *detector.parameters()]
    optimizer = torch.optim.AdamW(weights, 4e-4, (0.9, 0.98), weight_decay=0, fused=True)
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = 4e-4 * min((step + 1) / 40, 1 - step / STEPS)
        ids, labels, doubts = batches[step % len(batches)]
        with backend.autocast():
            out = model(input_ids=ids, attention_mask=ids > 0, labels=labels, use_cache=False)
        own = detector(out.encoder_last_hidden_state.float())[..., 0]
        doubting = functional.mse_loss(own[~doubts.isnan()], doubts[~doubts.isnan()])
        (out.loss + 0.2 * doubting).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 100 == 0:
            print(f"step {step}: losses {out.loss:.4f}, {doubting:.4f}", file=sys.stderr)
    _save(folder, model)
    return {f"detector.{name}": tensor for name, tensor in detector.state_dict().items()}


@torch.no_grad()
def _adapt_parser(folder, texts):
    """The parser standardises T5's states, and the stand-in's are not the real ones."""
    corrector, parser = EnglishCorrector.load(load_trained("quick")), load_trained("parser")
    norm = corrector.source.parser.network.standardise.train()
    norm.reset_running_stats()
    corrector.model.encode(corrector.model.tokenizer.encode(texts), corrector.source)
    statistics = {f"network.standardise.{name}": t for name, t in norm.state_dict().items()}
    Trained({**parser.tensors, **statistics}, parser.settings).save(folder / "parser.safetensors")


def build(folder):
    from transformers import BertConfig, BertForMaskedLM

    torch.manual_seed(0)
    _save(folder / BERT, BertForMaskedLM(BertConfig.from_pretrained(folder / BERT)), old_names)
    rows, quick = json.loads((folder / "lines.json").read_bytes()), load_trained("quick")
    # The adapters and the graph encoder still run, but add nothing.
    idle = {n: 0 * t for n, t in quick.tensors.items() if n.endswith((".up", "output.weight"))}
    tensors = {**quick.tensors, **idle, **_learn_by_heart(folder / T5, rows)}
    Trained(tensors, quick.settings).save(folder / "quick.safetensors")
    os.environ["AMRITE_MODELS"] = str(folder)
    texts = [row[0] for row in rows]
    _adapt_parser(folder, random.Random(0).sample(texts, min(len(texts), 100)))
    here = [r.output.ids for r in rewrites(texts)[1]]
    on_cpu = rewrites(texts, AMRITE_DEVICE="cpu", AMRITE_PRECISION="fp32")[1]
    figures = {
        "sentences": len(rows),
        "as_recorded": sum(own == row[2] for own, row in zip(here, rows, strict=True)),
        "as_on_the_cpu": sum(own == r.output.ids for own, r in zip(here, on_cpu, strict=True)),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    {"record": record, "build": build}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
