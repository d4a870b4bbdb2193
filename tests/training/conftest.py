import json
import lzma
from functools import cache

import pytest

from gec_core import engine
from gec_core.english.model import AmrGec
from gec_core.runtime.weights import Trained
from gec_core.training import amr_data, chinese_data
from tests import tiny

ENGLISH = [(f"the dog have {n} toy.", f"the dog has {n} toys.") for n in range(60)] + [
    ("We made two cakes.",) * 2
]
CHINESE = [
    ("我很高性。", "我很高兴。"),
    ("我们见面明天。", "我们明天见面。"),
    ("他买一书。", "他买一本书。"),
] * 20
GRAPH = (
    "# ::snt The boy doesn't want a dog.\n"
    "(w / want-01 :polarity - :ARG0 (b / boy) :ARG1 (d / dog))\n\n"
)
FRAME = {"id": "want-01", "aliases": [["want", "v"]], "amr": True}


def lines(pairs):
    return "".join(
        json.dumps({"source": source, "targets": [target]}) + "\n" for source, target in pairs
    )


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A data folder of model-written examples, with every file that a recipe reads."""
    files = {
        "amr/frames.jsonl": json.dumps(FRAME),
        "amr/verbalization-list-v1.06.txt": "VERBALIZE wish TO want-01",
        "amr/morph-verbalization-v1.01.txt": '::DERIV-VERB "want" ::DERIV-NOUN "wanting"',
        "zh/confusion.shape.jsonl.xz": json.dumps({"char": "天", "confused": ["见"]}),
    }
    for pattern, names, content in [
        ("amr/{}.amr.xz", [*amr_data.SHARES, "gold.little-prince.dev"], GRAPH * 3),
        ("en/{}.jsonl.xz", ["wi.train", "fce.train", "wi.dev"], lines(ENGLISH)),
        ("en/spelling-{}.jsonl.xz", ["toefl", "wikipedia"], lines([("cakse", "cakes")])),
        ("en/clean.{}.txt.xz", ["clear", "onestop", "gum"], "The babies ate two apples.\n" * 12),
        (
            "zh/{}.jsonl.xz",
            [*(f"{name}.train" for name in chinese_data.REAL), "cged2020.dev"],
            lines(CHINESE),
        ),
        ("zh/clean.{}.txt.xz", chinese_data.CLEAN, "他们都在家里喝茶。\n" * 9),
    ]:
        files |= {pattern.format(name): content for name in names}
    folder = tmp_path_factory.mktemp("data")
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(
            lzma.compress(content.encode()) if name.endswith("xz") else content.encode()
        )
    return folder


@pytest.fixture
def tiny_english(monkeypatch, bases):
    """Tiny weights for `quick` and `careful`, in place of the shipped ones."""
    for name, base in (("quick", "flan-t5-base"), ("careful", "flan-t5-large")):
        model = tiny.shake(AmrGec(bases.t5, tiny.ENGLISH), seed=len(name))
        settings = tiny.ENGLISH | {"base": base}
        Trained(model.state_dict(), settings).save(bases.folder / f"{name}.safetensors")
    monkeypatch.setattr(engine, "_english", cache(engine._english.__wrapped__))


@pytest.fixture(autouse=True)
def tiny_bases(monkeypatch, bases, tiny_source):
    Trained(tiny_source.parser.state_dict(), tiny.PARSER).save(bases.folder / "parser.safetensors")
    monkeypatch.setenv("AMRITE_MODELS", str(bases.folder))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
