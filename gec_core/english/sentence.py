"""One English sentence, on its way from a model's rewrite to typed and guarded proposals."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import regex
from spacy.tokens import Token

from gec_core.english.annotation import Difference
from gec_core.english.evidence import evidence_for, lookup_evidence
from gec_core.english.groups import group_numbers
from gec_core.english.guards import in_dialect, is_unsafe
from gec_core.english.reasons import reason_for
from gec_core.english.rewrite import Lookup, Rewrite
from gec_core.english.wording import explain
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


def view_of(request: Request) -> View:
    return View.of(request.sentence, _plain, space=" ")


@dataclass
class Sentence:
    request: Request
    view: View
    rewrite: Rewrite
    changes: Sequence[Difference] = field(default_factory=list)  # The model's.
    spellings: Sequence[Difference] = field(default_factory=list)  # The dictionary's.

    @property
    def refused(self) -> bool:
        """Whether the model wrote another sentence."""
        return is_rewrite(self.view.text, self.rewrite.output.text)

    @property
    def changed(self) -> bool:
        return "" != self.view.text != self.rewrite.output.text != "" and not self.refused

    @property
    def missed(self) -> list[Lookup]:
        """The chosen spellings that are not among the model's own changes."""
        made = {(*change.old_chars, change.new_text.lower()) for change in self.changes}
        return [o for o in self.rewrite.lookups if (o.start, o.end, o.word.lower()) not in made]

    @property
    def respelled(self) -> str:
        return apply_edits(self.view.text, (Edit(*lookup[:3]) for lookup in self.missed))

    def proposals(self) -> list[Proposal]:
        found = [*self._from_model(), *self._from_dictionary()]
        if self.request.chosen:
            found += list(_respellings(self.request, [proposal.edit for proposal in found]))
        return found

    def _from_model(self) -> list[Proposal]:
        """A change gives way to the dictionary's, and takes its group along."""
        proposals, dropped = [], set()
        for change, group in zip(self.changes, group_numbers(self.changes), strict=True):
            place = Edit(*change.old_chars, "")
            overruled = any(place.overlaps(*other.old_chars) for other in self.spellings)
            if overruled or not (edit := self._edit(change)):
                dropped.add(group)
                continue
            evidence = evidence_for(self.rewrite, change, self.changes)
            if not (change.old_text + change.new_text).strip():
                # Annotators mend spacing too seldom to calibrate on, so the model's word stands.
                edit, evidence = replace(edit, confidence=evidence["whole"]), {}
            proposals.append(Proposal(replace(edit, group=group), evidence))
        return [proposal for proposal in proposals if proposal.edit.group not in dropped]

    def _from_dictionary(self) -> Iterator[Proposal]:
        for spelling in self.spellings:
            lookups = self.rewrite.lookups_in(spelling.old_chars)
            if lookups and (edit := self._edit(spelling)):
                evidence = lookup_evidence(self.rewrite, lookups[0])
                yield Proposal(replace(edit, group=-1 - edit.start), evidence)

    def _edit(self, difference: Difference) -> Edit | None:
        """The edit on the writer's own sentence, or None if a guard drops it."""
        request, view = self.request, self.view
        proposed = Edit(*difference.old_chars, difference.new_text, ENGLISH, difference.type)
        ends_heading = proposed.start == len(view.text) and len(view.text.split()) < _HEADING
        looked_up = difference.old_chars in [lookup[:2] for lookup in self.rewrite.lookups]
        if ends_heading and proposed.replacement == ".":
            return None
        if is_unsafe(view.text, proposed, no_name=looked_up and difference.old_text.istitle()):
            return None
        spelled = in_dialect(proposed, difference.old_text, request.variety)
        edit = view.carry_back(spelled) if spelled else None
        if not edit:
            return None
        old = request.sentence[edit.start : edit.end]
        if any(
            char.isalpha() and _plain(char) != char for char in unicodedata.normalize("NFC", old)
        ):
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
