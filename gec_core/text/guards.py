"""Guards that hold in both languages. Each language adds its own, for names and spelling."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import regex
from rapidfuzz.distance import OSA, Indel

from gec_core.text.dialect import is_word
from gec_core.text.edits import Edit, without_groups
from gec_core.text.protected import EMOJI, protected_spans

# The share of the usual confidence that a word needs if it does not exist, and if it nearly does.
_NON_WORD, _NEAR_WORD = 0.5, 0.3
_QUOTES = regex.compile(
    r"""["“”„«»「」『』]|(?<!\p{L})['‘’`´]|(?<![\p{L}])['‘’](?!\p{L})|(?<![sS])['‘’](?!\p{L})"""
)
_APOSTROPHES = str.maketrans("‘’`´", "''''")
_BRACKETS = regex.compile(r"[()（）/]")
_UNWRITABLE = regex.compile(r"[\p{N}\p{S}\p{C}--[\s`´]]|[%*_#&@\\\[\]{}]", regex.VERSION1)


def is_rewrite(source: str, output: str) -> bool:
    """Whether a model answered, translated or summarised a sentence instead of mending it."""
    changed = Indel.distance(source.lower(), output.lower())
    return changed > 24 and changed > 0.45 * (len(source) + len(output))


def guard(sentence: str, edits: Sequence[Edit]) -> list[Edit]:
    """Drop edits that touch protected text, or that change only its style."""
    if not edits:
        return []
    spans = protected_spans(sentence)
    # Nothing is put between a word and its emoji, nor after an emoji, which ends a sentence.
    emoji = {
        place
        for match in EMOJI.finditer(sentence)
        for place in (match.end(), len(sentence[: match.start()].rstrip()))
    }
    return without_groups(
        edits,
        (
            edit
            for edit in edits
            if any(edit.overlaps(*span) for span in spans)
            or (edit.start == edit.end and edit.start in emoji)
            or _glues_onto(edit, spans)
            or _changes_marks(sentence[edit.start : edit.end], edit.replacement)
        ),
    )


def _glues_onto(edit: Edit, spans: Sequence[tuple[int, int]]) -> bool:
    """Whether it lengthens a link or a number, as 5 to 5th."""
    first, last = edit.replacement[:1], edit.replacement[-1:]
    return (
        any(
            (edit.start == end and first.isascii() and first.isalpha())
            or (edit.end == start and last.isascii() and last.isalpha())
            for start, end in spans
        )
        and edit.start == edit.end
    )


def _changes_marks(old: str, new: str) -> bool:
    if old.translate(_APOSTROPHES) == new.translate(_APOSTROPHES) or _UNWRITABLE.search(new):
        return True
    return any(marks.findall(old) != marks.findall(new) for marks in (_QUOTES, _BRACKETS)) or (
        bool(_QUOTES.search(old)) and sorted(old) == sorted(new)
    )


def at_cut(edit: Edit, piece: str, *, first: bool, last: bool) -> bool:
    """Whether it only treats a piece of a long sentence as if it were a whole one."""
    return (not first and edit.start == 0) or (
        not last
        and edit.end >= len(piece.rstrip(",;:，；：、"))
        and not piece[edit.start : edit.end].strip(",;:，；：、 ")
    )


def sure_enough(sentence: str, edits: Sequence[Edit], threshold: float) -> list[Edit]:
    """Give each edit its group's mean confidence, and keep those that reach `threshold`."""
    groups: dict[int, list[Edit]] = {}
    for edit in edits:
        groups.setdefault(edit.group, []).append(edit)
    means = {group: round(fmean(e.confidence for e in own), 3) for group, own in groups.items()}
    shares = {group: min(_share(sentence, e) for e in own) for group, own in groups.items()}
    return [
        replace(edit, confidence=means[edit.group])
        for edit in edits
        if means[edit.group] >= threshold * shares[edit.group]
    ]


def _share(sentence: str, edit: Edit) -> float:
    """A word that does not exist is wrong whatever is put in its place, so it needs less.

    One that keeps a capital may be a name.
    """
    old, new = sentence[edit.start : edit.end], edit.replacement
    common = old.islower() or (old.istitle() and new.islower())
    if not (common and old.isalpha()) or is_word(old):
        return 1.0
    near = new.isalpha() and OSA.distance(old.lower(), new) <= min(2, len(old) - 3)
    return _NEAR_WORD if near else _NON_WORD
