"""Make up errors in correct Chinese, of the kinds that learners make."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import rjieba

from gec_core.chinese.actions import LONGEST_SWAP, changes, walk
from gec_core.chinese.likeness import blurred, syllables
from gec_core.text.script import HAN

_MOVABLE = ("t", "d", "p", "v", "f", "s", "a", "m", "z", "n")  # jieba's word classes
_COUNTED = re.compile(
    "[一两三几][^十百千万亿半些点下起样天年月岁周]"
)  # A numeral and its measure word.


class ChineseErrors:
    """Learns from real `pairs`, and from `shapes`: the characters that look like each one."""

    def __init__(self, pairs: Iterable[tuple[str, str]], shapes: Mapping[str, str]) -> None:
        self.shapes = shapes
        self.frequency: Counter[str] = Counter()
        # From right text, with a character of context, to what learners wrote instead.
        self.real: dict[str, list[str]] = defaultdict(list)
        counted: Counter[str] = Counter()
        for source, target in pairs:
            self.frequency.update(HAN.findall(target))
            for start, end, right, _, _ in changes(source, walk(source, target)):
                wrong, before, after = (
                    source[start:end],
                    source[start - 1 : start],
                    source[end : end + 1],
                )
                if len(right) <= 3 and len(wrong) <= 3:
                    self.real[before + right].append(before + wrong)
                    self.real[right + after].append(wrong + after)
            words = rjieba.tag(target)
            counted.update(w[1] for w, kind in words if kind[0] in "mq" and _COUNTED.fullmatch(w))
        self.measure_words = {char: count for char, count in counted.items() if count >= 4}
        self.same: dict[str, list[str]] = defaultdict(list)
        self.near: dict[str, list[str]] = defaultdict(list)
        for char in self.frequency:
            for sound in syllables(char):
                self.same[sound].append(char)
            for sound in blurred(char):
                self.near[sound].append(char)

    def corrupt(self, text: str, rng: random.Random, slips: float = 1.0) -> str:
        """`text` with one error, or unchanged if the chosen kind does not fit it."""
        makers = {
            self._learned: 34,
            self.misspell: 40,
            self._omit: 9 * slips,
            self._repeat: 4 * slips**2,
            self._reorder: 8,
            self._measure_word: 5,
        }
        made = rng.choices(list(makers), list(makers.values()))[0](text, rng)
        return made if made != text else self.misspell(text, rng)

    def misspell(self, text: str, rng: random.Random) -> str:
        """Replace a character by one that sounds or looks like it; common ones are likelier."""
        at = self._place(text, rng)
        if at is None:
            return text
        char, kind = text[at], rng.random()
        if kind < 0.2:
            options = list(self.shapes.get(char, ""))
        else:
            index, sounds = (self.same, syllables) if kind < 0.8 else (self.near, blurred)
            options = [other for sound in sorted(sounds(char)) for other in index[sound]]
        options = [other for other in options if other != char and self.frequency[other]]
        if not options:
            return text
        wrong = rng.choices(options, [self.frequency[other] ** 0.6 for other in options])[0]
        return text[:at] + wrong + text[at + 1 :]

    def _place(self, text: str, rng: random.Random) -> int | None:
        """A common character outside any name, more often within a longer word."""
        weights: list[float] = []
        for word, kind in rjieba.tag(text):
            weight = 0.03 if kind in ("nr", "nrt", "nrfg", "nz") else 1 if len(word) > 1 else 0.3
            weights += [weight * (self.frequency[char] >= 10) for char in word]
        return rng.choices(range(len(weights)), weights)[0] if any(weights) else None

    def _learned(self, text: str, rng: random.Random) -> str:
        spans = [
            (start, end)
            for start in range(len(text))
            for end in range(start + 1, min(start + 4, len(text)) + 1)
            if text[start:end] in self.real
        ]
        if not spans:
            return text
        weights = [len(self.real[text[a:b]]) ** 0.7 * (b - a) ** 2 for a, b in spans]
        start, end = rng.choices(spans, weights)[0]
        return text[:start] + rng.choice(self.real[text[start:end]]) + text[end:]

    def _omit(self, text: str, rng: random.Random) -> str:
        at = self._place(text, rng)
        return text if at is None else text[:at] + text[at + 1 :]

    def _repeat(self, text: str, rng: random.Random) -> str:
        """Repeat a word that Chinese does not double, as it does verbs and adjectives."""
        words = rjieba.tag(text)
        places = [
            i for i, (word, kind) in enumerate(words) if kind[0] in "dpcurn" and HAN.match(word)
        ]
        if not places:
            return text
        at = rng.choice(places)
        return "".join(word for word, _ in words[: at + 1] + words[at:])

    def _reorder(self, text: str, rng: random.Random) -> str:
        """Move a time word, adverb or short phrase past the words after it, as in English."""
        words = rjieba.tag(text)
        weights = [(4 if kind[0] in "tpd" else 1) * kind.startswith(_MOVABLE) for _, kind in words]
        if not any(weights):
            return text
        start = rng.choices(range(len(words)), weights)[0]
        middle = start + (2 if words[start][1] == "p" else 1)
        end = middle
        for _ in range(rng.choice((1, 1, 2, 3, 4))):
            end += end < len(words) and bool(HAN.match(words[end][0]))
        before, first, second, after = (
            "".join(word for word, _ in words[a:b])
            for a, b in ((0, start), (start, middle), (middle, end), (end, len(words)))
        )
        if words[start][1] == "t" and second[:1] in "我你他她":  # Both orders are right.
            return text
        return before + second + first + after if len(first + second) <= LONGEST_SWAP else text

    def _measure_word(self, text: str, rng: random.Random) -> str:
        known = self.measure_words
        places = [
            i for i in range(1, len(text)) if text[i] in known and text[i - 1] in "一两三四五几这那"
        ]
        if not places:
            return text
        at = rng.choice(places)
        wrong = rng.choices(list(known), [count**0.5 for count in known.values()])[0]
        return text[:at] + wrong + text[at + 1 :]
