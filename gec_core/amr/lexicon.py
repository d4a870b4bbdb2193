"""How a word's spelling leads to a concept.

The parser predicts templates, not concepts, so that it can parse words it has never seen:

    wants   <lemma>-01  want-01        teacher  <root>-01  teach-01
    Oslo    "<word>"    "Oslo"         three    <number>   3
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import regex

from gec_core.amr.graph import Node
from gec_core.spacy_model import load_spacy
from gec_core.text.words import Word

_SENSE = regex.compile(r"-\d\d$")
_CONSTANT = "="  # Marks the template of a constant.


def _count(words: str, start: int, step: int = 1) -> dict[str, str]:
    return {word: str(start + step * place) for place, word in enumerate(words.split())}


_NUMBERS = {
    **_count("zero one two three four five six seven eight nine ten eleven twelve", 0),
    **_count("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13),
    **_count("twenty thirty forty fifty sixty seventy eighty ninety hundred", 20, 10),
    **_count("first second third fourth fifth sixth seventh eighth ninth tenth", 1),
    **_count("january february march april may june july august september", 1),
    **_count("october november december", 10),
    **_count("once twice", 1),
    "dozen": "12",
    "thousand": "1000",
    "million": "1000000",
    "billion": "1000000000",
}


class Form(NamedTuple):
    """A word as written, and its lemma in lower case."""

    text: str
    lemma: str

    @property
    def number(self) -> str | None:
        digits = regex.fullmatch(r"([0-9][0-9,]*(?:\.[0-9]+)?)(?:st|nd|rd|th|s)?", self.text)
        return digits[1].replace(",", "") if digits else _NUMBERS.get(self.lemma)


def word_forms(sentences: Sequence[Sequence[Word]]) -> list[list[Form]]:
    from spacy.tokens import Doc

    nlp = load_spacy()
    docs = (Doc(nlp.vocab, [w.text.replace("’", "'") for w in words]) for words in sentences)
    tagged = nlp.pipe(docs, disable=["parser"], batch_size=64)
    return [[Form(token.text, token.lemma_.lower()) for token in doc] for doc in tagged]


def stem(label: str) -> str:
    """A concept without its sense, or a constant without its quotes, in lower case."""
    return _SENSE.sub("", label).strip('"').lower()


def is_constant(template: str) -> bool:
    return template.startswith(_CONSTANT)


@dataclass(frozen=True)
class Lexicon:
    roots: dict[str, str]  # From a lemma to the stem of its usual concept: death → die.
    frames: frozenset[str]  # The numbered concepts that exist.

    @cached_property
    def derived(self) -> dict[str, tuple[str]]:
        """The roots, as the aligner takes them."""
        return {lemma: (root,) for lemma, root in self.roots.items()}

    def _stems(self, form: Form) -> dict[str, str]:
        root = self.roots.get(form.lemma) or form.lemma.removesuffix("ly")
        return {"<lemma>": form.lemma, "<root>": root, "<word>": form.text.lower()}

    def template(self, node: Node, form: Form) -> str:
        """The most general template that gives `node` from this word."""
        if node.constant:
            general = {form.number: "<number>", f'"{form.text}"': '"<word>"'}
            return _CONSTANT + general.get(node.label, node.label)
        plain = _SENSE.sub("", node.label)
        name = next((name for name, text in self._stems(form).items() if text == plain), plain)
        return name + node.label[len(plain) :]

    def label(self, templates: Sequence[str], form: Form) -> str:
        """Fill in the first of `templates` that gives a frame that exists, or no frame."""
        labels = [self._fill(template, form) for template in templates]
        real = (label for label in labels if label in self.frames or not _SENSE.search(label))
        return next(real, labels[0])

    def _fill(self, template: str, form: Form) -> str:
        if is_constant(template):
            quoted = json.dumps(form.text, ensure_ascii=False)
            quoted = regex.sub(r"[\s\x85]", " ", quoted)  # PENMAN is read line by line.
            general = {"<number>": form.number or quoted, '"<word>"': quoted}
            return general.get(template[1:], template[1:])
        for name, text in self._stems(form).items():
            if template.startswith(name):
                return (regex.sub(r"[^\p{L}\p{N}-]", "", text) or "thing") + template[len(name) :]
        return template
