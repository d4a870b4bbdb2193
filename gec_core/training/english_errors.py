"""Make up errors in English, of the kinds that the learner corpora hold too few of.

Those are misspellings, regular endings on irregular words, and plain slips of agreement.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from gec_core.corpora import Pair
from gec_core.text.dialect import is_word

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_PRESENT = {"is": "are", "are": "is", "was": "were", "were": "was", "has": "have", "have": "has"}
_PRESENT |= {"does": "do", "do": "does"}
_PREPOSITIONS = ("of", "in", "on", "at", "to", "for", "with", "from", "about")


class EnglishErrors:
    def __init__(self, misspellings: Iterable[Pair]) -> None:
        self.misspellings: dict[str, list[str]] = defaultdict(list)
        for pair in misspellings:
            wrong, right = pair.source, pair.targets[0]
            close = abs(len(wrong) - len(right)) <= 2 and wrong[:1] == right[:1]
            if close and wrong.isalpha() and wrong.islower() and not is_word(wrong):
                self.misspellings[right].append(wrong)

    def corrupt(self, doc: "Doc", rng: random.Random) -> str:
        """The text of a tagged sentence with one error more, if any kind fits it."""
        kinds: dict[Callable[[Token, random.Random], str | None], float] = {
            self._misspell: 3,
            _regularise: 6,
            _disagree: 2.5,
            _singular: 1.5,
            _verb_form: 1.5,
            _drop_article: 0.7,
            _other_preposition: 0.7,
        }
        # A weighted shuffle: take the first kind that some word of the sentence allows.
        for kind in sorted(kinds, key=lambda kind: rng.expovariate(kinds[kind])):
            for token in rng.sample(list(doc), len(doc)):
                wrong = kind(token, rng) if token.is_lower and token.is_alpha else None
                if wrong is not None and wrong != token.text:
                    end = token.idx + len(token.text if wrong else token.text_with_ws)
                    return doc.text[: token.idx] + wrong + doc.text[end:]
        return doc.text

    def _misspell(self, token: "Token", rng: random.Random) -> str | None:
        word = token.text
        if len(word) < 5 or not is_word(word):
            return None
        if word in self.misspellings and rng.random() < 0.6:
            return rng.choice(self.misspellings[word])
        at = rng.randrange(1, len(word) - 1)
        slips = [
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + re.sub("[aeiou]", rng.choice("aeiou"), word[at:], count=1),
            re.sub(r"(.)\1", r"\1", word, count=1),
        ]
        slips = [slip for slip in slips if not is_word(slip)]
        return rng.choice(slips) if slips else None


def _regularise(token: "Token", rng: random.Random) -> str | None:
    """made → maked, babies → babys, bigger → biger."""
    lemma = token.lemma_
    if lemma in ("be", "have", "do", "say") or (lemma in ("get", "go") and rng.random() < 0.7):
        return None
    if token.tag_ in ("VBD", "VBN"):
        doubled = lemma + lemma[-1] if re.search("[^aeiou][aeiou][tnm]$", lemma) else lemma
        wrong = rng.choice((lemma, doubled)).removesuffix("e") + "ed"
    elif token.tag_ in ("NNS", "VBZ"):
        wrong = lemma + "s"
    else:
        return None
    return wrong if wrong != token.text and lemma.isalpha() else None


def _disagree(token: "Token", _: random.Random) -> str | None:
    if token.tag_ not in ("VBZ", "VBP", "VBD"):
        return None
    return _PRESENT.get(token.text, token.lemma_ if token.tag_ == "VBZ" else None)


def _singular(token: "Token", _: random.Random) -> str | None:
    """Only where a word before it shows that the noun must be plural."""
    before = token.doc[max(token.i - 2, 0) : token.i]
    counted = any(
        w.tag_ == "CD" or w.lower_ in ("many", "several", "few", "these", "both") for w in before
    )
    return token.lemma_ if token.tag_ == "NNS" and counted else None


def _verb_form(token: "Token", rng: random.Random) -> str | None:
    """can go → can goes, has gone → has go, enjoy going → enjoy go."""
    if token.lemma_ == "be" or token.i == 0:
        return None
    if token.tag_ == "VB":
        forms = [
            token.text + "s",
            token.text.removesuffix("e") + "ed",
            token.text.removesuffix("e") + "ing",
        ]
        return next((form for form in rng.sample(forms, 3) if is_word(form)), None)
    after_helper = token.nbor(-1).pos_ in ("AUX", "ADP", "VERB")
    return token.lemma_ if token.tag_ in ("VBN", "VBG") and after_helper else None


def _drop_article(token: "Token", _: random.Random) -> str | None:
    return "" if token.text in ("a", "an") else None


def _other_preposition(token: "Token", rng: random.Random) -> str | None:
    chosen_by_word = token.i and token.nbor(-1).pos_ in ("VERB", "ADJ") and token.tag_ == "IN"
    return rng.choice(_PREPOSITIONS) if chosen_by_word and token.text in _PREPOSITIONS else None
