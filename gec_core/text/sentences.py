"""Find the sentences of a text, in either language, as spans that lose nothing.

A line break ends a sentence unless it is hard wrapping: the line before it is about as long
as its neighbours, so the next word would not have fitted.
"""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from gec_core.text.protected import code_blocks
from gec_core.text.script import HAN

LONGEST = 400  # Characters in one model input. A Han character counts as three.
LINE_BREAK = regex.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_LINE = regex.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|.|\Z)", regex.DOTALL)
_MARKER = regex.compile(
    r"\s*(?:[-–—*•◦▪·>]+|#{1,6}|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\(?[A-Z]\))\s+|\s*\d{1,3}[、．]"
)
_ENDING = regex.compile(
    r"""(?<![.!?…])(?P<stop>[.!?…]++)(?P<close>["'”’)\]*_]*+)(?=\s|\p{Han})"""
    r"""|[。！？]++[”’」』）》"]*+"""
)
_ABBREVIATION = regex.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|sr|jr|mt|vs|cf|fig|vol|pp|approx|dept|rev|capt|gen|lt|col|sgt)"
    r"|(?<![\w'’])(?-i:(?!I$)\p{L})|\b\p{L}\.\p{L})$",
    regex.IGNORECASE,
)
_MAY_END = regex.compile(r"\b(?:etc|inc|ltd|co|no|min|max|[ap]\.m)$", regex.IGNORECASE)
_NEXT = regex.compile(r"\s*(.?)", regex.DOTALL)
_CUTS = [regex.compile(p) for p in (r"[.!?;:]\s+|[；：]", r",\s+|，", r"\s+|、", r"\X")]
_CONTENT = regex.compile(r"[^\s\ufeff](?:.*[^\s\ufeff])?", regex.DOTALL)


class Span(NamedTuple):
    start: int
    end: int


def split_paragraphs(text: str) -> list[Span]:
    """Runs of lines joined by hard wrapping, without list markers, edge spaces or code blocks."""
    for start, end in code_blocks(text):
        text = text[:start] + "\n" * (end - start) + text[end:]
    lines = [match.span(1) for match in _LINE.finditer(text)]
    contents = [text[start:end].rstrip() for start, end in lines]
    spans: list[Span] = []
    for index, (start, end) in enumerate(lines):
        if index and _wrapped(contents, index):
            spans[-1] = Span(spans[-1].start, end)
        else:
            marker = _MARKER.match(text, start, end)
            spans.append(Span(marker.end() if marker else start, end))
    return [trimmed for span in spans for trimmed in _trim(text, *span)]


def _wrapped(lines: list[str], index: int) -> bool:
    before, line = lines[index - 1], lines[index].lstrip()
    if not before or not line or _MARKER.match(line) or lines[index].startswith(("\t", "\u3000")):
        return False
    width = max(map(len, lines[max(index - 3, 0) : index + 3]))
    if HAN.match(before[-1]) or before[-1] in "，、":
        return len(before) >= max(15, 0.85 * width)
    full = len(before) + 1 + len(line.split()[0]) > 0.75 * width
    if line[0].islower():
        return len(before) >= (14 if full else 30)
    # A short line before a capital may be a heading, unless the lines around it are wrapped.
    around = [*lines[max(index - 2, 0) + 1 : index], *lines[index + 1 : index + 2]]
    narrow = len(before) >= 18 and any(other[:1].islower() for other in around)
    return full and (len(before) >= 50 or narrow) and width <= 130


def split_sentences(text: str, paragraph: Span) -> list[Span]:
    spans: list[Span] = []
    start = paragraph.start
    for match in _ENDING.finditer(text, *paragraph):
        if not match["stop"] or _ends_sentence(text, match, start):
            spans += _trim(text, start, match.end())
            start = match.end()
    return [*spans, *_trim(text, start, paragraph.end)]


def _ends_sentence(text: str, match: regex.Match[str], start: int) -> bool:
    before = text[max(start, match.start() - 12) : match.start()]
    following = _NEXT.match(text, match.end())[1]
    if match["stop"] == "." and _MAY_END.search(before):
        return following.isupper()
    if match["stop"] == "." and _ABBREVIATION.search(before):
        return False
    return not following.islower() or (match["stop"] in ".!?" and not match["close"])


def sentences_of(text: str) -> list[Span]:
    return [
        span for paragraph in split_paragraphs(text) for span in split_sentences(text, paragraph)
    ]


def cut_long(text: str, sentence: Span) -> Iterator[Span]:
    """Cut a sentence into pieces that a model can read, at the strongest marks available."""
    start, end = sentence
    while True:
        room = _room(text[start : min(start + LONGEST, end)])
        if end - start <= room:
            yield from _trim(text, start, end)
            return
        # Aim for even pieces, so that the last is not a stub.
        low, high = start + room // 3, start + min(room, (end - start) * 2 // 3)
        places = ([m.end() for m in cut.finditer(text, low, high)] for cut in _CUTS)
        cut = next(found[-1] for found in places if found)
        yield from _trim(text, start, cut)
        start = cut


def _room(text: str) -> int:
    return LONGEST // 3 if len(HAN.findall(text)) * 4 > len(text) else LONGEST


def _trim(text: str, start: int, end: int) -> list[Span]:
    match = _CONTENT.search(text, start, end)
    return [Span(*match.span())] if match else []
