"""Write edits into a Word file, as tracked changes with comments, or simply made."""

import copy
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import count

import regex
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from rapidfuzz.distance import Indel

from gec_core.documents.word_text import Element, WordText, set_text
from gec_core.text.edits import Edit
from gec_core.text.kinds import kind_name
from gec_core.text.sentences import LINE_BREAK

AUTHOR = "Amrite"
_INSERTED = (qn("w:ins"), qn("w:moveTo"))


def marked_copy(
    text: str,
    edits: Sequence[Edit],
    original: bytes | None = None,
    *,
    comments_only: bool = False,
    reader: str = "en",
) -> bytes:
    """The writer's `original` Word file, or a new one, with `edits` as tracked changes.

    With `comments_only` the text stays, and each comment names the kind of error alone.
    """
    word = WordText.open(original) if original else WordText.new(LINE_BREAK.split(text))
    if not original:  # Word has one character where the text may have "\r\n".
        doubles = [match.start() for match in regex.finditer("\r\n", text)]
        edits = [
            replace(
                e,
                start=e.start - bisect_left(doubles, e.start),
                end=e.end - bisect_left(doubles, e.end),
            )
            for e in edits
        ]
    parts = [list(_by_line(word.text, edit)) for edit in edits]
    word.cut(
        place for own in parts for edit in own for place in _cuts(word, edit, widen=comments_only)
    )
    marker = _Marker(word)
    for edit, own in zip(edits, parts, strict=True):
        kind = kind_name(edit.lang, edit.type, reader)
        if comments_only:
            marker.comment(
                [run for part in own for run in word.between(*_cuts(word, part, widen=True))], kind
            )
        else:
            marker.comment(
                [mark for part in own for mark in marker.track(part)],
                f"{kind}: {edit.explanation}".removesuffix(": "),
            )
    return word.save()


def clean_copy(text: str, original: bytes | None = None) -> bytes:
    """A Word file of `text`, with the formatting of `original` if its paragraphs still match."""
    lines = LINE_BREAK.split(text)
    word = WordText.open(original) if original else None
    old_lines = word.text.split("\n") if word else []
    if (
        not word
        or len(old_lines) != len(lines)
        or any(new and not old for old, new in zip(old_lines, lines, strict=True))
    ):
        return WordText.new(lines).save()
    edits, start = [], 0
    for old, new in zip(old_lines, lines, strict=True):
        edits += [edit.moved(start) for edit in _differences(old, new)]
        start += len(old) + 1
    word.cut(place for edit in edits for place in (edit.start, edit.end))
    removed = []
    for edit in edits:
        _insert(word, edit)
        removed += word.between(edit.start, edit.end)
    for run in removed:
        run.getparent().remove(run)
    return word.save()


def _differences(old: str, new: str) -> Iterator[Edit]:
    """By whole words, so that a new word takes the formatting of the one that it replaces."""
    before, after = (regex.findall(r"[\p{Latin}']+|.", text, regex.DOTALL) for text in (old, new))
    at, held = 0, None
    for block in Indel.opcodes(before, after):
        end = at + sum(map(len, before[block.src_start : block.src_end]))
        if block.tag != "equal":
            written = "".join(after[block.dest_start : block.dest_end])
            held = Edit(
                held.start if held else at, end, (held.replacement if held else "") + written
            )
        elif held:
            yield held
            held = None
        at = end
    yield from [held] if held else []


def _by_line(text: str, edit: Edit) -> Iterator[Edit]:
    """An edit as one for each line that it covers, since a paragraph's end is not a run."""
    lines, start = text[edit.start : edit.end].split("\n"), edit.start
    new = LINE_BREAK.split(edit.replacement)
    if len(new) != len(lines):
        new = [" ".join(new)] + [""] * (len(lines) - 1)
    for old, replacement in zip(lines, new, strict=True):
        if old != replacement:
            yield Edit(start, start + len(old), replacement)
        start += len(old) + 1


def _follows_text(word: WordText, place: int) -> bool:
    return place > 0 and word.text[place - 1] != "\n"


def _cuts(word: WordText, edit: Edit, *, widen: bool) -> tuple[int, int]:
    """A comment alone needs something to hold on to, so an insertion takes in a character."""
    if not widen or edit.start < edit.end:
        return edit.start, edit.end
    return (
        (edit.start - 1, edit.end)
        if _follows_text(word, edit.start)
        else (edit.start, edit.end + 1)
    )


def _insert(word: WordText, edit: Edit) -> Element | None:
    """Put the replacement after the old text, in a run formatted like its neighbour."""
    if not edit.replacement or not word.runs:
        return None
    index = bisect_left(word.starts, edit.end)
    after = edit.start < edit.end or _follows_text(word, edit.start) or index == len(word.runs)
    anchor = word.runs[index - after]
    run = set_text(
        copy.deepcopy((word.between(edit.start, edit.end) or [anchor])[0]), edit.replacement
    )
    if anchor.getparent().tag == qn("w:del"):
        anchor = anchor.getparent()
    (anchor.addnext if after else anchor.addprevious)(run)
    return run


class _Marker:
    def __init__(self, word: WordText) -> None:
        self.word = word
        used = (int(i) for i in word.document.element.xpath("//@w:id") if i.isdecimal())
        self.ids = count(max(used, default=0) + 1)
        self.date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def track(self, edit: Edit) -> list[Element]:
        """Returns the new `w:del` and `w:ins` elements, in order."""
        inserted = _insert(self.word, edit)
        marks = []
        for run in self.word.between(edit.start, edit.end):
            for text in run.iter(qn("w:t")):
                text.tag = qn("w:delText")
            marks.append(self._wrap(run, "w:del"))
        if inserted is not None:
            self._lift(inserted)
            marks.append(self._wrap(inserted, "w:ins"))
        return marks

    def _wrap(self, run: Element, tag: str) -> Element:
        values = {"w:id": str(next(self.ids)), "w:author": AUTHOR, "w:date": self.date}
        mark = OxmlElement(tag, {qn(name): value for name, value in values.items()})
        run.addprevious(mark)
        mark.append(run)
        return mark

    def _lift(self, element: Element) -> None:
        """Take an element out of the writer's own tracked insertion, which cannot hold ours."""
        parent = element.getparent()
        if parent.tag in _INSERTED:
            rest = parent.makeelement(
                parent.tag, {**parent.attrib, qn("w:id"): str(next(self.ids))}
            )
            rest.extend(list(element.itersiblings()))
            parent.addnext(element)
            if len(rest):
                element.addnext(rest)
            if not len(parent):
                parent.getparent().remove(parent)

    @cached_property
    def _comments(self) -> tuple[Element, Element, Iterator[int]]:
        """The list, one to copy, and free numbers. python-docx reads all for each that it adds."""
        added = self.word.document.comments.add_comment(" ", AUTHOR, AUTHOR[0])
        blank = added._comment_elm
        comments = blank.getparent()
        comments.remove(blank)
        return comments, blank, count(added.comment_id)

    def comment(self, marks: Sequence[Element], text: str) -> None:
        if not marks:
            return
        comments, blank, numbers = self._comments
        comment, number = copy.deepcopy(blank), str(next(numbers))
        comment.set(qn("w:id"), number)
        set_text(comment[0][-1], text)
        comments.append(comment)
        start, end, reference = (
            OxmlElement(f"w:comment{name}", {qn("w:id"): number})
            for name in ("RangeStart", "RangeEnd", "Reference")
        )
        run = OxmlElement("w:r")
        run.append(reference)
        marks[0].addprevious(start)
        marks[-1].addnext(end)
        end.addnext(run)
