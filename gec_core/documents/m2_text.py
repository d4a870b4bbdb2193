"""A result in the M2 format that scorers read: by spaCy's tokens, or by Chinese character."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence

from gec_core.spacy_model import load_spacy
from gec_core.text.edits import Edit, Result, apply_edits
from gec_core.text.language import CHINESE, detect_language
from gec_core.text.plan import readable
from gec_core.text.sentences import Span, sentences_of
from gec_core.text.words import Word

_NO_EDIT = "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0"


def _tokens(text: str, lang: str | None) -> list[Word]:
    if lang == CHINESE:
        return [Word(char, at, at + 1) for at, char in enumerate(text) if not char.isspace()]
    return [
        Word(t.text, t.idx, t.idx + len(t))
        for t in load_spacy().make_doc(readable(text))
        if not t.is_space
    ]


def m2_text(result: Result, *, whole: bool) -> str:
    """One block for each sentence, or one for the `whole` text."""
    blocks = []
    for start, end in [Span(0, len(result.text))] if whole else sentences_of(result.text):
        first, last = (
            bisect_left(result.edits, at, key=lambda e: e.start) for at in (start, end + 1)
        )
        edits = [edit.moved(-start) for edit in result.edits[first:last] if edit.end <= end]
        sentence = result.text[start:end]
        lang = edits[0].lang if edits else detect_language(sentence, result.lang)
        blocks.append("\n".join(_block(sentence, edits, lang)) + "\n\n")
    return "".join(blocks)


def _block(sentence: str, edits: Sequence[Edit], lang: str | None) -> list[str]:
    tokens = _tokens(sentence, lang)
    changes = token_changes(
        sentence, tokens, edits, lambda new: [t.text for t in _tokens(new, lang)]
    )
    lines = [
        f"A {a} {b}|||{kind}|||{' '.join(new)}|||REQUIRED|||-NONE-|||0"
        for a, b, new, kind in changes
    ]
    return [" ".join(["S", *(token.text for token in tokens)]), *(lines or [_NO_EDIT])]


def token_changes(
    sentence: str,
    tokens: Sequence[Word],
    edits: Sequence[Edit],
    tokenise: Callable[[str], list[str]],
) -> Iterator[tuple[int, int, list[str], str]]:
    """Each edit as a token span, new tokens and a type. Edits that share a token become one."""
    runs: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        first = bisect_right(tokens, edit.start, key=lambda token: token.end)
        last = max(bisect_left(tokens, edit.end, key=lambda token: token.start), first)
        if sentence[edit.start : edit.end].isspace() and not edit.replacement:  # It may join two.
            first, last = first - 1, last + 1
        if runs and first < runs[-1][1]:
            runs[-1] = (runs[-1][0], last, [*runs[-1][2], edit])
        else:
            runs.append((first, last, [edit]))
    for first, last, own in runs:
        covered = tokens[first:last]
        start = min(own[0].start, *(token.start for token in covered), len(sentence))
        end = max(own[-1].end, *(token.end for token in covered), 0)
        made = apply_edits(sentence[start:end], [edit.moved(-start) for edit in own])
        old, new = [token.text for token in covered], tokenise(made)
        lead = next(
            (i for i, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]),
            min(len(old), len(new)),
        )
        old, new = old[lead:], new[lead:]
        while old and new and old[-1] == new[-1]:
            old, new = old[:-1], new[:-1]
        if old or new:
            yield first + lead, first + lead + len(old), new, own[0].type
