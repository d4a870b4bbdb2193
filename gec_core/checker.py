"""The path from a text to its edits: sentences, model, guards, and back onto the text."""

from collections import deque
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gec_core import engine
from gec_core.text.edits import Edit, Result, Unchecked, without_groups
from gec_core.text.guards import at_cut, sure_enough
from gec_core.text.options import AUTO, SUGGESTIONS, Options, Request
from gec_core.text.plan import Piece, Plan, plan_check
from gec_core.text.protected import word_list_pattern

if TYPE_CHECKING:
    from gec_core.amr.given import GivenGraphs

# What a model made of each sentence. A caller that keeps one rechecks only what changed.
Memo = MutableMapping[tuple[str, Request], list[Edit] | None]

NOT_YET = "This has not been checked yet."
_REWRITTEN = "The model rewrote this sentence instead of correcting it, so it was left alone."
_ROUND = 256  # Sentences a round: enough to sort into even batches.
_FIRST_ROUND = 24  # When someone is watching, a first result should come soon.


def check(
    text: str,
    lang: str = AUTO,
    *,
    model: str = AUTO,
    dialect: str = AUTO,
    script: str = AUTO,
    suggestions: str = "normal",
    explain_in: str = "en",
    words: Iterable[str] = (),
    graphs: "GivenGraphs | None" = None,
) -> Result:
    """Find the errors in an English or Chinese text.

    >>> check("She have two dogs.").corrected
    'She has two dogs.'

    Raises `InputError` for a bad option or a text past the limit, and `ModelError` if a
    model cannot be loaded.
    """
    listed = (words,) if isinstance(words, str) else tuple(words)
    options = Options(lang, model, dialect, script, suggestions, explain_in, listed)
    return next(check_many([text], options, graphs))


def check_many(
    texts: Iterable[str], options: Options | None = None, graphs: "GivenGraphs | None" = None
) -> Iterator[Result]:
    """Check texts in order. Their sentences share batches, so this beats a loop over `check`."""
    options = options or Options()
    waiting: deque[Plan] = deque()
    pieces: list[Piece] = []

    def finish() -> Iterator[Result]:
        memo: Memo = {}
        for start in range(0, len(pieces), _ROUND):
            _run(pieces[start : start + _ROUND], options, memo)
        pieces.clear()
        while waiting:
            yield _assemble(waiting.popleft(), options, memo)

    for text in texts:
        waiting.append(plan_check(text, options))
        if graphs:
            waiting[-1].pieces = [_with_graph(piece, graphs) for piece in waiting[-1].pieces]
        pieces += waiting[-1].pieces
        if len(pieces) >= _ROUND * 3 // 4:
            yield from finish()
    yield from finish()


def check_gradually(plan: Plan, options: Options, memo: Memo) -> Iterator[Result]:
    """Ever fuller results for one text. All but the last mark a stretch as `NOT_YET`."""
    waiting = [piece for piece in plan.pieces if _key(piece, options) not in memo]
    size = _FIRST_ROUND
    while True:
        _run(waiting[:size], options, memo)
        yield _assemble(plan, options, memo)
        waiting, size = waiting[size:], min(2 * size, _ROUND // 2)
        if not waiting:
            return


def _with_graph(piece: Piece, graphs: "GivenGraphs") -> Piece:
    graph = graphs.find(piece.request.sentence)
    return piece._replace(request=piece.request._replace(graph=str(graph))) if graph else piece


def _key(piece: Piece, options: Options) -> tuple[str, Request]:
    return options.model_for(piece.lang), piece.request


def _run(pieces: Sequence[Piece], options: Options, memo: Memo) -> None:
    keys = [
        key for key in dict.fromkeys(_key(piece, options) for piece in pieces) if key not in memo
    ]
    for model in dict.fromkeys(model for model, _ in keys):
        own = [key for key in keys if key[0] == model]
        memo.update(
            zip(own, engine.engine(model).edits([request for _, request in own]), strict=True)
        )


def _assemble(plan: Plan, options: Options, memo: Memo) -> Result:
    own_words = word_list_pattern(options.words)
    edits: list[Edit] = []
    unchecked = list(plan.unchecked)
    groups: dict[tuple[int, int], int] = {}
    waiting = []
    for piece in plan.pieces:
        key, (start, end), sentence = _key(piece, options), piece.span, piece.request.sentence
        if key not in memo:
            waiting.append(piece.span)
        elif (found := memo[key]) is None:
            unchecked.append(Unchecked(start, end, _REWRITTEN))
        elif found:
            listed = [match.span() for match in own_words.finditer(sentence)] if own_words else []
            first, last = start == piece.sentence.start, end == piece.sentence.end
            dropped = (
                edit
                for edit in found
                if at_cut(edit, sentence, first=first, last=last)
                or any(edit.overlaps(*s) for s in listed)
            )
            needed = engine.engine(key[0]).calibration.threshold + SUGGESTIONS[options.suggestions]
            for edit in sure_enough(sentence, without_groups(found, dropped), needed):
                group = groups.setdefault((start, edit.group), len(groups))
                edits.append(replace(edit.moved(start), group=group))
    if waiting:
        unchecked.append(Unchecked(waiting[0].start, waiting[-1].end, NOT_YET))
    return Result(plan.text, plan.lang, edits, sorted(unchecked, key=lambda span: span.start))
