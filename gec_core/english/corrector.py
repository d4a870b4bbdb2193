"""From English sentences to typed, explained and guarded proposals."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex
from spacy.tokens import Token

from gec_core.amr.reading import read_graphs
from gec_core.downloads import base_folder
from gec_core.english.annotation import Difference, differences_of
from gec_core.english.decoding import rewrite_all, second_opinions
from gec_core.english.drafting import trusting_decode
from gec_core.english.evidence import evidence_for, lookup_evidence
from gec_core.english.graph_source import GraphSource
from gec_core.english.groups import group_numbers
from gec_core.english.guards import in_dialect, is_unsafe
from gec_core.english.model import AmrGec
from gec_core.english.reasons import reason_for
from gec_core.english.rewrite import Lookup, Rewrite
from gec_core.english.spelling import mend_spelling
from gec_core.english.wording import explain
from gec_core.runtime.device import choose_backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.weights import Base, Trained
from gec_core.text.calibration import Proposal
from gec_core.text.dialect import AMERICAN, respell
from gec_core.text.edits import Edit, apply_edits
from gec_core.text.guards import is_rewrite
from gec_core.text.language import ENGLISH
from gec_core.text.options import Request
from gec_core.text.view import View
from gec_core.text.words import split_words

_STRAIGHT = str.maketrans("‘’´“”„", "'''\"\"\"")
_HEADING = 5  # A line of fewer words than this needs no full stop.


def _plain(char: str) -> str:
    """A character without its accent or curl. T5 lacks many of those, and other alphabets."""
    bare = unicodedata.normalize("NFD", char.translate(_STRAIGHT))[0]
    if bare.isascii():
        return char if char == "é" else bare
    return "X" if bare.isalpha() and "LATIN" not in unicodedata.name(bare, "") else char


class EnglishCorrector:
    """A `second` corrector says how likely it finds this one's edits, which is good evidence."""

    def __init__(
        self, model: AmrGec, source: GraphSource, second: "EnglishCorrector | None" = None
    ) -> None:
        self.model, self.source, self.second = model, source, second

    @classmethod
    def load(cls, trained: Trained, second: "EnglishCorrector | None" = None) -> "EnglishCorrector":
        settings, backend = trained.settings, choose_backend()
        model = AmrGec(Base(base_folder(settings["base"])), settings)
        model.load_state_dict(trained.tensors)
        prepare(model, backend)
        if second:
            return cls(model, replace(second.source, reader=second.model.lower), second)
        return cls(model, GraphSource.load(settings, backend))

    def propose(self, requests: Sequence[Request]) -> list[list[Proposal] | None]:
        """The proposals for each sentence, or None where the model wrote another sentence."""
        views = [View.of(request.sentence, _plain, space=" ") for request in requests]
        graphs = self.source.preferring(
            (view.text, read_graphs(request.graph)[0])
            for view, request in zip(views, requests, strict=True)
            if request.graph
        )
        texts = [view.text for view in views]
        rewrites = rewrite_all(self.model, texts, graphs, trusting_decode, mend_spelling)
        found: list[list[Proposal] | None] = [
            None if is_rewrite(r.source.text, r.output.text) else [] for r in rewrites
        ]
        changed = [
            index
            for index, rewrite in enumerate(rewrites)
            if found[index] is not None and "" != rewrite.source.text != rewrite.output.text != ""
        ]
        if self.second:
            reviewed = second_opinions(
                self.second.model, replace(graphs, reader=None), [rewrites[i] for i in changed]
            )
            for index, rewrite in zip(changed, reviewed, strict=True):
                rewrites[index] = rewrite
        pairs = [(texts[index], rewrites[index].output.text) for index in changed]
        splits = dict(zip(changed, differences_of(pairs), strict=True))
        missed = {
            index: lookups
            for index, rewrite in enumerate(rewrites)
            if found[index] is not None and (lookups := _missed(rewrite, splits.get(index, [])))
        }
        for index, split in splits.items():
            row = requests[index], views[index], rewrites[index]
            found[index] = _proposals(*row, split, missed.get(index, []))
        pairs = [(texts[index], _respelled(texts[index], own)) for index, own in missed.items()]
        for index, split in zip(missed, differences_of(pairs), strict=True):
            row = requests[index], views[index], rewrites[index]
            found[index] = [*(found[index] or []), *_looked_up(*row, split)]
        for request, proposals in zip(requests, found, strict=True):
            if request.chosen and proposals is not None:
                proposals += list(_respellings(request, [proposal.edit for proposal in proposals]))
        return found


