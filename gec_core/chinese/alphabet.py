"""The characters that the models read and write, and how alike two of them are."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from gec_core.chinese.likeness import blurred, syllables

SAME_SOUND, NEAR_SOUND, SHAPE = 1, 2, 4  # Bits of a likeness.
# BERT's vocabulary lacks these marks, so it reads the nearest ones that it has.
_STAND_INS = dict(zip("“”‘’…—–", "「」『』.--", strict=True))


class Alphabet:
    """One BERT token for each character. Only the `writable` ones are ever proposed."""

    def __init__(self, folder: Path, writable: str, shapes: Mapping[str, str]) -> None:
        vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        self.unknown, self.first, self.last, self.mask = (
            vocabulary[f"[{name}]"] for name in ("UNK", "CLS", "SEP", "MASK")
        )
        self._ids = {token: index for token, index in vocabulary.items() if len(token) == 1}
        self._ids |= {
            mark: self._ids.get(other, self.unknown) for mark, other in _STAND_INS.items()
        }
        self.writable = writable
        self.places = {char: place for place, char in enumerate(writable)}
        self.shapes = shapes
        self._by_sound: dict[tuple[int, str], list[int]] = defaultdict(list)
        for char, place in self.places.items():
            for key in _sounds(char):
                self._by_sound[key].append(place)

    def id(self, char: str) -> int:
        return int(self._ids.get(char.lower(), self.unknown))

    def encode(self, sentence: str) -> list[int]:
        return [self.first, *map(self.id, sentence), self.last]

    def likeness(self, char: str) -> np.ndarray:
        """How `char` resembles each writable character, as bits."""
        bits = np.zeros(len(self.writable), dtype=np.int64)
        for bit, sound in _sounds(char):
            bits[self._by_sound.get((bit, sound), [])] |= bit
        bits[[self.places[c] for c in self.shapes.get(char, "") if c in self.places]] |= SHAPE
        return bits


def _sounds(char: str) -> list[tuple[int, str]]:
    return [(SAME_SOUND, s) for s in syllables(char)] + [(NEAR_SOUND, s) for s in blurred(char)]
