"""Tiny random base models, in the same files as the real ones."""

import string

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

HAN = "我你他们的地得了着过在是很好高兴性学习书本个只买一两见面明天已以经都喝茶朋友去家里后"
ENGLISH = {"base": "flan-t5-base", "rank": 2, "graph": {"width": 8, "depth": 2}}
PARSER = {
    "inputs": 16,
    "width": 16,
    "templates": ["", "<lemma>", "<lemma>-01", "<root>-01", "and", "=-", '="<word>"', "=<number>"],
    "roles": ["", ":ARG0", ":ARG1", ":ARG0-of", ":op1", ":op2", ":polarity"],
    "roots": {},
    "frames": ["want-01"],
}


def chinese(encoder, decoders, *, free=False):
    sizes = {"width": 16, "rank": 2, "adapted": 1}
    letters = {"writable": HAN + "，。", "shapes": {"已": "己"}}
    return sizes | letters | {"encoder": encoder, "decoders": decoders, "free": free}


def shake(model, seed=0):
    """Move every weight off its starting value, which is often zero."""
    torch.manual_seed(seed)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.add_(torch.randn_like(parameter) * 0.3)
    return model


def _save(folder, model, tokenizer, rename=str):
    folder.mkdir(parents=True)
    model.config.to_json_file(folder / "config.json", use_diff=False)
    tensors = {rename(name): tensor.clone() for name, tensor in model.state_dict().items()}
    save_file(tensors, folder / "model.safetensors")
    tokenizer.save(str(folder / "tokenizer.json"))
    return model.eval()


def save_t5(folder):
    from transformers import T5Config, T5ForConditionalGeneration

    chars = string.ascii_letters + string.digits + "▁.,;:!?'\"()-/$%*[]"
    pieces = [("<pad>", 0), ("</s>", 0), ("<unk>", 0), *((char, -5) for char in chars)]
    pieces += [(f"▁{word}", -3) for word in ("the", "a", "is", "has", "have", "dog", "go", "to")]
    tokenizer = Tokenizer(models.Unigram(pieces, 2))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    torch.manual_seed(0)
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 32, "num_layers": 4, "num_heads": 2}
    config = T5Config(
        vocab_size=len(pieces),
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=0,
        **sizes,
    )
    return _save(folder, T5ForConditionalGeneration(config), tokenizer)


def old_names(name):
    return name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")


def save_bert(folder):
    from transformers import BertConfig, BertForMaskedLM

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *HAN, *"，。「」abc"]
    tokenizer = Tokenizer(models.WordPiece({token: i for i, token in enumerate(tokens)}))
    torch.manual_seed(0)
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = BertConfig(vocab_size=len(tokens), hidden_size=24, initializer_range=0.3, **sizes)
    return _save(folder, BertForMaskedLM(config), tokenizer, old_names)
