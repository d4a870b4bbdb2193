"""Texts of a given size, from a corpus's sentences or from the example essays."""

import json
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from gec_core.documents.bundles import write_zip
from gec_core.documents.word_marks import clean_copy
from gec_core.errors import InputError
from gec_core.storage import ASSETS
from gec_core.text.language import CHINESE, detect_language
from gec_core.text.options import Options
from gec_core.text.plan import plan_check


def split(essay: str) -> list[str]:
    """The sentences that the checker would give a model."""
    return [piece.request.sentence for piece in plan_check(essay, Options()).pieces]


def example_essays(lang: str) -> list[str]:
    essays = json.loads((ASSETS / "examples.json").read_bytes())["essays"].values()
    return [essay for essay in essays if detect_language(essay) == lang]


def example_sentences(lang: str) -> list[str]:
    return [sentence for essay in example_essays(lang) for sentence in split(essay)]


def _essays(sentences: Sequence[str], size: int | None) -> Iterator[str]:
    chinese = detect_language(" ".join(sentences[:20])) == CHINESE
    parts, length = [], 0
    for sentence in sentences:
        parts.append(sentence)
        length += len(sentence if chinese else sentence.split())
        if length >= (size or (500 if chinese else 300)):
            yield ("" if chinese else " ").join(parts)
            parts, length = [], 0


def take_essays(sentences: Sequence[str], size: int | None, count: int) -> list[str]:
    """Consecutive sentences, joined until they reach `size` words, or characters of Chinese."""
    essays = list(islice(_essays(sentences, size), count))
    if len(essays) < count:
        raise InputError(f"The file has text for {len(essays)} essays, and {count} are needed.")
    return essays


def cut_to(sentences: Sequence[str], length: int, count: int) -> list[str]:
    """Running text in pieces of exactly `length` characters. A short text is used again."""
    characters = cycle("".join(sentences))
    return ["".join(islice(characters, length)) for _ in range(count)]


def zip_of(essays: Sequence[str]) -> bytes:
    """A class's work, as a Word file for each pupil."""
    return write_zip({f"Pupil {n}.docx": clean_copy(essay) for n, essay in enumerate(essays)})
