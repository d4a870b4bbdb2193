"""Dictionary words for the misspellings that the model gets wrong, chosen in context by the model.

T5 sees pieces of words, not letters. So it often copies a rare misspelling, or puts an unlike
word in its place. It is much better at choosing among real words than at finding them:

    playing with chilfen  →  playing with computers     the model alone
                             children, chiffon, …       the dictionary; the model picks one
    playing with children →  …                          and then corrects that sentence afresh
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from gec_core.english.model import AmrGec, Memory
from gec_core.english.rewrite import Rewrite
from gec_core.runtime.t5 import END
from gec_core.text.dialect import british_words, is_word

_WORD = regex.compile(r"(?<=[ ,(])[a-z]{3,24}(?=[ ,;:!?)]|\.(?!\p{Ll})|$)")
_ALIKE = str.maketrans("eiouyckqz", "aaaaassss")
_CANDIDATES = 6
_FOLLOWING = 3  # Tokens after a candidate that must fit it too.
_SLIP = 2.5  # What each changed letter costs, in log probability.
_BATCH = 8  # misspellings
_MOST = 4  # In one sentence. More than this is not English that a dictionary can mend.


class _Slip(NamedTuple):
    row: int
    start: int  # In the source's text.
    word: str
    candidates: list[str]
    own: str | None  # The model's word for it, which is the last candidate.


@cache
def _by_length() -> dict[int, list[str]]:
    words: dict[int, list[str]] = {}
    for word in sorted(british_words()):
        if word.isalpha() and word.isascii() and word.islower():
            words.setdefault(len(word), []).append(word)
    return words


def _distance(word: str, other: str) -> float:
    """Changed letters. A wrong vowel, a like sound or a doubling counts half."""
    plain = (regex.sub(r"(.)\1+", r"\1", text.translate(_ALIKE)) for text in (word, other))
    letters = OSA.distance(word, other)
    return (letters + min(OSA.distance(*plain), letters)) / 2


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
        tokens.text: _distance(word, tokens.text)
        + 0.4 * len(tokens.ids)
        + 0.7 * (tokens.text[0] != word[0])
        for tokens in model.tokenizer.encode(near)
    }
    return sorted(costs, key=costs.__getitem__)[:_CANDIDATES]


def _slips(model: AmrGec, row: int, rewrite: Rewrite) -> Iterator[_Slip]:
    wrong = [match for match in _WORD.finditer(rewrite.source.text) if not is_word(match[0])]
    if not 0 < len(wrong) <= _MOST:
        return
    old, new = (regex.findall(r"[\p{L}'-]+", t.text) for t in (rewrite.source, rewrite.output))
    added = [word for word in new if new.count(word) > old.count(word)]
    added += [f"{a} {b}" for a, b in pairwise(new) if a + b in old]
    for match in wrong:
        word = match[0]
        own = min(added, key=lambda found: _distance(word, found.lower()), default=None)
        if own and own.lower() == word:
            continue  # It is a name, and has its capital now.
        if word in new or not (own and all(map(is_word, regex.split("[ -]", own)))):
            own = None
        if own and " " not in own and _distance(word, own.lower()) <= 1:
            continue
        if near := [found for found in _candidates(model, word) if found != own]:
            yield _Slip(row, match.start(), word, [*near, own] if own else near, own)


def mend_spelling(
    redo: Callable[[list[str]], list[Rewrite]],
    model: AmrGec,
    memory: Memory,
    rewrites: Sequence[Rewrite],
) -> list[Rewrite]:
    """`redo` corrects the sentences in which a dictionary word has been put."""
    # Right to left, so that mending one word leaves the places of the others as they are.
    slips = [slip for row, rewrite in enumerate(rewrites) for slip in _slips(model, row, rewrite)]
    slips.reverse()
    texts: dict[int, str] = {}
    evidence: dict[int, dict[str, dict[str, float]]] = {}
    for first in range(0, len(slips), _BATCH):
        batch = slips[first : first + _BATCH]
        for slip, fits in zip(batch, _fits(model, memory, rewrites, batch), strict=True):
            best, why = _choose(slip, fits)
            if best != slip.own:
                text = texts.get(slip.row, rewrites[slip.row].source.text)
                texts[slip.row] = text[: slip.start] + best + text[slip.start + len(slip.word) :]
                evidence.setdefault(slip.row, {})[slip.word] = why
    mended = list(rewrites)
    for row, again in zip(texts, redo(list(texts.values())), strict=True):
        source, doubts = rewrites[row].source, rewrites[row].doubts
        mended[row] = replace(again, source=source, doubts=doubts, looked_up=evidence[row])
    return mended


def _fits(
    model: AmrGec, memory: Memory, rewrites: Sequence[Rewrite], slips: Sequence[_Slip]
) -> list[list[float]]:
    """The log probability of the writer's word, then of each candidate, with what follows it."""
    stems, endings = [], []
    for slip in slips:
        text = rewrites[slip.row].source.text
        before, after = model.tokenizer.encode(
            [text[: slip.start], "x" + text[slip.start + len(slip.word) :]]
        )
        following = after.ids[bisect_right(after.ends, 1) :][:_FOLLOWING] or [END]
        stems.append(before.ids[:-1])
        words = model.tokenizer.encode([slip.word, *slip.candidates])
        endings.append([word.ids[:-1] + following for word in words])
    return model.likelihoods(memory.select([slip.row for slip in slips]), stems, endings)


def _choose(slip: _Slip, fits: Sequence[float]) -> tuple[str, dict[str, float]]:
    kept, *others = fits
    distances = [_distance(slip.word, word.lower()) for word in slip.candidates]
    scores = [fit - _SLIP * distance for fit, distance in zip(others, distances, strict=True)]
    best = scores.index(max(scores))
    return slip.candidates[best], {
        "dictionary": 1.0,
        "dictionary: share": 1 / sum(math.exp(score - scores[best]) for score in scores),
        "dictionary: margin": min(max(others[best] - kept, -16), 4) / 4,
        "dictionary: distance": distances[best] - 1,
        "dictionary: letters": math.log(len(slip.word) / 7),
    }
