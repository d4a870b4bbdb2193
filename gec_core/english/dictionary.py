"""The real words that a misspelling may stand for, without regard to its sentence."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from gec_core.runtime.t5_tokens import T5Tokenizer
from gec_core.spacy_model import load_spacy
from gec_core.text.dialect import british_words, is_word

_ALIKE = str.maketrans("eiouyckqz", "aaaaassss")
_DOUBLED = regex.compile(r"(.)\1+")
_UNSPACED = regex.compile("[ ']")
_NEAREST, _CANDIDATES = 40, 6


def distance(word: str, other: str) -> float:
    """Changed letters. A wrong vowel, a like sound, a doubling or a gap counts half."""
    if other in irregular_forms(word) or _UNSPACED.sub("", other) == word != other:
        return 0.5
    plain = (_DOUBLED.sub(r"\1", text.translate(_ALIKE)) for text in (word, other))
    letters = OSA.distance(word, other)
    return (letters + min(OSA.distance(*plain), letters)) / 2


def stray_letters(word: str, other: str) -> int:
    """Letters that only one of the two has. People jumble letters more than they invent them."""
    return 1 if other in irregular_forms(word) else Indel.distance(sorted(word), sorted(other))


@cache
def _irregular() -> dict[tuple[str, str], list[str]]:
    """From a lemma and the regular ending that it does not take, to its forms."""
    exceptions = load_spacy().get_pipe("lemmatizer").lookups.get_table("lemma_exc")  # type: ignore[attr-defined]
    forms = defaultdict(list)
    for kind, ending in (("verb", "ed"), ("noun", "s")):
        for form, lemmas in exceptions[kind].items():
            if form.isalpha() and not (kind == "verb" and form.endswith(("ing", "s"))):
                forms[lemmas[0], ending].append(form)
    return dict(forms)


def irregular_forms(word: str) -> list[str]:
    """forgetted → forgot, forgotten; loafs → loaves."""
    ending = "ed" if word.endswith("ed") else "s"
    bare = word.removesuffix(ending)
    stems = (bare, bare + "e", bare[:-1]) if ending == "ed" else (bare,)
    found = (_irregular().get((stem, ending), []) for stem in stems if word.endswith(ending))
    return next((forms for forms in found if forms), [])


def _letter_sets(words: Sequence[str]) -> np.ndarray:
    """For each word, a bit for each letter that it has."""
    codes = np.array(words, "S").view(np.uint8).reshape(len(words), -1)
    sets: np.ndarray = np.bitwise_or.reduce(np.uint32(1) << (codes & 31), axis=1) >> 1
    return sets


@cache
def _words() -> tuple[list[str], np.ndarray, np.ndarray]:
    words = sorted(w for w in british_words() if w.isalpha() and w.isascii() and w.islower())
    return words, np.fromiter(map(len, words), np.int8), _letter_sets(words)


def _near(word: str) -> list[str]:
    words, lengths, letters = _words()
    reach, own = 1 + (len(word) > 3) + (len(word) > 7), _letter_sets([word])
    possible = (abs(lengths - len(word)) <= 2) & (np.bitwise_count(letters ^ own) <= reach + 1)
    choices = [words[index] for index in np.flatnonzero(possible).tolist()]
    found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=reach, limit=_NEAREST)
    return [other for other, _, _ in found]


def candidates(tokenizer: T5Tokenizer, word: str) -> list[str]:
    """Near words, splits into two, and other forms. Words of few tokens are the common ones."""
    halves = ((word[:at], word[at:]) for at in range(1, len(word) - 1))
    contracted = [f"{word[:-2]}n't"] * word.endswith("nt")
    near = [*_near(word), *filter(is_word, [*irregular_forms(word), *contracted])]
    near += [
        f"{a} {b}" for a, b in halves if (len(a) > 1 or a == "a") and is_word(a) and is_word(b)
    ]
    costs = {
        tokens.text: distance(word, tokens.text)
        + 0.2 * stray_letters(word, tokens.text)
        + 0.6 * (len(tokens.ids) - tokens.text.startswith("a "))  # T5 spells "a" in two.
        + 0.4 * (tokens.text[0] != word[0])
        for tokens in tokenizer.encode(near)
    }
    return sorted(costs, key=costs.__getitem__)[:_CANDIDATES]
