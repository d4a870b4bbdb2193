"""Find the edits of a sentence that are right only together."""

from collections.abc import Sequence
from itertools import combinations

from spacy.tokens import Span

from gec_core.english.annotation import Difference

# For a relation between two words, the kinds of edit by which they change together.
_AGREEMENT = {
    "det": {"DET", "NOUN:NUM"},
    "nsubj": {"NOUN:NUM", "VERB:SVA", "PRON"},
    "nsubjpass": {"NOUN:NUM", "VERB:SVA", "PRON"},
    "attr": {"NOUN:NUM", "VERB:SVA"},
    "aux": {"VERB:TENSE", "VERB:FORM", "VERB:SVA", "VERB"},
    "auxpass": {"VERB:TENSE", "VERB:FORM", "VERB:SVA", "VERB"},
    "pcomp": {"PREP", "VERB:FORM", "PART"},
    "prep": {"VERB", "PREP"},
    "prt": {"VERB", "PART"},
}
_SURFACE = {"SPELL", "ORTH", "PUNCT", "NOUN:INFL", "VERB:INFL"}
_NEAR = 8  # tokens


def group_numbers(found: Sequence[Difference]) -> list[int]:
    """A number for each difference, shared by those that depend on each other."""
    groups = list(range(len(found)))
    for (i, first), (j, second) in combinations(enumerate(found), 2):
        if any(test(first, second) for test in (_is_move, _agree, _side_by_side, _enclose_name)):
            groups = [groups[i] if group == groups[j] else group for group in groups]
    return groups


def _words(span: Span) -> set[str]:
    return {token.lemma_.lower() for token in span if token.is_alpha and token.pos_ != "DET"}


def _is_move(first: Difference, second: Difference) -> bool:
    """A word leaves one place and turns up in the other."""
    return second.old.start - first.old.end <= _NEAR and any(
        (_words(one.old) - _words(one.new)) & (_words(other.new) - _words(other.old))
        for one, other in ((first, second), (second, first))
    )


def _agree(first: Difference, second: Difference) -> bool:
    kinds = {first.category, second.category}
    for one, other in ((first.old, second.old), (first.new, second.new)):
        for word, head in [(a, b) for a in one for b in other] + [
            (b, a) for a in one for b in other
        ]:
            related = word.head == head or (head.dep_.startswith("aux") and word.head == head.head)
            if related and kinds <= _AGREEMENT.get(word.dep_, set()):
                return True
    return False


def _enclose_name(first: Difference, second: Difference) -> bool:
    between = first.new.doc[first.new.end : second.new.start]
    return first.new_text == second.new_text == "," and all(token.is_title for token in between)


def _side_by_side(first: Difference, second: Difference) -> bool:
    """Neighbouring edits rebuild one phrase, unless one only mends how a word is written."""
    if first.old.end != second.old.start:
        return False
    if first.category == "PUNCT" and second.category == "ORTH":
        return True  # A capital that follows from the mark before it.
    return _SURFACE.isdisjoint((first.category, second.category))
