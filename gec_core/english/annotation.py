"""Split the difference between two sentences into typed edits, with ERRANT."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import errant
import regex
import torch
from rapidfuzz.distance import Levenshtein
from spacy.tokens import Doc, Span
from thinc.api import NumpyOps

from gec_core.spacy_model import load_spacy
from gec_core.text.dialect import is_word

SPACING = "R:ORTH"
_MOVED_OVER = 4  # Changes with no more tokens than this between them may be one move.
_MISLED = ("R:MORPH", "R:SPELL", "R:OTHER", "R:NOUN", "R:VERB", "R:NOUN:NUM")
_JOINED_BEFORE = regex.compile(r"[\p{L}']+$", regex.REVERSE)
_JOINED_AFTER = regex.compile(r"[\p{L}']+")


@dataclass(frozen=True)
class Difference:
    """The tokens `old` became `new`. The character spans also cover any space that changes."""

    type: str
    old: Span
    new: Span
    old_chars: tuple[int, int]
    new_chars: tuple[int, int]
    texts: tuple[str, str]  # The two sentences.

    @property
    def category(self) -> str:
        """The type without its M:, U: or R:."""
        return self.type[2:]

    @property
    def old_text(self) -> str:
        return self.texts[0][slice(*self.old_chars)]

    @property
    def new_text(self) -> str:
        return self.texts[1][slice(*self.new_chars)]


class _TorchProducts(NumpyOps):  # type: ignore[misc]
    """spaCy's own matrix products take a third of its time, and PyTorch's are far quicker."""

    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        left, right = torch.from_numpy(x.T if trans1 else x), torch.from_numpy(y.T if trans2 else y)
        return torch.mm(left, right, out=None if out is None else torch.from_numpy(out)).numpy()


@cache
def annotator() -> Any:
    nlp = load_spacy()
    for layer in nlp.get_pipe("tok2vec").model.walk():  # type: ignore[attr-defined]
        layer.ops = _TorchProducts()
    return errant.load("en", nlp)


def differences_of(pairs: Sequence[tuple[str, str]]) -> list[list[Difference]]:
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    docs = dict(zip(texts, tag(texts), strict=True))
    return [differences(docs[source], docs[target]) for source, target in pairs]


def tag(texts: Sequence[str]) -> list[Doc]:
    return list(annotator().nlp.pipe(texts, batch_size=64)) if texts else []


def differences(source: Doc, target: Doc) -> list[Difference]:
    """Edits in order, which together turn one text exactly into the other."""
    texts = source.text, target.text
    edits = [
        annotator().import_edit(source, target, part, min=False)
        for span in _changed_spans(source, target)
        for part in _comma_apart(source, target, span)
    ]
    found: list[Difference] = []
    done = (0, 0)
    for edit, following in zip(edits, [*edits[1:], None], strict=False):
        found += _spacing(source, target, done, edit.o_start)
        # An edit owns the space before it, and the space after unless another edit follows.
        touches = following is not None and following.o_start == edit.o_end
        old, new = source[edit.o_start : edit.o_end], target[edit.c_start : edit.c_end]
        old_chars = _chars(source, edit.o_start, edit.o_end, space_after=not touches)
        new_chars = _chars(target, edit.c_start, edit.c_end, space_after=not touches)
        found.append(Difference(_type(edit.type, old, new), old, new, old_chars, new_chars, texts))
        done = (edit.o_end, edit.c_end)
    found += _spacing(source, target, done, len(source))
    return list(_merge_overlaps([_whole_words(_trim(difference)) for difference in found]))


def _changed_spans(source: Doc, target: Doc) -> Iterator[list[int]]:
    """ERRANT's edits, as token offsets. Its aligner is slow, so it sees only what differs."""
    steps = Levenshtein.opcodes(*(doc.to_array("ORTH").tolist() for doc in (source, target)))
    stretches: list[list[int]] = []
    for step in (step for step in steps if step.tag != "equal"):
        if stretches and step.src_start - stretches[-1][1] <= _MOVED_OVER:
            stretches[-1][1::2] = step.src_end, step.dest_end
        else:
            stretches.append([step.src_start, step.src_end, step.dest_start, step.dest_end])
    for old, old_end, new, new_end in stretches:
        old, new = (old - 1, new - 1) if old and new else (old, new)
        alignment = annotator().align(source[old : old_end + 1], target[new : new_end + 1])
        for edit in annotator().merge(alignment):
            yield [old + edit.o_start, old + edit.o_end, new + edit.c_start, new + edit.c_end]