def _missed(rewrite: Rewrite, found: Sequence[Difference]) -> list[Lookup]:
    """The chosen spellings that are not already edits of the model's."""
    made = {(*difference.old_chars, difference.new_text.lower()) for difference in found}
    return [lookup for lookup in rewrite.lookups if (*lookup[:2], lookup.word.lower()) not in made]


def _respelled(text: str, lookups: Sequence[Lookup]) -> str:
    return apply_edits(text, (Edit(*lookup[:3]) for lookup in lookups))


def _proposals(
    request: Request,
    view: View,
    rewrite: Rewrite,
    found: Sequence[Difference],
    overruling: Sequence[Lookup],
) -> list[Proposal]:
    proposals, dropped = [], set()
    for difference, group in zip(found, group_numbers(found), strict=True):
        overruled = any(lookup in overruling for lookup in rewrite.lookups_in(difference.old_chars))
        edit = None if overruled else _edit(request, view, rewrite, difference)
        if edit:
            edit, evidence = replace(edit, group=group), evidence_for(rewrite, difference, found)
            if not (difference.old_text + difference.new_text).strip():
                # Annotators mend spacing too seldom to calibrate on, so the model's word stands.
                edit, evidence = replace(edit, confidence=evidence["whole"]), {}
            proposals.append(Proposal(edit, evidence))
        else:
            dropped.add(group)
    return [proposal for proposal in proposals if proposal.edit.group not in dropped]


def _looked_up(
    request: Request, view: View, rewrite: Rewrite, found: Sequence[Difference]
) -> list[Proposal]:
    """The proposals for the dictionary's words. Each stands alone."""
    proposals = []
    for difference in found:
        lookups = rewrite.lookups_in(difference.old_chars)
        if lookups and (edit := _edit(request, view, rewrite, difference)):
            evidence = lookup_evidence(rewrite, lookups[0])
            proposals.append(Proposal(replace(edit, group=-1 - edit.start), evidence))
    return proposals


def _edit(request: Request, view: View, rewrite: Rewrite, difference: Difference) -> Edit | None:
    """The edit on the writer's own sentence, or None if a guard drops it."""
    proposed = Edit(*difference.old_chars, difference.new_text, ENGLISH, difference.type)
    ends_heading = proposed.start == len(view.text) and len(view.text.split()) < _HEADING
    looked_up = difference.old_chars in [lookup[:2] for lookup in rewrite.lookups]
    if ends_heading and proposed.replacement == ".":
        return None
    if is_unsafe(view.text, proposed, no_name=looked_up and difference.old_text.istitle()):
        return None
    spelled = in_dialect(proposed, difference.old_text, request.variety)
    edit = view.carry_back(spelled) if spelled else None
    if not edit:
        return None
    old = request.sentence[edit.start : edit.end]
    if any(char.isalpha() and _plain(char) != char for char in unicodedata.normalize("NFC", old)):
        return None  # The model never saw this letter.
    if "’" in request.sentence and "'" not in request.sentence:
        edit = replace(edit, replacement=edit.replacement.replace("'", "’"))
    reason, named = reason_for(difference)
    words = {role: _as_written(word, view) for role, word in named.items()}
    return replace(
        edit, explanation=explain(reason, old, edit.replacement, words, request.explain_in)
    )


def _as_written(word: str | Token, view: View) -> str:
    """The writer's own text for a token, which the model may have seen as a stand-in."""
    if isinstance(word, str):
        return word
    found = regex.finditer(rf"(?<!\w){regex.escape(word.text)}(?!\w)", view.text)
    nearest = min(found, key=lambda match: abs(match.start() - word.idx), default=None)
    if not nearest:
        return word.text
    return view.original[view.spans[nearest.start()][0] : view.spans[nearest.end() - 1][1]]


def _respellings(request: Request, taken: Sequence[Edit]) -> Iterator[Proposal]:
    """Edits for the words that are not in the dialect that the writer chose."""
    dialect = request.variety or AMERICAN
    for text, start, end in split_words(request.sentence):
        new = respell(text, dialect)
        name = start > 0 and text[0].isupper()
        if new != text and not name and not any(edit.overlaps(start, end) for edit in taken):
            explanation = explain(dialect, text, new, {}, request.explain_in)
            yield Proposal(
                Edit(start, end, new, ENGLISH, "R:SPELL", 1.0, -1 - start, explanation), {}
            )
