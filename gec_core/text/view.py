"""A tidied copy of a sentence for a model to read, with the way back to the original.

    original   I  don’t like⏎it 🍕, see https://example.org/a?b
    view       I don't like it, see example.com

Edits are found on the view and carried back. One that touches a stand-in is lost.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

import regex

from gec_core.text.edits import Edit
from gec_core.text.protected import CODE, EMOJI, LINK
from gec_core.text.sentences import LINE_BREAK

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cc}--\s]+", regex.VERSION1)
_UNUSUAL = regex.compile(r"\s+|\P{M}\p{M}+|[^ -~]")


@dataclass(frozen=True)
class View:
    original: str
    text: str
    spans: list[tuple[int, int]]  # For each character of `text`, what it stands for.

    @classmethod
    def of(cls, original: str, plain: Callable[[str], str], *, space: str) -> "View":
        """`plain` simplifies one character, and each run of white space becomes `space`."""
        view = cls(original, original, [(i, i + 1) for i in range(len(original))])
        for pattern, stand_in in (
            (LINK, "example.com"),
            (CODE, "X"),
            (EMOJI, ""),
            (_INVISIBLE, ""),
        ):
            view = view._substitute(pattern, lambda _, text=stand_in: text)  # type: ignore[misc]
        view = view._substitute(
            _UNUSUAL,
            lambda old: space if old.isspace() else plain(unicodedata.normalize("NFC", old)),
        )
        return view._substitute(regex.compile(r"^ +| +$|(?<= ) +"), lambda _: "")

    def _substitute(self, pattern: regex.Pattern[str], new: Callable[[str], str]) -> "View":
        parts, spans, done = [], [], 0
        for match in pattern.finditer(self.text):
            start, end = match.span()
            text = new(match[0])
            parts += [self.text[done:start], text]
            spans += self.spans[done:start] + [
                (self.spans[start][0], self.spans[end - 1][1])
            ] * len(text)
            done = end
        return View(self.original, "".join([*parts, self.text[done:]]), spans + self.spans[done:])

    def carry_back(self, edit: Edit) -> Edit | None:
        """The same edit on the original, or None if it cannot keep every line break."""
        if edit.start < edit.end:
            start, end = self.spans[edit.start][0], self.spans[edit.end - 1][1]
        elif edit.start == len(self.text) or (edit.start and not edit.replacement.endswith(" ")):
            start = end = self.spans[edit.start - 1][1]
        else:
            start = end = self.spans[edit.start][0]
        if any(self._splits_stand_in(place) for place in (edit.start, edit.end)):
            return None
        return _keep_breaks(self.original, replace(edit, start=start, end=end))

    def _splits_stand_in(self, place: int) -> bool:
        return 0 < place < len(self.spans) and self.spans[place - 1] == self.spans[place]


def _keep_breaks(text: str, edit: Edit) -> Edit | None:
    old = text[edit.start : edit.end]
    gaps = [
        gap for gap in regex.finditer(r"\s+", old) if LINE_BREAK.search(gap[0]) or "\t" in gap[0]
    ]
    if not gaps:
        return edit
    gap, *others = gaps
    if others:
        return None
    if not edit.replacement and gap.end() == len(old) and gap.start():
        # The last word of a line goes: take the space before it, not the break after it.
        start = edit.start - (text[edit.start - 1 : edit.start] == " ")
        return replace(edit, start=start, end=edit.start + gap.start())
    spaces = [space.start() for space in regex.finditer(" ", edit.replacement)]
    if not spaces:
        return None
    at = min(spaces, key=lambda place: abs(place - gap.start()))
    return replace(edit, replacement=edit.replacement[:at] + gap[0] + edit.replacement[at + 1 :])
