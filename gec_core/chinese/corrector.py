"""From Chinese sentences to typed, explained and guarded proposals, in the writer's script."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import rjieba

from gec_core.chinese.edit_types import edit_type, word_span
from gec_core.chinese.guards import is_unsafe, same_but_for_variants, untouchable
from gec_core.chinese.judge import Judge
from gec_core.chinese.model import ChineseModel
from gec_core.chinese.review import Reviewed, review
from gec_core.chinese.script_slips import script_slips
from gec_core.chinese.sentence import Sentence
from gec_core.chinese.wording import explain
from gec_core.downloads import base_folder
from gec_core.runtime.device import choose_backend
from gec_core.runtime.weights import Base, Trained, load_trained
from gec_core.text.calibration import Proposal
from gec_core.text.edits import Edit, apply_edits
from gec_core.text.language import CHINESE
from gec_core.text.options import Request, weights_name

# The decoder offers more than it believes, since the judge will weed the offers.
_BOLDNESS = 1.5
_OPTIONS = 8


def build_model(trained: Trained, base: Base) -> ChineseModel:
    model = ChineseModel(base, trained.settings)
    model.load_state_dict(trained.tensors)
    model.reader.prepare_with(model, model.reader.encoder, choose_backend())
    return model


class ChineseCorrector:
    def __init__(self, model: ChineseModel, decoder: str, judge: Judge) -> None:
        self.model, self.decoder, self.judge = model, decoder, judge

    @classmethod
    def load(cls, name: str) -> "ChineseCorrector":
        base = Base(base_folder("bert-base-chinese"))
        model = build_model(load_trained(weights_name(name)), base)
        judge = Judge(base, model.reader)
        model.reader.prepare_with(judge, judge.layers, choose_backend())
        return cls(model, name.split("-")[1], judge)

    def propose(self, requests: Sequence[Request]) -> list[list[Proposal] | None]:
        sentences = [Sentence.of(request) for request in requests]
        texts = [sentence.simplified for sentence in sentences]
        decoded = self.model.decode(texts, self.decoder, boldness=_BOLDNESS, options=_OPTIONS)
        reviewed = review(self.judge, texts, decoded, _BOLDNESS)
        slips = script_slips(self.judge, sentences)
        return [list(self._proposals(*row)) for row in zip(sentences, reviewed, slips, strict=True)]

    def _proposals(
        self, sentence: Sentence, reviewed: Sequence[Reviewed], slips: Sequence[Edit]
    ) -> Iterator[Proposal]:
        alphabet, simplified = self.model.reader.alphabet, sentence.simplified
        spans = untouchable(simplified, alphabet.places) if reviewed or slips else []
        found = []
        for change, evidence in reviewed:
            edit = Edit(change.start, change.end, change.replacement, CHINESE)
            # A slip of script is surer than a change that the decoder itself doubts.
            outranked = evidence["likely"] < 0.5 and any(s.overlaps(*change[:2]) for s in slips)
            if not outranked and not is_unsafe(simplified, edit, spans):
                edit = replace(edit, type=edit_type(simplified, edit, alphabet.shapes))
                found.append(
                    (edit, sentence.in_script(edit), evidence | _traits(simplified, edit, reviewed))
                )
        for slip in slips:
            named = any(slip.overlaps(*span) for span in spans) and not sentence.request.chosen
            if not named and not any(slip.overlaps(edit.start, edit.end) for edit, _, _ in found):
                found.append((replace(slip, replacement=simplified[slip.start]), slip, {}))
        groups = _groups(simplified, [edit for edit, _, _ in found])
        for (plain, edit, evidence), group in zip(found, groups, strict=True):
            old = sentence.view.text[edit.start : edit.end]
            carried = sentence.view.carry_back(replace(edit, group=group))
            if carried and not (evidence and same_but_for_variants(old, edit.replacement)):
                yield Proposal(
                    replace(carried, explanation=_explain(sentence, plain, edit)), evidence
                )


def _traits(simplified: str, edit: Edit, reviewed: Sequence[Reviewed]) -> dict[str, float]:
    old = simplified[edit.start : edit.end]
    around = simplified[max(edit.start - len(old), 0) : edit.end + len(old)]
    apart = [
        max(c.start - edit.end, edit.start - c.end)
        for c, _ in reviewed
        if c[:2] != (edit.start, edit.end)
    ]
    words = (rjieba.cut(text, False) for text in (simplified, apply_edits(simplified, [edit])))
    before, after = (sum(len(word) == 1 for word in own) for own in words)
    return {
        "constant": 1.0,
        # A wrong character breaks a dictionary word into single characters.
        f"{edit.type[0]}: fewer lone characters": max(min(before - after, 2), -2),
        "repeated": not edit.replacement and old * 2 in around,
        edit.type: 1.0,
        "characters": math.log(max(edit.end - edit.start, len(edit.replacement))),
        "near another": min(apart, default=99) <= 3,
        "other edits": math.log1p(len(apart)),
    }


def _groups(simplified: str, edits: Sequence[Edit]) -> list[int]:
    """A deletion and an insertion of the same characters are one move."""
    texts = [(simplified[edit.start : edit.end], edit.replacement) for edit in edits]
    return [
        min(index, texts.index((new, old))) if not (old and new) and (new, old) in texts else index
        for index, (old, new) in enumerate(texts)
    ]


def _explain(sentence: Sentence, plain: Edit, edit: Edit) -> str:
    """Name the whole word around the edit, with a neighbour if it has none of its own."""
    text, end = sentence.view.text, edit.start + len(edit.replacement)
    edited = apply_edits(sentence.simplified, [plain])
    left, right = word_span(edited, edit.start, end)
    if (left, right) == (edit.start, end) and edit.type[0] in "MR":
        before = edit.start > 0 and edited[edit.start - 1].isalpha()
        left, right = word_span(edited, edit.start - before, end + (not before))
    lead, trail = text[left : edit.start], text[edit.end : edit.end + right - end]
    old = text[edit.start : edit.end]
    was, word = lead + old + trail, lead + edit.replacement + trail
    return explain(edit, old, was, word, sentence.request.explain_in, sentence.script)
