"""Dictionary words for the misspellings that the model gets wrong, chosen in context by the model.

T5 sees pieces of words, not letters. So it often copies a rare misspelling, or puts an unlike
word in its place. It is much better at choosing among real words than at finding them:

    playing with chilfen  →  playing with computers     the model alone
                             children, chiffon, …       the dictionary
    playing with ▢        →  playing with children      the model picks one, blind to the slip
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from gec_core.english.dictionary import candidates, distance, stray_letters
from gec_core.english.guards import is_misspelt_common
from gec_core.english.model import AmrGec, Memory
from gec_core.english.rewrite import Lookup, Rewrite, overlapping
from gec_core.runtime.t5 import END
from gec_core.text.dialect import is_word

_WORD = regex.compile(r"(?<=^|[ ,(])[A-Za-z][a-z]{2,23}(?=[ ,;:!?)]|\.(?!\p{Ll})|$)")
_WORDS = regex.compile(r"[\p{L}'-]+")
_FOLLOWING = 3  # Tokens after a candidate that must fit it too.
# In log probability, from a regression on the misspellings of W&I dev and FCE dev.
_CHANGED, _STRAY, _OWN = -1.45, -0.7, 2.25
_BATCH = 8  # misspellings
_MOST = 0.3  # Of a sentence's words, or four. More is not English that a dictionary can mend.


class _Slip(NamedTuple):
    row: int
    span: tuple[int, int]  # In the source's text.
    word: str
    candidates: list[str]
    own: str | None  # The model's word for it, which is among the candidates.


def _slips(model: AmrGec, row: int, rewrite: Rewrite) -> Iterator[_Slip]:
    text = rewrite.source.text
    wrong = [match for match in _WORD.finditer(text) if not is_word(match[0])]
    if not wrong or sum(match[0].islower() for match in wrong) > max(_MOST * text.count(" "), 4):
        return
    for match in wrong:
        word, own = match[0], _own_word(rewrite, match)
        if own == word.lower():
            continue  # It is a name, and has its capital now.
        near = _near(model, match)
        # An unlike word is another word, not a spelling of this one.
        alike = own and (own[:2] == word[:2] or distance(word, own) <= len(word) / 2)
        if own and alike and word.islower() and own not in near:
            near.append(own)
        if near and (own or len(word) > 3):  # A short one may well be an abbreviation.
            yield _Slip(row, match.span(), word, near, own if own in near else None)


def _own_word(rewrite: Rewrite, match: regex.Match[str]) -> str | None:
    """The real word, or two, that the model wrote in its place, in lower case."""
    old, new = (_WORDS.findall(tokens.text) for tokens in (rewrite.source, rewrite.output))
    at, word = len(_WORDS.findall(match.string, 0, match.start())), match[0].lower()
    step = next(s for s in Levenshtein.opcodes(old, new) if s.src_start <= at < s.src_end)
    if step.tag == "equal":
        return None
    near = new[max(step.dest_start - 1, 0) : step.dest_end + 1]
    written = [f"{a} {b}" for a, b in pairwise(near) if a + b == word]
    written += [
        found for found in near if near.count(found) > old[max(at - 1, 0) : at + 2].count(found)
    ]
    own = min(written, key=lambda found: distance(word, found.lower()), default="")
    real = own.lower() == word or all(map(is_word, regex.split("[ -]", own)))
    return own.lower() if own and real else None


def _near(model: AmrGec, match: regex.Match[str]) -> list[str]:
    """A word with a capital may be a name, so it gets only a very close and common word."""
    if match[0].islower():
        return candidates(model.tokenizer, match[0])
    if not is_misspelt_common(match.string, *match.span()):
        return []
    found = model.tokenizer.encode(candidates(model.tokenizer, match[0].lower())[:1])
    close = (t.text for t in found if len(t.ids) == 2 and distance(match[0].lower(), t.text) <= 1.5)
    return [
        cased for text in close for cased in (text.capitalize(), text)[: 1 + bool(match.start())]
    ]


def mend_spelling(model: AmrGec, memory: Memory, rewrites: Sequence[Rewrite]) -> list[Rewrite]:
    slips = [slip for row, rewrite in enumerate(rewrites) for slip in _slips(model, row, rewrite)]
    lookups: list[list[Lookup]] = [[] for _ in rewrites]
    disputed = []
    for slip in slips:
        if slip.own and slip.own == slip.candidates[0]:
            lookups[slip.row].append(_lookup(slip, slip.own, {"dictionary agrees": 1.0}))
        else:
            disputed.append(slip)
    for first in range(0, len(disputed), _BATCH):
        batch = disputed[first : first + _BATCH]
        for slip, fits in zip(batch, _fits(model, memory, rewrites, batch), strict=True):
            lookups[slip.row].append(_choose(slip, fits))
    return [replace(r, lookups=own) for r, own in zip(rewrites, lookups, strict=True)]


def _fits(
    model: AmrGec, memory: Memory, rewrites: Sequence[Rewrite], slips: Sequence[_Slip]
) -> list[list[float]]:
    """The log probability of the writer's word, then of each candidate, with what follows it."""
    stems, endings, hidden = [], [], []
    prefix = len(model.tokenizer.prefix)
    for slip in slips:
        source = rewrites[slip.row].source
        before, after = model.tokenizer.encode(
            [source.text[: slip.span[0]], "x" + source.text[slip.span[1] :]]
        )
        following = after.ids[bisect_right(after.ends, 1) :][:_FOLLOWING] or [END]
        stems.append(before.ids[:-1])
        words = model.tokenizer.encode([slip.word, *slip.candidates])
        endings.append([word.ids[:-1] + following for word in words])
        tokens = overlapping(source, slip.span)
        hidden.append(range(prefix + tokens.start, prefix + tokens.stop))
    return model.likelihoods(memory.select([s.row for s in slips]).without(hidden), stems, endings)


def _choose(slip: _Slip, fits: Sequence[float]) -> Lookup:
    (kept, *others), word = fits, slip.word.lower()
    scores = [
        fit
        + _CHANGED * min(distance(word, other.lower()), 5)
        + _STRAY * min(stray_letters(word, other.lower()), 8)
        + _OWN * (other == slip.own)
        for fit, other in zip(others, slip.candidates, strict=True)
    ]
    best = scores.index(max(scores))
    chosen = slip.candidates[best]
    evidence = {
        "dictionary: share": 1 / sum(math.exp(score - scores[best]) for score in scores),
        "dictionary: margin": min(max(others[best] - kept, -8), 12) / 4,
        "dictionary: fit": max(others[best], -24) / 8 + 1,
        "dictionary: the model's own": chosen == slip.own,
    }
    return _lookup(slip, chosen, evidence)


def _lookup(slip: _Slip, chosen: str, evidence: dict[str, float]) -> Lookup:
    traits = {
        "dictionary": 1.0,
        "dictionary: distance": min(distance(slip.word.lower(), chosen.lower()), 4) - 1,
        "dictionary: letters": math.log(len(slip.word) / 7),
        "dictionary: capital": not slip.word.islower(),
        "dictionary: split": " " in chosen,
    }
    return Lookup(*slip.span, chosen, evidence | traits)