def _comma_apart(source: Doc, target: Doc, span: list[int]) -> list[list[int]]:
    """ERRANT may join a new comma to the mended word after it. They are two lessons."""
    old, old_end, new, new_end = span
    if old < old_end and new_end - new > 1 and target[new].text == "," and not source[old].is_punct:
        return [[old, old, new, new + 1], [old, old_end, new + 1, new_end]]
    return [span]


def _type(errant_type: str, old: Span, new: Span) -> str:
    """ERRANT's type, unless the error misled its tagger: "my dog like" is no misspelling."""
    if len(old) != 1 or len(new) != 1 or errant_type not in _MISLED:
        return errant_type
    was, word = old[0].lower_, new[0]
    if (word.tag_ == "VBZ" and was == word.lemma_) or (
        word.tag_ == "VBP" and was == word.lower_ + "s"
    ):
        return "R:VERB:SVA"
    if word.tag_ == "NNS" and was in (word.lemma_, word.lemma_ + "s") and was != word.lower_:
        return "R:NOUN:NUM" if was == word.lemma_ else "R:NOUN:INFL"
    irregular = (
        word.pos_ == "VERB" and not is_word(was) and not word.lower_.endswith(("ed", "ing", "s"))
    )
    regularised = was.endswith("ed") and was[:2] in (word.lemma_[:2], word.lower_[:2])
    return "R:VERB:INFL" if irregular and regularised else errant_type


def _chars(doc: Doc, start: int, end: int, *, space_after: bool) -> tuple[int, int]:
    def end_of(index: int) -> int:
        return doc[index - 1].idx + len(doc[index - 1]) if index else 0

    return end_of(start), doc[end].idx if space_after and end < len(doc) else end_of(end)


def _spacing(source: Doc, target: Doc, start: tuple[int, int], end: int) -> Iterator[Difference]:
    """ERRANT compares tokens, so it does not see a space go missing after a comma."""
    for i in range(start[0], end - 1):
        j = i - start[0] + start[1]
        if source[i].whitespace_ != target[j].whitespace_:
            spans = (
                _chars(source, i + 1, i + 1, space_after=True),
                _chars(target, j + 1, j + 1, space_after=True),
            )
            yield Difference(
                SPACING, source[i : i + 2], target[j : j + 2], *spans, (source.text, target.text)
            )


def _shift(difference: Difference, start: int, end: int) -> Difference:
    old, new = difference.old_chars, difference.new_chars
    return replace(
        difference,
        old_chars=(old[0] + start, old[1] + end),
        new_chars=(new[0] + start, new[1] + end),
    )


def _trim(difference: Difference) -> Difference:
    if difference.old_text[:1] == difference.new_text[:1] == " ":
        difference = _shift(difference, 1, 0)
    if difference.old_text[-1:] == difference.new_text[-1:] == " ":
        difference = _shift(difference, 0, -1)
    return difference


def _whole_words(difference: Difference) -> Difference:
    """To ERRANT "don't" is two tokens; to a reader it is one word."""
    texts = (difference.old_text, difference.new_text)
    sentence, (start, end) = difference.texts[0], difference.old_chars
    before = any(_JOINED_AFTER.match(t) for t in texts) and _JOINED_BEFORE.search(
        sentence, 0, start
    )
    after = any(_JOINED_BEFORE.search(t) for t in texts) and _JOINED_AFTER.match(sentence, end)
    left, right = before[0].lstrip("'") if before else "", after[0].rstrip("'") if after else ""
    target, (new_start, new_end) = difference.texts[1], difference.new_chars
    left = left if target.endswith(left, 0, new_start) else ""
    right = right if target.startswith(right, new_end) else ""
    return _shift(difference, -len(left), len(right))


def _merge_overlaps(found: Sequence[Difference]) -> Iterator[Difference]:
    """Join edits that touch with no space between: apart, they would run words together."""
    held = None
    for difference in found:
        if held and _run_together(held, difference):
            held = replace(
                held if held.category != "PUNCT" else difference,
                old_chars=(held.old_chars[0], max(held.old_chars[1], difference.old_chars[1])),
                new_chars=(held.new_chars[0], max(held.new_chars[1], difference.new_chars[1])),
            )
        else:
            yield from [held] if held else []
            held = difference
    yield from [held] if held else []


def _run_together(first: Difference, second: Difference) -> bool:
    gap = second.old_chars[0] - first.old_chars[1]
    if gap:
        return gap < 0
    # A mark put after a mended word, or taken from after it, stands well by itself.
    mark = second.category == "PUNCT" and not (second.old_text + second.new_text)[:1].isalpha()
    return not (
        mark and first.old_text and first.new_text and " " not in second.old_text + second.new_text
    )
