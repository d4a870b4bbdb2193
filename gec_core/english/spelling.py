"""Dictionary words for the misspellings that the model left, chosen in context by the model.

T5 sees pieces of words, not letters, so it often copies a rare misspelling, or mends it into
another non-word. It is much better at choosing among real words than at finding them.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from gec_core.english.model import AmrGec, Memory
from gec_core.english.rewrite import Rewrite
from gec_core.runtime.search import Step
from gec_core.text.dialect import british_words, is_word

_WORD = regex.compile(r"(?<= )[a-z]{3,24}(?=[ ,;:!?)]|\.(?!\w)|$)")
_CANDIDATES = 8
_FOLLOWING = 3  # Tokens after a candidate that must fit it too.
_SLIP = 1.5  # What each changed letter costs, in log probability.
_BATCH = 8  # misspellings
_MOST = 3  # In one sentence. More than this is not English that a dictionary can mend.


class _Slip(NamedTuple):
    row: int
    word: str  # As the writer had it.
    start: int  # Its tokens in the model's output.
    end: int
    candidates: list[str]


@cache
def _by_length() -> dict[int, list[str]]:
    words: dict[int, list[str]] = {}
    for word in sorted(british_words()):
        if word.isalpha() and word.isascii() and word.islower():
            words.setdefault(len(word), []).append(word)
    return words


def _candidates(model: AmrGec, word: str) -> list[str]:
    """Near words, and splits into two. Common words, which T5 spells in few pieces, come first."""
    reach = 1 + (len(word) > 3) + (len(word) > 7)
    near = [
        found
        for length in range(len(word) - 2, len(word) + 3)
        for found, _, _ in process.extract(
            word, _by_length().get(length, []), scorer=OSA.distance, score_cutoff=reach, limit=30
        )
    ]
    halves = ((word[:at], word[at:]) for at in range(1, len(word) - 1))
    near += [
        f"{a} {b}" for a, b in halves if (len(a) > 1 or a == "a") and is_word(a) and is_word(b)
    ]
    costs = {
        tokens.text: OSA.distance(word, tokens.text)
        + 0.5 * len(tokens.ids)
        + (tokens.text[0] != word[0])
        for tokens in model.tokenizer.encode(near)
    }
    return sorted(costs, key=costs.__getitem__)[:_CANDIDATES]


def _slips(model: AmrGec, row: int, rewrite: Rewrite) -> Iterator[_Slip]:
    written = [word for word in _WORD.findall(rewrite.source.text) if not is_word(word)]
    if not written:
        return
    ends = rewrite.output.ends
    left = [match for match in _WORD.finditer(rewrite.output.text) if not is_word(match[0])]
    for match in left if len(left) <= _MOST else []:
        word = min(written, key=lambda word: OSA.distance(word, match[0]))
        whole_tokens = match.start() - 1 in ends and match.end() in ends
        if (
            whole_tokens
            and OSA.distance(word, match[0]) <= 3
            and (near := _candidates(model, word))
        ):
            yield _Slip(
                row, word, ends.index(match.start() - 1) + 1, ends.index(match.end()) + 1, near
            )


def mend_spelling(model: AmrGec, memory: Memory, rewrites: Sequence[Rewrite]) -> list[Rewrite]:
    mended = list(rewrites)
    # Right to left, so that mending one word leaves the token places of the others as they are.
    slips = [slip for row, rewrite in enumerate(rewrites) for slip in _slips(model, row, rewrite)]
    slips.reverse()
    for first in range(0, len(slips), _BATCH):
        batch = slips[first : first + _BATCH]
        for slip, fits in zip(batch, _fits(model, memory, rewrites, batch), strict=True):
            mended[slip.row] = _choose(model, mended[slip.row], slip, fits)
    return mended


def _fits(
    model: AmrGec, memory: Memory, rewrites: Sequence[Rewrite], slips: Sequence[_Slip]
) -> list[list[float]]:
    """The log probability of the writer's word, then of each candidate, with what follows it."""
    stems, endings = [], []
    for slip in slips:
        output = rewrites[slip.row].output.ids
        words = model.tokenizer.encode([slip.word, *slip.candidates])
        stems.append(output[: slip.start])
        endings.append([word.ids[:-1] + output[slip.end : slip.end + _FOLLOWING] for word in words])
    return model.likelihoods(memory.select([slip.row for slip in slips]), stems, endings)


def _choose(model: AmrGec, rewrite: Rewrite, slip: _Slip, fits: Sequence[float]) -> Rewrite:
    kept, *others = fits
    distances = [OSA.distance(slip.word, word) for word in slip.candidates]
    scores = [fit - _SLIP * distance for fit, distance in zip(others, distances, strict=True)]
    best = scores.index(max(scores))
    ids = model.tokenizer.encode([slip.candidates[best]])[0].ids[:-1]
    path = [
        *rewrite.path[: slip.start],
        *(Step(i, {i: 0.0}) for i in ids),
        *rewrite.path[slip.end :],
    ]
    evidence = {
        "dictionary": 1.0,
        "dictionary: share": 1 / sum(math.exp(score - scores[best]) for score in scores),
        "dictionary: margin": max(others[best] - kept, -16) / 4,
        "dictionary: distance": distances[best] - 1,
    }
    mended = Rewrite.of(model.tokenizer, rewrite.source, path, rewrite.doubts)
    return replace(mended, looked_up={**rewrite.looked_up, slip.word: evidence})
