"""The mix of real errors, made-up errors and correct text that the Chinese models learn from."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import regex
import rjieba

from gec_core.chinese.guards import SURNAMES
from gec_core.chinese.reader import LONGEST
from gec_core.corpora import read_lines, read_pairs
from gec_core.text.script import HAN, SIMPLIFIED, TRADITIONAL, to_simplified
from gec_core.training.chinese_errors import ChineseErrors

# For each file: its script, and the shares of its wrong and its correct rows in an epoch.
REAL = {
    "cged2016": (SIMPLIFIED, 1.0, 1.0),
    "cged2018": (SIMPLIFIED, 1.0, 1.0),
    "cged2018test": (SIMPLIFIED, 1.0, 0.3),
    "tocfl": (TRADITIONAL, 0.55, 0.03),
    "sighan14-15": (TRADITIONAL, 0.25, 0.0),
    "sighan13": (TRADITIONAL, 0.2, 0.0),
    "flacgec": (SIMPLIFIED, 0.3, 0.0),
    "ecspell": (SIMPLIFIED, 0.1, 0.02),
}
CLEAN = {"tatoeba": 0.8, "kdconv": 0.15, "gsd": 0.5}
_CORRECTED_SHARE = 0.2  # of corrected learner sentences, which get made-up errors too


class Mix(NamedTuple):
    """Scales the shares above."""

    real: float = 1.0
    clean: float = 1.0
    left_correct: float = 0.15  # The share of clean text that gets no error.
    slips: float = 1.0  # The weight of omissions and repeats among made-up errors.


def look_alikes(folder: Path) -> dict[str, str]:
    rows = map(json.loads, read_lines(folder / "confusion.shape.jsonl.xz"))
    return {row["char"]: "".join(row["confused"]) for row in rows}


class ChineseData:
    def __init__(self, folder: Path) -> None:
        self.real: list[tuple[str, str, float]] = []
        self.clean: list[tuple[str, float]] = []
        for name, (script, wrong, right) in REAL.items():
            for pair in read_pairs(folder / f"{name}.train.jsonl.xz"):
                source, target = (_plain(text, script) for text in (pair.source, pair.targets[0]))
                if source and max(len(source), len(target)) <= LONGEST * 0.7:
                    self.real.append((source, target, wrong if source != target else right))
                    if name.startswith(("cged", "tocfl")) and len(target) <= 40:
                        self.clean.append((target, _CORRECTED_SHARE))
        for name, share in CLEAN.items():
            lines = (
                _plain(line, SIMPLIFIED) for line in read_lines(folder / f"clean.{name}.txt.xz")
            )
            self.clean += [(line, share) for line in lines if 5 <= len(line) <= 60]
        counts = Counter("".join([t for _, t, _ in self.real] + [text for text, _ in self.clean]))
        self.writable = "".join(
            char
            for char, count in counts.most_common()
            if count >= 3 and (HAN.match(char) or char in "，。、！？：；“”《》（）")
        )
        common = {char for char in self.writable if counts[char] >= 10}
        self.shapes = {
            char: "".join(other for other in others if other in common)
            for char, others in look_alikes(folder).items()
            if char in counts
        }
        self.errors = ChineseErrors(((s, t) for s, t, _ in self.real), self.shapes)

    def epoch(self, rng: random.Random, mix: Mix) -> list[tuple[str, str]]:
        """Sources with their targets. The made-up errors are new each time."""
        pairs = []
        for source, target, share in self.real:
            if rng.random() < share * mix.real:
                extra = rng.random() < 0.2
                pairs.append((self.errors.misspell(source, rng) if extra else source, target))
        for text, share in self.clean:
            if rng.random() < share * mix.clean:
                source = target = text
                if rng.random() > mix.left_correct:
                    for _ in range(1 + int(len(text) / 25 * rng.random() * 2)):
                        source = self.errors.corrupt(source, rng, mix.slips) or source
                pairs.append(self._rename(source, target, rng))
        return pairs

    def _rename(self, source: str, target: str, rng: random.Random) -> tuple[str, str]:
        """Now and then put an invented name in both, so that odd names are seen to be right."""
        people = [
            w for w, kind in rjieba.tag(target) if kind in ("nrt", "nrfg") or w in ("他", "她")
        ]
        if (
            not people
            or rng.random() > 0.3
            or not source.count(people[0]) == target.count(people[0]) == 1
        ):
            return source, target
        given = [
            char
            for char in rng.choices(
                self.writable[len(self.writable) // 16 :], k=rng.choice((1, 2, 2))
            )
            if HAN.match(char)
        ]
        name = rng.choice(SURNAMES) + "".join(given)
        return source.replace(people[0], name), target.replace(people[0], name)


def _plain(text: str, script: str) -> str:
    """As a model sees it: Simplified, with no spaces."""
    return regex.sub(r"\s", "", to_simplified(text, script))
