"""Answer one browser's requests. Nothing here outlives the visit, or reaches the disk."""

import base64
import logging
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from gec_core.checker import NOT_YET, Memo, check_gradually
from gec_core.documents.essay import read_essay
from gec_core.errors import AmriteError, InputError
from gec_core.text.edits import Result
from gec_core.text.kinds import kind_name
from gec_core.text.language import ENGLISH
from gec_core.text.options import AUTO, MODELS, Options
from gec_core.text.plan import plan_check
from gec_core.text.size import text_size
from pages.widgets.loading import waiting_for

Message = dict[str, Any]
_FAILED = "Something went wrong in Amrite. Your text is unchanged."
_MOST_REMEMBERED = 50_000  # sentences


class EditorService:
    def __init__(self, models: Mapping[str, Sequence[str]] = MODELS) -> None:
        self._models = models
        self._memo: Memo = {}
        self._lock = threading.Lock()  # A rerun may start before the last one has stopped.
        self._reply: Message = {}
        self._job: tuple[object, set[str], Iterator[Result]] | None = None

    def answer(self, request: Message) -> Message:
        """A reply with `more` is partial: the editor asks again for the rest."""
        actions = {"check": self._check, "graph": _graph, "read": _read, "docx": _docx}
        with self._lock:
            if self._reply.get("id") != request["id"]:
                try:
                    reply = actions[request["action"]](request)
                except AmriteError as error:
                    self._job, reply = None, {"error": str(error)}
                except Exception:  # Unanswered, the editor would send it again for ever.
                    logging.getLogger(__name__).exception("A request failed.")
                    self._job, reply = None, {"error": _FAILED}
                self._reply = reply | {"id": request["id"]}
            return self._reply

    def _check(self, request: Message) -> Message:
        options = Options(**request["options"], words=tuple(request["words"]))
        asked = request["text"], options, request["models"]
        if not self._job or self._job[0] != asked:
            if len(self._memo) > _MOST_REMEMBERED:
                self._memo.clear()
            plan = plan_check(request["text"], options)
            model, offered = request["models"].get(plan.lang), self._models.get(plan.lang, ())
            options = replace(options, model=model if model in offered else AUTO)
            self._job = (
                asked,
                {options.model_for(piece.lang) for piece in plan.pieces},
                check_gradually(plan, options, self._memo),
            )
        _, models, results = self._job
        if waiting := waiting_for(models):
            return {"more": True, "waiting": waiting}
        job, self._job = self._job, None  # A generator that has raised cannot go on.
        result = next(results)
        more = any(span.reason == NOT_YET for span in result.unchecked)
        self._job = job if more else None
        sizes = {} if more else text_size(result)
        return {
            "more": more,
            "lang": result.lang,
            "size": sum(sizes.values()),
            "sizes": sizes,
            "edits": [
                vars(e) | {"kind": kind_name(e.lang, e.type, options.explain_in)}
                for e in result.edits
            ],
            "unchecked": [
                asdict(span) | {"waiting": span.reason == NOT_YET} for span in result.unchecked
            ],
        }


def _graph(request: Message) -> Message:
    """The graph of the sentence, or piece of a long one, at or last before a place."""
    options = Options()
    pieces = plan_check(request["text"], options).pieces
    piece = next(
        (p for p in reversed(pieces) if p.span.start <= request["at"]),
        pieces[0] if pieces else None,
    )
    if not piece or piece.lang != ENGLISH:
        raise InputError("Graphs are for English sentences. Click in one first.")
    if waiting := waiting_for([options.model_for(ENGLISH)]):
        return {"more": True, "waiting": waiting}
    from gec_core import parse
    from gec_core.amr.drawing import to_svg

    graph = parse(piece.request.sentence)
    return {"sentence": graph.sentence, "svg": to_svg(graph), "penman": graph.penman()}


def _read(request: Message) -> Message:
    try:
        return {"text": read_essay(request["name"], base64.b64decode(request["content"]))}
    except InputError as error:
        raise InputError(f"{request['name']}: {error}") from error


def _docx(request: Message) -> Message:
    from gec_core.documents.word_marks import clean_copy

    original = base64.b64decode(request["original"] or "")
    return {"content": base64.b64encode(clean_copy(request["text"], original)).decode()}
