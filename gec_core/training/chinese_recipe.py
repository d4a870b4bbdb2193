"""Train any of the Chinese architectures. The recipe's name says which."""

import random
from collections.abc import Sequence

from torch import Tensor, nn

from gec_core.chinese.model import ChineseModel
from gec_core.corpora import read_pairs
from gec_core.downloads import base_folder
from gec_core.evaluation.characters import character_counts
from gec_core.evaluation.counts import total
from gec_core.runtime.device import Backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.weights import Base, Trained
from gec_core.training.batching import shuffled_batches
from gec_core.training.chinese_data import ChineseData, Mix
from gec_core.training.loop import Recipe, Run

_BATCH = 640  # characters


class ChineseRecipe(Recipe[tuple[str, str]]):
    """`ENCODER-DECODER`, where `all` is three decoders on one encoder, and `-free` may follow."""

    model: ChineseModel
    rate = 1.5e-3
    mix = Mix()

    def __init__(self, run: Run, backend: Backend) -> None:
        super().__init__(run, backend)
        encoder, decoder, *ending = run.recipe.split("-")
        self.data = ChineseData(run.data / "zh")
        self.dev = read_pairs(run.data / "zh/cged2020.dev.jsonl.xz")[::3]
        trained = Trained.load(run.init) if run.init else Trained({}, {})
        self.settings = (
            {"width": 256, "rank": 16, "adapted": 7}
            | {"writable": self.data.writable, "shapes": self.data.shapes}
            | trained.settings
            | {"encoder": encoder, "free": ending == ["free"]}
            | {"decoders": ["gru", "lstm", "trans"] if decoder == "all" else [decoder]}
        )
        self.model = ChineseModel(Base(base_folder("bert-base-chinese")), self.settings)
        self.model.load_state_dict(trained.tensors, strict=False)
        prepare(self.model, backend, training=True)

    def epoch(self, rng: random.Random) -> list[list[tuple[str, str]]]:
        return shuffled_batches(
            self.data.epoch(rng, self.mix), lambda pair: len(pair[0]) + 2, _BATCH, rng
        )

    def forward(self, batch: list[tuple[str, str]]) -> Tensor:
        return self.model.loss([source for source, _ in batch], [target for _, target in batch])

    def parameter_groups(self) -> Sequence[tuple[list[nn.Parameter], float]]:
        return [
            (list(self.model.reader.parameters()), 1.0),
            (list(self.model.decoders.parameters()), 0.7),
        ]

    def dev_scores(self) -> dict[str, float]:
        """The first decoder's own output on a third of the dev set."""
        outputs = self.model.rewrite(
            [pair.source for pair in self.dev], self.settings["decoders"][0]
        )
        return total(character_counts(self.dev, outputs)).report()


class SettlingRecipe(ChineseRecipe):
    """`bert-gru-settle`: a last, gentle run with more correct text, against false alarms."""

    rate = 6e-4
    mix = Mix(real=0.35, clean=1.5, left_correct=0.35, slips=2.0)
